import subprocess
import sys
from dataclasses import replace

import numpy as np
import pygame
import pytest
from pygame import Rect, Surface

from game.ui.canvas import Canvas
from game.ui.theme import DARK, LIGHT, Theme
from game.views.drawing.camera import Gaze
from game.views.drawing.scales import ColourScale
from game.views.drawing.sprite_cache import SpriteCache
from game.views.frame import Agent, Crowd, Flow, Frame
from game.views.world_view import WorldView, thumbnail
from solvers.catalogue import builtin_names, load_world
from solvers.mdp import pairs_of, state_count, uniform_policy
from solvers.problem import build
from solvers.worlds import GraphWorld, GridWorld
from solvers.worlds.graph import Transition
from tests.places import ROOT

RECT = Rect(30, 20, 640, 440)
OUTSIDE = (1, 2, 3)
SCALE = ColourScale((-1.0, 0.0, 1.0), (0.0, 0.5, 1.0))


@pytest.fixture(autouse=True)
def fonts():
    pygame.font.init()


def draw(frame, view=None, rect=RECT, palette=DARK):
    view, surface = view or WorldView(), Surface((700, 480), 0, 32)
    surface.fill(OUTSIDE)
    view.draw(Canvas(surface, Theme(palette)), rect, frame)
    return view, surface


def colour_at(surface, point):
    return tuple(surface.get_at((int(point[0]), int(point[1]))))[:3]


def pixels(surface, rect=RECT):
    return pygame.image.tobytes(surface.subsurface(rect), "RGB")


def open_grid(rows, columns):
    cells = np.zeros((rows, columns), np.uint8)
    cells[-1, -1] = 1
    return GridWorld(cells=cells)


def random_graph(states, actions, seed=0):
    dice = np.random.default_rng(seed)
    transitions = tuple(
        Transition(f"s{state}", f"a{action}", f"s{to}", 0.5, float(dice.integers(-2, 3)))
        for state in range(states)
        for action in range(actions)
        for to in dice.integers(states, size=2)
    )
    return GraphWorld(states=tuple(f"s{state}" for state in range(states)), transitions=transitions)


def busy_frame(problem, seed=0):
    """Everything at once, with values that include ±∞ and undefined."""
    dice, model = np.random.default_rng(seed), problem.model
    states, pairs = state_count(model), len(model.action)
    odd = [np.inf, -np.inf, np.nan, 0, 1e-7, -3.25, 1e12]
    some, start = dice.integers(states, size=5), int(model.starts[0])
    return Frame(
        world=problem.world,
        problem=problem,
        time=1.0,
        values=dice.choice(odd, states),
        q=dice.choice(odd, pairs) if seed % 2 else None,
        policy=uniform_policy(model),
        focus=start,
        pair=int(model.first_pair[start]),
        lit={int(state): "was 3.49" for state in some},
        flipped=some,
        marked=some,
        hidden=some[:1],
        pair_glow={int(model.first_pair[start]): 1.0},
        path=some,
        agent=Agent(start, int(model.successor[model.first_outcome[model.first_pair[start]]]), 0.4, 0),
        crowd=Crowd(np.resize(some, 900 * (seed % 2) + 3), np.resize(some[::-1], 900 * (seed % 2) + 3), 0.5),
        flow=Flow(np.full(states, 1 / states), 0.5),
    )


@pytest.mark.parametrize("name", builtin_names())
def test_every_world_draws_within_its_rect_and_finds_its_states_again(name):
    problem = build(load_world(name))
    for seed, palette in enumerate((DARK, LIGHT)):
        frame = (
            busy_frame(problem, seed) if problem.has_model else Frame(world=problem.world, problem=problem)
        )
        view, surface = draw(frame, palette=palette)
        surface.fill(OUTSIDE, RECT.inflate(8, 8))
        assert (pygame.surfarray.array3d(surface) == OUTSIDE).all()
    if not problem.has_model:
        return
    view, _ = draw(Frame(world=problem.world, problem=problem))
    start = int(problem.model.starts[0])
    assert view.state_at(view.centre_of(start)) == start


