from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from solvers.catalogue import load_world
from solvers.editing import board, graph, shapes, tiles
from solvers.editing.flaws import find_flaws, try_building
from solvers.editing.history import History
from solvers.editing.shapes import Box
from solvers.errors import InputError
from solvers.formats.native import native_text, read_native, world_from_table
from solvers.problem import build
from solvers.worlds import racetrack
from solvers.worlds.generators import generate_cave, generate_maze, generate_track
from solvers.worlds.grid import WALL


def drawn(rows, **more):
    return world_from_table({"format": 1, "map": rows.replace("/", "\n"), **more})


def flaws(world):
    return find_flaws(world, try_building(world))


def random_edit(world, random):
    shape = world.cells.shape
    one, other = (tuple(random.integers(-2, 12, 2).tolist()) for _ in range(2))
    box, kind = Box.between(one, other), random.integers(len(world.tiles))
    inside = tuple(int(random.integers(side)) for side in shape)
    edits = [
        lambda: board.paint(world, shapes.line(shape, one, other, random.integers(1, 4)), kind),
        lambda: board.paint(world, shapes.rectangle(shape, box, 1), kind),
        lambda: board.paint(world, shapes.flood(world.cells, inside), kind),
        lambda: board.with_start(world, inside),
        lambda: board.with_wind(world, shapes.rectangle(shape, box), int(random.integers(-1, 2))),
        lambda: board.move(world, box, other),
        lambda: board.paste(world, board.copy(world, box), other),
        lambda: board.resize(world, *random.integers(1, 12, 2).tolist(), random.choice([0, 0.5, 1], 2)),
        lambda: tiles.add_tile(world, list(tiles.PRESETS.values())[random.integers(len(tiles.PRESETS))]),
        lambda: tiles.remove_tile(world, 4) if len(world.tiles) > 4 else world,
        lambda: world.with_rules({"slip": random.random()}),
    ]
    return edits[random.integers(len(edits))]()


@pytest.mark.parametrize("seed", range(20))
def test_undoing_everything_restores_each_world_in_turn(seed):
    random = np.random.default_rng(seed)
    history = History(load_world("jumping-grid"))
    texts = [native_text(history.present)]
    for stroke in range(25):
        before = history.present
        for _ in range(random.integers(1, 4)):
            history.record(random_edit(history.present, random), stroke)
        if history.present != before:
            texts.append(native_text(history.present))
        assert read_native(texts[-1]) == history.present
    assert [native_text(history.undo()) for _ in texts[1:]] == texts[-2::-1]
    assert not history.can_undo
    assert [native_text(history.redo()) for _ in texts[1:]] == texts[1:]


@pytest.mark.parametrize("end", [(0, 0), (8, 3), (2, 8), (4, 4), (0, 8)])
def test_a_line_has_no_gaps(end):
    covered = shapes.line((9, 9), (4, 4), end)
    assert covered[4, 4] and covered[end]
    assert covered.sum() == abs(end[0] - 4) + abs(end[1] - 4) + 1
    assert ndimage.label(covered)[1] == 1


def test_a_wall_spares_the_start():
    world = drawn("S../..G")
    assert board.paint(world, np.ones((2, 3), bool), WALL) == drawn("S##/###")


def test_moving_takes_the_start_and_jump_targets_along():
    def world(rows, target):
        return drawn(rows, tiles=[{"symbol": "A", "jump": target}])

    assert board.move(world("S#../...A", [0, 0]), Box(0, 0, 1, 2), (0, 2)) == world("..S#/...A", [0, 2])


def test_resizing_from_a_corner_shifts_the_start_and_the_wind():
    assert board.resize(drawn("S#G", wind="0 1 2"), 2, 4, (1, 1)) == drawn("..../.S#G", wind="0 0 1 2")
    assert board.resize(drawn("S.G"), 1, 2, (1, 1)) == drawn(".G")


