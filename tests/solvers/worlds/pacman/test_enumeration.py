"""The model against the simulator, and against the rules written out again in plain Python."""

import math
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pytest

from solvers import api
from solvers.errors import InputError
from solvers.mdp import NOWHERE, outcomes_of, pairs_of, state_count
from solvers.operators import terminal_value
from solvers.problem import build, match
from solvers.rng import make_rng
from solvers.worlds import GridWorld, MazeWorld
from solvers.worlds.grid import STANDARD_TILES, Tile
from solvers.worlds.pacman import CAPSULE, EMPTY, GHOST, PELLET, WALL, reachable
from solvers.worlds.pacman.ghostless import count_ghostless_states
from solvers.worlds.pacman.size import state_bound
from solvers.worlds.pacman.view import GameView
from tests.mazes import world_of

STEPS = {"left": (0, -1), "up": (-1, 0), "right": (0, 1), "down": (1, 0), "stop": (0, 0)}


def random_cells(rng, pieces):
    cells = [EMPTY, *rng.permutation([*pieces, WALL, WALL, *[EMPTY] * 9][:11])]
    return np.array(cells, np.uint8).reshape(3, 4)


def random_maze(seed):
    rng = np.random.default_rng(seed)
    pieces = [PELLET] * 2 + [GHOST] * (1 + seed % 2) + [CAPSULE] * (seed % 3)
    pieces += [WALL] * 2 * (pieces.count(GHOST) * pieces.count(CAPSULE) > 2)  # to keep the model small
    return MazeWorld(cells=random_cells(rng, pieces)).with_rules(
        {"ghosts": rng.choice(["random", "directional"])}
    )


def random_chase(seed):
    rng = np.random.default_rng(seed)
    cells = random_cells(rng, [PELLET] * 2 + [GHOST] * (seed % 3) + [4])
    tiles = (*STANDARD_TILES, Tile("E", "exit", 3, terminal=bool(seed % 2)))
    return GridWorld(cells=cells, tiles=tiles, wind=(0, 0, seed % 2, 0)).with_rules(
        {
            "mode": "chase",
            "edge_reward": -0.5,
            "slip": rng.choice([0, 0.4]),
            "reward_on": rng.choice(["state", "entry"]),
            "terminal": rng.choice(["once", "repeat"]),
        }
    )


def situation(layout, state):
    view = GameView(layout.maze, layout.game(state))
    ghosts = tuple((ghost.position, ghost.heading, ghost.scared) for ghost in view.ghosts)
    return view.pacman, ghosts, view.pellets, view.capsules, view.over


def apart(one, other):
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def moved(position, move, speed=1):
    return position[0] + speed * STEPS[move][0], position[1] + speed * STEPS[move][1]


def by_the_rules(world, homes, before, action):
    """The probability of each (situation, reward) after one turn."""
    pacman, ghosts, pellets, capsules, _ = before
    pacman = moved(pacman, action)
    won = pellets == {pacman}
    reward = -1 + 10 * (pacman in pellets) + 500 * won
    ghosts = [(position, heading, 40 if pacman in capsules else timer) for position, heading, timer in ghosts]
    found = defaultdict(float)

    def meet(ghosts, index):
        position, _, timer = ghosts[index]
        if apart(position, pacman) >= 0.7:
            return 0
        if timer:
            ghosts[index] = homes[index], "stop", 0
            return 200
        return 0 if won else -500

    def choices(position, heading, timer):
        if position[0] % 1 or position[1] % 1:
            return {heading: 1}
        cells = {move: tuple(map(int, moved(position, move))) for move in list(STEPS)[:4]}
        free = [move for move, cell in cells.items() if world.holds(cell) and world.cells[cell] != WALL]
        free = [move for move in free if moved(STEPS[move], heading) != (0, 0)] or free or ["stop"]
        distance = {move: apart(moved(position, move, 0.5 if timer else 1), pacman) for move in free}
        best = [move for move in free if distance[move] == (max if timer else min)(distance.values())]
        resolve = 0.8 * (world.rules.ghosts == "directional")
        return {move: (1 - resolve) / len(free) + resolve * (move in best) / len(best) for move in free}

    def reply(ghosts, index, reward, over, probability):
        if over or index == len(ghosts):
            found[(pacman, tuple(ghosts), pellets - {pacman}, capsules - {pacman}, over), reward] += (
                probability
            )
            return
        position, _, timer = ghosts[index]
        for move, share in choices(*ghosts[index]).items():
            row, column = moved(position, move, 0.5 if timer else 1)
            there = (math.floor(row), math.ceil(column)) if timer == 1 else (row, column)
            after = [*ghosts[:index], (there, move, max(timer - 1, 0)), *ghosts[index + 1 :]]
            paid = meet(after, index)
            reply(after, index + 1, reward + paid, paid < 0, probability * share)

    paid = [meet(ghosts, index) for index in range(len(ghosts))]
    reply(ghosts, 0, reward + sum(paid), won or -500 in paid, 1)
    return dict(found)


