"""A learner's latest update: with all its terms, or in plain words."""

from pygame import Rect

from game.scenes.learn.snapshot import LearnSnapshot
from game.ui.figures import figure
from game.ui.frame import Ui
from game.ui.layout import Space, write
from game.ui.theme import SMALL
from game.views.panels.equation import action_name
from game.views.panels.probabilities import draw_probabilities
from game.views.panels.scoreboard import draw_scores
from game.views.panels.update import (
    LINE,
    draw_gradient_rule,
    draw_gradient_update,
    draw_n_step_update,
    draw_rule,
    draw_update,
)
from solvers.learning import Learner
from solvers.learning.latest_step import LatestStep
from solvers.learning.learner import Target
from solvers.learning.state import EXPLORING, GOES_ON, GREEDY, STEERED, WAITING, Update

WORKING_HEIGHT, GIST_HEIGHT, SUMMARY_HEIGHT = 7 * LINE + 8, 3 * LINE + 50, 70  # points
REASONS = {GREEDY: "greedy", EXPLORING: "exploring", STEERED: "your move"}
_GISTS = {
    "Q": ("It learns by trying moves.", "Each try moves its belief part of the way."),
    "V": ("It learns what states are worth by following π.", "Each try moves its belief part of the way."),
    "π": ("It learns how likely each move should be.", "A move that did well becomes likelier."),
}


def draw_working(ui: Ui, rect: Rect, run: Learner, latest: LatestStep) -> None:
    (table, bootstrap), gamma, update = run.symbols(), run.problem.model.gamma, latest.update
    with ui.scrolling("Update terms", rect, gap=0) as space:
        heading = space.top(LINE + 2)
        ui.text(_heading(run, latest), heading.midleft, face="bold", width=heading.width)
        if run.target is Target.GRADIENT:
            draw_gradient_rule(ui, space.top(LINE + 2), bootstrap)
            if update:
                draw_gradient_update(ui, space, update, bootstrap)
        elif run.target is Target.N_STEPS:
            draw_rule(ui, space.top(LINE + 2), table, bootstrap, rewards="r₁ + … + γⁿ")
            if update and len(latest.span):
                draw_n_step_update(ui, space, update, latest.span["reward"].tolist(), gamma, table)
        else:
            draw_rule(ui, space.top(LINE + 2), table, bootstrap)
            if update:
                draw_update(ui, space, update, gamma if run.bootstraps else None, table)
        if latest.secondary and (caption := latest.secondary.caption):
            line = space.top(LINE)
            ui.text(caption, line.midleft, size=SMALL, colour=ui.colours.violet, width=line.width)
        elif note := _note(run, latest):
            write(ui, space, note, SMALL, ui.colours.muted)


def draw_gist(ui: Ui, rect: Rect, now: LearnSnapshot) -> None:
    """The latest update in plain words."""
    space, run, latest = Space(ui, rect, gap=6), now.run, now.latest
    ui.text(_heading(run, latest), space.top(LINE).midleft, face="bold", width=rect.width)
    if latest.update:
        draw_summary(ui, space.top(SUMMARY_HEIGHT - 6 if run.target is Target.GRADIENT else 52), now)
    usual = _GISTS[run.table][latest.update is not None]
    ui.paragraph(_note(run, latest) or usual, space.rest, size=SMALL, colour=ui.colours.muted)


def draw_summary(ui: Ui, rect: Rect, now: LearnSnapshot) -> None:
    """What the update came to."""
    latest = now.latest
    if now.run.target is Target.GRADIENT and latest.state is not None:
        draw_probabilities(ui, rect, now.run.problem, now.estimates.q, latest.state, latest.pair)
    elif latest.update:
        draw_beliefs(ui, rect.inflate(0, ui.px(52) - rect.height), latest.update)


def draw_beliefs(ui: Ui, rect: Rect, update: Update) -> None:
    numbers = [
        ("It believed", figure(update.old), ui.colours.text),
        ("This try suggests", figure(update.target), ui.colours.blue),
        ("Now it believes", figure(update.new), ui.colours.accent),
    ]
    draw_scores(ui, rect, numbers)


def _heading(run: Learner, latest: LatestStep) -> str:
    problem = run.problem
    if latest.state is None or latest.pair is None:
        return "No update yet"
    place = problem.layout.describe(latest.state)
    if run.table == "V":
        return f"The value of {place}"
    heading = f"{place}: {action_name(problem, problem.model.action[latest.pair])}"
    if run.agent["next_pair"] == WAITING:
        heading += " (one move behind you)"
    elif run.target is Target.ONE_STEP and latest.step is not None and latest.step["pair"] == latest.pair:
        heading += f" ({REASONS[latest.step['why']]})"
    return heading


def _note(run: Learner, latest: LatestStep) -> str:
    """Why there is no update of this very step, if there is none."""
    if run.agent["next_pair"] == WAITING and latest.update is None and not run.awaited():
        return "SARSA needs your next move before it can update."
    if not run.bootstraps and latest.step is not None and latest.step["end"] != GOES_ON and latest.update:
        return "The episode is over. The last of its updates is shown."
    return run.awaited()
