"""The PAR sheet as an xlsx workbook, with formulas that lead from the inputs to the RTP."""

from pyprobe.reports.workbook.report import write_workbook

__all__ = ["write_workbook"]