def some_states(model, seed, count):
    return np.random.default_rng(seed).permutation(np.flatnonzero(~model.terminal))[:count].tolist()


@pytest.mark.parametrize("seed", range(12))
def test_a_turn_of_the_model_follows_the_stated_rules(seed):
    world = random_maze(seed)
    model, layout = world.compile()
    homes = [position for position, _, _ in situation(layout, model.starts[0])[1]]
    for state in some_states(model, seed, 60):
        before = situation(layout, state)
        offered = [layout.action_names[model.action[pair]] for pair in pairs_of(model, state)]
        cells = {move: moved(before[0], move) for move in STEPS}
        assert offered == [
            move for move, cell in cells.items() if world.holds(cell) and world.cells[cell] != WALL
        ]
        for action, pair in zip(offered, pairs_of(model, state), strict=True):
            found = defaultdict(float)
            for outcome in outcomes_of(model, pair):
                after = situation(layout, model.successor[outcome])
                found[after, model.payoff[outcome]] += model.probability[outcome]
            assert found == pytest.approx(by_the_rules(world, homes, before, action))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("make", [random_maze, random_chase])
def test_the_simulator_draws_what_the_model_lists(make, seed):
    world, rng, draws = make(seed), make_rng(seed), 300
    (model, layout), env = world.compile(), world.environment()
    assert layout.state_of_game(env.games[env.reset(rng)]) == model.starts[0]
    for state in some_states(model, seed, 4):
        env.games[0] = layout.game(state)
        for pair, simulated in zip(pairs_of(model, state), range(*env.pairs(0)), strict=True):
            assert env.action(simulated) == model.action[pair]
            listed, seen = defaultdict(float), Counter()
            for outcome in outcomes_of(model, pair):
                listed[model.successor[outcome], round(model.payoff[outcome], 9)] += model.probability[
                    outcome
                ]
            for _ in range(draws):
                reward, row, _ = env.step(simulated, rng)
                after = layout.state_of_game(env.games[row])
                if not seen[after, round(reward, 9)]:
                    assert env.is_terminal(row) == model.terminal[after]
                    worth = terminal_value(model, after) if model.terminal[after] else 0
                    assert env.terminal_value(row) == pytest.approx(worth)
                seen[after, round(reward, 9)] += 1
            assert seen.keys() <= listed.keys()
            for key, probability in listed.items():
                assert (
                    abs(seen[key] - draws * probability)
                    <= 4.5 * math.sqrt(draws * probability * abs(1 - probability)) + 1
                )


@pytest.mark.parametrize("seed", range(6))
def test_the_bound_that_is_shown_holds(seed):
    world = random_maze(seed)
    assert state_count(world.compile()[0]) <= state_bound(world.maze())