@pytest.mark.parametrize("world", [open_grid(1, 2), open_grid(300, 2), load_world("three-states")])
@pytest.mark.parametrize("size", [(0, 0), (1, 1), (9, 300), (300, 9)])
def test_a_squeezed_view_stays_within_its_rect(world, size):
    rect = Rect((50, 50), size)
    _, surface = draw(busy_frame(build(world), 1), rect=rect)
    surface.fill(OUTSIDE, rect.inflate(8, 8))
    assert (pygame.surfarray.array3d(surface) == OUTSIDE).all()


@pytest.mark.parametrize("shape", [(4, 4), (20, 32), (70, 90), (150, 240)])
@pytest.mark.parametrize("zoom", [1, 2.7])
def test_each_cell_has_the_colour_of_its_own_value(shape, zoom):
    problem = build(open_grid(*shape))
    values = np.random.default_rng(1).uniform(-1, 1, state_count(problem.model))
    frame = Frame(world=problem.world, problem=problem, values=values, scale=SCALE)
    view, _ = draw(frame)
    view.zoom((200, 150), zoom)
    view.pan((-13, 7))
    _, surface = draw(frame, view)
    checked = 0
    for point in np.random.default_rng(2).integers((140, 60), (560, 420), (60, 2)).tolist():
        state = view.state_at(point)
        box = view.cell_rect(view.cell_at(point))
        spot = (box.left + 0.5 * box.width, box.top + (0.15 if box.height > 20 else 0.5) * box.height)
        if state not in (0, len(values) - 1) and RECT.collidepoint(spot):
            assert colour_at(surface, spot) == SCALE.colour(values[state], DARK)
            checked += 1
    assert checked > 20


def test_each_triangle_has_the_colour_of_its_own_action():
    problem = build(open_grid(10, 14))
    q = np.random.default_rng(3).uniform(-1, 1, len(problem.model.action))
    view, surface = draw(Frame(world=problem.world, problem=problem, q=q, scale=SCALE))
    x, y = view.centre_of(33)
    for pair, (dx, dy) in zip(pairs_of(problem.model, 33), ((-1, 0), (0, -1), (1, 0), (0, 1)), strict=True):
        spot = (x + dx * view.cell_size * 0.3, y + dy * view.cell_size * 0.3)
        assert view.pair_at(spot) == pair
        assert colour_at(surface, spot) == SCALE.colour(q[pair], DARK)


def test_ties_weights_and_endless_values_all_look_different():
    problem = build(open_grid(16, 24))
    count, first = state_count(problem.model), problem.model.first_pair[30]
    looks = set()
    cases = [(1, row) for row in ((1, 0, 0, 0), (0, 1, 0, 0), (0.5, 0.5, 0, 0), (0.9, 0.1, 0, 0))]
    cases += [(value, (1, 0, 0, 0)) for value in (np.inf, -1, -np.inf, 0, np.nan)]
    for value, row in cases:
        policy = np.zeros(len(problem.model.action))
        policy[first : first + 4] = row
        values = np.full(count, float(value))
        view, surface = draw(
            Frame(world=problem.world, problem=problem, values=values, policy=policy, scale=SCALE)
        )
        looks.add(pixels(surface, view.cell_rect((1, 6))))
    assert len(looks) == len(cases)


@pytest.mark.parametrize("name", ["pacman-4x4", "exam-week"])
def test_a_hidden_state_gives_nothing_away(name):
    problem = build(load_world(name))
    pictures, mine = set(), pairs_of(problem.model, 1)
    for value, chosen in ((-1.0, mine[0]), (1.0, mine[1])):
        values, q = np.zeros(state_count(problem.model)), np.zeros(len(problem.model.action))
        values[1] = q[chosen] = value
        frame = Frame(
            world=problem.world, problem=problem, values=values, q=q, policy=q != 0, scale=SCALE, hidden=[1]
        )
        pictures.add(pixels(draw(frame)[1]))
    assert len(pictures) == 1


def test_colours_ease_to_their_targets():
    problem = build(open_grid(30, 40))
    view, seen = WorldView(), []
    for time, value in ((0.0, 0.0), (0.03, 1.0), (2.0, 1.0)):
        values = np.full(state_count(problem.model), value)
        _, surface = draw(
            Frame(world=problem.world, problem=problem, values=values, scale=SCALE, time=time), view
        )
        seen.append(colour_at(surface, view.centre_of(100)))
    assert seen[0][1] < seen[1][1] < seen[2][1]
    assert seen[2] == SCALE.colour(1, DARK)


