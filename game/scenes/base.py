"""What every scene is, and where its parts go."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pygame import Rect

from game.scenes.rule_controls import RuleControls
from game.services.context import Context
from game.services.kernels import is_small
from game.services.view_state import OneOf, ViewState
from game.ui.controls import button
from game.ui.figures import with_powers
from game.ui.frame import Ui
from game.ui.layout import Space, centred, columns
from game.ui.parts import PARTS, Part, Shown
from game.ui.theme import HEADING
from game.views.presenters import presenter_for
from solvers.teaching.questions.question import Question
from solvers.worlds import World

if TYPE_CHECKING:
    from game.services.playback import Playback
    from game.views.world_view import WorldView
    from solvers.problem import Problem

GAP = 10
_SIDE_WIDTH, _TRANSPORT_HEIGHT = 430, 70
TRANSPORT_PARTS: tuple[Part, ...] = ("play", "restart", "step", "skip", "speed", "timeline", "unit")
_MOST_NAMES = 2000

Rows = Callable[[], Iterable[Sequence[object]]]
"""Makes the rows of a spreadsheet, the heading first."""

Grids = Callable[[], Sequence[Iterable[Sequence[object]]]]
"""Makes the rows of one table or more, each laid out as the world is."""


class EpisodeSoFar(NamedTuple):
    states: Sequence[int]  # that it has been in. Empty in a world whose states are not listed
    finished: bool


class Regions(NamedTuple):
    board: Rect
    side: Rect | None  # None while the user or a lesson hides the side panel
    transport: Rect  # empty while none of its controls is on show


@dataclass(frozen=True, kw_only=True)
class _PartsView(ViewState):
    """The keys that every scene's view has. A view with neither shows everything."""

    described_as = "the view"

    detail: bool = True
    show: tuple[Annotated[str, OneOf(PARTS)], ...] | None = None