def test_a_value_worked_out_by_hand():
    # He sets out at once. The ghost either catches him, or goes ahead of him until he has the pellet.
    assert api.solve(build(world_of("%P G.  %"))).start_value == pytest.approx((507 - 501) / 2)


def test_a_layer_moves_only_pacman():
    problem = build(world_of("%P .%\n% % %\n%. G%"))
    layout, start = problem.layout, problem.model.starts[0]
    layer, (_, ghosts, pellets, _, _) = layout.layer(start), situation(layout, start)
    assert np.array_equal(layer == NOWHERE, problem.world.cells == WALL)
    for cell in map(tuple, np.argwhere(layer != NOWHERE).tolist()):
        assert situation(layout, layer[cell])[:3] == (cell, ghosts, pellets - {cell})


def test_states_are_found_again_after_an_edit():
    old, new = build(world_of("% %%%\n%Po.%\n% % %\n%. G%")), build(world_of("%%%%%\n%Po.%\n% % %\n%. G%"))
    assert len(set(new.layout.keys().tolist())) == state_count(new.model)
    found = match(old, new).states
    assert np.mean(found != NOWHERE) > 0.9
    for state in np.flatnonzero(found != NOWHERE)[::20]:
        assert situation(new.layout, state) == situation(old.layout, found[state])


def test_a_large_maze_is_told_without_listing_any_state(monkeypatch):
    monkeypatch.delattr("solvers.worlds.pacman.reachable.build_reachable")
    problem = api.load("maze-small")
    assert not problem.has_model
    with pytest.raises(InputError, match=r"up to \d\.\d × 10\^27 states.*approximate-q"):
        api.solve(problem)


def test_the_count_without_ghosts_is_that_of_the_listed_states():
    rng = np.random.default_rng(0)
    for pellets in np.tile([1, 2, 4, 7], 40):
        others = rng.choice([EMPTY, EMPTY, WALL, WALL, CAPSULE], 14 - pellets)
        cells = np.array([EMPTY, *rng.permutation([*others, *[PELLET] * pellets])], np.uint8)
        world = MazeWorld(cells=cells.reshape(3, 5), gamma=0.9)  # some cannot be won
        assert count_ghostless_states(world.maze(), 10**6) == state_count(build(world).model)


def test_a_maze_without_ghosts_is_refused_without_listing_millions_of_states(monkeypatch):
    rooms = []
    monkeypatch.setattr(reachable, "_explore", lambda maze, gamma, room: rooms.append(room))
    cells = np.array([EMPTY, *[PELLET] * 35], np.uint8).reshape(6, 6)
    assert not build(MazeWorld(cells=cells)).has_model
    assert sum(rooms) < 100_000


def test_a_cramped_maze_is_solved_though_its_bound_is_past_the_limit():
    world = world_of("%P.  G  .%\n%.%%%%%%.%\n%  G   G %")
    assert state_bound(world.maze()) > 10**7 and build(world).has_model


def test_a_maze_with_too_many_sets_of_pellets_has_no_model():
    assert not build(world_of("P.....\n......\n......\n.....G")).has_model


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        (np.tile([EMPTY, PELLET], (1, 129)), "256 × 256"),
        ([[EMPTY, PELLET, *[GHOST] * 17]], "17 ghosts; the limit is 16"),
        ([[EMPTY, GHOST]], "no pellet"),
        ([[EMPTY, PELLET, WALL, PELLET]], "cannot reach every pellet"),
        ([[PELLET, GHOST]], "no empty cell"),
    ],
)
def test_a_maze_that_cannot_be_played_is_refused(cells, complaint):
    with pytest.raises(InputError, match=complaint):
        build(replace(world_of("P.G"), cells=np.array(cells, np.uint8), start=None))


def test_the_largest_maze_takes_memory_in_proportion_to_its_cells():
    maze = MazeWorld(cells=np.full((256, 256), PELLET, np.uint8), start=(0, 0)).maze()
    assert sum(part.nbytes for part in maze if isinstance(part, np.ndarray)) < 100 * 256**2
