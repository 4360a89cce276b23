"""What every planner in the registry must do."""

from dataclasses import replace

import numpy as np
import pytest

from solvers import api
from solvers.catalogue import load_world
from solvers.exact import action_values, evaluate
from solvers.mdp import outcomes_of, pair_states, pairs_of, state_count, uniform_policy
from solvers.planning import OPTIMISERS, PLANNERS
from solvers.planning.settings import PlannerSettings
from solvers.problem import Problem, build
from solvers.runs.clock import Limit
from solvers.runs.timeline import Timeline
from solvers.runs.units import Unit
from solvers.worlds import GraphWorld, GridWorld, TrackWorld
from solvers.worlds.graph import Transition

every_planner = pytest.mark.parametrize("name", PLANNERS)
every_optimiser = pytest.mark.parametrize("name", OPTIMISERS)


def builtin(name, **rules):
    return build(load_world(name).with_rules(rules))


def tiny_track(**rules):
    cells = np.array([[0, 0, 0, 2], [0, 0, -1, -1], [0, 0, -1, -1], [1, 1, -1, -1]], np.int8)
    return build(TrackWorld(cells=cells).with_rules({"noise": 0.2, "max_speed": 2, **rules}))


def random_graph(seed, gamma, rewards):
    rng = np.random.default_rng(seed)
    states = [f"s{index}" for index in range(rng.integers(2, 8))]
    transitions = [
        Transition(
            state, f"a{action}", str(rng.choice([*states, "end"])), probability, float(rng.choice(rewards))
        )
        for state in states
        for action in range(rng.integers(1, 4))
        for probability in [(1.0,), (1.0,), (0.5, 0.5), (0.7, 0.2, 0.1)][rng.integers(4)]
    ]
    return build(GraphWorld(states=(*states, "end"), transitions=tuple(transitions), gamma=gamma))


def by_linear_program(model):
    """V* is the least V with V ≥ R + γPV for every pair."""
    from scipy.optimize import linprog

    rows = np.zeros((len(model.action), state_count(model)))
    for state in range(state_count(model)):
        for pair in pairs_of(model, state):
            rows[pair, state] -= 1
            for outcome in outcomes_of(model, pair):
                discount = 1 if state == model.restart else model.gamma
                rows[pair, model.successor[outcome]] += discount * model.probability[outcome]
    return linprog(np.ones(rows.shape[1]), rows, -model.reward, bounds=(None, None)).x


def finished(name, problem, **settings):
    run = PLANNERS[name](problem, **settings)
    run.advance(Limit(round=300_000))
    assert run.converged()
    return run


def exact_values(name, problem):
    model = problem.model
    return evaluate(model, uniform_policy(model)) if PLANNERS[name].evaluates else problem.optimum.values


def watched(name, problem):
    return PlannerSettings(reference=exact_values(name, problem))


def assert_same_memory(one, other):
    for field, mine, theirs in zip(one.memory, one.memory.values(), other.memory.values(), strict=True):
        assert mine.tobytes() == theirs.tobytes(), field


@every_planner
@pytest.mark.parametrize(
    "make", [lambda: builtin("pacman-4x4"), lambda: builtin("russell-norvig"), tiny_track]
)
def test_one_call_equals_many(name, make):
    problem = make()
    whole, pieces = (PLANNERS[name](problem, watched(name, problem)) for _ in range(2))
    whole.step(900)
    for _ in range(900):
        pieces.step()
    assert whole.tick > 40
    assert_same_memory(whole, pieces)


@every_planner
def test_seeking_across_an_edit_equals_running_straight(name):
    before, after = builtin("russell-norvig"), builtin("russell-norvig", slip=0.4, gamma=0.8)
    timeline = Timeline(PLANNERS[name](before, watched(name, before)))
    timeline.seek(25)
    timeline.edit(after, watched(name, after))
    timeline.seek(70)
    timeline.seek(3)
    timeline.seek(50)
    straight = PLANNERS[name](before, watched(name, before))
    straight.step(25)
    straight = straight.edited(after, watched(name, after))
    straight.step(25)
    assert_same_memory(timeline.run, straight)


@every_optimiser
@pytest.mark.parametrize("gamma", [0, 0.5, 0.98])
def test_agrees_with_a_linear_program_to_the_tolerance(name, gamma):
    for problem in [
        *(random_graph(seed, gamma, [-3, 0, 1, 7.5]) for seed in range(10)),
        tiny_track(gamma=gamma),
    ]:
        truth = by_linear_program(problem.model)
        for tolerance in (0.1, 1e-6):
            run = finished(name, problem, tolerance=tolerance)
            assert np.abs(run.values() - truth).max() <= tolerance + 1e-10
        assert evaluate(problem.model, run.policy()) == pytest.approx(truth, abs=1e-5)


