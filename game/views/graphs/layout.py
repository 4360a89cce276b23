"""Finds legible places, as x + yj, for the states and action nodes of a graph."""

import math

import numpy as np

from game.views.drawing.curves import Path
from solvers.mdp import Flags, Floats, Ints

_MOST_ARRANGED = 120  # larger graphs are set in rows
_MOST_ON_A_RING = 24
_LONGEST_ROW = 8
_SPOTS = np.outer(
    (2.5, 3.1, 3.7, 4.5), np.exp(2j * math.pi * np.arange(20) / 20)
).ravel()  # in radii from a state


def arrange(count: int, links: Ints, start: int) -> Path:
    """Places in the unit square: linked states close together, and the start to the left."""
    if count <= 2:
        return np.array([0.5 + 0.5j] if count == 1 else [0.15 + 0.5j, 0.85 + 0.5j][:count], complex)
    if count > _MOST_ARRANGED:
        return _rows(count)
    hops = _hops(count, links)
    if count <= _MOST_ON_A_RING and ((hops == 1).sum() > 0.6 * count * (count - 1) or not len(links)):
        return _stretched(-np.exp(2j * math.pi * np.arange(count) / count))
    places = _unstressed(hops)
    if places[start].real > 0:
        places = -places.conj()
    if np.ptp(places.imag) < 0.12 * np.ptp(places.real):
        rank = places.real.argsort().argsort()
        return rank / (count - 1) + 0.5j if count <= _LONGEST_ROW else _rows(count)[rank]
    return _stretched(places)


def usual_spacing(places: Path) -> float:
    """How far a typical place is from its nearest neighbour. Not computed for very many places."""
    if not 2 <= len(places) <= 5 * _MOST_ARRANGED:
        return math.inf
    return float(np.median(np.partition(np.abs(places[:, None] - places), 1, axis=1)[:, 1]))


def _rows(count: int) -> Path:
    """Places in rows of alternating direction, so that a long chain stays joined."""
    width = math.ceil(math.sqrt(1.5 * count))
    row, column = np.divmod(np.arange(count), width)
    return _stretched(np.where(row % 2, width - 1 - column, column) + row * 1j)


def _hops(count: int, links: Ints) -> Floats:
    """The fewest links between any two states, either way along them (Floyd–Warshall)."""
    hops = np.full((count, count), np.inf)
    hops[links[:, 0], links[:, 1]] = hops[links[:, 1], links[:, 0]] = 1
    np.fill_diagonal(hops, 0)
    for via in range(count):
        np.minimum(hops, hops[:, via, None] + hops[via], out=hops)
    return np.where(np.isinf(hops), hops[np.isfinite(hops)].max() + 1, hops)


def _unstressed(hops: Floats) -> Path:
    """Places whose distances match the hops: classical scaling, refined by stress majorization."""
    count = len(hops)
    centring = np.eye(count) - 1 / count
    sizes, axes = np.linalg.eigh(-0.5 * centring @ hops**2 @ centring)
    places = axes[:, -2:] * np.sqrt(sizes[-2:].clip(0)) @ np.array([1j, 1])
    places += 0.02 * np.exp(2.4j * np.arange(count))  # parts states that have the same neighbours
    weights = (1 - np.eye(count)) / (hops + np.eye(count)) ** 2
    for _ in range(80):
        apart = places[:, None] - places
        wanted = places + hops * apart / (np.abs(apart) + 1e-9)
        places = (places + (weights * wanted).sum(axis=1) / weights.sum(axis=1)) / 2
    return np.asarray(places - places.mean())


def _stretched(places: Path) -> Path:
    x, y = ((axis - axis.min()) / np.ptp(axis) for axis in (places.real, places.imag))
    return np.asarray(x + y * 1j)


def place_actions(homes: Path, targets: list[Path], states: Path, radius: float, corner: complex) -> Path:
    """A node near its state for each action, where its edges are short, cross little and cover least."""
    nodes = homes.copy()
    ends = [np.unique(np.append(each, home)) for each, home in zip(targets, homes, strict=True)]
    owner = np.repeat(np.arange(len(ends)), [len(each) for each in ends])
    all_ends = np.concatenate([np.zeros(0, complex), *ends])
    for _ in range(4 if len(nodes) <= 8 else 2):
        for index, home in enumerate(homes):
            spots = home + radius * _SPOTS
            rivals, theirs = np.delete(nodes, index), owner != index
            mine, starts, stops = ends[index], nodes[owner[theirs]], all_ends[theirs]
            bystanders = np.concatenate([rivals, states[~np.isin(states, mine)]])
            from_spot = spots[:, None, None]
            # An action that may stay put has two edges to its state, which need some length to part.
            length = np.abs(spots[:, None] - mine).sum(axis=1) * 0.3 + np.abs(_SPOTS) * radius * (
                -0.2 if home in targets[index] else -0.1
            )
            cost = length + 3 * (
                _shortfall(np.abs(spots[:, None] - rivals), 2.5 * radius)
                + _shortfall(np.abs(spots[:, None] - states), 2.9 * radius)
                + _shortfall(np.stack([spots.real, (corner - spots).real], axis=1), 1.1 * radius) * 4
                + _shortfall(np.stack([spots.imag, (corner - spots).imag], axis=1), 0.8 * radius) * 4
            )
            cost += 1.5 * _shortfall(_distance_to_segment(spots[:, None], starts, stops), 1.3 * radius)
            cost += 1.5 * _shortfall(_distance_to_segment(bystanders, from_spot, mine[:, None]), 1.3 * radius)
            cost += 2 * _shortfall(np.abs(spots[:, None] - mine[mine != home]), 4 * radius)
            cost += 0.8 * radius * _cross(from_spot, mine[:, None], starts, stops).sum(axis=(1, 2))
            # Edges that meet at a state should come in from different sides.
            meeting = np.isin(stops, mine)
            between = np.angle((spots[:, None] - stops[meeting]) * (starts - stops)[meeting].conj())
            cost += 3 * radius * _shortfall(np.abs(between), 0.9)
            nodes[index] = spots[cost.argmin()]
    return nodes


def _shortfall(distances: Floats, wanted: float) -> Floats:
    """By spot, how much closer things are than they should be."""
    return np.asarray((wanted - distances).clip(0).reshape(len(distances), -1).sum(axis=1))


def _distance_to_segment(points: Path, starts: Path, ends: Path) -> Floats:
    span = ends - starts + 1e-9
    return np.asarray(np.abs(starts + span * ((points - starts) / span).real.clip(0, 1) - points))


def _cross(starts: Path, ends: Path, other_starts: Path, other_ends: Path) -> Flags:
    def parts(one: Path, two: Path, first: Path, second: Path) -> Flags:
        """Whether the line through `one` and `two` has `first` and `second` on opposite sides."""
        along = (two - one).conj()
        return np.asarray(((first - one) * along).imag * ((second - one) * along).imag < -1e-3)

    return parts(starts, ends, other_starts, other_ends) & parts(other_starts, other_ends, starts, ends)
