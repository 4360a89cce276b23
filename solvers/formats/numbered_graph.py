"""A graph as `numStates`, `numActions`, `start`, `end`, `transition`, `mdptype` and `discount` lines."""

from collections.abc import Sequence

from solvers.errors import MAX_STATES, InputError, too_many_states
from solvers.formats.graph_table import check_sums, terminals_note
from solvers.formats.numerals import NumberReader
from solvers.text.lines import Body, Line, quoted
from solvers.worlds import GraphWorld, World
from solvers.worlds.graph import Transition

_KEYS = ("numstates", "numactions", "start", "end", "mdptype", "discount")


def recognises(head: Sequence[Line]) -> bool:
    return head[0].key_and_value()[0] in _KEYS[:2]


def read(body: Body) -> World:
    settings: dict[str, Line] = {}
    moves = []
    for line in body.lines():
        key, value = line.key_and_value()
        if key == "transition":
            moves.append(line)
        elif key not in _KEYS or key in settings:
            raise line.error(
                f"{quoted(key)} is {'given twice' if key in settings else 'not a known keyword'}."
            )
        elif key == "numstates" and (count := line.whole_in(value, "numStates")) > MAX_STATES:
            raise too_many_states(f"{count:,}", "Use a smaller graph.")
        else:
            settings[key] = line
    states, actions = _count(settings, "numStates"), _count(settings, "numActions")

    ends, start, gamma = set(), None, GraphWorld.gamma
    if given := settings.get("end"):
        ends = {_index(given, each, "state", states) for each in given.text.split()[1:] if each != "-1"}
    if given := settings.get("start"):
        start = _index(given, given.key_and_value()[1], "state", states)
    if given := settings.get("discount"):
        gamma = given.number_in(given.key_and_value()[1], "discount")
        if not 0 <= gamma <= 1:
            raise given.error(f"discount must be from 0 to 1, not {gamma:g}.")

    numbers = [line.text.split(None, 6)[4:6] for line in moves]
    numerals = NumberReader(
        (field for each in numbers for field in each[:1]), (each[-1] for each in numbers if each[1:])
    )
    listed = [(_transition(line, states, actions, numerals), line.number) for line in moves]
    # Sorted so that actions are met, and therefore ordered, by their numbers.
    kept = sorted(
        (each for each in listed if each[0].state not in ends), key=lambda each: int(each[0].action)
    )
    names = tuple(map(str, range(states)))
    notes = ["Transitions out of end states were ignored."] * (len(kept) < len(listed))
    explained = ends | {transition.state for transition, _ in kept}
    if stuck := [name for name in names if name not in explained]:
        notes.append(terminals_note(stuck))
    world = GraphWorld(
        states=names,
        transitions=tuple(transition for transition, _ in kept),
        start=start,
        gamma=gamma,
        notes=tuple(notes),
    )
    return check_sums(world, [number for _, number in kept])


def _count(settings: dict[str, Line], name: str) -> int:
    if (line := settings.get(name.lower())) is None:
        raise InputError(f"There is no {name} line.")
    count = line.whole_in(line.key_and_value()[1], name)
    if count < 1:
        raise line.error(f"{name} must be 1 or more.")
    return count


def _index(line: Line, field: str, what: str, count: int) -> str:
    index = line.whole_in(field, f"the {what}")
    if not 0 <= index < count:
        raise line.error(f"there is no {what} {field}: they are numbered 0 to {count - 1}.")
    return str(index)


def _transition(line: Line, states: int, actions: int, numerals: NumberReader) -> Transition:
    fields = line.text.split(None, 6)[1:]
    if len(fields) != 5:
        raise line.error("a transition has five numbers: state, action, next state, reward and probability.")
    return Transition(
        _index(line, fields[0], "state", states),
        _index(line, fields[1], "action", actions),
        _index(line, fields[2], "state", states),
        line.probability_in(fields[4]),
        numerals.reward_on(line, fields[3]),
    )
