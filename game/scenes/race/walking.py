"""The Walk back tab: the latest episode from its end, with the kernel's own numbers."""

from functools import partial

from pygame import Rect

from game.scenes.race.stage import Show, Stage, q_pad
from game.scenes.race.tab import RaceRun, Tab, say, what_is_left
from game.ui.figures import narrow
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space
from game.ui.theme import mix
from game.views.boards.cars import Car, Overlay
from game.views.charts.chart import Chart, draw_chart
from game.views.drawing import art
from game.views.panels import walk_table
from game.views.panels.equation import action_sign
from game.views.panels.pad import Pad
from game.views.panels.walk_table import LINE_HEIGHT
from solvers.learning.off_policy_mc import OffPolicyMonteCarlo
from solvers.learning.recording import AT_THE_START, DROPPED, NOT_GREEDY, Walk
from solvers.problem import Problem
from solvers.racetracks.laps import place_of, recent_episodes
from solvers.runs.units import Unit

_LINES_SHOWN = 6
_SECONDS_A_LINE = 0.7


class WalkTab(Tab):
    title, purpose = "Walk back", "See what one episode teaches, last move first"

    def __init__(self, stage: Stage) -> None:
        self.picked: int | None = None  # a line of the table; with none, the walk plays by itself
        self._stage = stage
        self._shown, self._waited = 0, 0.0
        self._version: object = None
        self._pace_before: tuple[Unit, float] | None = None

    def enter(self, watched: RaceRun) -> None:
        playback = watched.playback
        self.picked, self._pace_before = None, (playback.unit, playback.speed)
        playback.pause()
        playback.set_unit(Unit.ROUND)
        playback.set_speed(min(playback.speed, 1))
        if watched.run.round == 0 or watched.run.agent["steps"]:
            playback.step()

    def leave(self, watched: RaceRun) -> None:
        if self._pace_before:
            watched.playback.set_unit(self._pace_before[0])
            watched.playback.set_speed(self._pace_before[1])

    def pick(self, line: int) -> None:
        self.picked = max(line, 0)

    def update(self, watched: RaceRun, elapsed: float) -> None:
        self._waited += elapsed
        if self._version != watched.version:
            self._version, self._waited = watched.version, 0.0
        line = int(self._waited / _SECONDS_A_LINE) if self.picked is None else self.picked
        self._shown = max(min(line, len(watched.run.last_walk().lines) - 1), 0)

    def draw_board(self, ui: Ui, rect: Rect, watched: RaceRun) -> None:
        colours, run, walk = ui.colours, watched.run, watched.run.last_walk()
        *ended, under_way = recent_episodes(run, 2)
        route = ended[0] if ended else under_way.part(0, 0)
        first_used = max(route.moves - walk.used, 0)
        discarded, tail = route.part(0, first_used), route.part(first_used)
        focus, pad = place_of(run.problem, int(run.agent["state"])), Pad({})
        status, car = "There is nothing to learn from yet.", None
        if walk.used:
            line = walk.lines[self._shown]
            focus, move = place_of(run.problem, line["state"]), route.moves - walk.moves + int(line["time"])
            car = Car(route, move + 1e-6, art.YELLOW) if move >= 0 else None
            pad = q_pad(run, int(line["state"]), line["pair"])
            stops = self._stops_here(walk)
            pad = pad._replace(colour=colours.violet if stops else None)
            verdict = "It is not the greedy move, so the walk stops." if stops else "It is the greedy move."
            status = f"Move {line['time'] + 1:,}: Q becomes {narrow(line['new'])}.\n{verdict}"

        def paint(overlay: Overlay) -> None:
            overlay.trail(discarded, mix(colours.muted, colours.panel, 0.3), 2 * (discarded.moves < 150))
            overlay.trail(tail, colours.accent, 3.5 * (tail.moves < 150))
            overlay.stops(tail.part(-150), colours.accent)
            overlay.explorations(route.part(-150))
            overlay.crashes(route)
            if walk.stop == NOT_GREEDY:
                overlay.ring(place_of(run.problem, walk.lines["state"][-1]), colours.text, 1.1, 14)
            if car:
                overlay.car(car)

        key = [("— learned from", colours.accent), ("— discarded", colours.muted)]
        key += [("○ the walk stops", colours.text), ("◆ exploring", colours.violet)]
        title = f"Episode {run.round:,}, backward"
        show = Show(paint=paint, focus=focus, title=title, pad=pad, status=status, key=key)
        self._stage.draw(ui, rect, run.problem, show)
        for name, tip, by in (("down", "Walk back one move", 1), ("up", "Walk forward one move", -1)):
            ui.shortcut(name, tip, partial(self.pick, self._shown + by), repeats=True)

    def draw_side(self, ui: Ui, space: Space, watched: RaceRun) -> None:
        walk = watched.run.last_walk()
        self._draw_table(ui, space.top((_LINES_SHOWN + 1) * LINE_HEIGHT), watched.run.problem, walk)
        working = space.top(58)
        if walk.used:
            walk_table.draw_working(
                ui, working, walk.lines[self._shown], goes_on=self._shown < len(walk.lines) - 1
            )
        say(ui, space, _aids_used(walk) + _why_it_stops(watched.run, walk), lines=5)
        curves = watched.timeline.whole_curves()
        chart = Chart(
            series=[walk_table.share_series(curves, ui.colours.accent)],
            x_label="episode",
            y_label="% of steps learned from",
            log_x=watched.timeline.end > 50_000,
            y_range=(0, 100),
            empty="Waiting for the first episode",
        )
        draw_chart(ui, what_is_left(ui, space, 130), chart)

    def _draw_table(self, ui: Ui, rect: Rect, problem: Problem, walk: Walk) -> None:
        space = Space(ui, rect, gap=0)
        walk_table.draw_headings(ui, space.top(LINE_HEIGHT))
        ui.add(Control("Walk", rect, wheel=lambda _, turn: self.pick(self._shown - round(turn))))
        first = max(min(self._shown - _LINES_SHOWN + 2, len(walk.lines) - _LINES_SHOWN), 0)
        for index, line in enumerate(walk.lines[first : first + _LINES_SHOWN], first):
            place, sign = space.top(LINE_HEIGHT), action_sign(problem, problem.model.action[line["pair"]])
            walk_table.draw_line(ui, place, line, sign, current=index == self._shown)
            tip = "G: the return from here. W: its weight. C: all the weight so far  (↑ and ↓)"
            pick = partial(lambda line, _: self.pick(line), index)
            ui.add(Control(f"Move {line['time'] + 1}", place, tip, click=pick))

    def _stops_here(self, walk: Walk) -> bool:
        return walk.stop == NOT_GREEDY and self._shown == len(walk.lines) - 1


