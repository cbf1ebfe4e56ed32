from pyprobe.backends.tables import BoxTable, RawCounts, SpinTables
from pyprobe.progress import Progress

def scan(
    tables: SpinTables, box: BoxTable, threads: int, progress: Progress | None
) -> RawCounts: ...
