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
_SECONDS_TO_FILL = 2
_MOST_TURNS = 200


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
        self.times = []
        self.answer = ""
        self._is_ahead = False

    def take_turn(self):
        """A build that lacks the feature fails its test, and so gives no time."""
        if self._is_ahead:
            self._is_ahead = False
            return
        with suppress(BrokenPipeError):
            self._process.stdin.write("call\n")
        for line in self._process.stdout:
            if _MARK in line:
                seconds, self.answer = json.loads(line.partition(_MARK)[2])
                self.times.append(seconds)
                return

    def turns_to_fill(self):
        """A short call needs many turns for a steady ratio. This takes the first of them."""
        self.take_turn()
        self._is_ahead = True
        return min(_MOST_TURNS, int(_SECONDS_TO_FILL / self.times[0])) if self.times else 0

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
