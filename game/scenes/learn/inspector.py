"""What a learner believes of one state, beside the truth."""

from pygame import Rect

from game.scenes.learn.snapshot import LearnSnapshot
from game.ui.figures import figure
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.theme import SMALL, Colour
from game.views.panels.equation import action_name, draw_options
from game.views.panels.probabilities import draw_probabilities
from solvers.exact.explain import explain_backup
from solvers.mdp import pairs_of

_LINE, _COLUMN, _BARS = 23, 84, 64  # points


def draw_inspector(ui: Ui, rect: Rect, now: LearnSnapshot) -> None:
    with ui.scrolling("Inspector", rect, gap=0) as space:
        place = now.run.problem.layout.describe(now.cursor)
        ui.text(place, space.top(_LINE).midleft, face="bold", width=rect.width)
        {"Q": _draw_q, "V": _draw_v, "π": _draw_policy}[now.run.table](ui, space, now)


def _draw_q(ui: Ui, space: Space, now: LearnSnapshot) -> None:
    colours, problem, q = ui.colours, now.run.problem, now.estimates.q
    optimum, pairs = problem.optimum, pairs_of(problem.model, now.cursor)
    greatest = q[pairs.start : pairs.stop].max()
    _draw_headings(ui, space, "learned", "exact", "error")
    for pair in pairs:
        exact, greedy, best = optimum.action_values[pair], q[pair] == greatest, optimum.best[pair]
        entries = [
            (("▸" if greedy else "") + figure(q[pair]), colours.accent if greedy else colours.text),
            (("▸" if best else "") + figure(exact), colours.good if best else colours.text),
            (figure(q[pair] - exact, signed=True), colours.muted),
        ]
        _draw_row(ui, space.top(_LINE), action_name(problem, problem.model.action[pair]), entries)
    _draw_remark(ui, space, "The exact values come from rules it cannot see:")
    options = explain_backup(problem.model, optimum.values, now.cursor).options
    winners = [each.pair for each in options if optimum.best[each.pair]]
    draw_options(ui, space, problem, options, winners=winners, lit=winners[0] if winners else None)


def _draw_v(ui: Ui, space: Space, now: LearnSnapshot) -> None:
    colours, problem, state = ui.colours, now.run.problem, now.cursor
    learned, exact, policy = now.estimates.values[state], now.run.reference(), now.run.policy()
    if exact is None:
        _draw_remark(ui, space, "Working out the exact values…")
        return
    _draw_headings(ui, space, "learned", "exact", "error")
    entries = [(figure(learned), colours.accent), (figure(exact[state]), colours.good)]
    _draw_row(
        ui, space.top(_LINE), "V", [*entries, (figure(learned - exact[state], signed=True), colours.muted)]
    )
    if not problem.model.terminal[state]:
        _draw_remark(ui, space, "The given policy π here:")
        draw_probabilities(ui, space.top(_BARS), problem, policy, state, None)
        _draw_remark(ui, space, "The exact value averages these, by π:")
        options = [each for each in explain_backup(problem.model, exact, state).options if policy[each.pair]]
        draw_options(ui, space, problem, options, winners=[], lit=options[0].pair)


def _draw_policy(ui: Ui, space: Space, now: LearnSnapshot) -> None:
    colours, problem, policy = ui.colours, now.run.problem, now.estimates.q
    if problem.model.terminal[now.cursor]:
        _draw_remark(ui, space, "The episode ends here, so there is nothing to choose.")
        return
    optimum = problem.optimum
    _draw_headings(ui, space, "π", "h", "Q*")
    for pair in pairs_of(problem.model, now.cursor):
        exact, best = optimum.action_values[pair], optimum.best[pair]
        entries = [
            (f"{policy[pair]:.1%}", colours.accent),
            (figure(now.run.q.value(pair)), colours.text),
            (("▸" if best else "") + figure(exact), colours.good if best else colours.text),
        ]
        _draw_row(ui, space.top(_LINE), action_name(problem, problem.model.action[pair]), entries)
    _draw_remark(ui, space, "π is the softmax of the preferences h:")
    draw_probabilities(ui, space.top(_BARS), problem, policy, now.cursor, None)


def _draw_headings(ui: Ui, space: Space, *names: str) -> None:
    _draw_row(ui, space.top(_LINE), "", [(name, ui.colours.muted) for name in names])


def _draw_remark(ui: Ui, space: Space, text: str) -> None:
    space.top(8)
    line = space.top(_LINE)
    ui.text(text, line.midleft, size=SMALL, colour=ui.colours.muted, width=line.width)


def _draw_row(ui: Ui, rect: Rect, name: str, entries: list[tuple[str, Colour]]) -> None:
    space = Space(ui, rect, gap=4)
    for text, colour in reversed(entries):
        place = space.right(_COLUMN)
        ui.text(text, place.midright, "midright", face="mono", colour=colour, width=place.width)
    ui.text(name, space.rest.midleft, width=space.rest.width)
