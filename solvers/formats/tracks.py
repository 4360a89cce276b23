"""Racetracks as text, in the four dialects that courses and planners use."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from solvers.formats.legend import track_from_symbols
from solvers.text.lines import Body, Line
from solvers.text.symbols import read_sized, read_symbols, take_rows
from solvers.worlds import World
from solvers.worlds.racetrack import NO_SPEED_CAP

HASH_LEGEND = {"#": "wall", ".": "road", "S": "start", "F": "finish"}
_DIM_LEGEND = {"x": "wall", ".": "road", "s": "start", "g": "finish"}
_SPACED_LEGEND = {"X": "wall", " ": "road", "S": "start", "G": "finish"}
_KEYED_LEGEND = {"@": "wall", " ": "road", "s": "start", "f": "finish"}

_WHOLE = r'\s*"?(\d{1,18})(?:\.0*)?"?\s*'
_SIZE = re.compile(rf"\s*(dim\s*:)?{_WHOLE}[,;\s]{_WHOLE}[\s,;\"]*", re.IGNORECASE)
_COUNT = re.compile(rf"{_WHOLE}[\s,;]*")
_SETTING = re.compile(r"\s*(#.*|[a-z]\w*\s+[-+.,\de]+\s*)", re.IGNORECASE)


def _short(line: Line) -> str:
    """A header line with single spaces, which the patterns match in no time whatever the line's length."""
    return " ".join(line.text[:2000].split())


def _has_no_digits(row: Line) -> bool:
    """Which tells a header of numbers from the first rows of a narrow digit grid."""
    return not re.search(r"\d", row.text)


def _is_unseparated(row: Line) -> bool:
    """Which tells a row of a track from one of a grid that is two cells wide."""
    return _has_no_digits(row) and not re.fullmatch(r"\S?[,; ]+\S?", _short(row))


def recognises_sized(head: Sequence[Line]) -> bool:
    size = _SIZE.fullmatch(_short(head[0]))
    if size is None or (size[2] == "0" and not size[1]):  # that is the label of a first column
        return False
    return bool(size[1]) or (_is_unseparated(head[1]) if len(head) > 1 else int(size[2]) > 3)


def read_sized_track(body: Body) -> World:
    """`# . S F` under `rows,cols`, or `x . s g` under `dim: rows cols`."""
    lines = body.lines()
    header = next(lines)
    dim, rows, columns = _SIZE.findall(_short(header))[0]
    legend = _DIM_LEGEND if dim else HASH_LEGEND
    symbols = read_sized(header, lines, int(rows), int(columns), legend, lambda row: row.strip(',;"\t '))
    return track_from_symbols(symbols, legend)


def recognises_spaced(head: Sequence[Line]) -> bool:
    return (
        len(head) > 2 and all(_COUNT.fullmatch(_short(line)) for line in head[:2]) and _has_no_digits(head[2])
    )


def read_spaced_track(body: Body) -> World:
    """`X`, space, `S` and `G` under a columns line and a rows line."""
    counts = body.lines()
    first, header = next(counts), next(counts)
    columns, rows = (int(_COUNT.findall(_short(line))[0]) for line in (first, header))
    # A line of spaces as wide as the track is a row of open road.
    lines = (
        line
        for line in Body(body.text, header.number + 1).lines(keep_spaces=True)
        if line.text.strip(",;\t ") or (len(line.text) == columns and not line.text.strip(" "))
    )
    symbols = read_sized(
        header, lines, rows, columns, _SPACED_LEGEND, lambda row: row[:columns] + row[columns:].rstrip()
    )
    return track_from_symbols(symbols, _SPACED_LEGEND)


def recognises_keyed(head: Sequence[Line]) -> bool:
    rest = head[len(list(takewhile(lambda line: _SETTING.fullmatch(_short(line)), head))) :]
    return len(rest) > 1 and rest[0].text.strip() == "---" and "@" in rest[1].text


def read_keyed_track(body: Body) -> World:
    """`@`, space, `s` and `f` under `key value` lines and `---`."""
    lines = body.lines()
    changes: dict[str, object] = {"directions": "any", "max_speed": NO_SPEED_CAP}
    notes = ["Cars may go in any direction, with no speed cap."]
    for line in takewhile(lambda line: line.text.strip() != "---", lines):
        key, value = line.key_and_value()
        if rule := {"discount": "gamma", "errorprobability": "noise"}.get(key):
            changes[rule] = probability = line.number_in(value, key)
            if not 0 <= probability <= 1:
                raise line.error(f"{key} must be from 0 to 1, not {value}.")
        elif key == "useerroriswind" and line.number_in(value, key):
            notes.append("Its error is meant as wind, but is read as an acceleration that fails.")
    rows = take_rows(lines)
    walled = all(row.text.rstrip().endswith("@") for row in rows)
    symbols = read_symbols(rows, _KEYED_LEGEND, split=str.rstrip if walled else str)
    return replace(track_from_symbols(symbols, _KEYED_LEGEND), notes=tuple(notes)).with_rules(changes)
