"""The level's screen: the board, and beside it the task, the result or the answer."""

from functools import partial
from threading import Event
from typing import Any

from pygame import Rect

from game.scenes.base import GAP, Scene
from game.scenes.level.drive import DrivePlay
from game.scenes.level.order import OrderPlay
from game.scenes.level.paint import PaintPlay
from game.scenes.level.play import LevelPlay
from game.scenes.level.quiz import QuizPlay
from game.scenes.level.standing import draw_attempts, draw_histogram, rank_in_words
from game.scenes.level.steer import SteerPlay
from game.scenes.level.training import FeaturesPlay, LearnPlay
from game.scenes.level.wish import BuildPlay, TunePlay, WishPlay
from game.scenes.level.words import rules_in_words
from game.services.context import Context
from game.services.kernels import is_moderate
from game.services.level import progress_key
from game.ui import icons
from game.ui.controls import button, progress_bar
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space, centred, columns, write
from game.ui.theme import BODY, HEADING, SMALL, TITLE
from game.views.stars import draw_stars
from solvers.errors import InputError
from solvers.problem import Problem
from solvers.teaching.goals.goal import MOST_STARS
from solvers.teaching.goals.judge import Judge, Judgement
from solvers.teaching.goals.judges import JUDGES, judge_for
from solvers.teaching.numbers import rounded

PLAYS: dict[str, type[LevelPlay[Any, Any]]] = {
    "steer": SteerPlay,
    "drive": DrivePlay,
    "paint": PaintPlay,
    "backup": QuizPlay,
    "order": OrderPlay,
    "update": QuizPlay,
    "tune": TunePlay,
    "build": BuildPlay,
    "learn": LearnPlay,
    "features": FeaturesPlay,
}

_SIDE_WIDTH = 380
_STAR_SECONDS = 0.25
_NOTICED_SECONDS = 0.2  # a shorter wait is not announced, which would only flicker
_HEADINGS = ("Not yet", "Passed", "Nearly", "Perfect")
_PREPARING = "Finding the best answer, to score yours against…"


