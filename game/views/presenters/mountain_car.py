"""Presents the mountain car."""

import math
from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from game.ui.figures import figure, operand, plain
from game.ui.theme import Palette
from game.views.charts.chart import Chart, Series
from game.views.frame import Experience, Spot
from game.views.presenters.experience import ExperiencePresenter, Line, Scores, SpotTable
from game.views.presenters.mountain_car_painter import CarPainter, car_state, weights_of
from solvers.worlds.mountain_car import MountainCar
from solvers.worlds.mountain_car.hill import ACTION_NAMES, GOAL, LEFT_WALL, MAX_SPEED

if TYPE_CHECKING:  # these import kernels, which the home screen does without
    from solvers.learning import Learner
    from solvers.runs.run import Curves

_KEYS = ("left|@a", "down|@s", "right|@d")


class CarPresenter(ExperiencePresenter[MountainCar]):
    painter = CarPainter
    main_rules = ("engine", "gravity")
    tabs_without_model = MappingProxyType({"play": "Drive it", "learn": "Watch it learn"})
    idle_action = ACTION_NAMES.index("coast")
    game_length, game_speed = 1000, 20
    how_to_play = "Hold ← or → to reach the flag"
    learning_speed, racing_speed, race_measures = 300, 1000, ("steps", "estimate")
    legend = "Each map is the cost to go, by position and velocity, under the car's path."
    spot_name = "Tiles"

    @property
    def kind_and_size(self) -> str:
        return "Continuous states"

    @property
    def summary(self) -> str:
        return "position and velocity · −1 a step"

    def steering_keys(self, actions: Sequence[int]) -> dict[int, str]:
        return {action: _KEYS[action] for action in actions}

    def game_scores(self, seen: Experience, total: float, colours: Palette) -> Scores:
        position, velocity = car_state(seen, seen.path[-1])
        return [
            ("Your score", figure(total, 0), colours.accent),
            ("Position", figure(position), colours.text),
            ("Velocity", figure(velocity, 3), colours.text),
        ]

    def game_ending(self, seen: Experience) -> str:
        arrived = seen.env.is_terminal(seen.path[-1])
        return (
            f"At the flag in {len(seen.steps):,} steps!" if arrived else "Out of time. Try backing up first."
        )

    def update_heading(self, seen: Experience, pair: int) -> str:
        state, action = divmod(pair, len(ACTION_NAMES))
        return f"{_place(*car_state(seen, state))}: {ACTION_NAMES[action]}"

    def gist(self, learner: "Learner") -> str:
        return "Nearby states share tiles, so they learn with it."

    def holds(self, spot: Spot) -> bool:
        return len(spot) == 2 and LEFT_WALL <= spot[0] <= GOAL and abs(spot[1]) <= MAX_SPEED

    def spot_beside(self, seen: Experience, spot: Spot | None, across: int, down: int) -> Spot:
        position, velocity = spot or car_state(seen, seen.path[-1])
        beside = round(position + 0.05 * across, 3), round(velocity - 0.005 * down, 4)
        return beside if self.holds(beside) else (position, velocity)

    def update_rule(self, learner: "Learner") -> str:
        return f"w ← w + α [r + γ {learner.bootstrap} − Q] ∇Q"

    def workings(self, learner: "Learner", colours: Palette) -> list[Line]:
        from solvers.worlds.mountain_car.tiles import TILINGS

        _, update = learner.last_update() or (0, None)
        assert update is not None
        old, target, step = figure(update.old), figure(update.target), update.alpha * update.error
        ahead, tint = operand(update.bootstrap, 2), colours.good if step > 0 else colours.bad
        return [
            ("target", f"{plain(update.reward)} + {plain(self.world.gamma)} × {ahead}", target, colours.blue),
            ("TD error", f"{target} − {operand(update.old, 2)}", figure(update.error, signed=True), tint),
            ("step", f"{update.alpha:.3g} × {operand(update.error, 2)}", figure(step, 3, signed=True), tint),
            ("new Q", f"{old} + {TILINGS} tiles × {operand(step, 3)}", figure(update.new), colours.accent),
        ]

    def explain_spot(self, seen: Experience, spot: Spot | None, colours: Palette) -> SpotTable:
        from solvers.worlds.mountain_car.tiles import tile_sum

        weights, (position, velocity) = weights_of(seen), spot or car_state(seen, seen.path[-1])
        assert weights is not None
        tiles = tile_sum(weights, position, velocity)
        rows = [("weight in", [(name, colours.muted) for name in ACTION_NAMES])]
        for tiling, own in enumerate(tiles.weights.tolist(), 1):
            rows.append((f"tiling {tiling}", [(figure(each), colours.text) for each in own]))
        best = float(tiles.q.max())
        rows.append(
            ("sum: Q", [(("▸" if q == best else "") + figure(q), colours.accent) for q in tiles.q.tolist()])
        )
        note = f"Cost to go: {figure(-best, 1)}."
        return SpotTable(_place(position, velocity), rows, note, "Click the map for another state.")

    def standing(self, learner: "Learner") -> str:
        steps = learner.recent_mean("steps")
        return "First episode" if math.isnan(steps) else f"{steps:,.0f} steps an episode"

    def chart(self, learner: "Learner", curves: "Curves", colours: Palette) -> Chart:
        series = Series("steps per episode", curves.rounds, curves.means["steps"], colours.blue, width=1.5)
        return Chart(
            series=[series],
            x_label="episode",
            log_y=True,
            y_covers=(100, 1000),
            empty="No episode has ended yet",
        )


def _place(position: float, velocity: float) -> str:
    return f"At {figure(position)}, velocity {figure(velocity, 3)}"
