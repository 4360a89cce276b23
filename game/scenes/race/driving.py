"""The Drive tab: a person races the learned car and the optimal ghost, a move at a time."""

from functools import partial
from math import inf

from pygame import Rect

from game.scenes.base import EpisodeSoFar
from game.scenes.race.stage import Show, Stage, outcome_words
from game.scenes.race.tab import RaceRun, Tab, say
from game.scenes.race.tracks import is_track
from game.scenes.rule_controls import RuleControls
from game.scenes.steering import steering_keys
from game.services.cache import BackgroundCache
from game.services.jobs import Jobs
from game.services.session import solved
from game.services.sounds import Sounds
from game.ui import icons
from game.ui.controls import button, button_width
from game.ui.figures import figure
from game.ui.frame import Ui
from game.ui.input import key_label
from game.ui.layout import Space, centred
from game.ui.theme import BODY, HEADING, mix
from game.views.boards.cars import GHOST, Car, Overlay
from game.views.drawing import art
from game.views.drawing.incidents import SETBACK_SECONDS, draw_banner
from game.views.panels.pad import Pad
from solvers.mdp import start_value
from solvers.problem import Problem
from solvers.racetracks.laps import (
    Route,
    crashing_actions,
    driven,
    landing_places,
    lap,
    place_of,
    start_of_race,
    velocity_of,
)
from solvers.text.words import counted
from solvers.worlds.racetrack import COAST

_PLACES = "qweasdzxc"  # of the keys, by action
_MOVES_A_SECOND = 6
_CRAMMING = 3_000_000  # steps, which take the same time on any track


