"""Laps and the maps of what has been learned, against the model and the exact optimum."""

import numpy as np
import pytest
from pytest import approx

from solvers.catalogue import load_world
from solvers.learning import LEARNERS
from solvers.problem import build
from solvers.racetracks.laps import choices, driven, place_of, racing_lines, recent_episodes
from solvers.racetracks.track_maps import track_maps, velocities
from solvers.runs.units import Unit
from solvers.worlds.generators import generate_track
from solvers.worlds.racetrack import ACTIONS, WALL


def run_on(**rules):
    return LEARNERS["off-policy-mc"](build(load_world("track-small").with_rules(rules)))


@pytest.mark.parametrize("rules", [{}, {"order": "move-first", "noise": 0.3}, {"collision": "landing"}])
def test_a_route_goes_where_the_model_went(rules):
    run = run_on(**rules)
    run.step(1000)
    model, routes = run.problem.model, recent_episodes(run, 99)
    assert sum(route.moves for route in routes) == 1000 and any(route.crashed.any() for route in routes)
    for route in routes:
        assert np.array_equal(route.crashed, model.successor[route.steps["outcome"]] == model.restart)
        on_road = route.steps["next"][~route.crashed]
        assert route.end[~route.crashed].tolist() == [place_of(run.problem, state) for state in on_road]


def test_optimal_lines_are_as_long_as_the_optimum_says():
    problem = build(generate_track(30, 20).with_rules({"crash": "stop"}))
    lines = racing_lines(problem, problem.optimum.policy)
    assert all(line.finished for line in lines)
    assert [-line.moves for line in lines] == approx(problem.optimum.values[problem.model.starts])


def test_a_line_that_goes_in_circles_is_cut_short():
    problem = run_on(directions="any").problem
    idling = (problem.model.action == ACTIONS.index("coast")).astype(float)
    assert [line.moves for line in racing_lines(problem, idling)] == [1] * len(problem.model.starts)


def test_taking_a_move_back_does_not_change_the_luck():
    problem = run_on(noise=0.5).problem
    actions, state = [], 0
    for _ in range(30):
        actions.append(min(choices(problem, state)))
        state = driven(problem, 0, actions, seed=3).steps["next"][-1]
        if problem.model.terminal[state]:
            break
    whole = driven(problem, 0, actions, seed=3)
    assert whole.failed.any() and not whole.failed.all()
    assert np.array_equal(driven(problem, 0, actions[:-1], seed=3).steps, whole.steps[:-1])


def test_maps_hold_what_the_tables_say():
    run = run_on()
    assert np.isnan(track_maps(run)).all()
    run.step(3000, Unit.ROUND)
    problem, maps, at_rest = run.problem, track_maps(run), track_maps(run, (0, 0))
    assert np.nansum(maps.visits) == run.tick and np.isnan(maps.visits[problem.world.cells == WALL]).all()
    starts = problem.model.starts
    cells = tuple(problem.layout.cell[starts].T)
    assert np.count_nonzero(~np.isnan(at_rest.value)) == len(starts)
    assert at_rest.value[cells] == approx(run.values()[starts])
    assert at_rest.error[cells] == approx(abs(run.values() - problem.optimum.values)[starts])
    assert len(velocities(problem)) == 25 and velocities(problem)[-2, 1] == "2 up 1 right"
