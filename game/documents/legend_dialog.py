"""The preview in which the user says what the digits of an ambiguous grid mean."""

from collections.abc import Callable
from functools import partial

import numpy as np
from pygame import Rect

from game.ui.controls import dropdown, segmented
from game.ui.dialogs import Dialog
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.theme import HEADING, SMALL
from game.views.frame import Frame
from game.views.world_view import WorldView
from solvers.errors import InputError
from solvers.formats.digits import GRID_DIGITS
from solvers.formats.legend import GRID_ROLES, TRACK_ROLES, Choices, world_from_symbols
from solvers.formats.symbols import SymbolGrid
from solvers.worlds import World

_KINDS = {"track": "Racetrack", "grid": "Grid world"}


def _as_track(symbols: SymbolGrid) -> dict[str, str]:
    """A first guess: of the two commonest digits, the one with more of the map's rim is the wall."""
    by_count = sorted(symbols.symbols, key=symbols.count, reverse=True)
    rim = np.ones(symbols.cells.shape, bool)
    rim[1:-1, 1:-1] = False
    ground = sorted(by_count[:2], key=lambda symbol: rim[symbols.where([symbol])].mean())
    return dict(zip(ground + sorted(by_count[2:]), ("road", "wall", "start", "finish"), strict=False))


class LegendDialog(Dialog):
    size = (900, 560)
    holds_time = True

    def __init__(self, name: str, symbols: SymbolGrid, accept: Callable[[str], object]) -> None:
        super().__init__(f"What do the digits in {name} mean?")
        self._symbols, self._accept = symbols, accept
        self._counts = {symbol: symbols.count(symbol) for symbol in sorted(symbols.symbols)}
        self._legends = {
            "track": _as_track(symbols),
            "grid": {each: GRID_DIGITS[each] for each in self._counts},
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
            self.close(partial(self._accept, Choices(self._legends[self._kind]).text()))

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
