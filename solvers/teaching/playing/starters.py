"""The files that a student starts from. Each plays as it is, and leaves room to do better."""

from pathlib import Path

from solvers.errors import InputError

_THE_GAME = """\
Watch it:    open a maze, and choose "Your own code" as the player. F5 reloads it
Measure it:  bellman-arcade evaluate maze-small --policy THIS_FILE.py --rollouts 100

A move is "left", "up", "right", "down" or "stop". A cell is (row, column), from the top left.

game.legal_moves            the moves that Pac-Man may make now
game.pacman                 his cell
game.ghosts                 each has .cell, .heading, and .scared: for how many more moves
game.pellets, .capsules     sets of cells
game.score, .turns, .shape
game.cell_after(move)       where a move takes him
game.neighbours(cell)       the cells next to one, without the walls
game.distance(cell, other)  the fewest steps, around the walls
game.nearest_pellet(cell)   a cell, or None if no pellet can be reached
game.nearest(cells, cell)   the same for any cells, such as game.capsules
"""

_AGENT = f'''\
"""A Pac-Man agent: it chooses every move.

{_THE_GAME}"""

import random


def choose_move(game):
    """Return one of game.legal_moves."""
    moves = list(game.legal_moves)
    random.shuffle(moves)  # so that ties go either way
    return max(moves, key=lambda move: rate(game, game.cell_after(move)))


def rate(game, cell):
    """How good it is to step on a cell. It never hunts a scared ghost, and walks into dead ends."""
    for ghost in game.ghosts:
        if not ghost.scared and game.distance(cell, ghost.cell) <= 1:
            return -1000
    pellet = game.nearest_pellet(cell)
    return -game.distance(cell, pellet) if pellet else 0
'''

_FEATURES = f'''\
"""Features for Pac-Man. Approximate Q-learning finds a weight for each, and then he plays by them:

    Q(game, move) = the sum of weight * feature

{_THE_GAME}"""

TRAINING_GAMES = 50
DISCOUNT = 0.8


def features(game, move):
    """Return numbers that say what a move leads to, by name. They learn best between 0 and 1."""
    cell = game.cell_after(move)
    danger = any(not ghost.scared and game.distance(cell, ghost.cell) <= 1 for ghost in game.ghosts)
    pellet = game.nearest_pellet(cell)
    # Try adding: how near a scared ghost is, whether the move eats a capsule, whether it is a dead end.
    return {{
        "bias": 1,
        "danger": danger,
        "pellet near": 1 / (1 + game.distance(cell, pellet)) if pellet and not danger else 0,
    }}
'''

STARTERS = {"agent": _AGENT, "features": _FEATURES}


def check_python_name(path: Path) -> None:
    if path.suffix.lower() != ".py":
        raise InputError(f"The name of a Python file ends in .py, unlike {path.name}.")
