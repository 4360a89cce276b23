import pytest

from solvers.errors import InputError
from solvers.mdp import NOWHERE
from solvers.problem import build, match
from solvers.worlds.graph import GraphWorld, Transition


def graph(*moves, states=("a", "end"), **more):
    return build(GraphWorld(states=states, transitions=tuple(Transition(*move) for move in moves), **more))


def test_a_fair_bet_cannot_be_farmed():
    bet = [("a", "bet", "a", probability, pay) for probability, pay in ((0.1, 3), (0.3, -1), (0.6, 0))]
    assert graph(*bet, ("a", "leave", "end", 1, -1), gamma=1).optimum.values[0] == 0


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        (("a", "go", "end", 0.7, 0), "0.7"),
        (("a", "go", "end", float("nan"), 0), "nan"),
        (("a", "go", "end", 1, 1e308), "reward"),
        (("a", "go", "nowhere", 1, 0), "nowhere"),
    ],
)
def test_a_faulty_transition_is_refused(move, cause):
    with pytest.raises(InputError, match=cause):
        graph(move)


def test_states_and_actions_are_matched_by_name_across_an_edit():
    old = graph(("a", "go", "end", 1, 0), ("a", "wait", "a", 1, 0))
    moves = ("a", "wait", "a", 1, 0), ("a", "hop", "b", 1, 0), ("a", "go", "end", 1, 0)
    same = match(old, graph(*moves, states=("b", "end", "a")))
    assert same.states.tolist() == [NOWHERE, 1, 0]
    assert same.pairs.tolist() == [NOWHERE, 2, 1, NOWHERE, 0]


def test_a_state_that_loops_for_nothing_ends_an_undiscounted_graph():
    moves = ("a", "go", "a", 0.5, -1), ("a", "go", "end", 0.5, -1)
    assert graph(*moves, ("end", "stay", "end", 1, 0), gamma=1).optimum.values == pytest.approx([-2, 0])
    with pytest.raises(InputError, match="never ends"):
        graph(*moves, ("end", "stay", "end", 1, 1), gamma=1)
