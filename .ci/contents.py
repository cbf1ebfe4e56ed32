"""Check a wheel and a source archive against the files that git tracks."""

import subprocess
import sys
import tarfile
import zipfile
from pathlib import PurePosixPath


def compare(kind: str, found: set[str], wanted: set[str]) -> None:
    if found != wanted:
        sys.exit(f"The {kind} lacks {sorted(wanted - found)}, and adds {sorted(found - wanted)}.")
    print(f"The {kind} holds the right {len(found)} files.")


wheel_path, archive_path = sys.argv[1:]
tracked = set(subprocess.check_output(["git", "ls-files"], encoding="utf-8").splitlines())

with zipfile.ZipFile(wheel_path) as wheel:
    names = {name for name in wheel.namelist() if ".dist-info/" not in name and name[-1] != "/"}
native = {name for name in names if name.endswith(".so")}
assert sorted(PurePosixPath(name).name.split(".")[0] for name in native) == ["_core", "_fallback"]
package = {
    name.removeprefix("src/")
    for name in tracked
    if name.startswith("src/pyprobe/") and not name.endswith((".pyx", ".pxi"))
}
compare("wheel", names - native, package)

with tarfile.open(archive_path) as archive:
    names = {member.name.partition("/")[2] for member in archive if member.isfile()}
compare("source archive", names - {"PKG-INFO"}, tracked)
