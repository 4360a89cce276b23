"""Files that can be read in two ways. The error carries both, so that the window can show them."""

from collections.abc import Sequence
from typing import NamedTuple

from solvers.errors import InputError
from solvers.formats.legend import LegendChoices
from solvers.worlds import World


class Interpretation(NamedTuple):
    name: str
    meaning: str
    choices: LegendChoices  # what selects it
    world: World


class Ambiguous(InputError):
    def __init__(self, doubt: str, readings: Sequence[Interpretation]) -> None:
        ways = [f"--legend {each.choices.text()} reads {each.meaning}" for each in readings]
        super().__init__(f"This grid is ambiguous: {doubt}. {'; '.join(ways)}.")
        self.doubt, self.readings = doubt, readings
