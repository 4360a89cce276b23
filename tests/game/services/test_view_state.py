from dataclasses import dataclass
from typing import Annotated

import pytest

from game.services.view_state import ActionName, Count, OneOf, StatePlace, ViewState
from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.problem import build
from solvers.worlds.description import Rule

Share = Annotated[float, Rule("Share", "", low=0, high=1)]


@dataclass(frozen=True, kw_only=True)
class Mixture(ViewState):
    described_as = "a mixture"
    at: StatePlace
    shares: dict[str, Share]


@dataclass(frozen=True, kw_only=True)
class Sample(ViewState):
    described_as = "the sample view"
    tab: Annotated[str, OneOf(("one", "two"))] = "one"
    crowd: Annotated[int, OneOf((10, 100))] = 10
    seed: Count = 0
    values: bool = True
    table: bool | None = None
    start: StatePlace | None = None
    moves: tuple[ActionName, ...] = ()
    mixtures: tuple[Mixture, ...] = ()


@pytest.fixture(scope="module")
def cliff():
    return build(load_world("cliff"))


def test_what_is_read_is_written_back(cliff):
    given = {"tab": "two", "crowd": 100, "seed": 3, "values": False, "table": False, "start": [0, 1]}
    given |= {"moves": [cliff.layout.action_names[0]], "mixtures": [{"at": [1, 1], "shares": {"a": 0.5}}]}
    view = Sample.read(given, cliff)
    assert (view.start, view.mixtures) == ((0, 1), (Mixture(at=(1, 1), shares={"a": 0.5}),))
    assert view.as_toml() == given


def test_missing_keys_take_their_defaults_and_empty_ones_are_not_written():
    assert Sample.read({"tab": "TWO"}).as_toml() == {"tab": "two", "crowd": 10, "values": True}


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"tabs": "one"}, "Unknown key 'tabs' in the sample view, which takes: tab, crowd"),
        ({"tab": "three"}, "tab is one of one, two, not 'three'"),
        ({"crowd": 7}, "crowd is one of 10, 100"),
        ({"seed": -1}, "seed"),
        ({"values": 1}, "values in the sample view must be true or false"),
        ({"start": [99, 0]}, r"no state at \[99, 0\]"),
        ({"start": 3}, r"start is \[row, column\]"),
        ({"moves": ["jump"]}, "Each of moves is one of"),
        ({"mixtures": [{"shares": {}}]}, "at is missing: give"),
        ({"mixtures": [{"at": [0, 0]}]}, "shares is missing from a mixture"),
        ({"mixtures": [{"at": [0, 0], "shares": {"north": 2}}]}, "north"),
    ],
)
def test_a_bad_key_is_named(cliff, given, complaint):
    with pytest.raises(InputError, match=complaint):
        Sample.read(given, cliff)
