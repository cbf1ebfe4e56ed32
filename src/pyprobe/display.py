"""The one seam through which a result shows itself.

Reports import results, so a result names its view as "module:function" within `pyprobe.reports`,
and the view is loaded only when it is shown.
"""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from pyprobe.files import PathLike


def view(name: str) -> Any:
    module, _, function = name.partition(":")
    return getattr(import_module(f"pyprobe.reports.{module}"), function)


def picture(figure: Figure, path: PathLike | None, inputs: Iterable[PathLike] = ()) -> Figure:
    """What every `plot` returns: the figure, once it is written to any `path`."""
    if path is not None:
        view("pictures:save")(figure, path, inputs)
    return figure


def notebook(name: str, *subject: object) -> str:
    """The HTML of a view that gives blocks, for `_repr_html_`."""
    return str(view("html:notebook_html")(view(name)(*subject)))
