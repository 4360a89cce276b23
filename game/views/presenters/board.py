"""What the presenters of worlds made of cells have in common."""

from collections.abc import Sequence

from game.views.boards.painter import BoardT
from game.views.presenters.base import Presenter
from solvers.problem import Problem

_SIGNS_AND_KEYS = {
    "left": ("←", "left|@a"),
    "up": ("↑", "up|@w"),
    "right": ("→", "right|@d"),
    "down": ("↓", "down|@x"),
    "up-left": ("↖", "@q"),
    "up-right": ("↗", "@e"),
    "down-left": ("↙", "@z"),
    "down-right": ("↘", "@c"),
    "coast": ("•", "@s"),
    "stop": ("•", "@s"),
    "exit": ("exit", "e"),
}


class BoardPresenter(Presenter[BoardT]):
    editor = "board"
    state_noun = "cell"
    shows_matrix = numbers_states = True
    takeover_hint = "Press an arrow key to take over"

    kind_name: str
    action_names: tuple[str, ...]
    slip_word: str

    @property
    def moves_across(self) -> int:
        return max(self.world.shape)

    @property
    def kind_and_size(self) -> str:
        return f"{self.kind_name} · {self.world.size}"

    def place_name(self, problem: Problem, state: int) -> str:
        return "({},{})".format(*problem.layout.coordinates(state))

    def row_name(self, problem: Problem, state: int) -> str:
        return "{},{}".format(*problem.layout.coordinates(state))

    def action_sign(self, name: str) -> str:
        return _SIGNS_AND_KEYS[name][0] if name in _SIGNS_AND_KEYS else ""

    def capitalized(self, name: str) -> str:
        return name.capitalize()

    def steering_keys(self, actions: Sequence[int]) -> dict[int, str]:
        return {action: _SIGNS_AND_KEYS[self.action_names[action]][1] for action in actions}

    def mishap(self, problem: Problem, pair: int, outcome: int) -> str:
        return "" if problem.model.effect[outcome] == problem.model.action[pair] else self.slip_word
