"""What views and scenes need to know in order to show a world, whatever its kind."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

from game.views.drawing.incidents import Fate, Incident
from game.views.frame import States
from game.views.painter import Painter
from solvers.problem import Problem
from solvers.worlds import World

WorldT = TypeVar("WorldT", bound=World, covariant=True)


class Presenter(ABC, Generic[WorldT]):
    """Only the methods that are given a `problem` need the world to have a model."""

    def __init__(self, world: WorldT) -> None:
        self.world = world

    # Drawing

    painter: type[Painter]
    draws_values = True  # whether its picture shows a frame's values
    earlier_sweeps: tuple[int, ...] = ()  # those whose values stay in its picture
    earlier_episodes: tuple[int, ...] = ()
    action_word = ""  # what its numbered actions are called, such as "stake"

    # How it opens

    scene = "plan"
    scene_classes: Mapping[str, str] = {}  # "module:Class" for each tab in which it has a scene of its own
    editor: str  # "board", "graph" or "rules"
    planner = "value-iteration"  # the one that Plan opens with
    learner = ""  # the one that Learn opens with, if not the first in its list
    main_rules: tuple[str, ...] = ("gamma",)  # these have sliders that are always in sight
    learning_layer = "q"  # what a learner's board shows at first: "q" or "values"
    comparing_layer = "values"  # the same for the boards of Compare
    shows_chain = False  # whether the Markov chain of a policy gets a tab
    shows_matrix = False  # whether the transition model gets a tab
    numbers_states = False  # whether that tab calls states by numbers, which it writes on their cells

    @property
    def suits_q_table(self) -> bool:
        """Whether it stays legible beside a Q-table, and the table's rows have names that mean something."""
        return False

    @property
    def moves_across(self) -> int:
        """About how many moves lead from one side to the other. It sets the pace of planning."""
        return 0

    # Where it has no model

    tabs_without_model: Mapping[str, str] = {"learn": "Learn with features"}  # each with its button's label

    @property
    def why_no_model(self) -> str:
        return self.world.why_no_model()

    # Words for the world, its states and its actions

    state_noun = "state"  # what one clicks on
    draws_arrows = True  # whether a policy is shown, and spoken of, as arrows

    @property
    @abstractmethod
    def kind_and_size(self) -> str:
        """For the gallery, such as "Grid · 4 × 4"."""

    @property
    @abstractmethod
    def summary(self) -> str:
        """For the top bar: its size and its reward convention."""

    def place_name(self, problem: Problem, state: int) -> str:
        """Where a state is, short enough for a sentence. States may share a place."""
        return problem.layout.describe(state)

    def row_name(self, problem: Problem, state: int) -> str:
        """A name that tells a state from all others, for its row of a table."""
        return problem.layout.describe(state)

    def action_sign(self, name: str) -> str:
        """The shortest way to write the action of this name."""
        return name.removeprefix(f"{self.action_word} ")

    def capitalized(self, name: str) -> str:
        """A state's or action's name at the start of a sentence. Names that users chose stay as they are."""
        return name

    # Layers: where many states share a cell, a board shows one of them

    shows_best_layer = False  # whether a frame of values with no `layer` shows each cell's best state

    def layer_caption(self, *, selected: bool) -> str:
        """A few words on the layer of a planner's board, with or without a selected state."""
        return ""

    def layer_note(self, problem: Problem, state: int | None) -> str:
        """Sentences on what the values hold for, in the layer of `state` or, for None, the best layer."""
        return ""

    def crowd_layer(self, states: States) -> int | None:
        """The layer to show under a crowd in these states; None for the usual one."""
        return None

    # Playing

    crowd_note = ""
    takeover_hint = ""
    keys_take_the_wheel = True  # from a learner. Not if they are digits, which choose tabs until it is taken
    hidden_outcomes = ""  # what tells apart outcomes that lead to the same place, such as "ghost moves"
    names_slips = False  # whether a mishap is another move, which a table of steps then names
    values_spoil_play = True  # whether they are hidden at first from someone who plays
    idle_action: int | None = None  # taken in real time while no key is pressed; None repeats the last move

    @abstractmethod
    def steering_keys(self, actions: Sequence[int]) -> dict[int, str]:
        """The key for each of the actions on offer, or "" if it has none."""

    def substitute_keys(self, actions: Sequence[int]) -> dict[str, int]:
        """For the keys of actions that are not on offer, the nearest action that is."""
        return {}

    def rule_notes(self, problem: Problem) -> tuple[str, ...]:
        """Rules that a player needs and cannot see on the board."""
        return ()

    def mishap(self, problem: Problem, pair: int, outcome: int) -> str:
        """A word, such as "slip", if an action did not go as meant."""
        return ""

    def incident(self, problem: Problem, state: int, outcome: int) -> Incident | None:
        """What befalls an agent that leaves a state by this outcome, if it is worth acting out."""
        model = problem.model
        if not model.terminal[end := model.successor[outcome]]:
            return None
        prize = model.payoff[outcome] + model.reward[model.first_pair[end]]
        if prize > 0:
            return Incident(Fate.WON)
        # Where every move costs, a last one that costs no more than the others is no loss.
        return Incident(Fate.LOST) if prize < min(model.payoff.max(), 0) else None

    def is_notable(self, reward: float) -> bool:
        """Whether a reward is called out on the board."""
        return reward != 0

    def progress(self, problem: Problem, state: int) -> str:
        """What is left to do in an episode, where that can be counted."""
        return ""

    def ending(self, problem: Problem, state: int) -> str:
        """A sentence for an episode that has terminated in this state."""
        return f"Ended in {self.place_name(problem, state)}."
