"""A slot game's PAR sheet as one self-contained web page."""

from pyprobe.reports.page.writing import write_page

__all__ = ["write_page"]
