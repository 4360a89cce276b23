"""Opens a file of any kind: tells the kind from the content, and hands it to that kind's reader."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from solvers.errors import MAX_FILE_BYTES, InputError
from solvers.formats import berkeley, graph_table, grids, movingai, npy, numbered_graph, tracks, zipped
from solvers.formats.arrays import world_from_named
from solvers.formats.brackets import body_of
from solvers.formats.cells import without_rules
from solvers.formats.decoding import KINDS_THAT_OPEN, decode, other_kind
from solvers.formats.grids import Found
from solvers.formats.legend import LegendChoices
from solvers.formats.native import read_native
from solvers.text.lines import TITLE_LINES, Body, Line, quoted, tidy
from solvers.worlds import GraphWorld, GridWorld, MazeWorld, TrackWorld, World

SUFFIXES = (
    ".toml",
    ".csv",
    ".tsv",
    ".txt",
    ".xlsx",
    ".npy",
    ".npz",
    ".lay",
    ".map",
    ".lake",
    ".track",
    ".racetrack",
)

_NOUNS = {GridWorld: "grid world", MazeWorld: "game of Pac-Man", TrackWorld: "racetrack", GraphWorld: "graph"}
_HEADER_LINES = 40
_NATIVE = re.compile(r"^[ \t]*format[ \t]*=", re.MULTILINE)


class Reader(NamedTuple):
    kind: str
    recognises: Callable[[Sequence[Line]], bool]  # whether its content begins on the first of these lines
    read: Callable[[Body], World]


READERS = (
    Reader("a table of transitions", graph_table.recognises, graph_table.read),
    Reader("a list of transitions", numbered_graph.recognises, numbered_graph.read),
    Reader("a MovingAI map", movingai.recognises, movingai.read),
    Reader("text", tracks.recognises_sized, tracks.read_sized_track),
    Reader("text", tracks.recognises_spaced, tracks.read_spaced_track),
    Reader("text", tracks.recognises_keyed, tracks.read_keyed_track),
    Reader("a Berkeley layout", berkeley.recognises, berkeley.read),
)
"""The kinds that their first lines give away. Any other text is a grid, or no world."""


def read_world(path: Path, choices: LegendChoices | None = None) -> World:
    with _opened(path) as file:
        return read_stream(file, path.name, choices)


def read_text(path: str | Path) -> str:
    """Any text file of ours, within the size limit. A workbook gives its first sheet as CSV."""
    with _opened(Path(path)) as file:
        content = file.read()
        if content.startswith(zipped.MAGIC):
            return zipped.first_sheet_as_csv(content, zipped.unpack(content))
        if kind := other_kind(content):
            raise InputError(f"This is {kind}, not the text that is needed here.")
        return decode(content)


def read_stream(file: BinaryIO, name: str, choices: LegendChoices | None = None) -> World:
    content, choices, stem = file.read(), choices or LegendChoices(), Path(name).stem
    if content.startswith(npy.MAGIC):
        return _described(_read_array(content, choices), stem)
    if content.startswith(zipped.MAGIC):
        members = zipped.unpack(content)
        if zipped.holds_arrays(members):
            return _described(_read_arrays(members, choices), stem)
        text = zipped.first_sheet_as_csv(content, members)
    elif kind := other_kind(content):
        raise InputError(f"This is {kind}, which does not open as a world. {KINDS_THAT_OPEN}")
    else:
        text = decode(content)
    if name.lower().endswith(".toml") or _NATIVE.search(text, 0, 10_000):
        if choices.text():
            raise InputError("A .toml world names its own tiles, so it takes no legend.")
        return read_native(text)
    return _described(_read_plain(body_of(text), stem, choices), stem)


def _read_array(content: bytes, choices: LegendChoices) -> Found:
    if choices.edges:
        raise InputError("An array has no labels, so its legend cannot name a first row or column.")
    found = grids.world_from_cells(npy.read_npy(content), choices)
    return found._replace(kind=f"an array of {found.kind}")


def _read_arrays(members: dict[str, bytes], choices: LegendChoices) -> Found:
    if len(members) == 1:
        return _read_array(next(iter(members.values())), choices)
    if choices.text():
        raise InputError("Arrays of transitions and rewards take no legend.")
    arrays = {name.removesuffix(".npy"): npy.read_array(content) for name, content in members.items()}
    return Found(world_from_named(arrays), "the arrays P and R")


def _read_plain(body: Body, stem: str, choices: LegendChoices) -> Found:
    head = list(islice(without_rules(body.lines()), TITLE_LINES + _HEADER_LINES))
    if not head:
        raise InputError("The file is empty.")
    if not choices.text() and (chosen := _choose(head)):
        reader, skipped = chosen
        try:
            return Found(reader.read(body._replace(first=head[skipped].number)), reader.kind, head[:skipped])
        except graph_table.UnbalancedGraph as error:
            error.world = replace(error.world, title=_title(head[:skipped]) or stem)
            raise
    if found := grids.read_grid(body, head, choices):
        return found
    if "\0" in head[0].text:
        raise InputError(f"This is not text, or is UTF-16 with no byte-order mark. {KINDS_THAT_OPEN}")
    raise head[0].error(
        f"this is text, but {quoted(head[0].text)} does not begin any known kind of map or graph. "
        f"{KINDS_THAT_OPEN} {grids.LEGEND_ADVICE}"
    )


def _choose(head: list[Line]) -> tuple[Reader, int] | None:
    """The reader that knows the earliest line, and how many lines of title stand above that."""
    for skipped in range(min(len(head), TITLE_LINES + 1)):
        for reader in READERS:
            if reader.recognises(head[skipped:]):
                rows_above = grids.rows_among(head[:skipped], LegendChoices())[0] if skipped else []
                is_inside_grid = not all(map(grids.is_banner, rows_above))
                return None if is_inside_grid and reader.read is not graph_table.read else (reader, skipped)
    return None


def _title(lines: Sequence[Line]) -> str:
    return tidy(lines[0].text[:1000].strip(',;"#`\t '))[:80] if lines else ""


def _described(found: Found, stem: str) -> World:
    world = found.world
    skipped = [
        f"Line {line.number} was skipped as a title: {quoted(line.text.strip(',; '))}."
        for line in found.titles
    ]
    notes = (f"Read as a {_NOUNS[type(world)]} from {found.kind}.", *skipped, *world.notes)
    return replace(world, title=_title(found.titles) or stem, notes=notes)


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    """The file for reading. Any complaint about it, from here or from a reader, gains the file's name."""
    try:
        if path.exists() and not path.is_file():
            raise InputError("This is a folder or a device, not a file.")
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise InputError(f"The file is {size / 2**20:,.1f} MB; the limit is {MAX_FILE_BYTES >> 20} MB.")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"Could not read {path}: {error.strerror or error}.") from error
    except InputError as error:
        error.args = (f"{path.name or path}: {error}",)
        raise
