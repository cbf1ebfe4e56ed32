"""Running the same benchmark on another build of pyprobe, call by call in turns with this one."""

import json
import shlex
import subprocess
import sys
from contextlib import suppress
from time import perf_counter

import pytest

_MARK = "@@turn "
_SECONDS_TO_END = 30


class OtherBuild:
    """One test, in a process of the other build's Python, which makes a call when it is asked."""

    def __init__(self, python, test, options):
        run = ["-m", "pytest", test, "-s", "--benchmark-disable", "--take-turns", *options]
        self._process = subprocess.Popen(
            [*shlex.split(python), *run],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            bufsize=1,
        )
        self._turns = []

    def take_turn(self):
        """A build that lacks the feature fails its test, and so gives no time."""
        with suppress(BrokenPipeError):
            self._process.stdin.write("call\n")
        for line in self._process.stdout:
            if _MARK in line:
                self._turns.append(json.loads(line.partition(_MARK)[2]))
                return

    def best_turn(self):
        """The least seconds with their answer, or None."""
        return min(self._turns, default=None)

    def close(self):
        """The test gets time to end by itself, or what it has started would run on."""
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=_SECONDS_TO_END)
        self._process.kill()
        with suppress(BrokenPipeError):
            self._process.__exit__(None, None, None)


def take_turns(call, answer):
    """The other side: make the call each time that it is asked for, and then end the test."""
    while sys.stdin.readline() == "call\n":
        start = perf_counter()
        result = call()
        seconds = perf_counter() - start
        print(f"\n{_MARK}{json.dumps([seconds, answer(result)])}", flush=True)
    pytest.exit("no more turns")
