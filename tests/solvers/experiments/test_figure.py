import re

import numpy as np
import pytest

import solvers
from solvers.errors import InputError
from solvers.experiments import trials
from solvers.experiments.figure import Figure
from solvers.experiments.files import built_in_experiments, list_experiments, own_folder, parse_experiment
from solvers.runs.units import Unit
from tests.places import ROOT

CLIFF = 'world = "cliff"\nruns = 3\nepisodes = 20\nmeasures = ["return"]\n'
WALLED_IN = """world = { format = 1, gamma = 0.9, map = "S.#G" }\nmeasures = ["steps"]\n"""


def experiment(head, algorithm='name = "q-learning"'):
    return parse_experiment(f"format = 1\n{head}\n[[algorithm]]\n{algorithm}\n", "mine")


def curve(figure, measure, index=0):
    return figure.curves(measure)[index].y


def by_episode(run, episodes, read):
    figures = []
    for _ in range(episodes):
        before = run.tick
        run.step(1, Unit.ROUND)
        figures.append(read(run, run.tick - before))
    return figures


@pytest.mark.parametrize(
    ("algorithm", "textbook"), [("q-learning", False), ("double-q", True), ("dyna-q", False)]
)
def test_each_run_is_the_same_learner_run_alone(algorithm, textbook):
    head = 'world = "windy"\nruns = 100\nepisodes = 3\nseed = 2\nmeasures = ["steps"]'
    entry = f'name = "{algorithm}"\nsettings = {{ textbook = {str(textbook).lower()} }}'
    figure, problem = solvers.experiment(experiment(head, entry)), solvers.load("windy")
    settings = {"episodes": 3, "textbook": textbook}
    alone = [
        by_episode(solvers.start(problem, algorithm, seed=2_000_000 + run, **settings), 3, lambda _, n: n)
        for run in range(100)
    ]
    assert curve(figure, "steps").tolist() == (np.sum(alone, axis=0) / 100).tolist()


def test_a_figure_says_that_exploring_starts_are_part_of_the_work():
    head = 'world = "windy"\nruns = 2\nepisodes = 4\nmeasures = ["steps", "reward"]'
    figure = solvers.experiment(experiment(head, 'name = "double-q"'))
    assert figure.notes() == ["Half of the work is exploring starts."]
    assert curve(figure, "reward").tolist() == [-1] * 4


def test_the_error_of_predictors_is_that_of_runs_alone_against_sixths():
    figure, walk = (
        solvers.experiment("random-walk", runs=50, sliders={"episodes": 8}),
        solvers.load("random-walk"),
    )
    methods = {"td-0": {"alpha": 0.05}, "mc-prediction": {"alpha": 0.01, "every_visit": True}}

    def error(run, _):
        return np.sqrt(np.mean((run.values()[~walk.model.terminal] - np.arange(1, 6) / 6) ** 2))

    for index, (name, settings) in enumerate(methods.items()):
        runs = (
            solvers.start(walk, name, seed=seed, initial_v=0.5, textbook=True, **settings)
            for seed in range(50)
        )
        alone = np.mean([by_episode(run, 8, error) for run in runs], axis=0)
        assert curve(figure, "rms-error", index) == pytest.approx(alone, abs=1e-12)


def test_every_run_of_the_testbed_has_its_own_arms_and_long_runs_lose_no_step():
    figure = solvers.experiment("bandit-epsilon", runs=40, sliders={"steps": 1100})
    problem, optimal, rewards = solvers.load("bandit", new_arms=True), [], []
    for seed in range(40):
        run, steps = solvers.start(problem, "epsilon-greedy", epsilon=0.1, seed=seed), []
        for _ in range(2):
            run.step(550)
            steps.append(run.recent_steps(550))
        optimal.append(np.concatenate(steps)["pair"] == run.env.means.argmax())
        rewards.append(np.concatenate(steps)["reward"])
    assert curve(figure, "optimal", 2) == pytest.approx(np.mean(optimal, axis=0))
    assert curve(figure, "reward", 2) == pytest.approx(np.mean(rewards, axis=0))


def test_a_scheduled_change_is_the_same_edit_made_to_a_run_alone():
    head = 'world = "blocking-maze"\nruns = 2\nsteps = 2000\npoints = 2\nmeasures = ["cumulative-reward"]'
    change = '[[change]]\nafter = 1000\ncells = [[3, 0, "."], [3, 8, "#"]]\nsettings = { epsilon = 0.2 }'
    figure = solvers.experiment(experiment(head, f'name = "dyna-q"\n{change}'))
    ((_, after),) = figure.conditions.by_curve[0][0].changes
    walls = after.problem.layout.layer(after.problem.model.starts[0]) < 0
    assert walls[3].tolist() == [False] + [True] * 8
    totals = []
    for seed in range(2):
        run = solvers.start(solvers.load("blocking-maze"), "dyna-q", seed=seed)
        run.step(1000)
        first = run.recent_steps(1000)["reward"].sum()
        run = run.edited(after.problem, run.settings.changed(epsilon=0.2))
        run.step(1000)
        totals.append([first, first + run.recent_steps(1000)["reward"].sum()])
    assert curve(figure, "cumulative-reward").tolist() == np.mean(totals, axis=0).tolist()


