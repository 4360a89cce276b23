"""Controls for a world's rules, the same wherever they appear."""

from collections.abc import Sequence
from functools import partial

from pygame import Rect

from game.scenes.base import Scene
from game.ui.controls import button
from game.ui.dialogs import Drawer
from game.ui.frame import Ui
from game.ui.layout import Space, write
from game.ui.sliders import SLIDER_ROW, choice, slider, steps
from game.ui.theme import SMALL
from solvers.worlds import World
from solvers.worlds.description import GAMMA, Rule

_CHANCES = steps(0, 1, 0.01)
_SMALL_REWARDS = (
    *steps(-3, -0.6, 0.1),
    *steps(-0.5, -0.12, 0.02),
    *steps(-0.1, 0.1, 0.01),
    *steps(0.2, 1, 0.1),
)
_LARGE_REWARDS = (*steps(-100, -30, 10), *steps(-20, 20, 1), *steps(30, 100, 10))
_STOPS = {
    "gamma": (*steps(0, 0.99, 0.01), 0.995, 0.999, 1.0),
    "slip": _CHANCES,
    "noise": _CHANCES,
    "step_reward": _SMALL_REWARDS,
    "edge_reward": _SMALL_REWARDS,
    "max_speed": steps(1, 10, 1),
}


def rule_names(scene: Scene) -> list[str]:
    return ["gamma", *scene.world.rules.catalogue()]


def rule_stops(name: str) -> Sequence[float]:
    return _STOPS.get(name, _LARGE_REWARDS)


def rule_control(ui: Ui, rect: Rect, scene: Scene, name: str, marks: Sequence[float] = ()) -> None:
    """A slider or a row of choices for one rule (or "gamma") of the scene's world."""
    world, change = scene.editable_world(), partial(scene.change_rule, name)
    about = _about(world, name)
    value = getattr(world if name == "gamma" else world.rules, name)
    if about.choices:
        choice(ui, rect, about, value, change)
    else:
        slider(ui, rect, about, value, rule_stops(name), change, marks=marks)


def rules_button(ui: Ui, rect: Rect, scene: Scene) -> None:
    """Its key is a chord, because steering takes so many of the letters."""
    button(
        ui, rect, "Rules", partial(_show_all_rules, scene), key="ctrl+r", tip="γ and the world's other rules"
    )


def _show_all_rules(scene: Scene) -> None:
    def fill(ui: Ui, space: Space) -> None:
        for name in rule_names(scene):
            rule_control(ui, space.top(SLIDER_ROW), scene, name)
            space.rest.top -= ui.px(8)  # the words belong to the control above them
            write(ui, space, _about(scene.world, name).meaning, SMALL, ui.colours.muted)

    scene.app.show(Drawer("Rules of this world", fill))


def _about(world: World, name: str) -> Rule:
    return GAMMA if name == "gamma" else world.rules.catalogue()[name]
