"""Play's board: the agents on the heatmap, the score above them, and what a click does below."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from pygame import Rect

from game.scenes.board_area import BOARD, board_area
from game.scenes.incidents import IncidentTracker
from game.scenes.play.cards import draw_player_strip
from game.scenes.play.chooser import PolicyChooser
from game.scenes.play.episodes import CrowdEpisodes, SteeredEpisode, WatchedEpisode
from game.scenes.play.remarks import draw_arrivals, draw_ending, draw_remarks, draw_remarks_aside
from game.scenes.play.side import draw_mode
from game.scenes.play.simulator import YOU, Simulator
from game.scenes.play.transitions import draw_transitions, successor_labels
from game.scenes.rule_controls import RuleControls
from game.ui.controls import segmented, toggle, toggle_width
from game.ui.figures import amount
from game.ui.frame import Ui
from game.ui.input import Pixel
from game.ui.layout import Space
from game.ui.theme import HEADING, TITLE
from game.views.drawing.incidents import Incident
from game.views.frame import Agent, Crowd, Frame
from game.views.presenters import presenter_for
from game.views.world_view import WorldView
from solvers.mdp import NOWHERE, state_of
from solvers.policies import offers_a_choice
from solvers.problem import Problem
from solvers.worlds import World

_TRAIL = 40
_NUMBERED_CELL = 24  # points: a smaller cell has no room for its value
_MODE_WIDTH = 404  # points: as in the side panel, so that it stays put
_LARGEST_TRAILED_CELL = 30  # points
_MIDDLE = 0.22  # of a cell's width: pointing nearer than this to its centre names no direction


class PlayBoard:
    def __init__(
        self,
        view: WorldView,
        simulator: Simulator,
        chooser: PolicyChooser,
        incidents: IncidentTracker,
        move_node: Callable[[World], object],
    ) -> None:
        self.paints = False  # whether a click paints an arrow, or moves the start
        self.cursor: int | None = None  # for the keyboard
        self._view, self._simulator, self._chooser, self._move_node = view, simulator, chooser, move_node
        self._incidents = incidents
        self._clicked_at: Pixel | None = None  # until the mouse leaves this click, the episode is in view

    def draw(self, ui: Ui, rect: Rect, rules: RuleControls, *, alone: bool) -> None:
        """`alone`, with no side panel, it has the controls that someone who plays cannot do without."""
        space = Space(ui, ui.panel(rect, 12), gap=6)
        top, footer = Space(ui, space.top(34), gap=16), space.bottom(34)
        if alone and not ui.bare:
            draw_mode(ui, ui.room("mode", top, simple=True).right(_MODE_WIDTH), self._simulator)
        header = top.rest
        problem, episode = self._simulator.problem, self._simulator.episode
        pointed = self._pointed_at(ui)
        frame = self._frame(ui, pointed)
        self._view.draw(ui, space.rest, frame)
        beside = self._draw_remarks(ui, space.rest, _draw_score(ui, header, episode))
        self._declare(ui, space.rest, frame)
        if self._chooser.evaluating:
            ui.text("Evaluating the new policy…", beside.midright, "midright", width=beside.width)
        elif pointed:
            draw_transitions(ui, beside, problem, *pointed)
        elif isinstance(episode, WatchedEpisode) and episode.done:
            draw_ending(ui, beside, problem, episode, frame.incident)
        elif not ui.bare:
            advice = _advice(self._simulator, paints=self.paints, restarts=ui.shows("restart", simple=True))
            ui.text(advice, beside.midright, "midright", colour=ui.colours.muted, width=beside.width)
        space = Space(ui, footer, gap=10)
        rules.button(ui, ui.room("rules", space).right(70))
        self._draw_footer(ui, space)
        if alone and not ui.bare and isinstance(episode, SteeredEpisode):
            draw_player_strip(ui, space.rest, self._simulator, episode)

    def _draw_remarks(self, ui: Ui, board: Rect, beside_score: Rect) -> Rect:
        """On the board, unless it has numbers to cover. Returns the room that is left beside the score."""
        view, problem, episode = self._view, self._simulator.problem, self._simulator.episode
        age = self._simulator.playback.since_moved
        if isinstance(episode, WatchedEpisode) and view.scale and view.cell_size >= ui.px(_NUMBERED_CELL):
            return draw_remarks_aside(ui, beside_score, view, problem, episode, age)
        with ui.clipped(board.inflate(0, ui.px(12))):
            if isinstance(episode, WatchedEpisode):
                draw_remarks(ui, view, problem, episode, age)
            else:
                draw_arrivals(ui, view, problem, episode)
        return beside_score

    def _frame(self, ui: Ui, pointed: tuple[int, int] | None) -> Frame:
        simulator = self._simulator
        problem, episode, glide = simulator.problem, simulator.episode, simulator.playback.glide
        if isinstance(episode, CrowdEpisodes):
            parts = _crowd(problem, episode, glide)
        else:
            incident = self._incidents.incident
            parts = _agent(problem, episode, glide, incident) | {"incident": incident}
            # On a large cell, a line would strike out the number and the arrow.
            if self._view.cell_size > ui.px(_LARGEST_TRAILED_CELL):
                parts["path"] = ()
        if pointed:
            parts |= {"focus": pointed[0], "pair": pointed[1], "lit": successor_labels(problem, pointed[1])}
        steered = isinstance(episode, SteeredEpisode)
        values = problem.optimum.values if steered else simulator.evaluated.values
        return Frame(
            world=problem.world,
            problem=problem,
            time=ui.time,
            values=values if simulator.shows_values else None,
            start=None if simulator.start_state == NOWHERE else simulator.start_state,
            policy=None if steered else simulator.evaluated.policy,
            **parts,
        )

    def _pointed_at(self, ui: Ui) -> tuple[int, int] | None:
        """The state and pair under the mouse or the keyboard's cursor."""
        keys, state, pair = ui.input, None, None
        hovered = keys.under_pointer(lambda each: each.pressable)
        ending = self._simulator.episode.done and not self._incidents.at_rest
        if self._view.problem is self._simulator.problem and not (ending and self._simulator.mode == YOU):
            if keys.focus == BOARD:
                state = self.cursor
            elif hovered and hovered.id == BOARD and not keys.pointer and keys.position != self._clicked_at:
                state, pair = self._under(keys.position)
        if state is None:
            return None
        return state, self._simulator.evaluated.likeliest_pair(state) if pair is None else pair

    def _under(self, pixel: Pixel) -> tuple[int | None, int | None]:
        """A state, with a pair if the pixel is toward a side of its cell or on one of its action nodes."""
        view = self._view
        state, pair = view.state_at(pixel), view.pair_at(pixel)
        if state is None and pair is not None:
            return state_of(self._simulator.problem.model, pair), pair
        if state is None or math.dist(pixel, view.centre_of(state)) < _MIDDLE * view.cell_size:
            return state, None
        return state, pair

    def _declare(self, ui: Ui, rect: Rect, frame: Frame) -> None:
        simulator, problem = self._simulator, frame.problem

        def pick(state: int | None, pair: int | None = None) -> None:
            if state is None or problem is not simulator.problem:
                return
            if self.paints and simulator.mode != YOU and offers_a_choice(problem):
                self._chooser.paint(state, pair)
            else:
                simulator.start_from(state)
                self._clicked_at = ui.input.position

        cursor = frame.shown_state() if self.cursor is None else self.cursor
        move = partial(setattr, self, "cursor")
        control = board_area(
            ui, rect, self._view, pick=pick, cursor=cursor, move_cursor=move, move_node=self._move_node
        )
        control.click = lambda click: pick(*self._under(click.at)) if problem is simulator.problem else None

    def _draw_footer(self, ui: Ui, space: Space) -> None:
        shown, show = self._simulator.shows_values, partial(setattr, self._simulator, "shows_values")
        place = ui.room("layers", space, simple=self._simulator.mode != YOU).right(toggle_width(ui, "Values"))
        toggle(ui, place, "Values", shown, show, key="v", tip="Show each cell's value")
        problem = self._simulator.problem
        if self._simulator.mode != YOU and offers_a_choice(problem):
            label, tip = "Paint arrows", "A click turns an arrow"
            if not presenter_for(problem.world).draws_arrows:
                label, tip = "Set actions", "A click changes the action"
            tips = {False: "A click moves the start", True: tip}
            tools, change = {False: "Set start", True: label}, partial(setattr, self, "paints")
            place = ui.room("tools", space).right(230)
            segmented(ui, place, "A click", tools, self.paints, change, tips=tips, key="b")
        if shown and space.rest.width > ui.px(150):
            strip = space.left(min(260, space.rest.width / ui.theme.scale))
            self._view.legend(ui, strip.inflate(0, -ui.px(14)))


