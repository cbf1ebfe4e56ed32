"""`pyprobe memory`."""

from pyprobe.cli.lazy_group import LazyGroup

command = LazyGroup(
    "memory",
    __name__,
    {name: name for name in ("analyze", "moments", "simulate", "tree", "graph", "duel")},
    help="The game of Memory: how long it takes, its tree, and best play.",
)
