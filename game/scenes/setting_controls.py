"""Controls for an algorithm's settings, the same wherever they appear."""

from collections.abc import Callable, Sequence

from pygame import Rect

from game.ui.controls import button
from game.ui.figures import brief, figure
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.sliders import slider, steps
from solvers.learning import Learner
from solvers.learning.learner import LAST_ALPHA, in_force
from solvers.runs.run import Run
from solvers.runs.settings import Settings

Change = Callable[..., object]
"""Takes the settings to change, as keywords."""

_SHARES = (0.0, 0.001, 0.002, 0.005, *steps(0.01, 0.09, 0.01), *steps(0.1, 1, 0.05))
_ROUND_NUMBERS = tuple(lead * 10**power for power in range(1, 8) for lead in (1, 2, 5))
_STOPS = {
    "seed": steps(0, 30, 1),
    "tolerance": tuple(10.0**power for power in range(-12, 1)),
    "evaluation_sweeps": (*steps(1, 10, 1), 15, 20, 30, 50, 100),
    "episodes": _ROUND_NUMBERS,
    "max_steps": _ROUND_NUMBERS[:16],
    "initial_q": (-1000, -500, -200, -100, -50, -20, -10, -5, -1, 0, 1, 5, 10, 20, 50, 100),
    "trace_decay": (*steps(0, 0.95, 0.05), 0.99, 1.0),
    "planning_steps": (0, 1, 2, 3, 5, 10, 20, 50, 100, 200),
}
_OF_ANY_SIZE = ("episodes", "max_steps", "tolerance")
_DECAYS_TO = {"alpha": LAST_ALPHA, "epsilon": 0.0}
_DECAY_WIDTH = 60


def setting_stops(name: str) -> Sequence[float]:
    return _STOPS.get(name, _SHARES)


def setting_control(ui: Ui, rect: Rect, run: Run, name: str, change: Change) -> None:
    """A slider for one of a run's settings. It shows the value in force, also where none was given."""
    if name in _DECAYS_TO:
        _schedule_control(ui, rect, run, name, change)
        return
    about = Settings.catalogue()[name]
    value = in_force(run, name) if isinstance(run.algorithm, Learner) else getattr(run.settings, name)
    shown = brief(value) if name in _OF_ANY_SIZE else None
    slider(ui, rect, about, value, setting_stops(name), lambda new: change(**{name: new}), shown=shown)


def _schedule_control(ui: Ui, rect: Rect, run: Run, name: str, change: Change) -> None:
    """The knob shows this episode's α or ε, and so drifts while it decays. Moving it holds it there."""
    about, final = Settings.catalogue()[name], f"final_{name}"
    now, first, last = float(run.memory.agent[name][0]), in_force(run, name), in_force(run, final)

    def hold(value: float) -> None:
        change(**{name: value, final: None})

    def switch() -> None:
        change(**{name: first, final: None if first != last else min(_DECAYS_TO[name], first)})

    space = Space(ui, rect, gap=6)
    tip = f"Let it fall by episode {in_force(run, 'episodes'):,}, or hold it constant"
    button(
        ui, space.right(_DECAY_WIDTH).inflate(0, -ui.px(2)), "decay", switch, tip=tip, selected=first != last
    )
    ui.last_control.name = f"Decay {name}"
    slider(ui, space.rest, about, now, _SHARES, hold, shown=figure(now, 3))
