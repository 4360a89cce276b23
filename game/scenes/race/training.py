"""The Train tab: the learner at work, held against the optimum."""

from dataclasses import replace
from functools import partial
from math import inf
from typing import TYPE_CHECKING

from pygame import Rect

from game.scenes.race.stage import Show, outcome_words, q_pad
from game.scenes.race.tab import Tab, say, what_is_left
from game.scenes.race.traffic import Swarm, TestLaps
from game.scenes.setting_controls import aids_control, aids_height, setting_control
from game.services.playback import SPEEDS
from game.ui import icons
from game.ui.controls import button, segmented, segmented_width
from game.ui.figures import narrow
from game.ui.frame import Ui
from game.ui.layout import Space, centred
from game.ui.sliders import SLIDER_ROW
from game.ui.theme import mix
from game.views.boards.cars import Car, Overlay
from game.views.charts.chart import draw_chart
from game.views.charts.learning import learning_chart
from game.views.drawing import art
from game.views.drawing.held import HeldPicture
from game.views.panels.scoreboard import draw_scores
from solvers.learning.diagnosis import diagnose
from solvers.learning.grading import finishing_share
from solvers.learning.state import EXPLORING, EXPLORING_START
from solvers.mdp import start_value, state_count
from solvers.racetracks.laps import place_of, recent_episodes, velocity_of
from solvers.runs.units import Unit

if TYPE_CHECKING:
    from game.scenes.race.scene import RaceScene

FIRST_SPEED = 3  # episodes a second
_LARGE_TRACK = 5000  # states
_GEARS = {False: (0.4, 10_000), True: (0.25, 100_000)}  # by whether it is large: seconds in each, and the top
_REASONS = {EXPLORING: "Exploring: a random pick.", EXPLORING_START: "An exploring start: all at random."}
_PACES = {True: "One car", False: "Swarm"}
_PACE_TIPS = {True: "Watch one episode, move by move", False: "Train at full speed"}


_SCORE_TIPS = (
    "Its exact value, at −1 a move",
    "The exact optimum",
    "Where the greedy car is as good as can be",
)


