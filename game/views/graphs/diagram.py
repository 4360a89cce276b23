"""The geometry of a graph's picture: its action nodes, curved edges and labels, in pixels before any zoom."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from game.ui.figures import brief
from game.views.drawing.curves import Path, bow, direction, loop, trimmed
from game.views.graphs.layout import arrange, place_actions
from solvers.mdp import Floats
from solvers.worlds.graph import GraphWorld, Transition

MOST_TRANSITIONS = 20_000  # beyond this a graph is drawn as states alone
_MOST_IN_FULL = 48  # edges that can all be drawn with their action nodes
_MOST_LABELS = 30
_BENDS = (0.03, 0.1, -0.1, 0.2, -0.2, 0.32, -0.32, 0.5, -0.5)
_LOOP_TURNS = sorted(np.linspace(-math.pi, math.pi, 25), key=abs)
_LABEL_SPOTS = np.array([0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8])


class Structure:
    """A graph's transitions by state and action. It copes with drafts that do not build."""

    def __init__(self, world: GraphWorld) -> None:
        self.states, self.transitions = world.states, world.transitions
        self.number = {name: index for index, name in enumerate(world.states)}
        self.actions: dict[int, dict[str, list[Transition]]] = {}
        listed = world.transitions if len(world.transitions) <= MOST_TRANSITIONS else ()
        known = [each for each in listed if each.state in self.number and each.next in self.number]
        for each in known:
            self.actions.setdefault(self.number[each.state], {}).setdefault(each.action, []).append(each)
        ends = {(self.number[each.state], self.number[each.next]) for each in known}
        self.links = np.array(sorted(ends), np.intp).reshape(-1, 2)
        self.complete = len(listed) == len(world.transitions)
        self.in_full = self.complete and len(known) <= _MOST_IN_FULL
        self.is_chain = len({each.action for each in known}) == 1
        self.bad_sums = world.bad_sums() if self.complete else {}
        self.places = arrange(len(world.states), self.links, self.number.get(world.start or "", 0))

    def fair_radius(self, width: int, height: int) -> float:
        """A state's radius that leaves room for all that is drawn in a picture of this size."""
        nodes = float(len(self.states))
        if self.in_full and not self.is_chain:
            nodes += 0.6 * sum(map(len, self.actions.values()))
        share = 0.17 if self.in_full else 0.2 if nodes < 30 else 0.33
        return min(share * math.sqrt(width * height / max(nodes, 4)), min(width, height) / 9)


class Edge(NamedTuple):
    to: int
    probability: float
    reward: float
    path: Path
    label_at: complex | None
    deviation: float


class Fan(NamedTuple):
    """One action of one state. In a chain it has no node of its own, and `at` is the state's place."""

    state: int
    action: str
    at: complex
    stem: Path
    edges: list[Edge]


def edge_label(edge: Edge) -> tuple[str, str]:
    """Its probability and its reward. A certain outcome that pays shows the reward alone."""
    reward = brief(edge.reward, signed=True) if edge.reward else ""
    if edge.deviation:
        reward = f"{reward or 0}±{brief(edge.deviation)}"
    return "" if edge.probability == 1 and reward else brief(edge.probability), reward


