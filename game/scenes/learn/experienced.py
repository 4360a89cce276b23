"""What Learn draws of a run that an `ExperiencePresenter` shows: its picture and its latest update."""

from collections.abc import Callable
from typing import NamedTuple

from pygame import Rect

from game.scenes.board_area import BOARD
from game.scenes.learn.explanation import REASONS, SUMMARY_HEIGHT, draw_beliefs
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space, write
from game.ui.theme import BODY, SMALL
from game.views.frame import Experience, Frame, Spot
from game.views.panels.scoreboard import draw_scores
from game.views.panels.update import LINE, draw_workings, plain_working
from game.views.presenters import ExperiencePresenter
from game.views.world_view import WorldView
from solvers.learning import Learner
from solvers.learning.state import WAITING
from solvers.worlds import World

_LABEL, _COLUMN = 72, 92  # points


class Experienced(NamedTuple):
    """In place of a `LearnSnapshot`, which needs a model."""

    run: Learner
    presenter: ExperiencePresenter[World]
    seen: Experience
    spot: Spot | None  # that is being explained
    at_the_wheel: bool

    @property
    def brisk(self) -> bool:
        return self.seen.brisk


def draw_picture(
    ui: Ui, rect: Rect, view: WorldView, now: Experienced, choose: Callable[[Spot | None], object]
) -> None:
    view.draw(ui, rect, Frame(world=now.presenter.world, time=ui.time, experience=now.seen, spot=now.spot))
    control = ui.add(Control(BOARD, rect))
    control.click = lambda pointer: choose(view.spot_at(pointer.at))
    control.nudge = lambda across, down: choose(now.presenter.spot_beside(now.seen, now.spot, across, down))


def draw_update(ui: Ui, rect: Rect, now: Experienced, *, working: bool) -> None:
    """With its `working`, or else in plain words."""
    run, presenter, space = now.run, now.presenter, Space(ui, rect, gap=0)
    pair, update = run.last_update() or (None, None)
    heading = "No update yet" if pair is None else presenter.update_heading(now.seen, pair)
    if run.agent["next_pair"] == WAITING:
        heading += " (one move behind you)"
    elif update and len(now.seen.steps):
        heading += f" ({presenter.reason(run) or REASONS[now.seen.steps['why'][-1]]})"
    ui.text(heading, space.top(LINE + 2).midleft, size=(BODY, SMALL), face="bold", width=rect.width)
    if working:
        with ui.notation("formula"):
            at, rule = space.top(LINE + 2).midleft, presenter.update_rule(run)
            ui.text(rule, at, size=(BODY, SMALL), face="mono", colour=ui.colours.muted, width=rect.width)
        lines = presenter.workings(run, ui.colours) if update else []
        draw_workings(ui, space, [plain_working(ui, *line) for line in lines])
    if update and space.rest.height >= ui.px(SUMMARY_HEIGHT - 8):
        space.top(8)
        if numbers := presenter.update_summary(run, ui.colours):
            draw_scores(ui, space.top(52), numbers)
        else:
            draw_beliefs(ui, space.top(52), update)
    if not working:
        space.top(8)
        write(ui, space, presenter.gist(run), SMALL, ui.colours.muted)


def draw_spot(ui: Ui, rect: Rect, now: Experienced) -> None:
    """The lines close up, if they must, to fit."""
    table, space = now.presenter.explain_spot(now.seen, now.spot, ui.colours), Space(ui, rect, gap=0)
    pitch = min(LINE + 2, rect.height / ui.theme.scale / (len(table.rows) + 2))
    size, muted = min(BODY, pitch - 3), ui.colours.muted
    ui.text(table.heading, space.top(pitch).midleft, size=size, face="bold", width=rect.width)
    for label, entries in table.rows:
        row = Space(ui, space.top(pitch), gap=0)
        ui.text(label, row.left(_LABEL).midleft, size=size, colour=muted)
        places = [row.right(_COLUMN) for _ in entries[1:]]
        for (text, ink), place in zip(entries, [row.rest, *reversed(places)], strict=True):
            sizes = (size, min(size, SMALL))
            ui.text(text, place.midright, "midright", size=sizes, face="mono", colour=ink, width=place.width)
    note = table.note if ui.bare else f"{table.note} {table.how_to_choose}".strip()
    ui.text(note, space.top(pitch).midleft, size=min(SMALL, size), colour=muted, width=rect.width)
