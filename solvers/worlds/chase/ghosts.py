"""The ways that the ghosts of a chase can stand and move, and whether so many fit in a model.

Colour the map like a chessboard. Every ghost changes colour on every turn, so each has one set of spots for
even turns and one for odd turns, and only formations drawn from the same turn's sets can occur.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.errors import MAX_STATES, InputError, too_many_states
from solvers.mdp import NOWHERE, Floats, Ints
from solvers.worlds.compass import MOVES

MAX_GHOSTS = 4
MAX_OUTCOMES = 100_000_000  # 2 GB. Every ghost multiplies the outcomes of a move by up to 4


class GhostGraph(NamedTuple):
    neighbours: Ints  # by spot: the spot in each direction, or NOWHERE. A walled-in spot lists itself
    group: Ints  # by spot: a number for its room and colour
    ghosts: Ints  # the group that each ghost is in on even turns, then on odd turns


class Formations(NamedTuple):
    spots: Ints  # by formation: each ghost's spot
    first_move: Ints  # a formation leads to following[first_move[f] : first_move[f + 1]]
    following: Ints


def ghost_graph(spot_at: Ints, homes: Ints) -> GhostGraph:
    """`spot_at` is the map, with NOWHERE on walls. `homes` are the spots that ghosts start on."""
    from scipy.ndimage import label

    row, column = np.nonzero(spot_at != NOWHERE)
    padded = np.pad(spot_at, 1, constant_values=NOWHERE)
    around = [padded[row + 1 + down, column + 1 + right] for down, right in MOVES]
    neighbours = np.stack(around, axis=1)
    walled_in = (neighbours == NOWHERE).all(axis=1)
    neighbours[walled_in, 0] = np.flatnonzero(walled_in)
    group = 2 * label(spot_at != NOWHERE)[0][row, column] + (row + column) % 2
    return GhostGraph(neighbours, group, np.stack([group[homes], group[homes] ^ ~walled_in[homes]]))


def list_formations(graph: GhostGraph) -> Formations:
    turns = _turns(graph.ghosts)
    members = [[np.flatnonzero(graph.group == group) for group in groups] for groups in turns]
    firsts = np.cumsum([0, *(math.prod(map(len, choices)) for choices in members)])
    formations, sources, targets = [], [], []
    for turn, choices in enumerate(members):
        after = (turn + 1) % len(turns)
        spots = np.zeros((1, 0), np.int32)
        source = target = np.zeros(1, np.int64)
        for here, there in zip(choices, members[after], strict=True):
            spots = np.column_stack([np.repeat(spots, len(here), axis=0), np.tile(here, len(spots))])
            leaving, direction = np.nonzero(graph.neighbours[here] != NOWHERE)
            arriving = np.searchsorted(there, graph.neighbours[here[leaving], direction])
            source = np.add.outer(source * len(here), leaving).ravel()
            target = np.add.outer(target * len(there), arriving).ravel()
        formations.append(spots)
        sources.append(source + firsts[turn])
        targets.append(target + firsts[after])
    source = np.concatenate(sources)
    first_move = np.concatenate([[0], np.cumsum(np.bincount(source))])
    following = np.concatenate(targets)[np.argsort(source, kind="stable")]
    return Formations(np.concatenate(formations).astype(np.int32), first_move, following)


def check_chase_size(graph: GhostGraph, pellets: int, moves: int) -> None:
    """Refuse a chase that is too large, before building any of it. Pac-Man has `moves` ways to go a state."""
    ghosts = graph.ghosts.shape[1]
    states, outcomes = _log_sizes(graph, ghosts, pellets, moves)
    if _fits(states, outcomes) and ghosts <= MAX_GHOSTS:
        return
    fitting = []
    for fewer in range(min(ghosts, MAX_GHOSTS), -1, -1):
        counts = range(min(pellets, MAX_STATES.bit_length()), 0, -1)
        if most := next((n for n in counts if _fits(*_log_sizes(graph, fewer, n, moves))), 0):
            fitting.append(_head_count(fewer, most))
        if most == pellets:
            break
    advice = (
        f"Remove food or monsters: of its {_head_count(ghosts, pellets)}, keep {' or '.join(fitting[:2])}."
    )
    if states > math.log10(MAX_STATES):
        raise too_many_states(_in_words(states), advice)
    if ghosts > MAX_GHOSTS:
        raise InputError(f"This chase has {ghosts} ghosts; the limit is {MAX_GHOSTS}. {advice}")
    raise InputError(
        f"This chase takes {_in_words(states)} states with up to {_in_words(outcomes)} outcomes; "
        f"the limit is {MAX_OUTCOMES:,} outcomes. {advice}"
    )


def _turns(ghosts: Ints) -> Ints:
    """Ghosts that cannot move have no odd turns to tell from the even ones."""
    return ghosts[:1] if np.array_equal(*ghosts) else ghosts


def _log_sizes(graph: GhostGraph, ghosts: int, pellets: int, moves: int) -> tuple[float, float]:
    """log₁₀ of the numbers of states and of outcomes, which may be far beyond any float."""
    turns = _turns(graph.ghosts[:, :ghosts])

    def over_formations(weights: Floats | None) -> float:
        by_turn = np.log(np.bincount(graph.group, weights)[turns]).sum(axis=1)
        return float(np.logaddexp.reduce(by_turn) / math.log(10))

    layers = pellets * math.log10(2) + math.log10((1 - 0.5**pellets) * len(graph.group))
    exits = (graph.neighbours != NOWHERE).sum(axis=1)
    return layers + over_formations(None), layers + over_formations(exits) + math.log10(moves)


def _fits(states: float, outcomes: float) -> bool:
    return states <= math.log10(MAX_STATES) and outcomes <= math.log10(MAX_OUTCOMES)


def _in_words(digits: float) -> str:
    return f"{round(10**digits):,}" if digits < 12 else f"about {10 ** (digits % 1):.1f} × 10^{int(digits)}"


def _head_count(ghosts: int, pellets: int) -> str:
    return f"{ghosts:,} ghost{'s' * (ghosts != 1)} and {pellets:,} pellet{'s' * (pellets != 1)}"
