from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from pyprobe.backends.round_tables import RawFault, RawSums, RawTerms, RoundTables, SampleJob
from pyprobe.backends.tables import ProductTable, RawCounts, SpinTables
from pyprobe.backends.tuning_tables import Design, Problem, Schedule, Strip, StripRules
from pyprobe.progress import Progress

def widest_simd() -> int: ...
def merge(
    tables: SpinTables,
    products: Sequence[ProductTable],
    threads: int,
    simd: int,
    memory_bytes: int,
    progress: Progress | None,
    /,
) -> list[RawCounts] | None: ...
def cascade(
    tables: SpinTables,
    products: Sequence[ProductTable],
    threads: int,
    simd: int,
    memory_bytes: int,
    progress: Progress | None,
    /,
) -> list[RawCounts] | None: ...
def tumble(
    tables: SpinTables,
    products: Sequence[ProductTable],
    threads: int,
    simd: int,
    memory_bytes: int,
    progress: Progress | None,
    /,
) -> list[RawCounts] | None: ...
def scan(
    tables: SpinTables,
    products: Sequence[ProductTable],
    threads: int,
    simd: int,
    memory_bytes: int,
    progress: Progress | None,
    /,
) -> list[RawCounts] | None: ...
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
def simulate(
    tables: RoundTables,
    seed: int,
    marks: list[int],
    threads: int,
    simd: int,
    progress: Progress | None,
    /,
) -> tuple[list[RawSums], RawFault | None]: ...
def strata_chances(
    tables: RoundTables, marked: list[list[list[int]]], simd: int, /
) -> list[list[list[float]]]: ...
def sample_pieces(
    tables: RoundTables,
    marked: list[list[list[int]]],
    by_spin: list[bool],
    jobs: list[SampleJob],
    threads: int,
    simd: int,
    progress: Progress | None,
    /,
) -> tuple[list[RawTerms], RawFault | None]: ...
def trace_counters(
    tables: RoundTables, seed: int, block: int, first: int, end: int, simd: int, /
) -> tuple[list[list[int]], RawFault | None]: ...
def arrange_strip(
    start: Strip, rules: StripRules, seed: int, progress: Progress | None, /
) -> Strip: ...
def score_designs(problem: Problem, designs: Sequence[Design], /) -> list[list[float]]: ...
def anneal_design(
    problem: Problem, tried: Sequence[Design], schedule: Schedule, progress: Progress | None, /
) -> Design | None: ...
def shortlist_designs(
    problem: Problem,
    changes: int,
    ranges: Sequence[tuple[float, float]],
    most: int,
    progress: Progress | None,
    /,
) -> tuple[list[Design], bool]: ...

class DirectedGame:
    def __init__(self, tables: RoundTables, simd: int, /) -> None: ...
    def play_rows(
        self, rows: NDArray[Any], stride: int, outcomes: NDArray[Any], /
    ) -> RawFault | None: ...
    def write_books(
        self,
        rows: NDArray[Any],
        stride: int,
        words: object,
        books: list[tuple[bytes, list[int]]],
        /,
    ) -> RawFault | None: ...
    def replay_log(
        self, lengths: NDArray[Any], spins: NDArray[Any], wins: NDArray[Any], ends: NDArray[Any], /
    ) -> RawFault | None: ...
