"""What Play, Learn and Compare need to know about a world that is shown by what happens in it."""

from abc import abstractmethod
from typing import TYPE_CHECKING, NamedTuple

from game.ui.theme import Colour, Palette
from game.views.charts.chart import Chart
from game.views.frame import Experience, Spot
from game.views.presenters.base import Presenter, WorldT

if TYPE_CHECKING:  # these import kernels, which the home screen does without
    from solvers.learning import Learner
    from solvers.runs.run import Curves

Scores = list[tuple[str, str, Colour]]
"""Each is a label, a number and its colour."""

Line = tuple[str, str, str, Colour]
"""Of a calculation: its label, how it is worked out, the result, and the result's colour."""


class SpotTable(NamedTuple):
    heading: str
    rows: list[tuple[str, list[tuple[str, Colour]]]]  # each is a label and its entries
    note: str
    how_to_choose: str  # another spot


class ExperiencePresenter(Presenter[WorldT]):
    """Its picture is drawn from a frame's `experience`, so it needs neither a model nor a table of values."""

    scene = "play"
    editor = "rules"
    draws_values = False
    proportions = (3, 4)  # the height and width that its picture would like

    # Playing

    game_length: int  # in steps
    game_repeats = False  # whether a game is many episodes in a row
    game_speed = 0.0  # steps a second; 0 where it goes turn by turn
    step_noun = "step"
    secret = ""  # what a player is not shown without asking
    reroll = ""  # the label of the button for `World.rerolled`
    how_to_play: str

    @abstractmethod
    def game_scores(self, seen: Experience, total: float, colours: Palette) -> Scores: ...

    @abstractmethod
    def game_ending(self, seen: Experience) -> str: ...

    # Learning

    learning_speed: float  # steps a second, at first
    racing_speed: float  # and in Compare
    race_measures: tuple[str, ...]  # Compare's charts
    legend: str  # a sentence on how to read a picture that is too small for its own key
    spot_name: str  # the title of the tab that explains a spot

    @abstractmethod
    def update_heading(self, seen: Experience, pair: int) -> str:
        """Names the state and the action of an update."""

    def reason(self, learner: "Learner") -> str:
        """Why it took its latest action, where "greedy" would be the wrong word."""
        return ""

    @abstractmethod
    def gist(self, learner: "Learner") -> str:
        """How it learns, in plain words."""

    def update_summary(self, learner: "Learner", colours: Palette) -> Scores:
        """What the latest update came to, unless it moved an estimate toward a target."""
        return []

    @abstractmethod
    def update_rule(self, learner: "Learner") -> str:
        """In symbols."""

    @abstractmethod
    def workings(self, learner: "Learner", colours: Palette) -> list[Line]:
        """The latest update in numbers. There has been one."""

    @abstractmethod
    def holds(self, spot: Spot) -> bool:
        """Whether its picture has this spot."""

    @abstractmethod
    def spot_beside(self, seen: Experience, spot: Spot | None, across: int, down: int) -> Spot:
        """Where an arrow key leads."""

    @abstractmethod
    def explain_spot(self, seen: Experience, spot: Spot | None, colours: Palette) -> SpotTable:
        """Explain the learner's numbers at a spot of the picture or, given none, where it has just acted."""

    @abstractmethod
    def standing(self, learner: "Learner") -> str:
        """How well it does, in a few words."""

    @abstractmethod
    def chart(self, learner: "Learner", curves: "Curves", colours: Palette) -> Chart: ...
