"""What boards show: never a stale picture, a track's best velocities, and signs that can be read."""

from dataclasses import replace

import numpy as np
import pygame
import pytest
from pygame import Rect, Surface

from game.home.chase import draw_chase
from game.ui.canvas import Canvas
from game.ui.frame import Ui
from game.ui.input import Input
from game.ui.theme import DARK, LIGHT, Theme
from game.views.boards import layers
from game.views.drawing import art
from game.views.frame import Frame
from game.views.world_view import WorldView
from solvers.catalogue import load_world
from solvers.problem import build


@pytest.fixture(autouse=True)
def fonts():
    pygame.font.init()


def picture(view, frame, theme, size):
    surface = Surface(size)
    surface.fill(theme.colours.panel)
    canvas = Canvas(surface, theme)
    view.draw(canvas, Rect(0, 0, size[0], size[1] - 30), frame)
    view.legend(canvas, Rect(0, size[1] - 25, 260, 20))
    return pygame.surfarray.array3d(surface).astype(int)


@pytest.mark.parametrize("name", ["cliff", "track-small", "blackjack"])
def test_no_picture_is_stale(name):
    problem, rng = build(load_world(name)), np.random.default_rng(0)
    values, q = rng.normal(size=len(problem.model.terminal)), rng.normal(size=len(problem.model.action))
    frame = Frame(world=problem.world, problem=problem, values=values)
    view, theme, size = WorldView(), Theme(DARK), (640, 480)
    changes = ["values", "theme", "size", "zoom", "pan", "q", "untouched"]
    for change in rng.permutation(changes * 3):
        if change == "values":
            values *= -2  # in place, as a run does
        elif change == "theme":
            theme = Theme(LIGHT if theme.colours == DARK else DARK)
        elif change == "size":
            size = size[::-1]
        elif change == "zoom":
            view.zoom((200, 200), 1.3)
        elif change == "pan":
            view.pan((17, -9))
        elif change == "q":
            frame = replace(frame, q=q if frame.q is None else None)
        else:
            frame = replace(frame, untouched=rng.choice(values))
        for _ in range(3):
            shown, new = picture(view, frame, theme, size), WorldView(view.camera._gaze)
            assert np.abs(shown - picture(new, frame, theme, size)).max() <= 3, change  # blending rounds


def test_a_track_shows_the_first_of_each_cells_best_states(monkeypatch):
    monkeypatch.setattr(layers, "_STATES_A_FRAME", 100)
    problem, rng = build(load_world("track-small")), np.random.default_rng(0)
    cache, cells = layers.LayerCache(problem.layout), problem.layout.cell
    for time, untouched in ((None, None), (1.0, None), (1.0, 9.0)):
        values = rng.integers(10, size=len(problem.model.terminal)).astype(float)
        for _ in range(1 if time is None else len(cells) // 100 + 1):
            layer = cache.best(values, Frame(world=problem.world, time=time, untouched=untouched))
        for cell in np.unique(cells, axis=0):
            states = np.flatnonzero((cells == cell).all(axis=1)).tolist()
            assert layer[tuple(cell)] == max(
                states, key=lambda each: (values[each] != untouched, values[each])
            )


def test_a_small_car_rental_map_has_one_large_sign_for_each_move(monkeypatch):
    problem, written, text = build(load_world("car-rental")), [], Canvas.text

    def note(canvas, words, *place, **look):
        written.append((words, look.get("size")))
        return text(canvas, words, *place, **look)

    monkeypatch.setattr(Canvas, "text", note)
    frame = Frame(world=problem.world, problem=problem, policy=problem.optimum.policy)
    picture(WorldView(), frame, Theme(), (230, 340))
    signs = [
        int(words.replace("−", "-")) for words, size in written if isinstance(size, int | float) and size > 18
    ]
    assert sorted(signs) == list(range(-4, 6))


class Stage(Surface):
    def blit(self, image, place, *rest):
        self.placed.append((image, place))
        return super().blit(image, place, *rest)


@pytest.mark.parametrize("width", [270, 400, 520])
def test_wherever_the_home_screens_chase_stops_no_ghost_is_on_the_cherries(width):
    stage, cherries, times_seen = Stage((width, 90)), art.picture("food", 50), 0
    for time in np.arange(0, 6, 0.02).tolist():
        stage.placed = []
        draw_chase(Ui(stage, Theme(), Input(), None, time), stage.get_rect())
        ghosts = [place for _, place in stage.placed[-2:]]
        for place in (place for image, place in stage.placed if image is cherries):
            times_seen += 1
            assert place.collidelist(ghosts) < 0, time
    assert times_seen
