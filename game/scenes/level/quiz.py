"""Being the algorithm: picking each new number of a backup or an update."""

from functools import partial
from typing import Any

import numpy as np
from pygame import Rect

from game.scenes.level.play import LevelPlay
from game.ui.controls import button
from game.ui.frame import Ui
from game.ui.layout import Space, columns, write
from game.views.drawing.scales import ColourScale
from solvers.teaching.goals.quiz import Picks, QuizJudge
from solvers.teaching.numbers import rounded

_PAUSE = 0.9  # seconds, to see the last number land


class QuizPlay(LevelPlay[QuizJudge[Any], Picks]):
    undoes, begins_again = False, True

    def set_up(self) -> None:
        tables = np.concatenate(
            [table for each in self.judge.questions for table in (each.before, each.after)]
        )
        self._scale = ColourScale.of_values(tables)
        self._digits = 1 if all(each == round(each, 1) for each in tables.tolist()) else 2
        self.attempt_changed()

    def attempt_changed(self) -> None:
        self._standing, self._since = self.judge.standing(self.attempt), 0.0

    @property
    def _done(self) -> bool:
        return self._standing.answered == len(self.judge.questions)

    @property
    def over(self) -> bool:
        return self._done and self._since >= _PAUSE

    @property
    def reading(self) -> tuple[str, str]:
        return "Worked out", f"{self._standing.answered} of {len(self.judge.questions)}"

    @property
    def note(self) -> str:
        return self.judge.rule

    def update(self, elapsed: float) -> None:
        self._since += elapsed

    def draw_board(self, ui: Ui, rect: Rect) -> None:
        questions, parts = self.judge.questions, dict[str, Any]()
        question = questions[min(self._standing.answered, len(questions) - 1)]
        table = question.after if self._done else question.before
        if not self._done:
            parts = {"focus": question.state}
            if self.judge.by_pair:  # he stands on the cell, and the move is marked
                parts |= {"start": question.state, "pair": question.pair}
        self.draw_frame(
            ui,
            rect,
            scale=self._scale,
            digits=self._digits,
            **{"q" if self.judge.by_pair else "values": table},
            **parts,
        )

    def draw_controls(self, ui: Ui, space: Space) -> None:
        answered, wrong_picks, _ = self._standing
        if not self._done:
            question = self.judge.questions[answered]
            write(ui, space, question.text, colour=ui.colours.accent, lines=2)
            if ui.bare:
                write(ui, space, f"It is one of {', '.join(map(rounded, question.choices))}.")
            places = columns(ui, space.top(46), len(question.choices), 6)
            for choice, place in zip(question.choices, places, strict=True):
                pick = partial(self._pick, choice, right=choice == question.right)
                tip = "Pick this number"
                button(ui, place, rounded(choice), pick, tip=tip, enabled=choice not in wrong_picks)
            if wrong_picks:
                write(
                    ui,
                    space,
                    f"Not {rounded(wrong_picks[-1])}. {question.mistakes[wrong_picks[-1]]}",
                    colour=ui.colours.bad,
                )
        if answered and not wrong_picks:
            last = self.judge.questions[answered - 1]
            write(ui, space, f"{rounded(last.right)} was correct. {last.working}.", colour=ui.colours.good)

    def _pick(self, choice: float, *, right: bool) -> None:
        self.context.sounds.play("right" if right else "wrong")
        self.change((*self.attempt, choice))
