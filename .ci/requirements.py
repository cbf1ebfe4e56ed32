"""Print what it takes to build, run and test pyprobe, one requirement a line."""

import tomllib
from pathlib import Path

settings = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
project, to_build = settings["project"], settings["build-system"]["requires"]
extras = project["optional-dependencies"]
for requirement in to_build + project["dependencies"] + extras["cluster"] + extras["test"]:
    if not requirement.startswith(project["name"]):
        print(requirement)
