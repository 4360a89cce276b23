"""The menu of experiments, and the choice between an experiment's curves and one run of it."""

from collections.abc import Callable
from pathlib import Path

from pygame import Rect

from game.ui.controls import dropdown, segmented
from game.ui.frame import Ui
from solvers.experiments.experiment import Experiment
from solvers.experiments.files import list_experiments

_MODES = {False: "Curves", True: "One run"}  # by whether the boards are on show


class ExperimentMenu:
    def __init__(self, choose: Callable[[Path], None]) -> None:
        self._listed, self._choose = list_experiments(), choose

    def draw(self, ui: Ui, rect: Rect, on: Experiment | None) -> None:
        """No experiment is `on` once the user has changed the line-up."""
        titles: dict[Path | None, str] = {
            each.path: f"{each.chapter} · {each.title}" if each.chapter else each.title
            for each in self._listed
        }
        same = (each for each in self._listed if on and (each.name, each.title) == (on.name, on.title))
        if (path := next((each.path for each in same), None)) is None:
            titles[None] = on.title if on else "Your own line-up"
        fixed = not ui.shows("algorithm", simple=True)
        dropdown(
            ui, rect, "Experiments", titles, path, lambda new: new and self._choose(new), key="m", fixed=fixed
        )


def draw_modes(ui: Ui, rect: Rect, on_boards: bool, switch: Callable[[bool], None]) -> None:
    tips = {False: "The whole experiment, as a figure", True: "Watch its algorithms side by side"}
    segmented(ui, rect, "Curves or one run", _MODES, on_boards, switch, tips=tips, key="o")