@every_optimiser
def test_without_a_discount_it_ends_with_a_policy_that_attains_the_values(name):
    for seed in range(60):
        problem = random_graph(seed, 1, [-1, -1, 0, 0, 0, 1])
        run = finished(name, problem)
        np.testing.assert_allclose(run.values(), problem.optimum.values, atol=1e-6)
        np.testing.assert_allclose(evaluate(problem.model, run.policy()), run.values(), atol=2e-6)


@every_optimiser
def test_sweeps_alone_solve_ordinary_undiscounted_worlds(name):
    worlds = ("cliff", "windy", "russell-norvig", "corners-4x4", "frozen-lake-4x4", "pacman-4x4")
    for problem in [tiny_track(), *(builtin(world, gamma=1) for world in worlds)]:
        run = finished(name, problem)
        assert run.notes() == ()
        assert run.values() == pytest.approx(problem.optimum.values, abs=1e-6)


@every_planner
@pytest.mark.parametrize("world, gamma", [("jumping-grid", 0.99), ("pacman-4x4", 0.85), ("pacman-4x4", 1)])
def test_ends_when_the_tolerance_is_below_float_resolution(name, world, gamma):
    problem = builtin(world, gamma=gamma)
    run = finished(name, problem, tolerance=0)
    assert run.values() == pytest.approx(exact_values(name, problem), abs=1e-9)


def undiscounted_problems():
    return [
        builtin("cliff"),
        builtin("frozen-lake-4x4", gamma=1),
        *(random_graph(seed, 1, [-1, 0, 0, 1]) for seed in range(15)),
    ]


@every_planner
def test_it_needs_no_exact_solver(name, monkeypatch):
    def forbidden(*_):
        raise AssertionError("a planner asked for the exact solution")

    expected = [exact_values(name, problem) for problem in undiscounted_problems()]
    monkeypatch.setattr(Problem, "optimum", property(forbidden))
    monkeypatch.setattr("solvers.exact.optimum._solve_finite", forbidden)
    for problem, values in zip(undiscounted_problems(), expected, strict=True):
        run = finished(name, problem)
        np.testing.assert_allclose(run.values(), values, atol=1e-6)
        np.testing.assert_allclose(evaluate(problem.model, run.policy()), values, atol=1e-6)
        assert run.arrows()[run.policy() > 0].all()


@every_planner
def test_a_run_is_the_same_with_true_false_or_no_exact_values(name):
    for problem in [builtin("pacman-4x4"), *undiscounted_problems()]:
        exact = exact_values(name, problem)
        plain, *others = (
            finished(name, problem, reference=each) for each in (None, exact, np.full_like(exact, 42))
        )
        for run in others:
            assert (run.tick, run.values().tobytes()) == (plain.tick, plain.values().tobytes())
            assert np.array_equal(run.policy(), plain.policy())
            for figure in ("change", "bound"):
                assert run.curves().means[figure].tobytes() == plain.curves().means[figure].tobytes()


@every_planner
def test_stepping_through_the_exact_steps_equals_running_straight(name):
    for problem in undiscounted_problems()[2:8]:
        whole, pieces = (PLANNERS[name](problem, watched(name, problem)) for _ in range(2))
        whole.step(300)
        for _ in range(300):
            pieces.step()
        assert_same_memory(whole, pieces)


def gambler(goal):
    """With the odds in his favour, the smallest stake is best: near the goal, by less than 10⁻¹⁰."""
    transitions = tuple(
        Transition(str(capital), f"bet{stake}", str(to), probability, float(to == goal))
        for capital in range(1, goal)
        for stake in range(1, min(capital, goal - capital) + 1)
        for to, probability in ((capital + stake, 0.7), (capital - stake, 0.3))
    )
    return build(GraphWorld(states=tuple(map(str, range(goal + 1))), transitions=transitions, gamma=1))


