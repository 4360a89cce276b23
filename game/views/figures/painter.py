"""What the book's pictures share: zooming, finding states, and the room for a scene of the present state."""

from abc import abstractmethod
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar, cast

import numpy as np
from pygame import Rect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.layout import Space
from game.views.drawing.camera import Camera
from game.views.drawing.curves import Path
from game.views.drawing.incidents import Fate, draw_confetti
from game.views.drawing.scales import BLANK, ColourScale, Ramp, ramp
from game.views.frame import Frame, States
from game.views.painter import Painter, Pose, flashing
from solvers.mdp import Flags, Floats, Ints, Model, max_by_state, state_count
from solvers.worlds import World

WorldT = TypeVar("WorldT", bound=World)

_LARGEST_ZOOM = 4.0
_STRIP, _LEAST_WITH_STRIP = 58, 300  # points


class Area(NamedTuple):
    """Where some states can be clicked: a box of one size about each centre."""

    states: Ints
    centres: Path
    size: complex


class FigurePainter(Painter, Generic[WorldT]):
    """Draws a figure of all the states, under a strip with a scene of one: its cards, chips or cars.

    With no values or policy to show, as when someone plays, the scene fills the picture.
    """

    def __init__(self, camera: Camera) -> None:
        super().__init__(camera)
        self.world: WorldT
        self.values: Floats | None = None  # NaN where one is hidden
        self.places: Path = np.zeros(0, complex)  # by state
        self.areas: list[Area] = []
        self.width = 1.0  # of a state, in pixels
        self._subject: object = None  # all that the last figure depended on
        self._kept: Surface | None = None

    @abstractmethod
    def draw_figure(self, canvas: Canvas, rect: Rect) -> None:
        """Draw all the states, and fill in `places`, `areas` and `width`."""

    @abstractmethod
    def draw_scene(self, canvas: Canvas, rect: Rect, state: int | None) -> None:
        """Draw one state, or for None, one that is typical of the world."""

    @property
    def has_strip(self) -> bool:
        return self.frame.agent is not None

    @property
    def model(self) -> Model:
        assert self.frame.problem is not None
        return self.frame.problem.model

    @property
    def shows_amounts(self) -> bool:
        """Whether the numbers are errors, changes, visits or probabilities, and not values."""
        return self.scale is not None and self.scale.kind == "amount"

    @property
    def pair_symbol(self) -> str:
        """What the frame's numbers by pair are."""
        return "π" if self.shows_amounts else "Q"

    def draw(self, canvas: Canvas, rect: Rect, frame: Frame) -> None:
        # Just after an edit, the problem is still that of the world before it.
        self.frame, self.world = frame, cast(WorldT, (frame.problem or frame).world)
        self.camera.place(rect, rect.size, _LARGEST_ZOOM)
        sheet = Rect(self.camera.origin, (rect.width * self.camera.size, rect.height * self.camera.size))
        self._read_values()
        with canvas.clipped(rect):
            bare = self.scale is None and frame.policy is None and frame.crowd is None
            if frame.problem is None or (bare and frame.agent):
                self._clear(canvas, sheet)
                self.draw_scene(canvas, sheet, frame.agent.state if frame.agent and frame.problem else None)
                if (incident := frame.befallen) and incident.fate is Fate.WON:
                    draw_confetti(canvas, rect, rect.center, incident.age)
                return
            self._draw_still_part(canvas, sheet)
            drawn = {state for area in self.areas for state in area.states.tolist()}
            self.frame = replace(
                frame,
                lit={state: caption for state, caption in frame.lit.items() if state in drawn},
                focus=frame.focus if frame.focus in drawn else None,
            )
            self._draw_highlights(canvas)
            self._draw_agents(canvas, 0.6)

    def _clear(self, canvas: Canvas, sheet: Rect) -> None:
        self.places = np.full(state_count(self.model) if self.frame.problem else 0, complex(*sheet.midtop))
        self.areas, self.width, self._kept = [], canvas.px(20), None

    def _draw_still_part(self, canvas: Canvas, sheet: Rect) -> None:
        """The strip and the figure. They are costly, and so are kept for as long as they stay the same."""
        frame, seen = self.frame, canvas.surface.get_clip()
        arrays = (
            self.values,
            frame.q,
            frame.policy,
            frame.reference,
            frame.path,
            frame.flipped,
            frame.hidden,
        )
        subject = (
            (seen, sheet, canvas.theme, frame.problem, self.scale, frame.digits, frame.untouched),
            (frame.focus, frame.pair, frame.shown_state(), frame.agent and frame.agent.state),
            [
                None if each is None else np.asarray(each).tobytes()
                for each in (*arrays, *frame.earlier.values())
            ],
            len(frame.flipped) and flashing(frame.time),
        )
        if self._kept and self._subject == subject and not canvas.drawing:
            canvas.surface.blit(self._kept, seen)
            return
        self._clear(canvas, sheet)
        space = Space(canvas, sheet, gap=4)
        if self.has_strip and sheet.height >= canvas.px(_LEAST_WITH_STRIP):
            self.draw_scene(canvas, space.top(_STRIP), frame.shown_state())
        self.draw_figure(canvas, space.rest)
        # While a run changes it on every frame, a copy would be wasted.
        if subject == self._subject and seen and not canvas.drawing:
            self._kept = canvas.surface.subsurface(seen).copy()
        self._subject = subject

    def _read_values(self) -> None:
        frame = self.frame
        self.values, self.scale = frame.values, None
        if frame.problem is not None and frame.values is None and frame.q is not None:
            self.values = max_by_state(self.model, frame.q)
        if self.values is not None:
            shown = self.values if frame.q is None else frame.q
            self.scale = frame.scale or ColourScale.of_values(shown[shown != frame.untouched])
            self.values = self.values.copy()
            self.values[np.asarray(frame.hidden, np.intp)] = np.nan
            self.values[:] = np.nan if frame.blank else self.values
        if frame.q is not None and self.shows_amounts:  # values do not belong on a scale of probabilities
            self.values = None

    def paints(self, canvas: Canvas) -> Ramp:
        return ramp(self.scale.kind if self.scale else "value", canvas.colours)

    def levels(self, values: Floats) -> Ints:
        """Each value's place in `paints`. One that is hidden or not yet learned has no colour."""
        assert self.scale is not None
        blank = np.isnan(values) | (values == self.frame.untouched)
        return np.where(blank, BLANK, self.scale.levels(values) + 0.5).astype(np.intp)

    def choices(self) -> tuple[Ints, Flags]:
        """By state: the first action that the frame's policy may take, and whether there are others."""
        model, taken = self.model, np.asarray(self.frame.policy) > 0
        firsts = model.first_pair[:-1].astype(np.intp)
        first = np.minimum.reduceat(np.where(taken, np.arange(len(taken)), len(taken) - 1), firsts)
        return model.action[first], np.add.reduceat(taken.astype(np.intp), firsts) != 1

    def history(self, state: int) -> list[int]:
        """The states that led to this one, as far as the frame tells, and then itself."""
        path = list(map(int, self.frame.path))
        return path if path[-1:] == [state] else [state]

    @property
    def span(self) -> float:
        return self.width

    def centres(self, states: States) -> Path:
        return self.places[np.asarray(states, np.intp)]

    def state_at(self, pixel: Point) -> int | None:
        if not self.camera.rect.collidepoint(pixel):
            return None
        for states, centres, size in self.areas:
            offsets = centres - complex(*pixel)
            inside = (abs(offsets.real) <= size.real / 2) & (abs(offsets.imag) <= size.imag / 2)
            if inside.any():
                return int(states[inside.argmax()])
        return None

    def pair_at(self, pixel: Point) -> int | None:
        return None

    def neighbour(self, state: int, move: tuple[int, int]) -> int:
        if not self.areas:
            return state
        states, centres = (np.concatenate(parts) for parts in list(zip(*self.areas, strict=True))[:2])
        offsets = (centres - centres[np.argmax(states == state)]) / complex(move[1], move[0])
        cost = np.where(
            (offsets.real > 1e-6) & (states != state), offsets.real + 2 * abs(offsets.imag), np.inf
        )
        return int(states[cost.argmin()]) if np.isfinite(cost.min()) else state

    def _caption_at(self, centre: complex) -> Point:
        return centre.real, centre.imag + self.span * 0.6

    def _pose(self) -> Pose | None:
        if (agent := self.frame.agent) is None:
            return None
        start, end = self.centres([agent.state, agent.state if agent.to is None else agent.to]).tolist()
        return start + (end - start) * agent.progress, -1 if end.real < start.real else 1

    def _pair_centre(self, pair: int) -> complex | None:
        return None
