"""A graph as a table with the columns state, action, next, probability and reward."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from solvers.errors import InputError
from solvers.formats.lines import Body, Line, tidy
from solvers.formats.spreadsheet import csv_bytes, unmarked
from solvers.worlds import GraphWorld, World
from solvers.worlds.graph import Transition

COLUMNS = Transition._fields
_OTHER_NAMES = {"nextstate": "next", "from": "state", "to": "next", "prob": "probability"}
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")


class UnbalancedGraph(InputError):
    """Probabilities that do not add up to 1. It carries the graph, so that the editor can mend it."""

    def __init__(self, message: str, world: GraphWorld) -> None:
        super().__init__(message)
        self.world = world


def states_named_in(transitions: Sequence[Transition]) -> tuple[str, ...]:
    """Those that can be left, in order of appearance, and then the terminals."""
    return tuple(dict.fromkeys([each.state for each in transitions] + [each.next for each in transitions]))


def terminals_note(names: Sequence[str]) -> str:
    return f"Terminal, since no row leaves them: {', '.join(names[:8])}{' …' * (len(names) > 8)}."


def check_sums(world: GraphWorld, lines: Sequence[int]) -> GraphWorld:
    """`lines` holds the line of each transition."""
    bad = world.bad_sums()
    for line, (state, action, *_) in zip(lines, world.transitions, strict=True):
        if (state, action) in bad:
            sums = f"the probabilities of {action!r} in {state!r} add up to {bad[state, action]:.7g}, not 1."
            raise UnbalancedGraph(f"line {line}: {sums}", world)
    return world


def recognises(head: Sequence[Line]) -> bool:
    return len(set(COLUMNS) & set(_headings(head[0])[1])) >= 3


def read(body: Body) -> World:
    lines = body.lines()
    header = next(lines)
    separator, headings = _headings(header)
    for name in COLUMNS:
        if headings.count(name) != 1:
            raise header.error(f"the table needs one column called {name}. It has {headings.count(name)}.")
    rows = list(_rows(lines, separator, headings))
    if not rows:
        raise header.error("the table has no rows.")
    marks = {mark for _, row in rows for mark in ".," if mark in row[3] + row[4]} | set(
        "." * (separator == ",")
    )
    transitions = []
    for line, (state, action, successor, probability, reward) in rows:
        if (grouped := _GROUPED.fullmatch(reward)) and marks != {grouped[1]}:
            raise line.error(
                f"{reward} may be a decimal or a thousand. Write it with no thousands separator."
            )
        numbers = line.probability_in(probability), line.number_in(reward, "a reward")
        transitions.append(Transition(_name(state), _name(action), _name(successor), *numbers))
    world = _one_spelling(GraphWorld(states=states_named_in(transitions), transitions=tuple(transitions)))
    notes = list(world.notes)
    if ignored := [name for name in headings if name and name not in COLUMNS]:
        notes.append(f"Columns ignored: {', '.join(ignored)}.")
    if ends := world.states[len({each.state for each in world.transitions}) :]:
        notes.append(terminals_note(ends))
    return check_sums(replace(world, notes=tuple(notes)), [line.number for line, _ in rows])


def table_bytes(world: GraphWorld) -> bytes:
    order = {name: index for index, name in enumerate(world.states)}
    return csv_bytes([COLUMNS, *sorted(world.transitions, key=lambda each: order.get(each.state, 0))])


def _headings(line: Line) -> tuple[str, list[str]]:
    text = line.text[:10_000]
    separator = max(";\t,", key=text.count) if re.search("[;\t,]", text) else " "
    names = [re.sub(r"[\W_]", "", name.lower()) for name in text.split(separator.strip(" ") or None)]
    return separator, [_OTHER_NAMES.get(name, name) for name in names]


def _rows(lines: Iterator[Line], separator: str, headings: list[str]) -> Iterator[tuple[Line, list[str]]]:
    """Each row's five fields, in the order of COLUMNS."""
    places = [headings.index(name) for name in COLUMNS]
    for line in lines:
        text = line.text.strip() if separator == " " else line.text
        try:
            fields = [
                field.strip()
                for field in next(csv.reader([text], delimiter=separator, skipinitialspace=True))
            ]
        except csv.Error as error:
            raise line.error(f"{error}.") from None
        if any(fields[len(headings) :]):
            raise line.error(f"this row has {len(fields)} fields, but the table has {len(headings)} columns.")
        row = [fields[place] if place < len(fields) else "" for place in places]
        if "" in row:
            raise line.error(f"the {COLUMNS[row.index('')]} is missing.")
        if row[4].lower() != "reward":  # the headings again, where two tables were joined
            yield line, row


@lru_cache(maxsize=4096)
def _name(field: str) -> str:
    return unmarked(tidy(field))


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().removesuffix(".")


def _one_spelling(world: GraphWorld) -> GraphWorld:
    """Take `Tired` and `tired` for one name, unless the probabilities add up only when they are two."""
    states = {_plain(name): name for name in reversed(world.states)}
    actions = {_plain(each.action): each.action for each in reversed(world.transitions)}
    merged = tuple(
        Transition(states[_plain(state)], actions[_plain(action)], states[_plain(to)], *numbers)
        for state, action, to, *numbers in world.transitions
    )
    if merged == world.transitions:
        return world
    notes = ("Names that differ only in letter case, width or a final full stop were read as one.",)
    one = replace(world, states=states_named_in(merged), transitions=merged, notes=notes)
    return world if one.bad_sums() and not world.bad_sums() else one