class Training(Tab):
    title, purpose = "Train", "Watch the car learn"

    def __init__(self, scene: "RaceScene") -> None:
        super().__init__(scene)
        self._swarm, self._laps = Swarm(), TestLaps()
        self._gear: float | None = FIRST_SPEED  # None once the user has chosen a pace
        self._in_gear = 0.0
        self._chart = HeldPicture(frames=6)

    def enter(self) -> None:
        """It goes on as it was."""

    @property
    def one_car(self) -> bool:
        return self.scene.playback.can_be_followed()

    def _set_pace(self, one_car: bool) -> None:
        playback = self.scene.playback
        playback.set_unit(Unit.TICK if one_car else Unit.ROUND)
        playback.set_speed(4 if one_car else SPEEDS[-1])
        playback.play()

    def update(self, elapsed: float) -> None:
        scene = self.scene
        self._speed_up(elapsed)
        self._swarm.update(scene.run, scene.moment, scene.playback.moving, elapsed)
        self._laps.update(scene.run, scene.playback.moving, elapsed)

    def _speed_up(self, elapsed: float) -> None:
        """Left alone, a run begins slowly enough for its crashes to be seen, and then gathers speed."""
        playback = self.scene.playback
        seconds, top = _GEARS[state_count(self.scene.run.problem.model) > _LARGE_TRACK]
        if playback.speed != self._gear or playback.unit is not Unit.ROUND:
            self._gear = None
        elif self.scene.run.tick == 0:
            playback.speed = self._gear = FIRST_SPEED
        elif playback.moving and playback.speed < top:
            self._in_gear += elapsed
            if self._in_gear >= seconds:
                self._in_gear, self._gear = 0.0, SPEEDS[SPEEDS.index(playback.speed) + 1]
                playback.set_speed(self._gear)

    def draw_board(self, ui: Ui, rect: Rect) -> None:
        show = self._one_car(ui) if self.one_car else self._traffic(ui)
        self.scene.stage.draw(ui, rect, self.scene.run.problem, replace(show, switch=self._draw_pace))

    def _draw_pace(self, ui: Ui, space: Space) -> None:
        place = space.right(segmented_width(ui, _PACES) - 10)
        segmented(ui, place, "Pace", _PACES, self.one_car, self._set_pace, tips=_PACE_TIPS, key="p")

    def _traffic(self, ui: Ui) -> Show:
        colours, run, laps = ui.colours, self.scene.run, self._laps
        car, best = laps.learned, laps.optimal.route
        status = f"Move {car.move + 1}. {outcome_words(run.problem, car)}"
        if car.progress >= car.route.moves and car.route.finished:
            status = (
                f"Finished in {car.route.moves} moves." + f" The ghost took {best.moves}." * best.finished
            )
        if best.crashed.any() and not best.failed.any():
            status += " The ghost crashes on purpose."
        key = [("● greedy car", colours.accent), ("● optimal ghost", colours.good)]
        swarming = self.scene.layers.layer == "track"
        if swarming:
            key += [("— exploring", colours.blue), ("— learned from", colours.text), ("× crash", colours.bad)]
            key += [("◆ exploring start", colours.violet)] * run.state.hyperparameters.exploring_starts

        def paint(overlay: Overlay) -> None:
            if swarming:
                self._swarm.paint(overlay)
            laps.paint(overlay)

        return Show(
            paint=paint,
            focus=car.place,
            title="Test lap",
            pad=laps.pad,
            status=f"No exploring: it takes the highest Q.\n{status}",
            key=key,
        )

    def _one_car(self, ui: Ui) -> Show:
        colours, run = ui.colours, self.scene.run
        problem, state = run.problem, int(run.agent["state"])
        *ended, route = recent_episodes(run, 2)
        moves, episode = int(run.agent["steps"]), run.round + 1
        if ended and not route.moves:
            route, moves, episode = ended[0], run.last_walk().moves, run.round
        aided = route.from_exploring_start if route.moves else run.agent["exploring_start"]
        route = route.part(-200)
        car = Car(
            route,
            max(route.moves - 1 + self.scene.playback.glide, 1e-6),
            art.YELLOW,
            place_of(problem, state),
        )
        pad, status = q_pad(run, state), "At rest on the start line."
        if aided:
            status = "An exploring start: a random place and speed."
        if route.moves:
            reason = route.steps["why"][-1]
            explores, why = reason in _REASONS, _REASONS.get(reason, "Greedy: the highest Q.")
            pad = q_pad(run, int(route.steps["state"][-1]), route.steps["pair"][-1])
            pad = pad._replace(colour=colours.violet if explores else None)
            status = f"Move {moves:,}. {why}\n{outcome_words(problem, car)}"
            status += "\nFrom an exploring start." * bool(aided)

        def paint(overlay: Overlay) -> None:
            overlay.wake(car, mix(colours.accent, colours.panel, 0.25), 2, route.moves)
            overlay.stops(route, colours.accent)
            overlay.explorations(route)
            overlay.crashes(route, before=-1)
            if route.moves and not route.crashed[-1]:
                overlay.arrow(car.place, velocity_of(problem, int(route.steps["next"][-1])), colours.text)
            overlay.car(car)

        return Show(
            paint=paint,
            focus=car.place,
            title=f"Episode {episode:,}",
            pad=pad,
            status=status,
            key=[("→ velocity", colours.text), ("◆ exploring", colours.violet), ("× crash", colours.bad)],
        )

    def draw_side(self, ui: Ui, space: Space) -> None:
        scene, run = self.scene, self.scene.run
        optimum = start_value(run.problem.model, run.problem.optimum.values)
        aids = aids_height(ui, space.rest.width, run)
        self._draw_scores(ui, space.top(56), optimum)
        place = what_is_left(ui, space, 180, kept=66 + 3 * (SLIDER_ROW + 6) + aids + 6)
        self._chart.draw(ui, place, partial(self._draw_chart, ui, place, optimum), hold=scene.playback.moving)
        say(ui, Space(ui, space.top(60)), self._story(optimum))
        aids_control(ui, space.top(aids), run, scene.start_over)
        for name in ("epsilon", "step_floor"):
            setting_control(ui, space.top(SLIDER_ROW), run, name, scene.change_settings)
        setting_control(ui, space.top(SLIDER_ROW), run, "initial_q", scene.start_over)

    def _draw_chart(self, ui: Ui, rect: Rect, optimum: float) -> None:
        scene, timeline = self.scene, self.scene.timeline
        if not timeline.end:
            place, tip = centred(ui, rect, 200, 44), "Learn from its own laps  (Space)"
            button(ui, place, "Train the car", scene.playback.play, icon=icons.PLAY, primary=True, tip=tip)
            return
        rewound = scene.run.round if timeline.tick < timeline.end else None
        chart = learning_chart(timeline.whole_curves(), scene.curve.samples, optimum, ui.colours, rewound)
        earned, greedy = chart.series
        named = (
            earned._replace(label="exploring"),
            greedy._replace(label="greedy car", colour=ui.colours.accent),
        )
        draw_chart(ui, rect, replace(chart, series=named))

    def _draw_scores(self, ui: Ui, rect: Rect, optimum: float) -> None:
        colours, sample = ui.colours, self.scene.curve.latest
        value = narrow(sample.grade.value) if sample else "…"
        starts = f"{sample.grade.optimal_starts} of {len(sample.grade.starts)}" if sample else "…"
        scores = (
            ("Greedy car", value, colours.accent),
            ("Best possible", narrow(optimum), colours.good),
            ("Starts optimal", starts, colours.text),
        )
        for place, tip in zip(draw_scores(ui, rect, scores), _SCORE_TIPS, strict=True):
            ui.hint(place, tip)

    def _story(self, optimum: float) -> str:
        """Why the car drives as it does."""
        run, latest = self.scene.run, self.scene.curve.latest
        if run.tick == 0:
            return "The car knows nothing yet. Each move costs 1, so it will learn to hurry."
        if latest and latest.grade.finishes:
            share = finishing_share(latest.grade)
            return (
                f"The greedy car finishes {share} of its laps. The rest circle for ever, so its mean is −∞."
            )
        reasons = diagnose(run, latest.grade if latest else None)
        if reasons and (run.settings.textbook or run.settings.initial_q is not None or optimum == -inf):
            return reasons[0]
        if latest and latest.grade.value == -inf and not run.settings.textbook:
            return "It cannot finish from the line yet. Short runs from random states teach it the end first."
        steps, used = run.recent_mean("steps"), run.recent_mean("updates")
        text = "It explores, then learns Q backward from the finish, as long as each move was greedy"
        return text + (f": lately {used:,.0f} of {steps:,.0f} moves an episode." if run.round else ".")
