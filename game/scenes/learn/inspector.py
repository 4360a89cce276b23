"""One state's learned Q values beside the exact ones."""

from pygame import Rect

from game.ui.figures import figure
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.theme import SMALL, Colour
from game.views.panels.equation import action_name, draw_options
from solvers.exact.explain import explain_backup
from solvers.mdp import Floats, pairs_of
from solvers.problem import Problem

_LINE, _COLUMN = 23, 84  # points


def draw_inspector(ui: Ui, rect: Rect, problem: Problem, q: Floats, state: int) -> None:
    colours, optimum, pairs = ui.colours, problem.optimum, pairs_of(problem.model, state)
    greatest = q[pairs.start : pairs.stop].max()
    with ui.scrolling("Inspector", rect, gap=0) as space:
        ui.text(problem.layout.describe(state), space.top(_LINE).midleft, face="bold", width=rect.width)
        _draw_row(ui, space.top(_LINE), "", [(name, colours.muted) for name in ("learned", "exact", "error")])
        for pair in pairs:
            exact, greedy, best = optimum.action_values[pair], q[pair] == greatest, optimum.best[pair]
            entries = [
                ("▸" * int(greedy) + figure(q[pair]), colours.accent if greedy else colours.text),
                ("▸" * int(best) + figure(exact), colours.good if best else colours.text),
                (figure(q[pair] - exact, signed=True), colours.muted),
            ]
            _draw_row(ui, space.top(_LINE), action_name(problem, problem.model.action[pair]), entries)
        space.top(8)
        about = "The exact values come from rules it cannot see:"
        ui.text(about, space.top(_LINE).midleft, size=SMALL, colour=colours.muted, width=rect.width)
        options = explain_backup(problem.model, optimum.values, state).options
        winners = [each.pair for each in options if optimum.best[each.pair]]
        draw_options(ui, space, problem, options, winners=winners, lit=winners[0] if winners else None)


def _draw_row(ui: Ui, rect: Rect, name: str, entries: list[tuple[str, Colour]]) -> None:
    space = Space(ui, rect, gap=4)
    for text, colour in reversed(entries):
        place = space.right(_COLUMN)
        ui.text(text, place.midright, "midright", face="mono", colour=colour, width=place.width)
    ui.text(name, space.rest.midleft, width=space.rest.width)
