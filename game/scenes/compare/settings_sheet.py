"""The settings of one pane of Compare."""

from collections.abc import Callable, Sequence
from functools import partial

from game.scenes.compare.lineup import Lineup
from game.scenes.compare.panes import Pane
from game.scenes.rule_controls import rule_stops
from game.scenes.setting_controls import Change, setting_control
from game.ui.controls import button, segmented, toggle
from game.ui.dialogs import Drawer
from game.ui.frame import Ui
from game.ui.layout import Space, columns
from game.ui.sliders import SLIDER_ROW, slider
from solvers.agents.features import FEATURE_SETS, FEATURES, read_features
from solvers.algorithms import SETTINGS
from solvers.experiments.lineups import ALGORITHMS, FEWEST, Entrant
from solvers.worlds.description import GAMMA


def settings_sheet(lineup: Lineup, index: int, panes: Callable[[], Sequence[Pane]], gamma: float) -> Drawer:
    """`gamma` is the world's. The panes are asked for on every frame, as a change can replace them."""
    change = partial(lineup.change_settings, index)

    def fill(ui: Ui, space: Space) -> None:
        if index >= min(len(lineup.entrants), len(panes())):
            return
        entrant, pane = lineup.entrants[index], panes()[index]
        if entrant.uses_features:
            _draw_features(ui, space, entrant.effective_settings()["features"], change)
        else:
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


def _draw_features(ui: Ui, space: Space, features: str, change: Change) -> None:
    """The named sets, and a switch for each feature."""
    chosen = set(read_features(features))

    def choose(names: object) -> None:
        change(features=SETTINGS["features"].read("features", names))

    def switch(name: str, _on: bool) -> None:
        choose(chosen ^ {name})

    sets = {name: name.capitalize() for name in FEATURE_SETS}
    segmented(ui, space.top(34), "Set of features", sets, features, choose, key="f")
    places = [place for _ in range(0, len(FEATURES), 2) for place in columns(ui, space.top(24), 2, 24)]
    for place, (name, label, meaning) in zip(places, FEATURES.values(), strict=False):
        toggle(ui, place, label, name in chosen, partial(switch, name), tip=meaning)