def _why_it_stops(run: OffPolicyMonteCarlo, walk: Walk) -> str:
    if walk.stop == DROPPED:
        lack = "It has no return" if run.settings.textbook else "Nothing is known of where it stopped"
        return f"The episode was cut at {walk.moves:,} moves. {lack}, so it teaches nothing."
    if walk.stop == AT_THE_START:
        return f"All {walk.moves:,} moves turned out greedy, so the walk reached the first."
    if walk.stop != NOT_GREEDY:
        return "No episode has ended in this world yet. Step on by one."
    line, actions = walk.lines[-1], run.problem.model.action
    taken, greedy = (action_sign(run.problem, actions[pair]) for pair in (line["pair"], walk.greedy))
    best = run.action_values()[walk.greedy]
    rival = "ties, and stays greedy" if best == line["new"] else f"is greedy (Q {narrow(best)})"
    stop = f"It stops at move {line['time'] + 1:,}: the car took {taken} (Q {narrow(line['new'])})"
    if walk.used == walk.moves:
        return f"{stop}, but {greedy} {rival}. That was the first move, so none is discarded."
    return (
        f"{stop}, but {greedy} {rival}. Earlier returns include a move that the greedy car would not "
        f"make, so {walk.moves - walk.used:,} of {walk.moves:,} moves are discarded."
    )


def _aids_used(walk: Walk) -> str:
    words = (
        "An exploring start. After its random first move the car is greedy, so b = 1. " * walk.exploring_start
    )
    if walk.truncated and walk.used:
        words += f"It was cut, so G begins at the best Q where it stopped, {narrow(walk.tail)}. "
    return words
