"""The game on screen: who moves next, where it has been rewound to, and how fast it goes."""

from collections.abc import Sequence
from functools import partial
from secrets import randbelow
from time import perf_counter

from game.scenes.arcade.joystick import Joystick
from game.scenes.arcade.players import Decision, PacmanPlayer
from game.scenes.step_counter import StepCounter
from game.services.jobs import Jobs
from game.services.kernels import Kernels
from game.services.playback import Playback
from game.views.drawing.incidents import ENDING_SECONDS
from game.views.presenters.maze_pieces import GULP
from solvers.errors import InputError
from solvers.runs.units import Unit
from solvers.simulation.recorded_game import RecordedGame
from solvers.worlds.pacman import Maze
from solvers.worlds.pacman.view import GameView

_FASTEST = 60  # moves a second


class PacmanMatch(StepCounter):
    """After a rewind it replays the recorded moves, until a key takes over."""

    def __init__(self, maze: Maze, jobs: Jobs, kernels: Kernels) -> None:
        self.maze, self.joystick = maze, Joystick(maze)
        self.agent: PacmanPlayer | None = None  # None while a person plays
        self.adviser: PacmanPlayer | None = (
            None  # who is asked about this turn: the agent, or one who gives a hint
        )
        self._jobs, self._kernels = jobs, kernels
        self._prepared: set[PacmanPlayer | None] = set()
        self.restart()

    def restart(self, seed: int | None = None, moves: Sequence[int] = ()) -> None:
        """Begin a new game, with new luck unless a seed is given."""
        record = RecordedGame(self.maze, randbelow(10**6) if seed is None else seed)
        for action in moves:
            record.play(action)
        self.record, self.time, self.end = record, len(moves), len(moves)
        self.helped = bool(moves) or self.agent is not None  # by an agent or a rewind: then no score is kept
        self._target, self.stepped = 0, False
        self.joystick.release()
        self._look()
        self._forget_advice()

    @property
    def done(self) -> bool:
        return self.view.over or (self.agent is not None and self.time >= self.record.turn_cap)

    @property
    def live(self) -> bool:
        """Whether the next move is a person's."""
        return self.agent is None and self.time == self.end and not self.done

    @property
    def busy(self) -> bool:
        return self._target > self.time and not (self.done or self.error)

    @property
    def decision(self) -> Decision | None:
        """What the agent, or whoever was asked for a hint, makes of the present turn."""
        return self.last_decision if self._decided == self.time else None

    @property
    def unprepared(self) -> bool:
        """Whether an agent's or a hint's first decision is awaited."""
        return (
            self.adviser is not None and self.adviser not in self._prepared and not (self.done or self.error)
        )

    @property
    def compiling(self) -> bool:
        return self.unprepared and self._question is None and self._kernels.compiling

    def steer(self, action: int) -> None:
        """A person moves from here on."""
        if not self.live:
            self.agent, self.end = None, self.time
            self.record.keep(self.time)
        self._forget_advice()
        self.joystick.press(action)

    def ask_for_hint(self, adviser: PacmanPlayer) -> None:
        self.helped, self.adviser, self.error = True, adviser, ""
        self.joystick.release()

    def aim(self, count: int, unit: Unit = Unit.TICK) -> None:
        self._target = count if self.agent else 0
        if (turn := min(max(count, 0), self.end)) != self.time:
            self.helped |= turn < self.time
            self.joystick.release()
            self._arrive(turn)
            self._look()
            self._forget_advice()

    def halt(self) -> None:
        self._target = 0

    def work(self, seconds: float) -> None:
        """Thinking is done in jobs. Only a seek waits for them, and for no longer than this."""
        deadline = perf_counter() + seconds
        self._consult()
        while (
            self.busy and (left := deadline - perf_counter()) > 0 and self._jobs.busy(self) | self.advance()
        ):
            self._jobs.collect(self, within=left)
            self._consult()

    def advance(self) -> bool:
        """Play one turn, unless its move is not known yet."""
        if self.done:
            return False
        if self.time == self.end:
            decision = self.decision
            action = self.joystick.next_move(self.game) if self.live else decision and decision.action
            if action is None:
                return False
            self.record.play(action)
            self.end += 1
        self._arrive(self.time + 1)
        self._look()
        if self.agent is None:
            self._forget_advice()
        self._consult()
        return True

    def close(self) -> None:
        """Stop waiting for an answer."""
        self._jobs.cancel(self)
        self._forget_advice()

    def _look(self) -> None:
        self.previous: GameView | None = self.view if self.stepped else None
        self.game = self.record.after(self.time)
        self.view: GameView = GameView(self.maze, self.game)

    def _forget_advice(self) -> None:
        self.adviser = self.agent
        self.last_decision: Decision | None = None  # it may be the turn before's, while the next is awaited
        self.error = ""  # why the adviser could not decide
        self._decided: int | None = None
        self._question: object = None

    def _consult(self) -> None:
        self._jobs.collect(self)
        adviser, question = self.adviser, (self.record, self.time, self.adviser)
        if (
            adviser is None
            or self.done
            or self._question == question
            or not self._kernels.ready(adviser.kernels)
        ):
            return
        self._question = question
        decide = partial(adviser.decide, self.game.copy(), self.record.player_rng(self.time))
        self._jobs.start(self, decide, partial(self._accept, question), partial(self._refuse, question))

    def _accept(self, question: object, decision: Decision) -> None:
        if question is self._question:
            self.last_decision, self._decided = decision, self.time
            self._prepared.add(self.adviser)

    def _refuse(self, question: object, error: InputError) -> None:
        if question is self._question:
            self.error = str(error)


class MatchClock(Playback):
    """Each move begins just as the last has been drawn to its end, so that motion is even."""

    def __init__(self, match: PacmanMatch, speed: float) -> None:
        super().__init__(match, speed=speed)
        self.match, self.aftermath = match, ENDING_SECONDS + 1
        self.ending = 0.0  # how far the death or win has been acted out
        self._progress, self._shown = 1.0, match.view

    @property
    def paused(self) -> bool:
        """Whether a person's game in real time has been interrupted."""
        match = self.match
        return match.live and match.time > 0 and not (self.playing or match.joystick.turn_by_turn)

    @property
    def glide(self) -> float:
        return self._progress if self._shown is self.match.view else float(not self.match.stepped)

    def update(self, elapsed: float, budget: float) -> None:
        match = self.match
        if self.seeking:
            super().update(elapsed, budget)
        else:
            match.work(0.0)
        if self._shown is not match.view:
            self._progress, self.ending = self.glide, 0.0
        at_rest = self._progress == 1
        gulps = any(ghost.eaten for ghost in match.view.ghosts)
        self._progress += elapsed * min(self.speed, _FASTEST) / (GULP if gulps else 1)
        if self._progress >= 1 and self.moving and elapsed and match.advance():
            self._progress -= 1
        self._progress, self._shown = min(self._progress, 1.0), match.view
        if match.done and at_rest:
            self.ending = min(self.ending + elapsed / ENDING_SECONDS, 1.0)
        self.playing &= not match.error