@pytest.mark.parametrize("name", api.SOLVERS)
@pytest.mark.parametrize("tolerance", [0.5, 1e-6])
def test_ties_do_not_depend_on_the_tolerance(name, tolerance):
    assert set(api.solve(gambler(30), name, tolerance=tolerance).action_table()[1:-1]) == {("bet1",)}
    # An open field that is too large for policy iteration: by symmetry, its diagonal holds true ties.
    cells = np.zeros((20, 20), np.uint8)
    cells[-1, -1] = 1
    problem = build(GridWorld(cells=cells, gamma=0.9))
    answer = api.solve(problem, name, tolerance=tolerance)
    assert {answer.action_table()[index][index] for index in range(19)} == {("right", "down")}
    model, q = problem.model, action_values(problem.model, by_many_sweeps(problem.model))
    loss = np.maximum.reduceat(q, model.first_pair[:-1])[pair_states(model)] - q
    assert loss[answer.best].max() <= 1e-10 * np.abs(answer.values).max()


def by_many_sweeps(model):
    values = np.zeros(state_count(model))
    for _ in range(400):
        values = np.maximum.reduceat(action_values(model, values), model.first_pair[:-1])
    return values


@every_optimiser
@pytest.mark.parametrize("seed", range(3))
def test_a_small_gain_among_huge_values_is_not_missed(name, seed):
    moves = [("a", "plain", "b", 0), ("a", "bonus", "b", 2e5), ("b", "stay", "b", 1e9)]
    transitions = tuple(Transition(state, action, to, 1, reward) for state, action, to, reward in moves)
    problem = build(GraphWorld(states=("a", "b"), transitions=transitions, gamma=0.999999))
    for_ever = 1e9 / (1 - 0.999999)
    expected = [2e5 + 0.999999 * for_ever, for_ever]
    assert finished(name, problem, seed=seed).values() == pytest.approx(expected, rel=1e-11)


@every_planner
def test_the_logged_error_is_true_and_under_the_bound(name):
    problem = builtin("frozen-lake-4x4", gamma=0.9)
    run = PLANNERS[name](problem, watched(name, problem))
    while not run.done and run.round < 100:
        run.step(1, Unit.ROUND)
        figures = run.curves().means
        assert figures["error"][-1] == np.abs(run.values() - run.settings.reference).max()
        assert figures["error"][-1] <= figures["bound"][-1] + 1e-12


@every_planner
@pytest.mark.parametrize(
    "make", [lambda: builtin("russell-norvig"), lambda: builtin("three-states"), tiny_track]
)
def test_the_terms_add_up_to_the_kernels_number(name, make):
    problem, planner = make(), PLANNERS[name]
    run, checked = planner(problem), 0
    while run.tick < 250 and not run.done:
        before = run.values().copy()
        run.step()
        state = run.last_state()
        backup = run.explain(state)
        sums = {
            each.pair: each.reward + each.discount * sum(term.probability * term.value for term in each.terms)
            for each in backup.options
        }
        assert list(sums.values()) == pytest.approx([each.q for each in backup.options])
        if not backup.made:
            continue
        checked += 1
        if backup.pair in sums:
            assert sums[backup.pair] == pytest.approx(backup.new) == run.q[backup.pair]
            continue
        if backup.options[0].probability is None:
            total = max(sums.values())
        else:
            total = sum(each.probability * sums[each.pair] for each in backup.options)
        assert (backup.old, backup.new) == (before[state], run.values()[state])
        assert total == pytest.approx(backup.new)
        assert 0 < run.line() < len(planner.pseudocode)
    assert checked > 20


@every_optimiser
def test_values_flow_on_across_edits_and_back_from_infinity(name):
    run = finished(name, builtin("pacman-4x4"))
    cells = run.problem.world.cells.copy()
    cells[0, 2] = 3
    walled = run.edited(build(replace(run.problem.world, cells=cells)), PlannerSettings())
    assert list(walled.values()) == list(np.delete(run.values(), 2))
    for rules in ({"gamma": 1, "step_reward": 0.1}, {"gamma": 1, "step_reward": 0}, {"gamma": 0.5}):
        run = run.edited(builtin("pacman-4x4", **rules), PlannerSettings())
        run.advance(Limit(round=run.round + 50_000))
        assert run.done
        assert run.values() == pytest.approx(run.problem.optimum.values, abs=1e-6)


def test_evaluation_agrees_with_the_exact_value_of_any_policy():
    for seed in range(40):
        problem = random_graph(seed, [0.9, 1][seed % 2], [-1, 0, 0, 2])
        policy = uniform_policy(problem.model) if seed % 3 else problem.optimum.policy
        run = finished("policy-evaluation", problem, policy=policy)
        np.testing.assert_allclose(run.values(), evaluate(problem.model, policy), atol=1e-6)
