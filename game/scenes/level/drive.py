"""Driving against the ghost car, which makes the level's solution's moves, one for each of the player's."""

from collections import defaultdict
from functools import partial
from typing import cast

import numpy as np
from pygame import Rect

from game.scenes.board_area import BOARD
from game.scenes.level.steer import SteerPlay
from game.scenes.steering import steering_keys
from game.ui.frame import Ui
from game.ui.input import Control, Pixel
from game.ui.layout import Space, centred
from game.ui.theme import BODY
from game.views.boards.cars import GHOST, Car, Overlay
from game.views.drawing import art
from game.views.drawing.curves import xy
from game.views.frame import Frame
from game.views.painter import pill
from game.views.panels.pad import Pad, draw_pad, pad_keys
from solvers.racetracks.laps import Route, crashing_actions, driven, landing_places, place_of, velocity_of
from solvers.teaching.goals.judge import TIE
from solvers.teaching.goals.steer import Moves
from solvers.teaching.numbers import rounded
from solvers.worlds.board import BoardWorld
from solvers.worlds.racetrack import ACTIONS, COAST, FINISH, WALL

_CAR_POINTS = 22


class DrivePlay(SteerPlay):
    def set_up(self) -> None:
        super().set_up()
        self._cells = cast(BoardWorld, self.problem.world).cells
        self._ghost, self._yours = self._route(self.judge.solution), self._route(())

    def attempt_changed(self) -> None:
        super().attempt_changed()
        self._yours = self._route(self.attempt)

    def _route(self, moves: Moves) -> Route:
        start = self.walk.trajectory.state(0)
        return driven(self.problem, start, [ACTIONS.index(name) for name in moves], self.judge.goal.seed)

    @property
    def reading(self) -> tuple[str, str]:
        return "Moves", str(self.walk.episode.time)

    @property
    def note(self) -> str:
        time = self.walk.episode.time
        if time and self._yours.crashed[time - 1]:
            return "Crash! Undo takes the move back."
        if time and self._yours.failed[time - 1]:
            return "That change of speed failed, so the car coasted."
        if self.explains:
            return "A dot marks where each move began."
        if self.attempt == self.judge.solution[: len(self.attempt)]:
            return "The ghost, who drives perfectly, is hidden under your car. A crossed ring is a crash."
        return "Yours is the yellow car. The see-through one is the ghost, who drives perfectly."

    @property
    def how_to_play(self) -> str:
        return "" if self.attempt else "Click a ring to move there."

    def draw_board(self, ui: Ui, rect: Rect) -> None:
        problem, colours = self.problem, ui.colours
        # A cell is left free round the track, for the rings that fall outside it.
        rings = -2 * min(
            rect.width // (problem.world.shape[1] + 2), rect.height // (problem.world.shape[0] + 2)
        )
        self.view.draw(
            ui, rect.inflate(rings, rings), Frame(world=problem.world, problem=problem, grid_lines=True)
        )
        progress = max(self.walk.episode.time - 1 + self.walk.glide, 0)
        start, here = (place_of(problem, state) for state in (self.walk.trajectory.state(0), self.state))
        yours, ghost = Car(self._yours, progress, art.YELLOW, start), Car(self._ghost, progress, GHOST, start)
        if not progress:
            yours.velocity = ghost.velocity = self._toward_finish(start)
        aims = {} if self.ended or self.walk.glide < 1 else landing_places(problem, self.state)
        crashing = crashing_actions(problem, self.state)
        control = ui.add(Control(BOARD, rect, click=lambda pointer: self._aim(pointer.at)))
        pointed = (pointer := ui.pointer_on(control)) and self._nearest(pointer)
        with ui.clipped(rect.inflate(ui.px(16), ui.px(16))):
            overlay = Overlay(ui, self.view.camera)
            overlay.kerbs(~np.isin(self._cells, (WALL, FINISH)))
            overlay.wake(yours, colours.accent, 3, len(self.attempt))
            overlay.stops(self._yours.part(0, self.walk.episode.time), colours.accent)
            overlay.crashes(self._yours, before=self.walk.episode.time)
            if not self.explains:
                overlay.car(ghost, _CAR_POINTS)
            if aims and self.attempt and self._yours.crashed[-1]:
                heading, yours = yours.velocity, Car(self._yours.part(0, 0), 0, art.YELLOW, here)
                yours.velocity = heading
            overlay.car(yours, _CAR_POINTS)
            if aims:
                overlay.arrow(here, velocity_of(problem, self.state), colours.text)
            for action, aim in aims.items():
                overlay.aim(aim, crashes=action in crashing, pointed_at=action == pointed)
            if self.over:
                self._draw_losses(ui, overlay)

    def _draw_losses(self, ui: Ui, overlay: Overlay) -> None:
        """One label to a cell. A label that would cover another goes above it."""
        losses: defaultdict[complex, float] = defaultdict(float)
        for time, loss in enumerate(self.judge.losses(self.attempt).tolist()):
            if loss > TIE:
                losses[self._yours.origin.item(time)] += loss
        labels: list[Rect] = []
        for place, loss in losses.items():
            text = f"lost {rounded(loss)}"
            room = Rect(0, 0, ui.measure(text, BODY, "mono") + ui.px(8), ui.line_height(BODY))
            room.center = xy(overlay.pixel(place - 0.45j))
            while (covered := room.collidelist(labels)) >= 0:
                room.bottom = labels[covered].top - ui.px(2)
            labels.append(pill(ui, text, room.center, BODY, ui.colours.blue, ui.colours.panel))

    def _toward_finish(self, place: complex) -> complex:
        """Along a row or a column. Facing the ghost's first move would give that move away."""
        row, column = np.argwhere(self._cells == FINISH).mean(axis=0)
        way = complex(column, row) - place
        return complex(way.real, 0) if abs(way.real) >= abs(way.imag) else complex(0, way.imag)

    def _nearest(self, pixel: Pixel) -> int | None:
        """The acceleration whose ring is at a pixel."""
        place = complex(*self.view.camera.to_world(pixel)) - 0.5 - 0.5j
        distances = {
            action: abs(aim - place) for action, aim in landing_places(self.problem, self.state).items()
        }
        return min(
            (each for each in distances if distances[each] < 1), key=distances.__getitem__, default=None
        )

    def _aim(self, pixel: Pixel) -> None:
        if (action := self._nearest(pixel)) is not None:
            self.steer(action)

    def draw_controls(self, ui: Ui, space: Space) -> None:
        if self.ended or ui.bare:
            return
        offered, pad = landing_places(self.problem, self.state), centred(ui, space.top(138), 168, 138)
        draw_pad(ui, pad, Pad(dict.fromkeys(offered, "")))
        for action in offered:
            name, place = ACTIONS[action], pad_keys(ui, pad)[action]
            tip = "Keep this speed" if action == COAST else f"Change the speed by one: {name}"
            ui.add(Control(f"Pad {name}", place, tip, activate=partial(self.steer, action), id=f"pad/{name}"))
        steering_keys(ui, self.problem, self.state, self.steer)
        if COAST in offered:
            ui.shortcut("space", "Coast", partial(self.steer, COAST))
