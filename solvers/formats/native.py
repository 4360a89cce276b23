"""Our own `.toml` format, the only one that holds everything."""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import tomli_w

from solvers.errors import InputError
from solvers.text.lines import quoted
from solvers.text.tables import BadEntry, TomlTable, blaming, naming_lines, parse_toml, without_defaults
from solvers.worlds import KINDS, World

FORMAT = 1

_MAP_OPENING = re.compile(r"""^[ \t]*map[ \t]*=[ \t]*(\"{3}\n|'{3}\n)?""", re.MULTILINE)


def read_native(text: str) -> World:
    opening = _MAP_OPENING.search(text)
    with naming_lines(text):
        return world_from_table(parse_toml(text), text.count("\n", 0, opening.end()) + 1 if opening else 1)


def native_text(world: World) -> str:
    table = world_to_table(world)
    head: dict[str, Any] = {
        key: table.pop(key) for key in ("format", "kind", "title", "about", "gamma") if key in table
    }
    # A literal string needs no escapes, so a map of a million cells is written and read in one piece.
    rows = f"map = '''\n{table.pop('map')}'''\n" if "map" in table else ""
    return tomli_w.dumps(head) + rows + tomli_w.dumps(table, multiline_strings=True)


def world_from_table(content: Mapping[str, Any], map_line: int = 1) -> World:
    """`map_line` is the line of the file on which the map's first row stands."""
    table = TomlTable(content, "the world")
    version = table.need("format", int)
    if version > FORMAT:
        raise InputError(
            f"This world is in format {version}, from a newer version of Bellman Arcade. "
            f"This version reads format {FORMAT}: update it to open the file."
        )
    if version != FORMAT:
        raise InputError(f"There is no format {version}: write format = {FORMAT}.")
    kind = table.get("kind", str, "graph" if "transitions" in content else "grid").lower()
    if kind not in KINDS:
        *others, last = KINDS
        raise BadEntry("kind", f"kind is {', '.join(others)} or {last}, not {quoted(kind)}.")
    world = KINDS[kind].from_table(table, map_line)
    world = replace(world, title=table.get("title", str, world.title), about=table.get("about", str, ""))
    for name, value in {
        "gamma": table.get("gamma", float, world.gamma),
        **table.get("rules", dict, {}),
    }.items():
        with blaming(name):
            world = world.with_rules({name: value})
    table.finish()
    return world


def world_to_table(world: World) -> dict[str, Any]:
    rest = {"about": world.about, "gamma": world.gamma, "rules": asdict(world.rules), **world.to_table()}
    return {"format": FORMAT, "kind": world.kind, "title": world.title, **without_defaults(rest)}
