from importlib import resources

import numpy as np
import pytest

from solvers.catalogue import builtin_names, load_world, save_world
from solvers.errors import InputError
from solvers.exact import evaluate
from solvers.formats.policy import policy_text, read_policy
from solvers.problem import build

START_VALUES = {
    "pacman-4x4": 2.5237,
    "pacman-absorbing": 16.9374,
    "russell-norvig": 0.7053,
    "berkeley-book": 0.4907,
    "jumping-grid": 21.9775,
    "cliff": -13,
    "windy": -15,
    "dyna-maze": 0.95**13,
    "frozen-lake-4x4": 0.5420,
    "three-states": 18.9189,
    "exam-week": 10 - 2 / 0.6 - 2 / 0.7,
}


@pytest.mark.parametrize(("name", "value"), START_VALUES.items())
def test_known_answer(name, value):
    problem = build(load_world(name))
    assert problem.optimum.values[problem.model.starts[0]] == pytest.approx(value, abs=1e-4)


def test_every_shipped_map_is_listed_and_described():
    files = [each.name for each in resources.files("maps").iterdir() if each.name.endswith(".toml")]
    assert sorted(files) == sorted(f"{name}.toml" for name in builtin_names())
    assert all(load_world(name).about for name in builtin_names())


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean windy"):
        load_world("Windey")


def test_a_built_in_file_is_never_overwritten():
    path = resources.files("maps") / "cliff.toml"
    with pytest.raises(InputError, match="built-in"):
        save_world(load_world("cliff"), path)


@pytest.mark.parametrize(
    "text",
    [
        ">>>v\nv#>v\n>>>v\n^X>G",
        "Mine\n\n>;>;>;V\nv;;>;v\n>;>;>;v\n^;;>;\n",
        "→ → → ↓\n↓ # → ↓\n→ → → ↓\n↑ X → G",
        ">>>v \nv >v\n>>>v\n^ > \n",
    ],
)
def test_a_policy_file(text):
    problem = build(load_world("pacman-4x4"))
    policy = read_policy(text, problem)
    assert evaluate(problem.model, policy)[0] == pytest.approx(2.42836, abs=1e-5)
    assert policy_text(problem, policy) == problem.world.policies["Policy 3"]


@pytest.mark.parametrize(
    ("text", "message"),
    [(">>>v\nv#>v\n>>?v\n^X>G", "line 3: column 2"), (">>>v\nv#>\n>>>v\n^X>G", "line 2"), (">>>v", "1 rows")],
)
def test_a_faulty_policy_file(text, message):
    with pytest.raises(InputError, match=message):
        read_policy(text, build(load_world("pacman-4x4")))


def test_arrows_hold_in_every_layer_of_pickups():
    problem = build(load_world("mine-robot"))
    policy = read_policy(">>>>>>\n" * 5, problem)
    assert np.all(np.add.reduceat(policy, problem.model.first_pair[:-1].astype(int)) == 1)
