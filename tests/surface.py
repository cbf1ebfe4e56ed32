"""Every public name, signature, command and flag, one a line.

`python -m tests.surface > tests/surface.txt` records an addition.
"""

import dataclasses
import inspect
from importlib import import_module

import click

from pyprobe.cli.main import main

PACKAGES = ["pyprobe", "pyprobe.slots", "pyprobe.memory", "pyprobe.dice", "pyprobe.stats"]


def call_lines(name, function):
    """A line for each parameter, so that adding one changes no other line."""
    yield f"{name}()"
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name != "self" and not parameter.name.startswith("_"):
            where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else place
            yield f"{name}({where}: {parameter.replace(annotation=parameter.empty)})"


def class_lines(name, cls):
    yield name
    if issubclass(cls, BaseException):
        yield from (f"{name} is a {base.__name__}" for base in cls.__bases__)
        return
    fields = (
        [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    )
    owners = [base for base in cls.__mro__ if base.__module__.startswith("pyprobe")]
    members = {*fields}.union(*(vars(o).keys() | inspect.get_annotations(o).keys() for o in owners))
    for member in sorted(members):
        value = getattr(cls, member, None)
        if member.startswith("_"):
            continue
        if inspect.isroutine(value) and callable(value):
            yield from call_lines(f"{name}.{member}", value)
        else:
            yield f"{name}.{member}"
    if cls.__name__ in ("Distribution", "Die", "Deck"):
        yield from call_lines(name, cls)


def command_lines(name, command):
    yield name
    context = click.Context(command)
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            yield from command_lines(f"{name} {inner}", command.get_command(context, inner))
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in parameter.opts + parameter.secondary_opts)


def surface():
    seen = {}
    for package in PACKAGES:
        module = import_module(package)
        for short in module.__all__:
            name, value = f"{package}.{short}", getattr(module, short)
            if seen.setdefault(id(value), name) != name:
                yield f"{name} is {seen[id(value)]}"
            elif inspect.isclass(value):
                yield from class_lines(name, value)
            elif inspect.isfunction(value):
                yield from call_lines(name, value)
            else:
                yield name
    yield from command_lines("$ pyprobe", main)


if __name__ == "__main__":
    print(*surface(), sep="\n")
