from pyprobe.backends.tables import ProductTable, RawCounts, SpinTables
from pyprobe.progress import Progress

def scan(
    tables: SpinTables, reels: ProductTable, threads: int, progress: Progress | None
) -> RawCounts: ...
def memory_deals(
    pairs: int, known: int, threads: int, progress: Progress | None, simd: int, /
) -> list[int]: ...
def memory_games(
    pairs: int,
    known: int,
    copies: int,
    capacity: int,
    rounds: int,
    seed: int,
    threads: int,
    progress: Progress | None,
    /,
) -> dict[int, int]: ...
