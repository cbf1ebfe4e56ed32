"""Print what pyprobe and its tests need, one requirement a line."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in project["dependencies"] + extras["cluster"] + extras["test"]:
    if not requirement.startswith(project["name"]):
        print(requirement)
