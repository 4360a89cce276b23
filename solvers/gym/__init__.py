"""Gymnasium, both ways: a world as an environment, and an environment's transition table as a world."""

import sys

from solvers.errors import InputError


class GymnasiumMissing(InputError, ImportError):
    """The optional extra is not installed."""


try:
    import gymnasium
except ImportError as error:
    raise GymnasiumMissing(
        "This needs Gymnasium, an optional extra. To add it, run:\n"
        f'  "{sys.executable}" -m pip install gymnasium'
    ) from error

# Named, not imported: reading a table needs no compiled code.
gymnasium.register("BellmanArcade-v0", entry_point="solvers.gym.environment:WorldEnv")
gymnasium.register("BellmanArcadePacman-v0", entry_point="solvers.gym.pacman:PacmanEnv")
