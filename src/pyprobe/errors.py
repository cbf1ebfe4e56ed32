"""The one family of errors that pyprobe raises, and its warning."""

from collections.abc import Iterator
from contextlib import contextmanager


class PyprobeError(Exception):
    """The base of every error that pyprobe raises on purpose."""


class InputError(PyprobeError, ValueError):
    """A file, argument or request is wrong, or asks for what its input cannot decide."""


class LimitError(InputError):
    """An input is past one of the stated limits."""


class BackendError(PyprobeError):
    """The backend that was asked for is unknown, missing or unable to do the job."""


class PyprobeWarning(UserWarning):
    """The result is right, but the input looks like a mistake or the run will be long."""


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Start the message of any `InputError` with the file or key that it is about, if given."""
    try:
        yield
    except InputError as error:
        if not place:
            raise
        raise type(error)(f"{place}: {error}") from None
