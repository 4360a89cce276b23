"""The large panel: the count of states beside the count of weights, the maze, and what to do next."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pygame import Rect

from game.scenes.board_area import board_area
from game.scenes.learn_weights.snapshot import WeightsSnapshot
from game.ui import icons
from game.ui.controls import MenuItem, button, button_width, menu_button, toggle, toggle_width
from game.ui.figures import figure, with_powers
from game.ui.frame import Ui
from game.ui.input import Action
from game.ui.layout import Space, centred, rows
from game.ui.parts import Part
from game.ui.theme import BODY, HEADING, SMALL, Palette
from game.views.presenters.maze_frame import MazeFrame, Region, Ring, Tag, Trail
from game.views.world_view import WorldView
from solvers.agents.explain import Marks
from solvers.agents.features import FEATURES
from solvers.agents.readout import Choice, count_states, is_held
from solvers.text.words import counted
from solvers.worlds.grid import ACTIONS, MOVES

_COUNTS_TIP = "A table needs a row for each state. The weights serve every state, of this maze or any other."
_COUNT_SIZE, _ROOMY_HEADER = 26, 660  # points
_AFRESH = "Begin again with the usual settings"
_DIRECTIONS = dict(zip(ACTIONS, MOVES, strict=True))


@dataclass(kw_only=True)
class WeightsBoard:
    train: Action
    watch: Action
    set_learning: Callable[[bool], object]
    start_afresh: Action
    other_mazes: Callable[[], list[MenuItem]]
    draw_file_menu: Callable[[Ui, Rect, icons.Icon], None]

    def __post_init__(self) -> None:
        self.view = WorldView()

    def draw(self, ui: Ui, rect: Rect, now: WeightsSnapshot, tab: str | None, feature: str | None) -> None:
        """`tab` is the side panel's, if that is in sight, and `feature` is the one to show on the maze."""
        space = Space(ui, ui.panel(rect, 10), gap=4)
        header, footer = space.top(48), space.bottom(26)
        self.view.draw(ui, space.rest, _frame(ui, now, tab, feature, self.view.cell_size))
        board_area(ui, space.rest, self.view)
        self._draw_header(ui, header, now)
        _draw_footer(ui, footer, now, feature)
        if words := now.run.divergence:
            card = centred(ui, space.rest, 560, 180)
            inside = Space(ui, ui.panel(card, 16))
            ui.box(card, ui.colours.bad, 14, outline=2)
            place = centred(ui, inside.bottom(38), button_width(ui, _AFRESH), 38)
            button(ui, place, _AFRESH, self.start_afresh, primary=True)
            ui.paragraph(words, inside.rest, size=HEADING, centred=True, middle=True)

    def _draw_header(self, ui: Ui, rect: Rect, now: WeightsSnapshot) -> None:
        space = Space(ui, rect, gap=10)

        def place(part: Part, width: float, simple: bool = False) -> Rect:
            return centred(ui, ui.room(part, space, simple=simple).right(width), width, 38)

        if not ui.bare:
            self.draw_file_menu(ui, place("files", 38), icons.FOLDER)
            if now.brisk:
                label, action, tip = "Watch him", self.watch, "Hold the weights, and play at an easy pace"
            else:
                label, action, tip = "Train", self.train, "Learn from ten games a second"
            button(
                ui,
                place("play", 112, simple=True),
                label,
                action,
                tip=tip,
                key="g",
                primary=True,
                id="Train or watch",
            )
            if now.run.tick or any(now.weights.values()):
                label = "Another maze" if rect.width >= ui.px(_ROOMY_HEADER) else "Maze"
                mazes = place("mode", button_width(ui, label), simple=True)
                menu_button(ui, mazes, label, self.other_mazes(), key="m")
                tip = "Off, the weights stay as they are and he never explores"
                switch = place("settings", toggle_width(ui, "Learning"))
                toggle(ui, switch, "Learning", not is_held(now.run), self.set_learning, tip=tip, key="l")
        space.left(0)
        _draw_counts(ui, space.rest, now)


