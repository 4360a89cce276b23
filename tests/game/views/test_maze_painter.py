from dataclasses import replace

import numpy as np
import pygame
import pytest
from pygame import Rect

from game.ui.theme import DARK, LIGHT
from game.views.drawing import art
from game.views.frame import Frame
from game.views.presenters.maze_frame import MazeFrame, Region, Ring, Tag, Trail
from solvers.catalogue import load_world
from solvers.problem import build
from solvers.simulation.recorded_game import RecordedGame
from solvers.worlds.pacman import MazeWorld
from solvers.worlds.pacman.maze import RIGHT
from solvers.worlds.pacman.view import GameView
from tests.game.views.test_world_view import OUTSIDE, RECT, colour_at, draw, fonts, pixels  # noqa: F401

MARK = (9, 200, 9)


def moment(row, moves, **fields):
    """After some moves to the right, along one passage."""
    cells = np.array([[max(" .G%o".find(symbol), 0) for symbol in row]], np.uint8)
    world = MazeWorld(cells=cells, start=(0, 0))
    record = RecordedGame(world.maze(), 0)
    for _ in range(moves):
        record.play(RIGHT)
    game, previous = (GameView(record.maze, record.after(turn)) for turn in (moves, max(moves - 1, 0)))
    return MazeFrame(world=world, game=game, previous=previous, **fields)


def column_of(frame, colour):
    """Where the middle of everything in this colour is, in cells."""
    view, surface = draw(frame)
    xs = np.nonzero((pygame.surfarray.array3d(surface) == colour).all(axis=2))[0]
    return view.camera.to_world(((xs.min() + xs.max()) / 2, 0))[0] - 0.5 if len(xs) else None


@pytest.mark.parametrize("progress", [0, 0.5, 1])
def test_everyone_slides_between_two_turns(progress):
    frame = moment("P      .G", 2, progress=progress)
    assert column_of(frame, art.YELLOW) == pytest.approx(1 + progress, abs=0.1)
    assert column_of(frame, art.GHOST_COLOURS[0]) == pytest.approx(7 - progress, abs=0.1)


def test_a_capsule_takes_the_colour_from_a_ghost():
    assert column_of(moment("Po     .G", 0), art.GHOST_COLOURS[0]) == pytest.approx(8, abs=0.1)
    assert column_of(moment("Po     .G", 1), art.GHOST_COLOURS[0]) is None


def test_an_eaten_pellet_is_gone_and_the_others_stay():
    view, surface = draw(moment("P.   ..", 3))
    assert [colour_at(surface, view.cell_centre((0, x))) == DARK.panel for x in (1, 5, 6)] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(("row", "moves"), [("P G.", 1), ("P.", 1)])
def test_an_ending_is_acted_out(row, moves):
    frame = moment(row, moves)
    assert frame.game.over
    assert len({pixels(draw(replace(frame, ending=share))[1]) for share in (0, 0.4, 0.6, 1)}) >= 3


def test_marks_lie_on_their_cells():
    frame = moment("P       .", 0)
    assert column_of(
        replace(frame, trails=[Trail([(0, 2), (0, 3), (0, 4)], MARK, "")]), MARK
    ) == pytest.approx(3, abs=0.1)
    assert column_of(replace(frame, rings=[Ring((0, 5), MARK)]), MARK) == pytest.approx(5, abs=0.1)
    assert column_of(replace(frame, tags=[Tag((0, 6), "12", MARK)]), MARK) == pytest.approx(6, abs=0.1)
    view, surface = draw(replace(frame, regions=[Region({(0, 3)}, MARK), Region((), MARK)]))
    assert [colour_at(surface, view.cell_centre((0, x))) == DARK.panel for x in (2, 3, 4)] == [
        True,
        False,
        True,
    ]


def test_a_state_of_the_model_is_drawn_as_its_game():
    problem = build(load_world("maze-tiny"))
    layout, state = problem.layout, len(problem.layout.cell) // 2
    from_model = pixels(draw(Frame(world=problem.world, problem=problem, layer=state))[1])
    assert from_model == pixels(
        draw(MazeFrame(world=problem.world, game=GameView(layout.maze, layout.game(state))))[1]
    )
    assert from_model != pixels(draw(Frame(world=problem.world, problem=problem))[1])


@pytest.mark.parametrize("name", ["maze-tiny", "maze-arcade", "pacman-chase"])
@pytest.mark.parametrize("size", [(1, 1), (9, 300), (120, 90), (500, 400)])
def test_a_game_stays_within_its_rect(name, size):
    world, rect = load_world(name), Rect((50, 50), size)
    game = GameView(world.maze(), RecordedGame(world.maze(), 0).latest)
    for frame in (Frame(world=world), MazeFrame(world=world, game=game, time=1.0)):
        _, surface = draw(frame, rect=rect, palette=LIGHT)
        surface.fill(OUTSIDE, rect.inflate(8, 8))
        assert (pygame.surfarray.array3d(surface) == OUTSIDE).all()
