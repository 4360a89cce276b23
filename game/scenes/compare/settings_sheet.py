"""The settings of one pane of Compare."""

from collections.abc import Callable, Sequence
from functools import partial

from game.scenes.compare.lineup import Lineup
from game.scenes.compare.panes import Pane
from game.scenes.rule_controls import rule_stops
from game.scenes.setting_controls import setting_control
from game.ui.controls import button
from game.ui.dialogs import Drawer
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.sliders import SLIDER_ROW, slider
from solvers.experiments.lineups import ALGORITHMS, FEWEST, Entrant
from solvers.worlds.description import GAMMA


def settings_sheet(lineup: Lineup, index: int, panes: Callable[[], Sequence[Pane]], gamma: float) -> Drawer:
    """`gamma` is the world's. The panes are asked for on every frame, as a change can replace them."""
    change = partial(lineup.change_settings, index)

    def fill(ui: Ui, space: Space) -> None:
        if index >= min(len(lineup.entrants), len(panes())):
            return
        entrant, pane = lineup.entrants[index], panes()[index]
        own = entrant.settings.get("gamma", gamma)
        slider(ui, space.top(SLIDER_ROW), GAMMA, own, rule_stops("gamma"), lambda new: change(gamma=new))
        for name in pane.setting_names if pane.entrant.algorithm == entrant.algorithm else ():
            setting_control(ui, space.top(SLIDER_ROW), pane.timeline.run, name, change)
        buttons = Space(ui, space.top())
        reset = partial(lineup.put, index, Entrant(entrant.algorithm))
        button(ui, buttons.left(120), "Defaults", reset, tip="Forget this pane's settings")
        remove = partial(drawer.close, partial(lineup.remove, index))
        button(ui, buttons.right(170), "Remove this pane", remove, enabled=len(lineup.entrants) > FEWEST)

    drawer = Drawer(f"Pane {index + 1}: {ALGORITHMS[lineup.entrants[index].algorithm].title}", fill)
    return drawer