class LevelScene(Scene):
    needs_model = False

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        assert self.session.level is not None
        self.level, self.goal = self.session.level, self.session.level.goal
        if self.world.kind in self.goal.worlds:
            self.kernels = JUDGES[self.goal.kind].kernel_stages(self.goal)
        self.play: LevelPlay[Any, Any] | None = None  # once the judge is ready
        self.answer: LevelPlay[Any, Any] | None = None  # while it is shown
        self.score: Judgement | None = None
        self.fault = ""
        self.hinted = self.saw_answer = self._new_best = False
        self._answer_working: list[str] = []
        self._misclick_seconds = 0.0  # Show answer takes Hint's place, and a double click must not reach it
        self._age = 0.0  # of the score, in seconds
        self._waiting_for = 0.0  # seconds for which a job has held up the attempt or its score
        self._left = Event()  # stops the judge's work

    @property
    def is_light(self) -> bool:
        return is_moderate(self.session.problem)

    def problem_changed(self, problem: Problem) -> None:
        def begin(judge: Judge[Any, Any]) -> None:
            self.play, self.answer, self.score = PLAYS[self.goal.kind](judge, self.context), None, None
            self.view = self.play.view
            self._find_alternatives(judge)

        self.context.jobs.start(self, partial(judge_for, self.goal, problem, self._left), begin, self._refuse)
        self.context.jobs.hurry(self)

    def _find_alternatives(self, judge: Judge[Any, Any]) -> None:
        self.context.jobs.start(self, lambda: judge.alternatives, lambda _: None, self._refuse)

    def _refuse(self, error: InputError) -> None:
        self.fault = str(error)
        raise error  # a dialog in the window, and a failure in `render`

    def leave(self) -> None:
        self._left.set()
        self.context.jobs.cancel(self)
        for play in (self.play, self.answer):
            if play and self.context.jobs.busy(play):
                play.try_again()  # which cancels its film
                self.answer = None

    def catch_up(self) -> None:
        """On a return to the level, the work that leaving stopped is taken up again."""
        if self._left.is_set():
            self._left = Event()
            if self.play:
                self.play.judge.cancelled = self._left
                self._find_alternatives(self.play.judge)
            else:
                self._problem_seen = None
        super().catch_up()

    def update(self, elapsed: float) -> None:
        self._misclick_seconds = max(self._misclick_seconds - elapsed, 0.0)
        if self.answer:
            self.answer.update(elapsed)
        elif play := self.play:
            play.update(elapsed)
            held_up = self.context.jobs.busy(self if play.over else play) and (play.over or play.handed_in)
            self._waiting_for = self._waiting_for + elapsed if held_up else 0.0
            if not play.over:
                self.score, play.explains = None, False
            elif self.score is None:
                if not self.context.jobs.busy(self):  # with the alternatives
                    self._finish(play)
            else:
                stars = int(self._age / _STAR_SECONDS)
                self._age += elapsed
                if stars < int(self._age / _STAR_SECONDS) <= self.score.stars:
                    self.context.sounds.play("perfect" if stars + 1 == MOST_STARS else "star")

    def _finish(self, play: LevelPlay[Any, Any]) -> None:
        """After a look at the answer, a result is kept as one star and no score."""
        score = self.score = play.judge.score(play.attempt)
        self._age, self._new_best, play.explains = 0.0, False, score.stars == MOST_STARS
        if not score.stars:
            self.context.sounds.play("wrong")
            return
        key, progress = progress_key(self.level.chapter, self.goal), self.context.progress
        had_one = bool(progress.level(key).stars)
        kept = (1, None) if self.saw_answer else (score.stars, score.yours)
        self._new_best = (
            progress.record_level(key, *kept, lower_is_better=play.judge.lower_is_better) and had_one
        )

    def show_answer(self) -> None:
        assert self.play is not None
        judge, self.saw_answer = self.play.judge, self.saw_answer or not self.play.explains
        self.answer = type(self.play)(judge, self.context)
        self.answer.act_out(judge.solution)
        self._answer_working = judge.working(judge.solution)

    def try_again(self) -> None:
        assert self.play is not None
        if self.score or not self.answer:
            self.play.try_again()
        self.answer = self.score = None

    def draw(self, ui: Ui, rect: Rect) -> None:
        if (play := self.play) is None:
            self._draw_wait(ui, rect)
            return
        space = Space(ui, rect, GAP)
        side = Space(ui, ui.panel(space.right(_SIDE_WIDTH), 18), gap=8)
        self.board_rect = space.rest
        self._draw_board(ui, space.rest, self.answer or play)
        if self.answer:
            self._draw_answer(ui, side)
        elif self.score:
            self._draw_result(ui, side, play, self.score)
        else:
            self._draw_task(ui, side, play)

    def _draw_wait(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, centred(ui, ui.panel(rect), 640, 280), gap=14)
        heading = "This level cannot be played" if self.fault else self.goal.title
        ui.text(heading, space.top().center, "center", size=TITLE, face="bold", width=space.rest.width)
        if self.fault:
            ui.paragraph(self.fault, space.rest, colour=ui.colours.muted, centred=True)
        else:
            progress_bar(ui, centred(ui, space.top(12), 240, 12), None)
            ui.text(_PREPARING, space.top(24).center, "center", colour=ui.colours.muted)
            ui.paragraph(self.level.text, space.rest, size=HEADING, centred=True)

    def _draw_board(self, ui: Ui, rect: Rect, play: LevelPlay[Any, Any]) -> None:
        space, colours = Space(ui, ui.panel(rect, 16), gap=10), ui.colours
        header, footer = Space(ui, space.top(34)), space.bottom_pixels(2 * ui.line_height(HEADING))
        if reading := play.reading:
            label = ui.text(reading[0], header.rest.midleft, size=HEADING, colour=colours.muted)
            at = label.right + ui.px(10), label.centery
            used = ui.text(reading[1], at, size=TITLE, face="mono", colour=colours.accent)
            header.left((used.right - header.rest.left) / ui.theme.scale)
        rules, room = rules_in_words(play.problem.world), header.rest
        ui.text(rules, room.midright, "midright", size=(HEADING, BODY, SMALL), width=room.width)
        ui.paragraph(
            play.note if ui.bare else f"{play.note} {play.how_to_play}".strip(),
            footer,
            size=HEADING,
            colour=colours.muted if play.handed_in or self.score else None,
            centred=True,
            middle=True,
        )
        play.draw_board(ui, space.rest)
        if self.answer:
            ui.add(Control("The answer", rect, click=lambda _: None))  # it is only to be watched

    def _draw_task(self, ui: Ui, side: Space, play: LevelPlay[Any, Any]) -> None:
        if play.action:
            ready = not play.handed_in
            button(
                ui,
                side.bottom(48),
                play.action,
                play.hand_in,
                key="return",
                icon=icons.PLAY,
                primary=True,
                enabled=ready,
            )
        places = columns(ui, side.bottom(36), 1 + play.undoes + play.begins_again, 6)
        self._help_button(ui, places.pop())
        if play.begins_again:
            button(ui, places.pop(), "Restart", self.try_again, key="r", enabled=bool(play.earlier))
        if play.undoes:
            button(
                ui,
                places.pop(),
                "Undo",
                play.undo,
                key="backspace|ctrl+z",
                enabled=bool(play.earlier),
                repeats=True,
            )
        if self._waiting_for > _NOTICED_SECONDS:
            progress_bar(ui, side.bottom(8), None)
            doing = "Scoring…" if play.over else "Working it out…"
            ui.text(doing, side.bottom(24).center, "center", colour=ui.colours.muted)
        with ui.scrolling("Task", side.rest, gap=10) as space:
            self._title(ui, space, self.goal.title)
            write(ui, space, self.level.text, HEADING)
            space.top(0)
            play.draw_controls(ui, space)
            self._draw_hint(ui, space)
            play.draw_tried(ui, space)

    def _draw_hint(self, ui: Ui, space: Space) -> None:
        if self.hinted:
            write(ui, space, f"Hint: {self.goal.hint}", colour=ui.colours.blue)
            cost = "If you show the answer, this visit earns one star at most."
            write(ui, space, cost, SMALL, ui.colours.muted)

    def _help_button(self, ui: Ui, rect: Rect) -> None:
        if self.goal.hint and not self.hinted and not (self.play and self.play.explains):
            key = "" if self.play and "h" in self.play.steering_keys else "h"  # in blackjack it hits
            button(ui, rect, "Hint", self._hint, key=key, tip="A nudge. It costs nothing", id="help")
        else:
            tip = "Show the worked answer"
            if not (self.play and self.play.explains):
                tip += ". After that, this visit can earn one star at most"
            button(
                ui,
                rect,
                "Show answer",
                self.show_answer,
                tip=tip,
                enabled=not self._misclick_seconds,
                id="answer",
            )

    def _hint(self) -> None:
        self.hinted, self._misclick_seconds = True, 1.0
        if self.score:
            self.try_again()

    def _title(self, ui: Ui, space: Space, title: str) -> None:
        ui.text(title, space.top(34).midleft, size=(TITLE, 23, HEADING), face="bold", width=space.rest.width)

    def _draw_ways_on(self, ui: Ui, side: Space, again: str, *, won: bool) -> Rect:
        """Enter goes on after a win, and otherwise back. Returns the room for one more button."""
        main, above = Space(ui, side.bottom(48), gap=6), side.bottom(36)
        if won:
            left, spare = columns(ui, above, 2, 6)
            button(ui, main.rest, "Next", self.level.go_on, key="return", primary=True)
            button(ui, left, again, self.try_again, key="r")
            return spare
        skip = main.right(80)  # never where a win has Try again, which is clicked from habit
        button(ui, main.rest, again, self.try_again, key="return|r", primary=True)
        button(ui, skip, "Skip", self.level.go_on)
        return above

    def _draw_answer(self, ui: Ui, side: Space) -> None:
        solved = bool(self.play and self.play.explains)
        spare = self._draw_ways_on(ui, side, "Try again" if solved else "Try it yourself", won=solved)
        button(ui, spare, "Watch again", self.show_answer)
        with ui.scrolling("Answer", side.rest) as space:
            self._title(ui, space, "The answer")
            write(ui, space, self.goal.answer or self.level.text, HEADING)
            for line in self._answer_working:
                write(ui, space, line, colour=ui.colours.blue)
            write(ui, space, self.goal.surprise, colour=ui.colours.accent)

    def _draw_result(self, ui: Ui, side: Space, play: LevelPlay[Any, Any], score: Judgement) -> None:
        colours, judge = ui.colours, play.judge
        self._help_button(ui, self._draw_ways_on(ui, side, "Try again", won=score.stars > 0))
        with ui.scrolling("Result", side.rest, gap=6) as space:
            head = space.top(52)
            stars = head.right - ui.px(80), head.centery
            ui.text(_HEADINGS[score.stars], head.midleft, size=TITLE, face="bold")
            draw_stars(ui, stars, 46, min(self._age / _STAR_SECONDS, score.stars))
            if play.choice:
                write(ui, space, f"Your choice: {play.choice}", colour=colours.blue)
            write(ui, space, score.verdict + (" Your best yet!" if self._new_best else ""))
            if self.saw_answer and score.stars > 1:
                write(
                    ui,
                    space,
                    "You saw the answer, so one star is kept. Come back for the rest.",
                    SMALL,
                    colours.bad,
                )
            if score.stars == MOST_STARS and self.goal.surprise:
                space.top(0)
                write(ui, space, self.goal.surprise, HEADING, colours.accent)
            elif score.stars and self.goal.surprise:
                write(ui, space, "Three stars reveal this level's surprise.", colour=colours.accent)
            if score.stars < MOST_STARS and not self.saw_answer:
                self._draw_hint(ui, space)
            space.top(2)
            if isinstance(play, WishPlay) and play.judge.has_wish:
                known = play.judge.attempts if play.explains else play.tried
                chart = space.top(90 if len(play.judge.dials) == 1 else 140)
                draw_attempts(ui, chart, play.judge, play.attempt, known)
                write(ui, space, f"The squares are {judge.among}.", SMALL, colours.muted)
            else:
                line = space.top(24)
                ui.text(judge.measure, line.midleft, face="bold")
                ui.text(
                    rounded(score.yours),
                    line.midright,
                    "midright",
                    size=HEADING,
                    face="mono",
                    colour=colours.accent,
                )
                spare = space.rest.height / ui.theme.scale - 70  # the words below need the rest
                draw_histogram(ui, space.top(min(max(spare, 130), 230)), judge, score)
                rank = rank_in_words(judge, score) * bool(score.stars)
                write(ui, space, f"The bars are {judge.among}. {rank}", SMALL, colours.muted)
