"""Presents the book's worlds that have rules and no map."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import TypeVar, cast

from pygame import Rect

from game.ui.canvas import Canvas, Point
from game.ui.figures import plain
from game.views.drawing.incidents import Fate, Incident
from game.views.figures.blackjack import BlackjackPainter
from game.views.figures.car_rental import RentalPainter
from game.views.figures.gambler import GamblerPainter
from game.views.figures.maximization_bias import BiasPainter
from game.views.figures.random_walk import WalkPainter
from game.views.frame import Frame
from game.views.graphs.painter import GraphPainter
from game.views.presenters.base import Presenter
from solvers.problem import Problem
from solvers.text.words import counted
from solvers.worlds.textbook import Blackjack, CarRental, Gambler, MaximizationBias, RandomWalk, ShortCorridor
from solvers.worlds.textbook.blackjack import ACE, DEAL, HIT, SITUATIONS, STICK
from solvers.worlds.textbook.world import RulesWorld

RulesWorldT = TypeVar("RulesWorldT", bound=RulesWorld, covariant=True)


class RulesPresenter(Presenter[RulesWorldT]):
    editor = "rules"
    learning_layer = "values"
    draws_arrows = False
    kind_name: str

    @property
    def kind_and_size(self) -> str:
        return f"{self.kind_name} · {self.world.size}"

    def capitalized(self, name: str) -> str:
        return name[:1].upper() + name[1:]


class GamblerPresenter(RulesPresenter[Gambler]):
    painter = GamblerPainter
    action_word = "stake"
    kind_name = "Coin"
    main_rules = ("heads", "goal", "gamma")
    state_noun = "capital"
    earlier_sweeps = (1, 2, 3)
    takeover_hint = "Press → to bet it all yourself"

    @property
    def summary(self) -> str:
        return f"heads {plain(self.world.rules.heads)} · +1 for reaching {self.world.rules.goal}"

    def place_name(self, problem: Problem, state: int) -> str:
        return str(state)

    row_name = place_name

    def steering_keys(self, actions: Sequence[int]) -> dict[int, str]:
        return dict.fromkeys(actions, "") | {action: key for key, action in self._keys(actions).items()}

    def substitute_keys(self, actions: Sequence[int]) -> dict[str, int]:
        own = self.steering_keys(actions).values()
        return {key: action for key, action in self._keys(actions).items() if key not in own}

    def _keys(self, actions: Sequence[int]) -> dict[str, int]:
        half = (len(actions) - 1) // 2
        return {"up": actions[half], "left": actions[0], "right": actions[-1]} if actions else {}

    def rule_notes(self, problem: Problem) -> tuple[str, ...]:
        return ("Heads wins the stake. Keys: ← 1, ↑ half, → the most.",)

    def incident(self, problem: Problem, state: int, outcome: int) -> Incident | None:
        ruined = problem.model.successor[outcome] == 0
        return Incident(Fate.LOST) if ruined else super().incident(problem, state, outcome)

    def ending(self, problem: Problem, state: int) -> str:
        return "Reached the goal." if state else "Lost it all."


class RentalPresenter(RulesPresenter[CarRental]):
    painter = RentalPainter
    action_word = "move"
    kind_name = "Two sites"
    main_rules = ("move_cost", "requests_2", "gamma")
    state_noun = "cell"
    planner = "policy-iteration"
    takeover_hint = "Press ← or → to move a car yourself"

    @property
    def summary(self) -> str:
        rules = self.world.rules
        return f"{plain(rules.price)} a rental · {plain(rules.move_cost)} a car moved"

    def place_name(self, problem: Problem, state: int) -> str:
        return "({},{})".format(*divmod(state, self.world.rules.cars + 1))

    row_name = place_name

    def steering_keys(self, actions: Sequence[int]) -> dict[int, str]:
        keys = {-1: "left", 0: "down", 1: "right"}
        return {action: keys.get(self.world.moves[action], "") for action in actions}

    def rule_notes(self, problem: Problem) -> tuple[str, ...]:
        return ("+ moves cars from the first site to the second. A day pays the mean of all that end alike.",)

    def is_notable(self, reward: float) -> bool:
        return False


class BlackjackPresenter(RulesPresenter[Blackjack]):
    painter = BlackjackPainter
    kind_name = "Cards"
    main_rules = ("dealer_sticks", "natural_pays")
    state_noun = "hand"
    learner = "mc-exploring-starts"
    takeover_hint = "Press D to deal yourself in"

    @property
    def kind_and_size(self) -> str:
        return f"{self.kind_name} · {len(SITUATIONS)} hands"

    @property
    def summary(self) -> str:
        return f"endless deck · the dealer sticks on {self.world.rules.dealer_sticks}"

    def place_name(self, problem: Problem, state: int) -> str:
        if state >= len(SITUATIONS):
            return (
                "the deal"
                if state == len(SITUATIONS)
                else problem.layout.describe(state).removeprefix("the ")
            )
        hand, showing = SITUATIONS[state]
        return f"{'soft ' * hand.soft}{hand.total} v {'A' if showing == ACE else showing}"

    row_name = place_name

    def steering_keys(self, actions: Sequence[int]) -> dict[int, str]:
        return {action: {DEAL: "d", HIT: "h", STICK: "s"}[action] for action in actions}

    def rule_notes(self, problem: Problem) -> tuple[str, ...]:
        return ("A soft hand counts an ace as 11. Below 12, cards are taken for you.",)

    def ending(self, problem: Problem, state: int) -> str:
        return f"{self.capitalized(problem.layout.describe(state))}."


class WalkPresenter(RulesPresenter[RandomWalk]):
    painter = WalkPainter
    kind_name = "Chain"
    main_rules = ("length", "right", "gamma")
    scene, learner = "learn", "td-0"
    earlier_sweeps = earlier_episodes = (1, 10, 100)
    takeover_hint = "Press → to take the steps yourself"

    @property
    def kind_and_size(self) -> str:
        return f"{self.kind_name} · {counted(self.world.rules.length, 'state')}"

    @property
    def moves_across(self) -> int:
        return self.world.rules.length**2 // 2  # values diffuse

    @property
    def summary(self) -> str:
        rules = self.world.rules
        return f"the left end pays {plain(rules.left_reward)}, the right {plain(rules.right_reward)}"

    def steering_keys(self, actions: Sequence[int]) -> dict[int, str]:
        return dict.fromkeys(actions, "right")

    def ending(self, problem: Problem, state: int) -> str:
        return f"Reached the {problem.layout.describe(state)}."


class BiasPresenter(RulesPresenter[MaximizationBias]):
    painter = BiasPainter
    action_word = "bet"
    kind_name = "Graph"
    main_rules = ("arms", "mean", "deviation")
    scene = "learn"
    learning_layer = comparing_layer = "q"
    takeover_hint = "Press ← or → to take over"

    @property
    def summary(self) -> str:
        rules = self.world.rules
        return f"{counted(rules.arms, 'bet')} that pay {plain(rules.mean)} ± {plain(rules.deviation)}"

    def steering_keys(self, actions: Sequence[int]) -> dict[int, str]:
        return dict(zip(actions, chain(("left", "right"), repeat("")), strict=False))

    def ending(self, problem: Problem, state: int) -> str:
        return f"Reached the {problem.layout.describe(state)}."


class CorridorPainter(GraphPainter):
    def draw(self, canvas: Canvas, rect: Rect, frame: Frame) -> None:
        world = cast(ShortCorridor, (frame.problem or frame).world)
        super().draw(canvas, rect, replace(frame, world=world.graph))

    def node_at(self, pixel: Point) -> None:
        """Its states stay where the world puts them."""


class CorridorPresenter(RulesPresenter[ShortCorridor]):
    painter = CorridorPainter
    kind_name = "Graph"
    main_rules = ("length", "switched", "gamma")
    scene, learner = "learn", "reinforce"
    learning_layer = "q"
    takeover_hint = "Press ← or → to take over"

    @property
    def summary(self) -> str:
        return f"{counted(self.world.rules.length, 'cell')} · −1 a step"

    def steering_keys(self, actions: Sequence[int]) -> dict[int, str]:
        return dict(zip(actions, ("left", "right"), strict=False))

    def is_notable(self, reward: float) -> bool:
        return False

    def ending(self, problem: Problem, state: int) -> str:
        return "Reached the goal."