@pytest.mark.parametrize("name", ["maximization-bias", "n-step", "blocking-maze"])
def test_a_seed_gives_the_same_bits_on_any_number_of_cores(name):
    one, many = (
        solvers.experiment(name, runs=6 if "maze" in name else 40, seed=3, workers=n) for n in (1, 5)
    )
    assert list(one.rows()) == list(many.rows())


def test_a_setting_on_the_x_axis_averages_each_run_first():
    head = 'world = "random-walk"\nruns = 20\nepisodes = 5\nmeasures = ["rms-error"]\n'
    pooled = solvers.experiment(experiment(head + "against = { alpha = [0, 0.5] }", 'name = "td-0"'))
    plain = solvers.experiment(experiment(head + "settings = { alpha = 0.5 }", 'name = "td-0"'))
    unlearned = np.sqrt(np.mean((np.arange(1, 6) / 6) ** 2))
    assert curve(pooled, "rms-error") == pytest.approx([unlearned, curve(plain, "rms-error").mean()])


def test_q_learning_is_lured_left_and_double_q_learning_is_not():
    lured, double = (each.y for each in solvers.experiment("maximization-bias").curves())
    assert lured[0] == pytest.approx(0.5, abs=0.05) and lured[24] > 0.88 and double[24] < 0.3


def test_the_gamblers_first_sweep_and_last():
    first, *_, last = solvers.experiment("gambler").curves("values")
    assert first.label == "1 sweep" and not first.y[:49].any() and first.y[49] == 0.4
    assert last.y[[24, 49, 74]] == pytest.approx([0.16, 0.4, 0.64])


def test_the_car_rental_takes_the_books_five_policies():
    policies = solvers.experiment("car-rental").snapshots
    assert [each.label for each in policies] == ["π₀", "π₁", "π₂", "π₃", "π₄"]
    assert np.array_equal(policies[0].policy, policies[0].problem.layout.policies["Never move"] > 0)
    assert policies[0].values[0] == pytest.approx(407.18, abs=0.01)
    assert policies[-1].values[[0, -1]] == pytest.approx([421.414, 636.990], abs=0.001)


@pytest.mark.parametrize("name", built_in_experiments())
def test_a_built_in_experiment_is_sound_at_both_ends_of_its_sliders(name):
    found = built_in_experiments()[name]
    sliders = Figure(found).sliders
    assert found.caption and found.chapter and sliders
    for end in (0, -1):
        moved = {each.key: each.about.stops[end] for each in sliders if each.about.stops}
        assert {each.key: each.value for each in Figure(found.slid(moved)).sliders}.items() >= moved.items()


