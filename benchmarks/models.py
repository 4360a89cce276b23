"""Seeded maps and models to time. None is stored, and `--seed` gives ones that nothing was tuned on."""

import numpy as np

from solvers.mdp import Model, make_model
from solvers.worlds.grid import EMPTY, GOAL, PIT, WALL, GridWorld


def random_grid(side: int, seed: int, gamma: float = 0.99) -> GridWorld:
    """A fifth of the cells are walls and one in a hundred a monster; the food is in the far corner."""
    cells = np.random.default_rng(seed).choice([EMPTY, WALL, PIT], (side, side), p=[0.79, 0.2, 0.01])
    cells[:3, :3] = cells[-3:, -3:] = EMPTY
    cells[-1, -1] = GOAL
    return GridWorld(cells=cells.astype(np.uint8), gamma=gamma)


def scattered_grid(side: int, seed: int, gamma: float = 0.99) -> GridWorld:
    """Food and monsters are strewn all over, so every episode is short."""
    kinds, shares = [EMPTY, WALL, PIT, GOAL], [0.82, 0.15, 0.02, 0.01]
    cells = np.random.default_rng(seed).choice(kinds, (side, side), p=shares)
    return GridWorld(cells=cells.astype(np.uint8), gamma=gamma)


def city(side: int, seed: int, gamma: float = 0.99) -> GridWorld:
    """Overlapping buildings with open squares and alleys between them, to be crossed corner to corner."""
    dice = np.random.default_rng(seed)
    cells = np.full((side, side), EMPTY, np.uint8)
    for _ in range(side * side // 350):
        (row, column), (height, width) = dice.integers(1, side, 2), dice.integers(4, 20, 2)
        cells[row : row + height, column : column + width] = WALL
    cells[-1] = cells[:, -1] = EMPTY
    cells[-1, -1] = GOAL
    return GridWorld(cells=cells, gamma=gamma)


def random_graph(states: int, actions: int, outcomes: int, seed: int, gamma: float = 0.99) -> Model:
    """Each action leads to `outcomes` different states, drawn from all of them. It never ends."""
    dice = np.random.default_rng(seed)
    pairs = states * actions
    successor = np.sort([dice.choice(states, outcomes, replace=False) for _ in range(pairs)])
    reward = dice.uniform(-1, 1, pairs)
    return make_model(
        pairs_per_state=np.full(states, actions),
        terminal=np.zeros(states),
        action=np.tile(np.arange(actions), states),
        reward=reward,
        outcomes_per_pair=np.full(pairs, outcomes),
        successor=successor.ravel(),
        probability=dice.dirichlet(np.ones(outcomes), pairs).ravel(),
        payoff=np.repeat(reward, outcomes),
        effect=np.zeros(pairs * outcomes),
        starts=[0],
        gamma=gamma,
    )
