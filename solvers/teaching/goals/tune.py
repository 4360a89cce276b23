"""Setting γ, slip or a reward so that the optimal agent does as wished."""

from dataclasses import replace

from solvers.errors import InputError
from solvers.exact import evaluate_starts
from solvers.mdp import mean_value
from solvers.problem import Problem, carried
from solvers.teaching.goals.dials import Notches, all_settings, in_words, named, read_dials, read_setting
from solvers.teaching.goals.goal import MOST_STARS, Tune
from solvers.teaching.goals.wish import WishJudge
from solvers.teaching.numbers import rounded
from solvers.worlds import GridWorld
from solvers.worlds.description import GAMMA, Rule
from solvers.worlds.grid.description import STANDARD_TILES


class TuneJudge(WishJudge[Tune, Notches]):
    measure = "Notches turned"

    def __init__(self, goal: Tune, problem: Problem) -> None:
        super().__init__(goal, problem)
        if not self.has_wish:
            raise InputError("Say what he must do, with ends, visits or avoids.")
        world, first_own = self.grid, len(STANDARD_TILES)
        tiles = {
            tile.symbol: Rule(f"{tile.name.capitalize()} reward", f"What the {tile.name} pays")
            for tile in world.tiles[first_own:]
        }
        numeric = {name: about for name, about in world.rules.catalogue().items() if not about.choices}
        self.dials = read_dials(goal.dials, {"gamma": GAMMA, **numeric, **tiles})
        now = {"gamma": world.gamma, **vars(world.rules)}
        now |= dict(zip(tiles, world.tile_rewards()[first_own:], strict=True))
        self.blank = tuple(dial.notch_of(now[dial.name]) for dial in self.dials)
        self.attempts = all_settings(self.dials)
        self.among = f"all {len(self.attempts)} settings"

    def world(self, attempt: Notches) -> GridWorld:
        rules = named(self.dials, attempt)
        tiles = tuple(replace(tile, reward=rules.pop(tile.symbol, tile.reward)) for tile in self.grid.tiles)
        return replace(self.grid, tiles=tiles).with_rules(rules)

    def effort(self, attempt: Notches) -> int:
        return sum(abs(notch - first) for notch, first in zip(attempt, self.blank, strict=True))

    def read(self, written: object) -> Notches:
        return read_setting(self.dials, written)

    def stars(self, attempt: Notches) -> int:
        return super().stars(attempt) if self.goal.least else MOST_STARS * self.complete(attempt)

    def verdict(self, attempt: Notches) -> str:
        if objection := self.objection(attempt):
            his, wished = rounded(self.route(attempt).value), rounded(self._value_of_the_wish(attempt))
            return f"{objection} His way is worth {his} to him, and yours is worth {wished}."
        smaller = self.goal.least and self.effort(attempt) > self.best
        return "He does as you asked." + (" A smaller change would do it too." if smaller else "")

    def _value_of_the_wish(self, attempt: Notches) -> float:
        """What the start is worth under this setting, if he moves as he does under the solution's."""
        wished, tried = self.route(self.solution).problem, self.route(attempt).problem
        return mean_value(evaluate_starts(tried.model, carried(wished.optimum.policy, wished, tried)))

    def working(self, attempt: Notches) -> list[str]:
        return [f"{in_words(self.dials, attempt)}.", *super().working(attempt)]
