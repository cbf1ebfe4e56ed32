"""The command as a process of its own."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def run() -> None:
    # Modules and results live to the end, so looking for cycles among them only takes time:
    # a fifth of a short command, with the last look at exit.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from pyprobe.cli.main import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