class Scene:
    """A scene lives as long as its session, so a run survives a visit to another scene.

    The app calls `update` and `draw` only once `kernels` are ready, unless the scene `is_light`. If it
    `needs_problem`, the world is also built and, where it has a model, solved. Until then the app shows why
    it is waiting.
    """

    needs_problem = True
    needs_model = True  # whether that problem must have a model, and so an optimum
    kernels: tuple[str, ...] = ()  # stages of `solvers.warmup`
    view_state_type: type[ViewState] = ViewState
    playback: "Playback | None" = None
    view: "WorldView | None" = None  # of the main board, on which a lesson marks the cell that it asks about

    def __init__(self, context: Context) -> None:
        self.context = context
        self.session = context.session
        self.rules = RuleControls(self.editable_world, self.change_rule, context.show)
        self.board_rect: Rect | None = None  # what "export the board" cuts out
        self._problem_seen: Problem | None = None
        self._staged_parts: Shown | None = None  # what a lesson shows, in place of the user's preference

    @classmethod
    def suits(cls, world: World) -> bool:
        """Whether the scene can run on this world. If not, only `draw_unsuited` is called."""
        return True

    @property
    def is_light(self) -> bool:
        """Whether it can run interpreted, and so need not wait for its `kernels`."""
        return is_small(self.session.problem)

    @property
    def preparing(self) -> bool:
        """Whether `catch_up` is waiting for a job, without which there is nothing to update or draw."""
        return False

    @property
    def world(self) -> World:
        """The world on screen, which during a rewind can be older than the session's."""
        return self.session.world

    @property
    def problem_on_screen(self) -> "Problem | None":
        return self.session.problem

    @property
    def transported(self) -> "Playback | None":
        """What the transport bar drives at present, and so what a film records."""
        return self.playback

    @property
    def open_question(self) -> Question | None:
        """What a lesson is asking about this scene, whose answer the picture must not give away."""
        return self.context.open_question

    @property
    def shown(self) -> Shown:
        tab = self.context.workspace.tab
        return self._staged_parts or Shown(tab in self.context.preferences.detailed_tabs)

    def set_detailed(self, detailed: bool) -> None:
        """During a lesson, the choice lasts only for its step."""
        if self._staged_parts and self.session.staged:
            self._staged_parts = replace(self._staged_parts, detailed=detailed)
            return
        preferences, tab = self.context.preferences, self.context.workspace.tab
        others = [each for each in preferences.detailed_tabs if each != tab]
        preferences.detailed_tabs, self._staged_parts = others + ([tab] if detailed else []), None

    def own_words(self) -> list[str]:
        """What the world's author wrote, in which a Q or a C is a name and not a symbol."""
        world, problem = self.world, self.session.problem
        words = [world.title, world.about, *world.saved_policies]
        if problem and problem.has_model and not problem.layout.axes:
            states = range(min(len(problem.model.terminal), _MOST_NAMES))
            words += [*problem.layout.action_names, *map(problem.layout.describe, states)]
        return words

    def point_at(self, state: int) -> None:
        """A lesson asks about this state, so it is the one to explain."""

    def episode_so_far(self) -> EpisodeSoFar | None:
        """What a lesson's task looks at. None in a scene that plays no episodes."""
        return None

    def catch_up(self) -> None:
        problem = self.session.problem
        if problem is not None and problem is not self._problem_seen:
            self._problem_seen = problem
            self.problem_changed(problem)

    def problem_changed(self, problem: "Problem") -> None:
        """The world was built for the first time, or edited here or in another scene."""

    def leave(self) -> None:
        """Another scene, or another world, is about to be shown."""

    def update(self, elapsed: float) -> None:
        """All change that comes with time happens here, never in `draw`."""
        if self.playback:
            self.playback.update(elapsed, self.context.spare_seconds)

    def draw(self, ui: Ui, rect: Rect) -> None:
        raise NotImplementedError

    def draw_unsuited(self, ui: Ui, rect: Rect) -> None:
        presenter = presenter_for(self.world)
        heading = "This tab needs a table of all states"
        self.draw_obstacle(
            ui, rect, heading, with_powers(presenter.why_no_model), presenter.tabs_without_model
        )

    def draw_obstacle(self, ui: Ui, rect: Rect, heading: str, why: str, tabs: Mapping[str, str]) -> None:
        """Say why nothing can be shown, with a labelled button to each tab that can help."""
        space = Space(ui, centred(ui, ui.panel(rect), 660, 220), gap=14)
        ui.text(heading, space.top().center, "center", size=HEADING, face="bold")
        words = space.top_pixels(ui.paragraph_height(why, space.rest.width))
        ui.paragraph(why, words, colour=ui.colours.muted, centred=True)
        places = columns(ui, centred(ui, space.top(40), 200 * len(tabs), 40), len(tabs))
        for index, (tab, label) in enumerate(tabs.items()):
            button(ui, places[index], label, partial(self.context.switch, tab), primary=index == 0)

    def regions(self, ui: Ui, rect: Rect, *, board_first: bool = False) -> Regions:
        """The standard layout: a board, a column that explains it, and the transport bar.

        With `board_first`, as while someone plays, the simple view gives the board all the room.
        """
        space = Space(ui, rect, GAP)
        has_bar = any(ui.shows(part, simple=not board_first) for part in TRANSPORT_PARTS)
        bar = space.bottom(_TRANSPORT_HEIGHT) if has_bar else Rect()
        has_side = self.context.preferences.side_panel and ui.shows("panel", simple=not board_first)
        side = space.right(_SIDE_WIDTH) if has_side else None
        if side and self.context.hides_working:  # its room is kept, so that the board stays put at Reveal
            words = "" if ui.bare else "The working appears with the answer."
            ui.paragraph(words, ui.panel(side), colour=ui.colours.muted, centred=True, middle=True)
            side = None
        self.board_rect = space.rest
        return Regions(space.rest, side, bar)

    def change_world(self, world: World) -> None:
        """Edit the shared world. All changes within one drag are one edit of the run."""
        self.session.edit(world, self.context.input.gesture)

    def change_rule(self, name: str, value: object) -> None:
        self.change_world(self.editable_world().with_rules({name: value}))

    def editable_world(self) -> World:
        """What an edit starts from: the world on screen, or its successor while that is being solved."""
        return self.session.world if self.session.solving or self.session.fault else self.world

    def capture_view(self) -> ViewState:
        """What a lesson needs, besides the world and the run, to show this moment again."""
        return self.view_state_type()

    def restore_view(self, view: Any) -> None:
        """The reverse. `view` is a `view_state_type` whose keys have all been checked."""

    def view_state(self) -> dict[str, Any]:
        state, shown = self.capture_view().as_toml(), self.shown
        if shown.detailed:
            return state
        return state | ({"detail": False} if shown.only is None else {"show": list(shown.only)})

    def set_view_state(self, state: Mapping[str, Any]) -> None:
        own = dict(state)
        parts = _PartsView.read({key: own.pop(key) for key in ("detail", "show") if key in own})
        view = self.view_state_type.read(own, self.problem_on_screen)
        self._staged_parts = Shown(parts.detail and parts.show is None, parts.show)
        self.restore_view(view)

    def tables(self) -> dict[str, Rows]:
        """What can be exported as CSV or LaTeX, by name."""
        return {}

    def draw_charts(self, ui: Ui, rect: Rect) -> None:
        """Draw the run's main charts, so that they can be exported whichever tab is open."""

    def grids(self) -> dict[str, Grids]:
        """Those of the tables that have a better layout on paper."""
        return {}
