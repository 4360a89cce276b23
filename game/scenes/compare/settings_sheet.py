"""The settings of one pane of Compare."""

from functools import partial
from typing import TYPE_CHECKING

from game.scenes.rule_controls import rule_stops
from game.scenes.setting_controls import setting_control
from game.ui.controls import button
from game.ui.dialogs import Drawer
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.sliders import SLIDER_ROW, slider
from solvers.experiments.lineups import ALGORITHMS, FEWEST, Entrant
from solvers.learning.settings import STARTING_SETTINGS
from solvers.worlds.description import GAMMA

if TYPE_CHECKING:
    from game.scenes.compare.scene import CompareScene


def show_settings(scene: "CompareScene", index: int) -> None:
    algorithm = ALGORITHMS[scene.entrants[index].algorithm]
    names = [*algorithm.sliders, *(STARTING_SETTINGS if scene.entrants[index].learns else ())]

    def change(**changes: float | None) -> None:
        scene.change_entrant(index, scene.entrants[index].changed(**changes))

    def fill(ui: Ui, space: Space) -> None:
        if index >= min(len(scene.entrants), len(scene.panes)):
            return
        entrant, run = scene.entrants[index], scene.panes[index].timeline.run
        gamma = entrant.settings.get("gamma", scene.world.gamma)
        slider(ui, space.top(SLIDER_ROW), GAMMA, gamma, rule_stops("gamma"), lambda new: change(gamma=new))
        for name in names if type(run) is algorithm else ():
            setting_control(ui, space.top(SLIDER_ROW), run, name, change)
        buttons = Space(ui, space.top())
        reset = partial(scene.change_entrant, index, Entrant(entrant.algorithm))
        button(ui, buttons.left(120), "Defaults", reset, tip="Forget this pane's settings")
        remove = partial(drawer.close, partial(scene.change_entrant, index, None))
        button(ui, buttons.right(170), "Remove this pane", remove, enabled=len(scene.entrants) > FEWEST)

    drawer = Drawer(f"Pane {index + 1}: {algorithm.title}", fill)
    scene.app.show(drawer)