def test_a_saved_policy_s_arrows_stay_on_their_cells_through_a_resize():
    world = drawn("S./.G", policies={"mine": "→↓\n↑G\n"})
    assert board.resize(world, 3, 3, (1, 1)).policies == {"mine": "???\n?>v\n?^G\n"}
    assert board.resize(world, 2, 1, (1, 1)).policies == {"mine": "v\nG\n"}


def test_removing_a_tile_renumbers_the_rest():
    first, second = {"symbol": "A", "reward": 1}, {"symbol": "B", "reward": 2}
    assert tiles.remove_tile(drawn("SABG", tiles=[first, second]), 4) == drawn("S.BG", tiles=[second])


def test_renaming_keeps_the_values_and_refuses_a_clash():
    world = replace(load_world("three-states"), start="s1", more_starts=("s1", "s2"))
    renamed = graph.rename_action(graph.rename_state(world, "s1", " nhà "), "s0", "a0", "идти")
    assert (renamed.start, renamed.more_starts) == ("nhà", ("nhà", "s2"))
    assert build(renamed).optimum.values == pytest.approx(build(world).optimum.values)
    with pytest.raises(InputError, match="Another state"):
        graph.rename_state(world, "s0", "s1")


def test_removing_a_state_leaves_sums_that_one_step_mends():
    world = graph.remove_state(load_world("three-states"), "s1")
    assert world.bad_sums() == pytest.approx({("s0", "a0"): 0.7, ("s0", "a2"): 0.8, ("s2", "a0"): 0.9})
    mended = flaws(world)[0].mend(world)
    assert [each.probability for each in mended.transitions] == pytest.approx([1, 1, 1, 8 / 9, 1 / 9])


@pytest.mark.parametrize(
    ("world", "words", "marked"),
    [
        (drawn("S.X"), "no goal. Paint a cell with food", 0),
        (drawn("SG#.."), "2 cells are cut off", 2),
        (drawn("S.XG"), "No goal can be reached", 1),
        (drawn("S" + "L" * 30 + "G", tiles=[{"symbol": "L", "pickup": True}]), "the limit is 5,000,000", 0),
        (drawn("S.#F", kind="track"), "cannot be finished", 1),
        (drawn("..F", kind="track"), "no start", 0),
        (graph.add_state(load_world("three-states"), "island"), "island", 0),
    ],
)
def test_flaws(world, words, marked):
    found = flaws(world)
    assert words in found[0].text
    assert max((0 if each.cells is None else each.cells.sum()) for each in found) == marked


def test_sound_worlds_have_no_flaws():
    over_a_wall = drawn("SA#.G", tiles=[{"symbol": "A", "jump": [0, 3]}])
    named = map(load_world, ("windy", "cliff", "pacman-maze", "mine-robot", "track-loop", "exam-week"))
    assert [flaws(world) for world in (over_a_wall, *named)] == [[]] * 7


@pytest.mark.parametrize("size", [(5, 5), (6, 17), (30, 8), (24, 24)])
@pytest.mark.parametrize("generate", [generate_maze, generate_cave, generate_track])
def test_generated_worlds_are_seeded_and_sound(generate, size):
    worlds = [generate(*size, seed) for seed in range(4)]
    assert generate(*size, 0) == worlds[0]
    assert len({world.cells.tobytes() for world in worlds}) > 1
    assert [flaws(world) for world in worlds] == [[]] * 4


@pytest.mark.parametrize("size", [(5, 5), (5, 40), (40, 5), (9, 9), (32, 17), (60, 60)])
def test_a_generated_track_is_half_road_and_can_be_finished_from_every_start(size):
    for seed in range(6):
        world = generate_track(*size, seed)
        assert 0.4 < np.mean(world.cells != racetrack.WALL) < 0.75
        problem = build(world.with_rules({"directions": "up-right", "crash": "stop"}))
        assert np.isfinite(problem.optimum.values[problem.model.starts]).all()
