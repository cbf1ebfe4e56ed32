"""Check an installed pyprobe: it chose the backend named, and its commands give right answers."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def pyprobe(*arguments: str) -> str:
    command = [str(Path(sys.executable).with_name("pyprobe")), *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def figures(*arguments: str) -> dict:
    return json.loads(pyprobe(*arguments, "--json"))


backend = sys.argv[1]
assert figures("info")["backend"] == backend
assert figures("slots", "analyze", "digits-five")["rtp"]["exact"] == "26269/25000"
assert figures("memory", "analyze", "3")["turns"]["mean"]["exact"] == "7/3"
assert figures("dice", "analyze", "2d6")["mean"]["exact"] == "7"
if backend == "cpp":
    assert figures("slots", "analyze", "lines")["rtp"] == figures("slots", "rtp", "lines")["rtp"]
with TemporaryDirectory() as folder:
    for name in ("par.html", "par.xlsx"):
        pyprobe("slots", "report", "digits-wild", "-o", str(Path(folder, name)))
        assert Path(folder, name).stat().st_size > 1000
print(f"The install runs on backend {backend}.")
