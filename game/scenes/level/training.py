"""Choosing how to learn, and then watching one of the learners."""

from functools import cached_property, partial
from typing import Any, Generic, TypeVar

from pygame import Rect

from game.scenes.level.dials import draw_dials
from game.scenes.level.play import JudgeT, LevelPlay, toggled
from game.ui.controls import toggle
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space, write
from game.ui.theme import BODY, SMALL
from game.views.drawing.scales import ColourScale
from game.views.frame import Experience
from game.views.presenters import experience_presenter
from game.views.presenters.maze_frame import MazeFrame
from solvers.learning import Learner
from solvers.teaching.goals.dials import Notches
from solvers.teaching.goals.features import Chosen, FeaturesJudge
from solvers.teaching.goals.judge import AttemptT
from solvers.teaching.goals.learn import LearnerAtEpisode, LearnJudge
from solvers.teaching.numbers import rounded
from solvers.worlds.pacman.rules import new_game
from solvers.worlds.pacman.state import Game, score
from solvers.worlds.pacman.view import GameView

FilmT = TypeVar("FilmT")

_LEARNING_SECONDS, _GAME_SECONDS, _ENDING_SECONDS = 3.5, 7.0, 1.0
_TURNS_A_SECOND = 9


class TrainingPlay(LevelPlay[JudgeT, AttemptT], Generic[JudgeT, AttemptT, FilmT]):
    action, undoes = "Train", False

    def set_up(self) -> None:
        self.film: FilmT | None = None
        self.seconds = 0.0
        self._tried: list[AttemptT] = []  # those watched to their end

    @property
    def choice(self) -> str:
        judge: Any = self.judge
        return str(judge.in_words(self.attempt))

    def attempt_changed(self) -> None:
        self.context.jobs.cancel(self)
        self.film, self.seconds = None, 0.0

    def hand_in(self) -> None:
        super().hand_in()
        judge: Any = self.judge
        self.context.jobs.start(self, partial(judge.film, self.attempt), partial(setattr, self, "film"))

    def update(self, elapsed: float) -> None:
        self.seconds += elapsed * (self.film is not None)
        if self.over and self.attempt not in self._tried:
            self._tried.append(self.attempt)

    def draw_tried(self, ui: Ui, space: Space) -> None:
        """The results so far, best first, so that the next choice need not be made from memory."""
        judge: Any = self.judge
        if self._tried:
            ui.text(judge.measure, space.top(24).midleft, face="bold", width=space.rest.width)
        for attempt in sorted(self._tried, key=judge.value, reverse=not judge.lower_is_better):
            row, result = space.top(14), rounded(judge.value(attempt))
            number = ui.text(result, row.midright, "midright", face="mono", colour=ui.colours.accent)
            room = number.left - row.left - ui.px(8)
            ui.text(judge.in_words(attempt), row.midleft, size=(BODY, SMALL), width=room)


class LearnPlay(TrainingPlay[LearnJudge, Notches, list[LearnerAtEpisode]]):
    def set_up(self) -> None:
        super().set_up()
        self._arms = experience_presenter(self.problem.world) is not None
        self._predicts = self.judge.goal.measure == "error"

    @cached_property
    def _untrained(self) -> Learner:
        return self.judge.learner(self.judge.blank, 0)

    @property
    def over(self) -> bool:
        return self.seconds >= _LEARNING_SECONDS

    @property
    def _snapshot(self) -> LearnerAtEpisode | None:
        share = min(self.seconds / _LEARNING_SECONDS, 1)
        return self.film[round(share * (len(self.film) - 1))] if self.film else None

    @property
    def reading(self) -> tuple[str, str]:
        done = self._snapshot.episode if self._snapshot else 0
        return "Pulls" if self._arms else "Episodes", f"{done:,} of {self.judge.goal.episodes:,}"

    @property
    def note(self) -> str:
        typical = f"A typical one of {self.judge.goal.seeds} learners"
        if self._arms:
            unknown = "Each machine pays at random, around a mean of its own. He does not know the means."
            return f"{typical}, and the true means, which he never sees." if self.film else unknown
        if self.film:
            shown = (
                "his values, beside the true ones" if self._predicts else "his best move and its Q, by cell"
            )
            return f"{typical}: {shown}."
        return "An episode is one walk from the start to an ending."

    def draw_board(self, ui: Ui, rect: Rect) -> None:
        snapshot = self._snapshot
        if self._arms:
            learner = snapshot.learner if snapshot else self._untrained
            steps, shown = learner.recent_steps(), learner if snapshot else None
            seen = Experience(learner.env, steps, steps["state"], shown, brisk=True, revealed=bool(snapshot))
            self.draw_frame(ui, rect, experience=seen)
        elif snapshot is None:
            self.draw_frame(ui, rect)
        else:
            true = snapshot.learner.reference()
            scale = ColourScale.of_values(self.problem.optimum.values if true is None else true)
            self.draw_frame(
                ui,
                rect,
                values=snapshot.values,
                policy=snapshot.policy,
                reference=true,
                scale=scale,
                digits=1,
            )

    def draw_controls(self, ui: Ui, space: Space) -> None:
        draw_dials(ui, space, self.judge.dials, self.attempt, self.change)


class FeaturesPlay(TrainingPlay[FeaturesJudge, Chosen, list[Game]]):
    def set_up(self) -> None:
        super().set_up()
        self._waiting = [new_game(self.judge.maze)]

    @property
    def _turns(self) -> float:
        """How far the game has been played. A long one is played faster."""
        length = len(self.film) if self.film else 0
        return self.seconds * max(_TURNS_A_SECOND, length / _GAME_SECONDS)

    @property
    def _ending(self) -> float:
        length = min(len(self.film) / _TURNS_A_SECOND, _GAME_SECONDS) if self.film else 0
        return min(max((self.seconds - length) / _ENDING_SECONDS, 0), 1)

    @property
    def over(self) -> bool:
        return self._ending == 1

    @property
    def reading(self) -> tuple[str, str]:
        if not self.film:
            return "Chosen", f"{len(self.attempt)} of {self.judge.goal.pieces}"
        return "This game", rounded(score(self.film[min(int(self._turns), len(self.film) - 1)]))

    @property
    def note(self) -> str:
        if self.film:
            return f"A typical game, after {self.judge.goal.episodes} games of training."
        return "He learns a weight for each feature, and makes the move whose features add up to most."

    def draw_board(self, ui: Ui, rect: Rect) -> None:
        game = self.film or self._waiting
        turn = min(int(self._turns) + 1, len(game) - 1)
        now, before = (GameView(self.judge.maze, game[each]) for each in (turn, max(turn - 1, 0)))
        progress = min(self._turns - turn + 1, 1)
        frame = MazeFrame(
            world=self.problem.world,
            time=ui.time,
            game=now,
            previous=before,
            progress=progress,
            ending=self._ending,
        )
        self.view.draw(ui, rect, frame)

    def draw_controls(self, ui: Ui, space: Space) -> None:
        for feature in self.judge.offered:
            row, switch = space.top(22), partial(self._switch, feature.name)
            toggle(ui, row, feature.label, feature.name in self.attempt, switch)
            if ui.bare:
                ui.text(feature.label, row.midleft, width=row.width)
            space.rest.top -= ui.px(8)
            write(ui, space, feature.meaning, SMALL, ui.colours.muted)
            meaning = Rect(row.bottomleft, (row.width, space.rest.top - row.bottom))
            ui.add(Control(feature.meaning, meaning, click=switch))

    def _switch(self, name: str, _: object) -> None:
        self.change(toggled(self.attempt, name, self.judge.goal.pieces, self.earlier))
