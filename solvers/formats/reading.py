"""Opens a file of any kind: tells the kind from the content, and hands it to that kind's reader."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from solvers.errors import MAX_FILE_BYTES, InputError
from solvers.formats import berkeley, digits, graph_table, lake, loose, movingai, npy, numbered_graph, tracks
from solvers.formats.legend import Legend, world_from_symbols
from solvers.formats.lines import Body, Line, lines_of, quoted, tidy
from solvers.formats.native import read_native
from solvers.worlds import GraphWorld, GridWorld, TrackWorld, World

SUFFIXES = (".toml", ".csv", ".tsv", ".txt", ".npy", ".lay", ".map", ".lake", ".track", ".racetrack")

_TITLE_LINES = 12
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
    Reader("digits", digits.recognises, digits.read),
    Reader("a FrozenLake map", lake.recognises, lake.read),
)


def read_world(path: Path, legend: Legend | None = None) -> World:
    with _opened(path) as file:
        return read_stream(file, path.name, legend)


def read_text(path: str | Path) -> str:
    """Any text file of ours, within the size limit."""
    with _opened(Path(path)) as file:
        return _decode(file)


def read_stream(file: BinaryIO, name: str, legend: Legend | None = None) -> World:
    is_array = file.read(len(npy.MAGIC)) == npy.MAGIC
    file.seek(0)
    if is_array:
        symbols = npy.read_npy(file)
        world = world_from_symbols(symbols, legend) if legend else digits.world_from_digits(symbols)
        return _described(world, Path(name).stem, "an array")
    text = _decode(file)
    if name.lower().endswith(".toml") or _NATIVE.search(text, 0, 10_000):
        if legend:
            raise InputError("A .toml world names its own tiles, so it takes no legend.")
        return read_native(text)
    head = list(islice(lines_of(text), _TITLE_LINES + _HEADER_LINES))
    reader, skipped = _choose(head, (_legend_reader(legend),) if legend else READERS)
    title = tidy(head[0].text[:1000].strip(',;"#`\t '))[:80] if skipped else ""
    try:
        world = reader.read(Body(text, head[skipped].number))
    except graph_table.UnbalancedGraph as error:
        error.world = replace(error.world, title=title or Path(name).stem)
        raise
    notes = [
        f"Line {line.number} was skipped as a title: {quoted(line.text.strip(',; '))}."
        for line in head[:skipped]
    ]
    return _described(world, title or Path(name).stem, reader.kind, *notes)


def _choose(head: list[Line], readers: Sequence[Reader]) -> tuple[Reader, int]:
    """The reader that knows the earliest line, and how many lines of title stand above that."""
    if not head:
        raise InputError("The file is empty.")
    for skipped in range(min(len(head), _TITLE_LINES + 1)):
        for reader in readers:
            if reader.recognises(head[skipped:]):
                return reader, skipped
    if len(readers) == 1:
        return readers[0], 0  # which will name the first symbol that the legend lacks
    raise head[0].error(
        f"{quoted(head[0].text)} does not begin any known kind of map or graph. "
        "For a grid of your own symbols, name them, as in --legend wall=#,empty=.,goal=G,start=S."
    )


def _legend_reader(legend: Legend) -> Reader:
    return Reader(
        "symbols with a legend",
        lambda head: loose.is_row(head, legend),
        lambda body: world_from_symbols(loose.read_loose(body, legend), legend),
    )


def _described(world: World, title: str, kind: str, *notes: str) -> World:
    what = {GridWorld: "a grid world", TrackWorld: "a racetrack", GraphWorld: "a graph"}[type(world)]
    return replace(world, title=title, notes=(f"Read as {what} from {kind}.", *notes, *world.notes))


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


def _decode(file: BinaryIO) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(file.read()), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: this is not UTF-8 text. Save it as UTF-8 (or CSV UTF-8).") from None