def test_a_track_shows_each_cells_best_velocity():
    problem = build(load_world("track-wide"))
    values = np.random.default_rng(4).normal(size=state_count(problem.model))
    wanted, view = problem.layout.shown_states(0, values), WorldView()
    for frame in range(4):
        draw(Frame(world=problem.world, problem=problem, values=values, time=frame / 60), view)
    for cell in np.argwhere(wanted >= 0)[::37].tolist():
        assert view.state_at(view.cell_centre(cell)) == wanted[tuple(cell)]


def test_zoom_holds_the_point_under_the_pointer_and_linked_views_follow():
    frame, gaze = Frame(world=open_grid(100, 140)), Gaze()
    one, other = draw(frame, WorldView(gaze))[0], WorldView(gaze)
    at = one.cell_centre((41, 58))
    for _ in range(8):
        one.zoom(at, 1.2)
    assert one.cell_centre((41, 58)) == pytest.approx(at, abs=3) and one.cell_size > 17
    assert draw(frame, other, RECT.move(-20, 0))[0].cell_at((at[0] - 20, at[1])) == (41, 58)
    one.pan((1e9, 1e9))
    assert one.cell_at(RECT.topleft) == (0, 0)


@pytest.mark.parametrize(
    ("states", "actions"), [(1, 1), (2, 3), (5, 2), (9, 1), (30, 4), (700, 2), (11_000, 1)]
)
def test_graphs_of_any_size_keep_their_states_apart(states, actions):
    problem = build(random_graph(states, actions))
    view, _ = draw(busy_frame(problem, 1))
    shown = range(0, states, states // 40 + 1)
    assert [view.state_at(view.centre_of(state)) for state in shown] == list(shown)


def test_dragging_a_node_moves_it_alone():
    world = random_graph(5, 2)
    view, _ = draw(Frame(world=world))
    before = [view.centre_of(state) for state in range(5)]
    draw(Frame(world=view.moved(view.node_at(before[2]), (333, 222))), view)
    before[2] = (333, 222)
    assert np.allclose([view.centre_of(state) for state in range(5)], before, atol=0.5)


def test_drafts_that_do_not_build_are_drawn():
    sound = load_world("three-states")
    short = replace(sound, transitions=(*sound.transitions[1:], Transition("s0", "a9", "nowhere", 1, 0)))
    empty, walls = GraphWorld(states=(), transitions=()), GridWorld(cells=np.full((3, 3), 3, np.uint8))
    assert len({pixels(draw(Frame(world=world))[1]) for world in (sound, short, empty, walls)}) == 4


def test_thumbnails_need_no_compiled_code():
    code = (
        "import sys, pygame; pygame.font.init()\n"
        "from game.ui.theme import Theme; from game.views.world_view import thumbnail\n"
        "from solvers.catalogue import builtin_names, load_world\n"
        "for name in builtin_names(): thumbnail(load_world(name), (200, 120), Theme())\n"
        "sys.exit('numba' in sys.modules or 'scipy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
    assert thumbnail(load_world("cliff"), (200, 120), Theme()).size == (200, 120)


def test_the_sprite_cache_is_bounded_in_bytes_and_keeps_what_is_used():
    cache = SpriteCache(1_000_000)
    square = cache(lambda side: Surface((side, side)))
    first = square(10)
    for side in range(100, 200):
        square(side)
        assert square(10) is first and cache.bytes <= 1_000_000


def test_action_nodes_follow_a_dragged_state_and_then_settle_where_a_fresh_view_has_them():
    world, canvas = load_world("three-states"), Canvas(Surface((800, 600), 0, 32), Theme())

    def nodes(view, world, time):
        view.draw(canvas, canvas.surface.get_rect(), Frame(world=world, time=time))
        painter = view._painter
        return [fan.at - painter.centre(fan.state) for fan in painter._fans]

    view = WorldView()
    before = nodes(view, world, 0.0)
    moved = view.moved("s0", (700, 500))
    assert nodes(view, moved, 0.1) == pytest.approx(before)
    assert nodes(view, moved, 1.0) == pytest.approx(nodes(WorldView(), moved, None))
    assert nodes(view, moved, 1.1) != pytest.approx(before)