@pytest.mark.parametrize(
    ("head", "algorithm", "cause"),
    [
        (CLIFF + "colour = 1", "", "line 6.*Unknown key"),
        (CLIFF + "steps = 5", "", "only one"),
        (CLIFF.replace("return", "profit"), "", "no measure called 'profit'"),
        (CLIFF.replace("return", "rms-error"), "", "learner of V"),
        (CLIFF.replace("return", "first-action:sideways"), "", "no action called 'sideways'"),
        (CLIFF.replace("return", "values"), "", "snapshots go together"),
        (CLIFF.replace("episodes", "steps"), "", "measured by episode"),
        (CLIFF.replace("episodes = 20", ""), "", "give episodes or steps"),
        (CLIFF.replace("cliff", "gym:os:Anything"), "", "no built-in world or file"),
        (CLIFF.replace("runs = 3", "runs = 0"), "", "runs must be"),
        (CLIFF + "settings = { alfa = 0.1 }", "", "no setting or rule called 'alfa'"),
        (CLIFF + "settings = { alpha = 7 }", "", "alpha must be"),
        (CLIFF + "settings = { alpha = [0.1] }", "", "use vary"),
        (CLIFF + "settings = { planning_steps = 1 }", "", "no effect on q-learning"),
        (CLIFF + "against = { alpha = [0.5, 0.1] }", "", "least to the greatest"),
        (CLIFF + 'sliders = ["alpha"]', "vary = { alpha = [0.1, 0.2] }", "would move nothing"),
        (CLIFF + 'sliders = [{ name = "alpha", stops = [0, 2] }]', "", "alpha must be"),
        (CLIFF + 'sliders = ["planning_steps"]', "", "needs a number"),
        (CLIFF, "[[change]]\nafter = 20", "nothing can be scheduled later"),
        (CLIFF, '[[change]]\nafter = 2\ncells = [[40, 0, "#"]]', "no cell at row 40"),
        (CLIFF, '[[change]]\nafter = 2\nworld = "three-states"', "cannot turn a grid into a graph"),
        (CLIFF.replace("episodes", "steps").replace("return", "first-action:up"), "", "measured by episode"),
        (CLIFF, '[[algorithm]]\nname = "in-place"', "not both"),
        (CLIFF, '[[algorithm]]\nname = "ucb"', "needs a bandit"),
        (
            CLIFF,
            f"vary = {{ seed = {list(range(999))}, max_steps = {list(range(1, 1000))} }}",
            "998,001 curves",
        ),
        (CLIFF.replace("= 3", "= 1e6").replace("20", "1e6"), "", "1,000,000 runs × 1,000,000 episodes"),
        (CLIFF.replace("20", "1e5") + f"against = {{ seed = {list(range(900))} }}", "", "points in memory"),
        (CLIFF.replace("cliff", "jumping-grid").replace("20", "1e7"), "", "the work of"),
        (
            CLIFF.replace("20", "1e7"),
            '[[algorithm]]\nname = "dyna-q"\nvary.planning_steps = [1000]',
            "the work of",
        ),
        (CLIFF + "picked = [2]", "", "picked names curve 2, but the last is curve 1"),
        (CLIFF + "picked = [0]", "", "A curve's number"),
        (CLIFF + "settings = { max_steps = 1e7 }", '[[algorithm]]\nname = "on-policy-mc"', "MB for each run"),
    ],
)
def test_a_bad_or_enormous_file_is_refused_before_anything_runs(head, algorithm, cause):
    with pytest.raises(InputError, match=cause):
        Figure(experiment(head, f'name = "q-learning"\n{algorithm}'))


def test_planners_that_differ_in_gamma_need_no_slider():
    head, planner = 'world = "cliff"\nmeasures = ["error"]', 'name = "value-iteration"'
    assert [each.key for each in experiment(head, planner).sliders] == ["gamma"]
    figure = solvers.experiment(experiment(head, f"{planner}\nvary.gamma = [0.5, 0.9]"))
    assert (len(figure.curves()), figure.sliders) == (2, [])


def test_a_newer_format_is_named():
    with pytest.raises(InputError, match="newer version"):
        parse_experiment("format = 2", "mine")


@pytest.mark.parametrize("measures", ['["steps"]', '["value-pictures"]\nsnapshots = ["end"]'])
def test_a_world_that_cannot_be_finished_stops_the_experiment(monkeypatch, measures):
    monkeypatch.setattr(trials, "_MOST_STEPS_IN_VAIN", 100_000)
    with pytest.raises(InputError, match="no episode ended"):
        solvers.experiment(experiment(WALLED_IN.replace('["steps"]', measures) + "episodes = 1e6"))


def test_a_run_that_takes_more_than_its_share_stops_the_experiment_and_cut_episodes_are_told():
    with pytest.raises(InputError, match="more than its share"):
        solvers.experiment(experiment(WALLED_IN + "episodes = 100\nruns = 1e5"))
    figure = solvers.experiment(experiment(WALLED_IN + "episodes = 2\nruns = 2"))
    assert figure.notes() == ["The step cap cut 100% of the episodes short."]


def test_the_users_folder_is_listed_with_its_bad_files_and_run_by_name(tmp_path, monkeypatch):
    monkeypatch.setenv("BELLMAN_ARCADE_HOME", str(tmp_path))
    own_folder().mkdir()
    (own_folder() / "row.txt").write_text("S . G")
    (own_folder() / "mine.experiment").write_text(
        experiment(CLIFF.replace("cliff", "row.txt")).text, "utf-16"
    )
    (own_folder() / "torn.experiment").write_text("format = ")
    *_, mine, torn = list_experiments()
    assert (mine.name, torn.name) == ("mine", "torn") and "not valid TOML" in torn.caption
    assert len(curve(solvers.experiment("mine"), "return")) == 20


def test_the_manuals_example_runs():
    text = re.search("```toml\n(.*?)```", (ROOT / "docs/experiments.md").read_text("utf-8"), re.S)[1]
    curves = solvers.experiment(parse_experiment(text, "windy"), runs=5).curves("steps")
    assert [each.label for each in curves] == ["α = 0.1", "α = 0.5", "α = 0.9"]
    assert curves[1].y[150:200].mean() < curves[1].y[200:250].mean()


def test_a_gradient_bandit_needs_its_baseline_once_the_rewards_are_far_from_zero():
    figure = solvers.experiment("bandit-methods", runs=200, sliders={"mean": 4})
    assert curve(figure, "optimal", 2)[-100:].mean() > curve(figure, "optimal", 3)[-100:].mean() + 0.2
