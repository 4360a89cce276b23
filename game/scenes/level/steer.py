"""Steering Pac-Man, with the arrow keys or a click for each step."""

from collections import Counter, defaultdict

from pygame import Rect

from game.scenes.board_area import BOARD
from game.scenes.level.play import VALUES_NOTE, LevelPlay
from game.scenes.level.walk import STEP_SECONDS, LevelWalk
from game.scenes.steering import steering_buttons
from game.ui.figures import amount
from game.ui.frame import Ui
from game.ui.input import Control, Pointer
from game.ui.layout import Space, write
from game.views.panels.equation import action_name
from game.views.presenters import presenter_for
from solvers.policies import place_of, state_at
from solvers.teaching.goals.judge import TIE
from solvers.teaching.goals.steer import Moves, SteerJudge, make_move
from solvers.teaching.numbers import rounded
from solvers.worlds.layout import Place

_MOST_LISTED = 9
_STATES_NOTE = "A state's value is the points that you can expect from there on."


class SteerPlay(LevelPlay[SteerJudge, Moves]):
    begins_again = True

    def set_up(self) -> None:
        actions = range(len(self.problem.action_names))
        keys = presenter_for(self.problem.world).steering_keys(actions).values()
        self.steering_keys = {key.removeprefix("@") for key in keys}
        self.walk = LevelWalk(self.problem, self.judge.episode(()), self.context.sounds, 0.12)

    def attempt_changed(self) -> None:
        """One more move is drawn as it is made. Anything else is a jump."""
        if self.attempt and self.earlier[-1:] == [self.attempt[:-1]] and self._made == len(self.attempt) - 1:
            make_move(self.problem, self.walk.trajectory, self.attempt[-1])
            self.walk.step()
        else:
            self.walk = LevelWalk(self.problem, self.judge.episode(self.attempt), self.context.sounds, 0.12)
            self.walk.skip()

    def hand_in(self) -> None:
        super().hand_in()
        self.walk = LevelWalk(
            self.problem, self.judge.episode(self.attempt), self.context.sounds, 2 * STEP_SECONDS
        )

    @property
    def _made(self) -> int:
        return self.walk.trajectory.length

    @property
    def ended(self) -> bool:
        return self.walk.trajectory.over(self._made)

    @property
    def over(self) -> bool:
        return self.ended and self.walk.at_rest

    @property
    def state(self) -> int:
        return self.walk.trajectory.state(self._made)

    @property
    def shows_values(self) -> bool:
        return self.explains or self.judge.goal.values

    @property
    def reading(self) -> tuple[str, str]:
        return "Your score", rounded(self.walk.episode.terms.discounted_return)

    @property
    def note(self) -> str:
        problem, time = self.problem, self._made
        if not problem.world.shape:
            return _STATES_NOTE if self.shows_values else ""
        if self.shows_values:
            return presenter_for(problem.world).layer_note(problem, self.state) or VALUES_NOTE
        bumped = time and not self.ended and self.walk.trajectory.state(time - 1) == self.state
        return "He bumped into a wall. That still counts as a move." if bumped else ""

    @property
    def how_to_play(self) -> str:
        if self._made or self.shows_values:
            return ""
        if self.problem.world.shape:
            return "Press the arrow keys, or click for a step that way."
        return "Click your move, in the panel on the right."

    def steer(self, action: int) -> None:
        if not self.ended:
            self.change((*self.attempt, self.problem.layout.action_names[action]))

    def update(self, elapsed: float) -> None:
        self.walk.update(elapsed)

    def mistakes(self) -> dict[int, str]:
        """The poor moves from each place and what they gave away, once the episode is over."""
        lost, signs = Counter[Place](), defaultdict[Place, str](str)
        for time, loss in enumerate(self.judge.losses(self.attempt).tolist() if self.over else ()):
            if loss > TIE:
                place = place_of(self.problem, self.walk.trajectory.state(time))
                sign = presenter_for(self.problem.world).action_sign(self.attempt[time])
                lost[place] += loss
                signs[place] += sign * (sign not in signs[place] and bool(self.problem.world.shape))
        return {
            state_at(self.problem, place): f"{signs[place]} lost {amount(round(loss, 2))}".lstrip()
            for place, loss in lost.items()
        }

    def draw_board(self, ui: Ui, rect: Rect) -> None:
        optimum = self.problem.optimum
        self.draw_frame(
            ui,
            rect,
            values=optimum.values if self.shows_values else None,
            policy=optimum.best if self.explains else None,
            lit=self.mistakes(),
            **self.walk.frame_parts(trail=not self.shows_values),
        )
        self.walk.draw_remarks(ui, self.view)
        if not self.ended and self.problem.world.shape:
            ui.add(Control(BOARD, rect, click=self._steer_toward))

    def _steer_toward(self, pointer: Pointer) -> None:
        x, y = self.view.centre_of(self.state)
        right, down = pointer.at[0] - x, pointer.at[1] - y
        if max(abs(right), abs(down)) > self.view.cell_size / 4:
            across, along = ("right" if right > 0 else "left"), ("down" if down > 0 else "up")
            self.steer(self.problem.layout.action_names.index(across if abs(right) > abs(down) else along))

    def draw_controls(self, ui: Ui, space: Space) -> None:
        if self.ended:
            return
        if ui.bare:
            names = [action_name(self.problem, each) for each in self.problem.actions_in(self.state)]
            listed = ", ".join(names) if len(names) <= _MOST_LISTED else f"{names[0]} to {names[-1]}"
            write(ui, space, f"His choices: {listed}.", colour=ui.colours.muted)
        else:
            steering_buttons(ui, space.top(48), self.problem, self.state, self.steer)
