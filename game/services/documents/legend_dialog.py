"""The previews in which the user says how an ambiguous grid is to be read."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pygame import Rect

from game.ui.controls import button, dropdown, segmented
from game.ui.dialogs import Dialog
from game.ui.frame import Ui
from game.ui.layout import Space, columns
from game.ui.theme import HEADING, SMALL
from game.views.frame import Frame
from game.views.world_view import WorldView
from solvers.errors import InputError
from solvers.formats.ambiguity import Ambiguous
from solvers.formats.digits import AmbiguousGrid
from solvers.formats.legend import GRID_ROLES, TRACK_ROLES, world_from_symbols
from solvers.worlds import World

_KINDS = {"track": "Racetrack", "grid": "Grid world"}


def dialog_for(name: str, error: Ambiguous, accept: Callable[[str], object]) -> Dialog:
    """`accept` is called with the legend that selects the user's choice."""
    if isinstance(error, AmbiguousGrid):
        return LegendDialog(name, error, accept)
    return ReadingsDialog(name, error, accept)


class ReadingsDialog(Dialog):
    """Each reading as a picture, side by side, with a button that opens it."""

    size = (960, 580)
    holds_time = True

    def __init__(self, name: str, error: Ambiguous, accept: Callable[[str], object]) -> None:
        super().__init__(f"Which of these is {name}?")
        self._error, self._accept = error, accept
        self._views = [WorldView() for _ in error.readings]

    def fill(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect, gap=12)
        ui.paragraph(f"{self._error.doubt.capitalize()}.", space.top(26), colour=ui.colours.muted)
        places = columns(ui, space.rest, len(self._views), gap=28)
        for reading, view, place in zip(self._error.readings, self._views, places, strict=True):
            pane = Space(ui, place, gap=8)
            choose = partial(self.close, partial(self._accept, reading.choices.text()))
            button(ui, pane.bottom(40), reading.name, choose, primary=True)
            ui.text(reading.meaning[0].upper() + reading.meaning[1:], pane.bottom(26).center, "center")
            view.draw(ui, pane.rest, Frame(world=reading.world))


class LegendDialog(Dialog):
    """One picture, and a role to choose for each digit."""

    size = (900, 560)
    holds_time = True

    def __init__(self, name: str, error: AmbiguousGrid, accept: Callable[[str], object]) -> None:
        super().__init__(f"What do the digits in {name} mean?")
        symbols = self._symbols = error.symbols
        self._accept = accept
        self._choices = error.readings[0].choices
        self._counts = {symbol: symbols.count(symbol) for symbol in sorted(symbols.symbols)}
        self._legends = {
            kind: {symbol: reading.choices.roles[symbol] for symbol in self._counts}
            for kind, reading in zip(_KINDS, error.readings, strict=True)
        }
        self._view = WorldView()
        self._world: World | None = None
        self._complaint = ""
        self._choose("track")

    def _choose(self, kind: str) -> None:
        self._kind = kind
        try:
            self._world, self._complaint = world_from_symbols(self._symbols, self._legends[kind]), ""
        except InputError as error:
            self._complaint = str(error)

    def _assign(self, symbol: str, role: str) -> None:
        """A digit that had the role takes this one's, so that two can be swapped with one choice."""
        legend = self._legends[self._kind]
        legend.update({other: legend[symbol] for other in legend if legend[other] == role} | {symbol: role})
        self._choose(self._kind)

    def _open(self) -> None:
        if not self._complaint:
            self.close(partial(self._accept, replace(self._choices, roles=self._legends[self._kind]).text()))

    def fill(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect, gap=16)
        side = Space(ui, space.right(330), gap=10)
        if self._world:
            self._view.draw(ui, space.rest, Frame(world=self._world))
        self.answers(ui, side.bottom(38), {"Open": self._open, "Cancel": self.cancel})
        advice = "People save tracks and grids with the same digits. Choose until the picture is right."
        ui.paragraph(advice, side.top(58), size=SMALL, colour=ui.colours.muted)
        segmented(ui, side.top(36), "Kind of world", _KINDS, self._kind, self._choose)
        roles = {role: role for role in (TRACK_ROLES if self._kind == "track" else GRID_ROLES)}
        for symbol, count in self._counts.items():
            row = Space(ui, side.top(36))
            ui.text(symbol, row.left(24).center, "center", size=HEADING, face="mono")
            role = self._legends[self._kind][symbol]
            dropdown(ui, row.left(150), f"Digit {symbol}", roles, role, partial(self._assign, symbol))
            ui.text(f"{count:,} cells", row.rest.midright, "midright", size=SMALL, colour=ui.colours.muted)
        ui.paragraph(self._complaint, side.rest, size=SMALL, colour=ui.colours.bad)