def _agent(
    problem: Problem, episode: WatchedEpisode, glide: float, incident: Incident | None
) -> dict[str, Any]:
    if not episode.time:
        return {"agent": Agent(episode.state)}
    path = episode.trajectory.states_since_restart(episode.time, _TRAIL)
    step = episode.trajectory.steps(episode.time)[-1]
    action = int(problem.model.action[step["pair"]])
    if episode.stepped and glide < 1 and (path or incident):  # after a crash there is no path
        return {"agent": Agent(int(step["state"]), episode.state, glide, action), "path": path}
    return {"agent": Agent(episode.state, action=action), "path": [*path, episode.state]}


def _crowd(problem: Problem, crowd: CrowdEpisodes, glide: float) -> dict[str, Any]:
    rollouts = crowd.batch.rollouts
    parts: dict[str, Any] = {"crowd": Crowd(rollouts["state"], rollouts["state"])}
    if crowd.stepped and glide < 1:
        sources = np.where(rollouts["steps"] == crowd.time, rollouts["before"], rollouts["state"])
        parts["crowd"] = Crowd(sources, rollouts["state"], glide)
    return parts | {"layer": presenter_for(problem.world).crowd_layer(rollouts["state"])}


def _draw_score(ui: Ui, rect: Rect, episode: WatchedEpisode | CrowdEpisodes) -> Rect:
    """Returns the room beside it."""
    if isinstance(episode, CrowdEpisodes):
        label, number = "Finished", f"{np.count_nonzero(episode.batch.finished):,}"
    else:
        label, number = (
            "Your score" if isinstance(episode, SteeredEpisode) else "Score",
            amount(episode.terms.total),
        )
    used = ui.text(label, rect.midleft, size=HEADING, colour=ui.colours.muted)
    at = (used.right + ui.px(10), rect.centery)
    left = ui.text(number, at, size=TITLE, face="mono", colour=ui.colours.accent).right + ui.px(16)
    return Rect(left, rect.top, max(rect.right - left, 0), rect.height)


def _advice(simulator: Simulator, *, paints: bool, restarts: bool) -> str:
    presenter, episode = presenter_for(simulator.problem.world), simulator.episode
    if paints and not isinstance(episode, SteeredEpisode):
        return "Click to turn an arrow, or toward a side to point it there"
    if isinstance(episode, CrowdEpisodes):
        return presenter.crowd_note
    if episode.time and (progress := presenter.progress(simulator.problem, episode.state)):
        return progress
    if isinstance(episode, SteeredEpisode):
        if simulator.playback.playing:
            return "Real time; Space goes back to turns"
        return "Your move; Space for real time"
    if simulator.start is not None:
        return "O goes back to the usual start" if restarts else ""  # a lesson may have chosen the start
    return presenter.takeover_hint
