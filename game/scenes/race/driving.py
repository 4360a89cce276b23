"""The Drive tab: a person races the learned car and the optimal ghost, a move at a time."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from game.scenes.race.stage import Show, outcome_words
from game.scenes.race.tab import Tab, say
from game.scenes.rule_controls import rule_control
from game.scenes.steering import steering_keys
from game.services.session import solved
from game.ui import icons
from game.ui.controls import button, button_width
from game.ui.figures import counted, figure
from game.ui.frame import Ui
from game.ui.layout import Space, centred
from game.ui.theme import HEADING, mix
from game.views.boards.cars import GHOST, Car, Overlay
from game.views.drawing import art
from game.views.panels.pad import Pad
from solvers.mdp import start_value
from solvers.problem import Problem
from solvers.racetracks.laps import Route, choices, driven, lap, place_of, start_of_race, velocity_of
from solvers.worlds import TrackWorld
from solvers.worlds.racetrack import ACCELERATIONS, COAST

if TYPE_CHECKING:
    from game.scenes.race.scene import RaceScene

_LETTERS = "QWEASDZXC"
_MOVES_A_SECOND = 6
_CRAMMING = 3_000_000  # steps, which take the same time on any track


class Driving(Tab):
    title, purpose = "Drive", "Race the learned car and the optimal ghost"

    def __init__(self, scene: "RaceScene") -> None:
        super().__init__(scene)
        self.race = 0  # it picks the start and the luck
        self.actions: list[int] = []
        self._problem: Problem | None = None
        self._calm: Problem | None = None
        self._set_for: object = None
        self._progress = 0.0
        self._yours: Route
        self._rivals: tuple[Route, Route]
        self.lines: list[Route] = []  # the best with noise, and the best without

    def set_race(self, race: int, actions: list[int]) -> None:
        problem = self.scene.run.problem
        self._yours = driven(problem, self._start(race), actions, race)
        self._progress = min(self._progress, len(actions)) if race == self.race else len(actions)
        self.race, self.actions = race, actions

    def steer(self, action: int) -> None:
        self.set_race(self.race, [*self.actions, action])

    def update(self, elapsed: float) -> None:
        scene, problem = self.scene, self.scene.run.problem
        if problem is not self._problem:
            self._begin_in(problem)
        if self._set_for != (wanted := (scene.moment, self.race, self._calm)):
            self._set_for, start, best = wanted, self._start(self.race), problem.optimum.policy
            self._rivals = (
                lap(problem, scene.run.action_values(), start, self.race),
                lap(problem, best, start, self.race),
            )
            worlds = (problem, self._calm) if self._calm else ()
            self.lines = [lap(each, each.optimum.policy, start, lucky=True) for each in worlds]
        # Once the person is home, the others drive on to the finish.
        goal = (
            max(route.moves for route in (self._yours, *self._rivals))
            if self._yours.finished
            else len(self.actions)
        )
        self._progress = max(min(self._progress + elapsed * _MOVES_A_SECOND, goal), len(self.actions) - 1)

    def _begin_in(self, problem: Problem) -> None:
        self.set_race(self.race, [] if self._problem else self.actions)
        self._problem, self._calm, jobs = problem, None, self.scene.app.jobs
        assert isinstance(problem.world, TrackWorld)
        jobs.cancel(self)
        if problem.world.rules.noise:
            jobs.start(
                self, partial(solved, problem.world.with_rules({"noise": 0})), partial(setattr, self, "_calm")
            )

    def _start(self, race: int) -> int:
        return start_of_race(self.scene.run.problem, race)

    def _cars(self) -> list[Car]:
        start = place_of(self.scene.run.problem, self._start(self.race))
        routes, paints = (self._yours, *self._rivals), (art.VIOLET, art.YELLOW, GHOST)
        return [Car(route, self._progress, paint, start) for route, paint in zip(routes, paints, strict=True)]

    def draw_board(self, ui: Ui, rect: Rect) -> None:
        colours, problem, cars = ui.colours, self.scene.run.problem, self._cars()
        state = int(self._yours.steps["next"][-1]) if self.actions else self._start(self.race)
        here, velocity = place_of(problem, state), velocity_of(problem, state)
        aims = {
            action: here + velocity + complex(*ACCELERATIONS[action][::-1])
            for action in choices(problem, state)
        }
        inks, arrived = (colours.violet, colours.accent, colours.good), self._progress >= len(self.actions)
        if arrived and aims and self.actions and self._yours.crashed[-1]:
            shown = [Car(self._yours.part(0, 0), 0, cars[0].colour, here), *cars[1:]]
        else:
            shown = cars

        def paint(overlay: Overlay) -> None:
            for line, ink in zip(self.lines, (colours.good, colours.muted), strict=False):
                overlay.trail(line, mix(ink, colours.panel, 0.3), 3.5)
            for car, ink in zip(cars[::-1], inks[::-1], strict=True):
                overlay.wake(car, ink, 2.5, 60)
            overlay.crashes(self._yours)
            if arrived and aims:
                overlay.arrow(here, velocity, colours.text)
                for aim in aims.values() if overlay.cell_points >= 10 else ():
                    overlay.ring(aim, colours.violet, 0.32, 3)
            for car in shown[::-1]:
                overlay.car(car)

        def point(place: complex) -> None:
            if (
                aims
                and abs(aims[nearest := min(aims, key=lambda action: abs(aims[action] - place))] - place)
                < 1.5
            ):
                self.steer(nearest)

        key = list(zip(("● you", "● learned car", "● optimal ghost"), inks, strict=True))
        if self.lines:
            key += [("— best line with noise", colours.good), ("— without", colours.muted)]
        show = Show(
            paint=paint,
            focus=shown[0].place + (0 if self._yours.finished else shown[0].velocity / 2),
            title=f"Your car, move {len(self.actions)}",
            pad=Pad({action: _LETTERS[action] for action in aims}),
            status=outcome_words(problem, cars[0])
            if self.actions
            else "Press a key, or click a ring or the pad.",
            key=key,
            steer=self.steer,
            point=point,
        )
        self.scene.stage.draw(ui, rect, problem, show)
        steering_keys(ui, problem, state, self.steer)
        if COAST in aims:
            ui.shortcut("space", "Coast", partial(self.steer, COAST), repeats=True)

    def draw_side(self, ui: Ui, space: Space) -> None:
        colours, scene = ui.colours, self.scene
        names = {"You": colours.violet, "Learned car": colours.accent, "Optimal ghost": colours.good}
        for (name, ink), car in zip(names.items(), self._cars(), strict=True):
            place = space.top(34)
            ui.box(place, colours.raised, 9)
            words, made = place.inflate(-ui.px(24), 0), int(car.progress)
            ui.text(name, words.midleft, size=HEADING, face="bold", colour=ink)
            crashes = int(car.route.crashed[:made].sum())
            text = f"finished in {made}" if car.route.finished and made == car.route.moves else f"move {made}"
            ui.text(text + f", crashed {crashes}×" * bool(crashes), words.midright, "midright", face="mono")
        say(
            ui,
            space,
            "Each move changes your speed by at most 1 each way. Brake before the bend.",
            muted=True,
        )
        more = partial(scene.playback.go_to, scene.run.tick + _CRAMMING)
        say(ui, space, f"The learned car has trained for {counted(scene.run.round, 'episode')}.")
        if scene.playback.seeking:
            button(ui, space.top(), "Stop training", scene.playback.pause, key="g")
        else:
            button(
                ui,
                space.top(),
                f"Train it for {_CRAMMING:,} more steps",
                more,
                key="g",
                primary=not scene.run.round,
            )
        space.top(2)
        rule_control(ui, space.top(), scene, "noise")
        say(ui, space, self._noise_words(), muted=True)

    def _noise_words(self) -> str:
        if not self._calm:
            return "Turn the noise up to see the best line change: an acceleration may then fail."
        noisy, calm = (
            figure(start_value(each.model, each.optimum.values))
            for each in (self.scene.run.problem, self._calm)
        )
        return (
            "With noise, the best line keeps room for an acceleration that fails. "
            f"The best value falls from {calm} to {noisy}."
        )

    def draw_bar(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, centred(ui, ui.panel(rect, 10), 9999, 38))
        again, back = (
            partial(self.set_race, self.race + 1, []),
            partial(self.set_race, self.race, self.actions[:-1]),
        )
        for label, action, key, icon in (
            ("New race", again, "r", icons.RESTART),
            ("Take a move back", back, ",|backspace", icons.STEP_BACK),
        ):
            button(ui, space.left(button_width(ui, label, icon)), label, action, key=key, icon=icon)
        space.left(4)
        ui.text(self.result(), space.rest.midleft, size=HEADING, face="bold", width=space.rest.width)

    def result(self) -> str:
        if not self._yours.finished:
            return "Steer with Q W E · A S D · Z X C, or the arrow keys. Space coasts"
        yours = self._yours.moves

        def against(name: str, rival: Route) -> str:
            if not rival.finished:
                return f"{name} did not finish"
            lead = rival.moves - yours
            return (
                f"{abs(lead)} {'ahead of' if lead > 0 else 'behind'} {name}" if lead else f"level with {name}"
            )

        learned, ghost = map(against, ("the learned car", "the ghost"), self._rivals)
        return f"Finished in {yours} moves: {learned}, {ghost}"
