"""The cars that move by themselves: replays of recent episodes, and test laps of the greedy policy."""

from dataclasses import dataclass

from game.scenes.race.stage import q_pad
from game.ui.theme import mix
from game.views.boards.cars import GHOST, Car, Overlay
from game.views.drawing import art
from game.views.panels.pad import Pad
from solvers.learning.off_policy_mc import OffPolicyMonteCarlo
from solvers.problem import Problem
from solvers.racetracks.laps import LONGEST_LAP, Route, lap, recent_episodes, start_of_race

_MOST_REPLAYS = 16
_REPLAY_SECONDS = 1.6
_LONGEST_REPLAY = 120  # moves, from the end of the episode
_LONGEST_TEST = 600  # moves
_LAP_SECONDS, _REST_SECONDS, _SLOWEST = 3.2, 0.6, 4.0
_LAPS_WHILE_PAUSED = 2  # then the cars stay at the finish, and the window can rest


@dataclass
class _Replay:
    route: Route
    used: int  # moves at its end that were learned from, where that is known
    age: float = 0.0


class EpisodeReplays:
    """A sample of the learner's real episodes. While it runs, each is replayed by a small car."""

    def __init__(self) -> None:
        self._replays: list[_Replay] = []
        self._seen: object = None
        self._moving = False

    def update(self, run: OffPolicyMonteCarlo, version: object, moving: bool, elapsed: float) -> None:
        if not moving:
            if self._moving or version != self._seen:
                self._replays, self._seen = _latest(run, _MOST_REPLAYS), version
        else:
            self._replays = self._replays if self._moving else []
            for replay in self._replays:
                replay.age += elapsed / _REPLAY_SECONDS
            self._replays = [replay for replay in self._replays if replay.age < 1.3]
            due = not self._replays or self._replays[-1].age > 1.3 / _MOST_REPLAYS
            if due and run.tick != self._seen:
                self._replays += _latest(run, 1)
                self._seen = run.tick
        self._moving = moving

    def paint(self, overlay: Overlay) -> None:
        colours = overlay.colours
        for replay in self._replays:
            if overlay.zoomed and not overlay.sees(replay.route):
                continue
            route, fade = replay.route, max(replay.age - 1, 0) / 0.3
            aided = route.from_exploring_start
            ink, paint = (colours.violet, art.VIOLET) if aided else (colours.blue, art.SKY)
            car = Car(route, route.moves * (min(replay.age, 1) if self._moving else 1), paint)
            overlay.wake(car, mix(ink, colours.panel, 0.25 + 0.7 * fade), 0, route.moves)
            if aided:
                overlay.explorations(route.part(0, 1))
            overlay.crashes(route, most=3, before=int(car.progress))
            if car.progress >= route.moves:
                if replay.used:
                    tail = route.part(max(route.moves - replay.used, 0))
                    overlay.trail(tail, mix(colours.text, colours.panel, 0.9 * fade), 2.5)
            else:
                overlay.car(car, least=13)


def _latest(run: OffPolicyMonteCarlo, count: int) -> list[_Replay]:
    """The episodes that ended last; failing that, the one under way."""
    *ended, under_way = recent_episodes(run, count + 1)
    replays = [_Replay(route.part(-_LONGEST_REPLAY), 0) for route in ended or [under_way] if route.moves]
    if ended:
        replays[-1].used = run.last_walk().used
    return replays


class TestLaps:
    """The greedy policy against the optimal ghost, from one start after another.

    Each move is chosen when it begins, so the car drives by all that has been learned up to then.
    """

    def __init__(self) -> None:
        self.learned: Car
        self.optimal: Car
        self.pad: Pad  # as it was when the present move was chosen
        self._problem: Problem | None = None
        self._count = self._tick = self._laps_since_pause = 0
        self._progress = 0.0

    def update(self, run: OffPolicyMonteCarlo, moving: bool, elapsed: float) -> None:
        if run.problem is not self._problem or (not moving and run.tick != self._tick):
            self._set_out(run, 0)
            self._laps_since_pause = 0
        if moving:
            self._laps_since_pause = 0
        self._tick, best = run.tick, self.optimal.route.moves
        pace = max(min(best, 100) / _LAP_SECONDS, _SLOWEST)  # moves a second
        self._progress += elapsed * pace
        while self._progress > (route := self.learned.route).moves:
            if not (route.finished or route.moves > 2 * best + 10):
                self.learned = Car(route.then(self._move(run, route.steps["next"][-1])), 0, art.YELLOW)
            elif self._progress <= (rested := route.moves + _REST_SECONDS * pace):
                break
            elif self._laps_since_pause < _LAPS_WHILE_PAUSED:
                self._laps_since_pause += 1
                self._set_out(run, self._count + 1)
            else:
                self._progress = rested
        self.learned, self.optimal = (
            Car(car.route, self._progress, car.colour) for car in (self.learned, self.optimal)
        )

    def paint(self, overlay: Overlay) -> None:
        overlay.wake(self.optimal, overlay.colours.good, 2, 8)
        overlay.wake(self.learned, overlay.colours.accent, 3, 8)
        overlay.crashes(self.learned.route, most=2, before=self.learned.move)
        overlay.car(self.optimal)
        overlay.car(self.learned)

    def _set_out(self, run: OffPolicyMonteCarlo, count: int) -> None:
        problem, start = run.problem, start_of_race(run.problem, count)
        self._problem, self._count, self._progress = problem, count, 0.0
        best = lap(problem, problem.optimum.policy, start, count, most=_LONGEST_TEST)
        self.optimal = Car(best, 0, GHOST)
        self.learned = Car(self._move(run, start), 0, art.YELLOW)

    def _move(self, run: OffPolicyMonteCarlo, state: int) -> Route:
        move = lap(
            run.problem, run.action_values(), state, self._count * LONGEST_LAP + int(self._progress), most=1
        )
        self.pad = q_pad(run, int(state), move.steps["pair"][0])._replace(greedy=None)
        return move