class DriveTab(Tab):
    title, purpose = "Drive", "Race the learned car and the optimal ghost"

    def __init__(self, stage: Stage, rules: RuleControls, jobs: Jobs, sounds: Sounds) -> None:
        self.race = 0  # it picks the start and the seed
        self.actions: list[int] = []
        self.lines: list[Route] = []  # the best with noise, and the best without
        self._stage, self._rules, self._sounds = stage, rules, sounds
        self._problem: Problem | None = None
        self._calm: Problem | None = None  # the same track without noise, if it has any
        self._calm_cache = BackgroundCache[Problem](jobs)
        self._set_for: object = None
        self._progress = 0.0
        self._age = inf  # seconds since the person's latest move was completed; below 0 while it is made
        self._yours: Route
        self._rivals: tuple[Route, Route]

    def set_race(self, problem: Problem, race: int, actions: list[int]) -> None:
        self._yours = driven(problem, start_of_race(problem, race), actions, race)
        self._progress = min(self._progress, len(actions)) if race == self.race else len(actions)
        self._problem, self.race, self.actions = problem, race, actions
        self._age = inf

    def lap_so_far(self) -> EpisodeSoFar:
        if not self.actions:
            return EpisodeSoFar((), finished=False)
        return EpisodeSoFar(self._yours.steps["next"].tolist(), self._yours.finished)

    def steer(self, problem: Problem, action: int) -> None:
        self.set_race(problem, self.race, [*self.actions, action])
        self._age = max(self._progress - len(self.actions), -1) / _MOVES_A_SECOND

    @property
    def perfect(self) -> bool:
        """Whether the person has finished, and made a best move every time."""
        assert self._problem is not None
        return self._yours.finished and bool(self._problem.optimum.best[self._yours.steps["pair"]].all())

    @property
    def _crashed(self) -> bool:
        return bool(self.actions and self._yours.crashed[-1])

    def _let_time_pass(self, elapsed: float) -> None:
        self._sounds.prepare()
        if self._age < 0 <= self._age + elapsed and (self._crashed or self._yours.finished):
            self._sounds.play("crash" if self._crashed else "perfect" if self.perfect else "win")
        self._age += elapsed

    def _act_out(self, overlay: Overlay) -> None:
        if self._crashed:
            overlay.explosion(self._yours.end.item(-1), self._age)
        elif self._yours.finished:
            for burst in range(3 if self.perfect else 1):
                overlay.confetti(self._yours.end.item(-1), self._age - 0.35 * burst)

    def update(self, watched: RaceRun, elapsed: float) -> None:
        problem = watched.run.problem
        if problem is not self._problem:
            self.set_race(problem, self.race, [])
        world, self._calm = problem.world, None
        if is_track(world) and world.rules.noise:
            self._calm = self._calm_cache.update(
                None, lambda: solved(world.with_rules({"noise": 0})), subject=problem
            )
        if self._set_for != (wanted := (watched.version, self.race, self._calm)):
            self._set_for, start = wanted, start_of_race(problem, self.race)
            self._rivals = (
                lap(problem, watched.run.action_values(), start, self.race),
                lap(problem, problem.optimum.policy, start, self.race),
            )
            problems = (problem, self._calm) if self._calm else ()
            self.lines = [lap(each, each.optimum.policy, start, lucky=True) for each in problems]
        # Once the person is home, the others drive on to the finish.
        goal = (
            max(route.moves for route in (self._yours, *self._rivals))
            if self._yours.finished
            else len(self.actions)
        )
        self._progress = max(min(self._progress + elapsed * _MOVES_A_SECOND, goal), len(self.actions) - 1)
        self._let_time_pass(elapsed)

    def _cars(self, problem: Problem) -> list[Car]:
        start = place_of(problem, start_of_race(problem, self.race))
        routes, paints = (self._yours, *self._rivals), (art.VIOLET, art.YELLOW, GHOST)
        return [Car(route, self._progress, paint, start) for route, paint in zip(routes, paints, strict=True)]

    def draw_board(self, ui: Ui, rect: Rect, watched: RaceRun) -> None:
        colours, problem = ui.colours, watched.run.problem
        cars = self._cars(problem)
        state = int(self._yours.steps["next"][-1]) if self.actions else start_of_race(problem, self.race)
        here, velocity = place_of(problem, state), velocity_of(problem, state)
        aims, steer = landing_places(problem, state), partial(self.steer, problem)
        inks, arrived = (colours.violet, colours.accent, colours.good), self._progress >= len(self.actions)
        crashing = crashing_actions(problem, state) if aims else set()
        wrecked = self._crashed and 0 <= self._age < SETBACK_SECONDS
        arrived &= not wrecked
        if arrived and aims and self._crashed:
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
                for action, aim in aims.items() if overlay.cell_points >= 10 else ():
                    overlay.aim(aim, crashes=action in crashing)
            for car in shown[wrecked:][::-1]:
                overlay.car(car)
            self._act_out(overlay)

        def point(place: complex) -> None:
            nearest = min(aims, key=lambda action: abs(aims[action] - place), default=None)
            if nearest is not None and abs(aims[nearest] - place) < 1.5:
                steer(nearest)

        key = list(zip(("● you", "● learned car", "● optimal ghost"), inks, strict=True))
        if self.lines:
            key += [("— best line with noise", colours.good), ("— without", colours.muted)]
        how_to_drive = "" if ui.bare else "Press a key, or click a ring or the pad."
        status = outcome_words(problem, cars[0]) if self.actions else how_to_drive
        if arrived and aims and crashing == aims.keys():  # the rings may all be out of sight
            status += " Too fast: every move from here crashes."
        show = Show(
            paint=paint,
            focus=shown[0].place + (0 if self._yours.finished else shown[0].velocity / 2),
            title=f"Your car, move {len(self.actions)}",
            pad=Pad({action: key_label(f"@{_PLACES[action]}") for action in aims}),
            status=status,
            key=key,
            steer=steer,
            point=point,
        )
        self._stage.draw(ui, rect, problem, show)
        steering_keys(ui, problem, state, steer)
        if COAST in aims:
            ui.shortcut("space", "Coast", partial(steer, COAST), repeats=True)

    def draw_side(self, ui: Ui, space: Space, watched: RaceRun) -> None:
        colours, problem = ui.colours, watched.run.problem
        names = {"You": colours.violet, "Learned car": colours.accent, "Optimal ghost": colours.good}
        for (name, ink), car in zip(names.items(), self._cars(problem), strict=True):
            place = space.top(34)
            ui.box(place, colours.raised, 9)
            words, made = place.inflate(-ui.px(24), 0), int(car.progress)
            ui.text(name, words.midleft, size=HEADING, face="bold", colour=ink)
            crashes = int(car.route.crashed[:made].sum())
            text = f"finished in {made}" if car.route.finished and made == car.route.moves else f"move {made}"
            ui.text(
                text + (f", crashed {crashes}×" if crashes else ""), words.midright, "midright", face="mono"
            )
        say(
            ui,
            space,
            "Each move changes your speed by at most 1 each way. Brake before the bend.",
            muted=True,
        )
        say(ui, space, f"The learned car has trained for {counted(watched.run.round, 'episode')}.")
        _draw_training(ui, space.top(), watched, f"Train it for {_CRAMMING:,} more steps")
        space.top(2)
        self._rules.control(ui, space.top(), "noise")
        say(ui, space, self._noise_words(problem), muted=True)

    def _noise_words(self, problem: Problem) -> str:
        if not self._calm:
            return "Turn the noise up to see the best line change: an acceleration may then fail."
        noisy, calm = (figure(start_value(each.model, each.optimum.values)) for each in (problem, self._calm))
        return (
            "With noise, the best line keeps room for an acceleration that fails. "
            f"The best value falls from {calm} to {noisy}."
        )

    def draw_bar(self, ui: Ui, rect: Rect, watched: RaceRun) -> None:
        space = Space(ui, centred(ui, ui.panel(rect, 10), 9999, 38))
        again, back = (
            partial(self.set_race, watched.run.problem, self.race + 1, []),
            partial(self.set_race, watched.run.problem, self.race, self.actions[:-1]),
        )
        for label, action, key, icon in (
            ("New race", again, "r", icons.RESTART),
            ("Take a move back", back, ",|backspace", icons.STEP_BACK),
        ):
            button(ui, space.left(button_width(ui, label, icon)), label, action, key=key, icon=icon)
        space.left(4)
        if not ui.shows("panel"):
            _draw_training(ui, ui.room("skip", space, simple=True).right(150), watched, "Train the rival")
        if self._yours.finished and self._age >= 0:
            draw_banner(ui, space.rest, self.result(), won=True)
            return
        if ui.bare and not self._yours.finished:  # until then it only names the keys
            return
        with ui.notation("verbatim"):
            ui.text(
                self.result(), space.rest.midleft, size=(HEADING, BODY), face="bold", width=space.rest.width
            )

    def result(self) -> str:
        if not self._yours.finished:
            keys = [key_label(f"@{place}") for place in _PLACES]
            return "Steer with {} {} {} · {} {} {} · {} {} {}, or the arrow keys. Space coasts".format(*keys)
        yours = self._yours.moves

        def against(name: str, rival: Route) -> str:
            if not rival.finished:
                return f"{name} did not finish"
            lead = rival.moves - yours
            return (
                f"{abs(lead)} {'ahead of' if lead > 0 else 'behind'} {name}" if lead else f"level with {name}"
            )

        learned, ghost = map(against, ("the learned car", "the ghost"), self._rivals)
        return ("Perfect lap! " if self.perfect else "") + f"Finished in {yours} moves: {learned}, {ghost}"


def _draw_training(ui: Ui, rect: Rect, watched: RaceRun, label: str) -> None:
    if watched.playback.seeking:
        button(ui, rect, "Stop training", watched.playback.pause, key="g")
    else:
        more = partial(watched.playback.go_to, watched.run.tick + _CRAMMING)
        button(ui, rect, label, more, key="g", primary=not watched.run.round)
