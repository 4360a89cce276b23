"""A tab that shows the transition model as a matrix, linked to the board."""

from collections.abc import Callable
from functools import partial

import numpy as np
from pygame import Rect

from game.scenes.board_area import arrow_keys, board_area
from game.services.cache import BackgroundCache
from game.services.jobs import Jobs
from game.ui.controls import segmented
from game.ui.figures import probability_text
from game.ui.frame import Ui
from game.ui.input import Control, Pixel
from game.ui.layout import Space, write
from game.ui.theme import BODY, HEADING, SMALL
from game.views.frame import Frame
from game.views.panels.equation import action_sign
from game.views.panels.matrix import MOST_LINES, MatrixPicture, draw_row_on_board, draw_state_numbers
from game.views.presenters import presenter_for
from game.views.world_view import WorldView
from solvers.exact.transitions import MatrixRow, Overview, always, overview, transition_row
from solvers.mdp import Flags, Floats, Policy
from solvers.planning.readings import following
from solvers.problem import Problem

MATRIX = "Transition matrix"  # the name of its control

_MATRIX_SHARE = 0.62  # of the width
_MOST_LISTED = 8


class MatrixTab:
    """Call `update` on each frame in which it shows. Then `draw_board` comes before `draw`."""

    def __init__(self, jobs: Jobs, view: WorldView, select: Callable[[int | None], object]) -> None:
        self.action: int | None = 0  # None: the policy
        self.picture: MatrixPicture | None = None
        self._view, self._select = view, select
        self._cache = BackgroundCache[tuple[Policy, Overview]](jobs)
        self._shown: tuple[int, MatrixRow] | None = None
        self._problem: Problem
        self._selected = self._revision = 0
        self._arrows: Flags | Floats = np.zeros(0)

    def update(self, problem: Problem, arrows: Flags | Floats, selected: int | None) -> None:
        """`arrows` are the planner's."""
        model, self._problem = problem.model, problem
        if self.action is not None and self.action >= len(problem.layout.action_names):
            self.action = None
        action = self.action
        if action is None and not np.array_equal(arrows, self._arrows):
            self._arrows, self._revision = arrows.copy(), self._revision + 1
        arrows = self._arrows
        self._selected = int(model.starts[0]) if selected is None else selected

        def work() -> tuple[Policy, Overview]:
            policy = following(model, arrows) if action is None else always(model, action)
            return policy, overview(model, policy, MOST_LINES)

        self._cache.update(self._revision, work, subject=(problem, action))
        self._cache.hurry()

    def draw_board(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, ui.panel(rect, 12), gap=12)
        header, self._shown = space.top(30), None
        if self._cache.latest is None:
            return
        policy, matrix = self._cache.latest
        shape = self._problem.world.shape
        if len(shape) == 2 and shape[1] >= 2 * shape[0]:  # a wide board goes above
            beside = space.bottom_pixels(round(_MATRIX_SHARE * 1.1 * space.rest.height))
        else:
            beside = space.right(_MATRIX_SHARE * space.rest.width / ui.theme.scale)
        picture = self.picture = MatrixPicture(ui, beside, matrix, self._label)
        state, to = self._declare(ui, space.rest, picture, policy, matrix)
        row = transition_row(self._problem.model, policy, state)
        self._shown = state, row
        self._draw_world(ui, space.rest, state, row, to)
        picture.draw(state, to)
        words = self._entry_words(state, to, row) if to is not None else self._row_words(state, row)
        ui.text(words, header.center, "center", size=(24, HEADING, BODY), face="bold", width=header.width)

    def _declare(
        self, ui: Ui, board: Rect, picture: MatrixPicture, policy: Policy, matrix: Overview
    ) -> tuple[int, int | None]:
        """Returns the state that is pointed at or selected and, for an entry of the matrix, its successor."""
        view, selected = self._view, self._selected

        def entry_at(pixel: Pixel) -> tuple[int, int | None]:
            if (lines := picture.lines_at(pixel)) is None:
                return selected, None
            state = matrix.state_of(lines[0])
            reached = transition_row(self._problem.model, policy, state).states.tolist()
            in_column = (each for each in reached if matrix.line_of(each) == lines[1])
            return state, next(in_column, matrix.state_of(lines[1]))

        on_board = board_area(ui, board, view, pick=self._select, cursor=selected)
        arrow_keys(ui, lambda move: self._select(view.neighbour(selected, move)))
        on_matrix = ui.add(Control(MATRIX, picture.grid, click=lambda at: self._select(entry_at(at.at)[0])))
        if pixel := ui.pointer_on(on_matrix):
            return entry_at(pixel)
        pixel = ui.pointer_on(on_board) if view.problem is self._problem else None
        pointed = view.state_at(pixel) if pixel else None
        return selected if pointed is None else pointed, None

    def _draw_world(self, ui: Ui, rect: Rect, state: int, row: MatrixRow, to: int | None) -> None:
        problem, view = self._problem, self._view
        lit = row.states.tolist() if to is None else [to]
        frame = Frame(
            world=problem.world,
            problem=problem,
            layer=state,
            focus=state,
            lit=dict.fromkeys(lit, ""),
        )
        view.draw(ui, rect, frame)
        if presenter_for(problem.world).numbers_states:
            kept = np.isin(row.states, lit)
            with ui.clipped(rect):
                draw_row_on_board(ui, view, state, MatrixRow(row.states[kept], row.probabilities[kept]))
                draw_state_numbers(ui, view, problem.world.shape, state)

    def draw(self, ui: Ui, rect: Rect) -> None:
        problem, colours = self._problem, ui.colours
        actions = range(len(problem.layout.action_names))
        options: dict[int | None, str] = {each: action_sign(problem, each) for each in actions}
        options[None] = "Policy"
        space, choose = Space(ui, rect, gap=8), partial(setattr, self, "action")
        tips: dict[int | None, str] = {
            None: "Each state follows the planner's policy, which makes the world a Markov chain"
        }
        segmented(ui, space.top(), "Matrix of", options, self.action, choose, tips=tips, key="x")
        if self._shown is None or self._cache.latest is None:
            return
        (state, row), matrix = self._shown, self._cache.latest[1]
        with ui.scrolling("Row", space.rest, gap=2) as room:
            if presenter_for(problem.world).numbers_states:
                place = presenter_for(problem.world).place_name(problem, state)
                write(ui, room, f"State {state} is at {place}", colour=colours.accent)
            for index in np.argsort(-row.probabilities, kind="stable")[:_MOST_LISTED].tolist():
                to, line = int(row.states[index]), room.top(26)
                share = probability_text(float(row.probabilities[index]))
                used = ui.text(
                    share, line.midright, "midright", size=HEADING, face="mono", colour=colours.blue
                )
                text = self._symbol(state, self._label(to))
                ui.text(text, line.midleft, size=(HEADING, BODY), width=used.left - line.left - ui.px(8))
            if len(row.states) > _MOST_LISTED:
                write(ui, room, f"and {len(row.states) - _MOST_LISTED:,} more")
            room.top(4)
            words = "Row s says where one step from s can lead, so it adds up to 1."
            if not ui.bare:
                words += " Point at a state to see its row, or at an entry to see its step."
            if matrix.states > len(matrix.entries):
                words += (
                    f" With {matrix.states:,} states, only {len(matrix.entries)} rows are drawn, "
                    "and neighbouring columns are added together."
                )
            write(ui, room, words, SMALL + 1, colours.muted)

    def _label(self, state: int) -> str:
        problem = self._problem
        return str(state) if presenter_for(problem.world).numbers_states else problem.layout.describe(state)

    def _symbol(self, state: int, to: str) -> str:
        taken = "π" if self.action is None else action_sign(self._problem, self.action)
        return f"T({to} | {self._label(state)}, {taken})"

    def _entry_words(self, state: int, to: int, row: MatrixRow) -> str:
        share = probability_text(float(row.probabilities[row.states == to].sum()))
        name = self._label(to)
        return f"From {self._label(state)} to {name}:  {self._symbol(state, name)} = {share}"

    def _row_words(self, state: int, row: MatrixRow) -> str:
        name = self._label(state)
        if self._problem.model.terminal[state]:
            return f"Row {name}: the episode has ended, and stays here"
        return (
            f"Row {name}:  {self._symbol(state, 's′')}"
            if len(row.states)
            else f"Row {name} lacks this action"
        )