def _draw_counts(ui: Ui, rect: Rect, now: WeightsSnapshot) -> None:
    """Two large numbers side by side or, with little room, two lines."""
    states, weights = with_powers(count_states(now.run.problem)), len(now.run.features)
    colours, width = ui.colours, max(ui.measure(states, _COUNT_SIZE, "bold"), ui.px(124)) + ui.px(22)
    ui.hint(rect, _COUNTS_TIP)
    if rect.width < width + ui.px(108):
        lines = (f"{states} states", colours.text), (counted(weights, "weight"), colours.accent)
        for place, (words, colour) in zip(rows(ui, rect, 2, 0), lines, strict=True):
            ui.text(words, place.midleft, size=(BODY, SMALL), face="bold", colour=colour, width=place.width)
        return
    for left, number, noun, colour in (
        (rect.left, states, "states for a table", colours.text),
        (rect.left + width, str(weights), f"weight{'s' * (weights != 1)} instead", colours.accent),
    ):
        ui.text(number, (left, rect.top + ui.px(15)), size=_COUNT_SIZE, face="bold", colour=colour)
        ui.text(noun, (left, rect.bottom), "bottomleft", size=SMALL, colour=colours.muted)


def _draw_footer(ui: Ui, rect: Rect, now: WeightsSnapshot, feature: str | None) -> None:
    space, game = Space(ui, rect.inflate(-ui.px(20), 0), gap=12), now.frame.game
    outcome = "Won! " if game.won else "Caught! " if game.lost else ""
    score = f"{outcome}Score {figure(game.score, 0)}"
    if feature:
        words, colour = f"{FEATURES[feature].label}: {FEATURES[feature].meaning}.", ui.colours.violet
    else:
        ui.text(score, space.right(170).midright, "midright", face="bold")
        words, colour = _remark(now, hints=not ui.bare, tunes=ui.shows("settings")), ui.colours.muted
    ui.text(words, space.rest.midleft, size=(BODY, SMALL), colour=colour, width=space.rest.width)


def _remark(now: WeightsSnapshot, *, hints: bool, tunes: bool) -> str:
    if now.brisk:
        return "Training is not shown move by move. This is a sample game with the latest weights."
    if not any(now.weights.values()):
        return "Every weight is 0, so every move looks as good as any other."
    if is_held(now.run):
        return "Learning is held." + (" Drag a weight, or switch a feature off." if hints and tunes else "")
    return "Point at a feature to see it on the maze." if hints else ""


def _frame(ui: Ui, now: WeightsSnapshot, tab: str | None, feature: str | None, cell_size: float) -> MazeFrame:
    """An update is about the move just made, so to explain one of its features the maze goes back a turn."""
    frame, choice, action = now.frame, now.choice, now.action
    if feature and tab == "update" and now.update and frame.previous:
        frame = replace(frame, game=frame.previous, previous=None)
        choice, action = now.update.choice, now.update.action
    if choice is None or action is None:
        return frame
    if feature:
        return _marked(frame, choice.marks(action, feature), ui.colours)
    return (
        replace(frame, tags=_q_tags(ui, frame, choice, cell_size))
        if tab == "q" and frame.progress == 1
        else frame
    )


def _marked(frame: MazeFrame, marks: Marks, colours: Palette) -> MazeFrame:
    """One tint spreads from him over the cells that he reaches first, and another from the ghosts."""
    rings = [Ring(frame.game.ghosts[ghost].position, colours.bad) for ghost in marks.ghosts]
    if marks.cell and not marks.path:
        rings.append(Ring(marks.cell, colours.violet))
    return replace(
        frame,
        regions=[Region(marks.threatened, colours.bad), Region(marks.reachable, colours.violet)],
        trails=[Trail(marks.path, colours.violet)],
        rings=rings,
    )


def _q_tags(ui: Ui, frame: MazeFrame, choice: Choice, cell_size: float) -> list[Tag]:
    """Each direction's Q, far enough along it to leave him in sight."""
    row, column = frame.game.pacman
    rows_off, columns_off = (0.7 + ui.px(points) / cell_size for points in (16, 36))
    return [
        Tag(
            (row + rows_off * down, column + columns_off * right),
            figure(choice.q[action], 1),
            ui.colours.accent if action in choice.best else ui.colours.muted,
        )
        for action, (down, right) in _DIRECTIONS.items()
        if action in choice.q
    ]
