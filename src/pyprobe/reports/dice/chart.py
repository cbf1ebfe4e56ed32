"""Theory and experiment in one chart."""

from matplotlib.figure import Figure

from pyprobe.dice.figures import Figures
from pyprobe.reports.distribution_chart import distributions_chart


def chart(result: Figures) -> Figure:
    series = {"Theory": result.distribution}
    if result.fit:
        source = "Simulated" if result.simulation else "Observed"
        series[f"{source} (n = {result.fit.rounds:,})"] = result.fit.observed
    if result.rival:
        name = f"Rival: {result.rival.notation}" if result.rival.notation else "Rival"
        series[name] = result.rival.distribution
    return distributions_chart(series, title=result.notation or "", x_label="Total")