def lay_out(
    structure: Structure,
    states: Iterable[int],
    places: Path,
    radius: float,
    letter: float,
    corner: complex,
    offsets: Path | None = None,
) -> list[Fan]:
    """The fans of some states. `radius` is a state's, `letter` a letter's width, `corner` the far one.

    Action nodes are searched a place for, unless their `offsets` from their states are given.
    """
    pairs = [(s, name, each) for s in states for name, each in structure.actions.get(s, {}).items()]
    pairs = pairs[:_MOST_IN_FULL]
    owners = places[[state for state, _, _ in pairs]]
    near = places if len(places) <= 200 else owners
    node_radius = 0.0 if structure.is_chain else 0.5 * radius
    if structure.is_chain:
        nodes = owners
    elif offsets is not None:
        nodes = owners + offsets
    else:
        targets = [places[[structure.number[each.next] for each in outcomes[:8]]] for _, _, outcomes in pairs]
        nodes = place_actions(owners, targets, near, radius, corner)

    obstacles = np.concatenate([near, nodes])
    room = np.concatenate([np.full(len(near), 1.35 * radius), np.full(len(nodes), 1.9 * node_radius)])
    fans = []
    for (state, name, outcomes), node in zip(pairs, nodes.tolist(), strict=True):
        home = complex(places[state])
        edges: list[Edge] = []
        returns = any(each.next == each.state for each in outcomes)
        for each in sorted(outcomes, key=lambda each: -each.probability)[
            : max(4, _MOST_IN_FULL * 2 // len(pairs))
        ]:
            to = structure.number[each.next]
            twins = sum(edge.to == to for edge in edges)
            if to != state:
                two_way = structure.is_chain and bool((structure.links == (to, state)).all(axis=1).any())
                path = _clearest_bow(node, complex(places[to]), obstacles, room, 0.2 * twins + 0.07 * two_way)
            elif structure.is_chain:
                path = _clearest_loop(structure, state, places, radius * (2.4 + 0.6 * twins), corner)
            else:
                path = bow(node, home, 0.26 + 0.3 * twins)
            path = trimmed(path, node_radius or radius, radius * 1.06)
            edges.append(Edge(to, each.probability, each.reward, path, None, each.deviation))
        stem = trimmed(bow(home, node, 0.26 if returns else 0.0), radius, 0)
        fans.append(Fan(state, name, node, stem, edges))
    crowded = not structure.in_full or sum(len(fan.edges) for fan in fans) > _MOST_LABELS
    _place_labels(fans, obstacles, room * 0.85, letter, crowded)
    return fans


def _clearest_loop(structure: Structure, state: int, places: Path, reach: float, corner: complex) -> Path:
    """A state's edge to itself, as far from its links as it can be without leaving the picture."""
    home, links = complex(places[state]), structure.links[(structure.links == state).sum(axis=1) == 1]
    side = widest_gap(places[links.sum(axis=1) - state] - home)
    paths = np.array([loop(home, side * np.exp(1j * turn) * reach) for turn in _LOOP_TURNS])
    to_edges = np.minimum.reduce([paths.real, paths.imag, (corner - paths).real, (corner - paths).imag])
    return np.asarray(paths[np.argmin((0.15 * reach - to_edges.min(axis=1)).clip(0))])


def widest_gap(directions: Path) -> complex:
    """The unit vector that is furthest from all these; up, if there are none."""
    angles = np.sort(np.angle(directions))
    if not len(angles):
        return -1j
    gaps = np.diff(angles, append=angles[0] + 2 * np.pi)
    widest = int(np.argmax(gaps.round(3)))
    return complex(np.exp(1j * (angles[widest] + gaps[widest] / 2)))


def _clearest_bow(start: complex, end: complex, obstacles: Path, room: Floats, extra: float) -> Path:
    """The gentlest curve that keeps clear of the other nodes."""
    others = (obstacles != start) & (obstacles != end)
    paths = np.array([bow(start, end, bend + extra) for bend in _BENDS])
    intrusion = (room[others] - np.abs(paths[:, :, None] - obstacles[others])).clip(0).sum(axis=(1, 2))
    return np.asarray(paths[np.argmin(intrusion + 0.02 * abs(end - start) * np.abs(_BENDS))])


def _place_labels(fans: list[Fan], obstacles: Path, room: Floats, letter: float, crowded: bool) -> None:
    """Put each label where it covers least. Among too many edges, a label that finds no room is left out."""
    paths = [edge.path for fan in fans for edge in fan.edges if len(edge.path) > 1]
    arrowheads = np.array([path[-1] - letter * direction(path[-1] - path[-2]) for path in paths], complex)
    centres = np.append(obstacles, arrowheads)
    halves = np.append(room, np.full(len(arrowheads), letter)) * (1 + 1j)
    for fan in fans:
        for index, edge in enumerate(fan.edges):
            if len(edge.path) < 2:
                continue
            half = complex((len(" ".join(edge_label(edge)).strip()) + 2) * letter / 2, 1.15 * letter)
            spots, reluctance = _label_spots(edge.path, half, letter)
            apart, reach = spots[:, None] - centres, halves + half
            covered = (reach.real - abs(apart.real)).clip(0) * (reach.imag - abs(apart.imag)).clip(0)
            best = int(np.argmin(covered.sum(axis=1) + reluctance))
            if not crowded or covered[best].sum() < letter**2:
                fan.edges[index] = edge._replace(label_at=complex(spots[best]))
                centres, halves = np.append(centres, spots[best]), np.append(halves, half)


def _label_spots(path: Path, half: complex, letter: float) -> tuple[Path, Floats]:
    """Places on an edge, outside its bend and inside it, each with a penalty as an area."""
    on_it = np.interp(_LABEL_SPOTS * (len(path) - 1), np.arange(len(path)), path)
    chord = complex(path[-1] - path[0])
    side = direction(chord) * 1j
    side *= 1 if ((on_it[0] - path[0]) / side).real >= 0 else -1
    aside = side * (half.real * abs(side.real) + half.imag * abs(side.imag) + 0.2 * letter)
    hides_it = abs(chord) < 2 * (half.real * abs(side.imag) + half.imag) + 2 * letter
    reluctance = np.repeat([6.0 * hides_it, 1.0, 2.0], len(on_it)) * letter**2
    return np.concatenate([on_it, on_it + aside, on_it - aside]), reluctance
