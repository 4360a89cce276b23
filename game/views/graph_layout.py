"""Places the states of a graph that has no positions of its own. Places are x + yj, in the unit square."""

import math

import numpy as np

from game.views.curves import Path
from solvers.mdp import Floats, Ints

_MOST_ARRANGED = 120  # larger graphs are set in rows
_MOST_ON_A_RING = 24
_LONGEST_ROW = 8


def arrange(count: int, links: Ints, start: int) -> Path:
    """Linked states lie close together, with the start toward the left. `links` has (from, to) rows."""
    if count <= 2:
        return np.array([0.5] if count == 1 else [0.15, 0.85][:count]) + 0.5j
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


def _rows(count: int) -> Path:
    """Back and forth, so that a long chain stays joined."""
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
