"""Makes policy iteration's first policy proper: one that is sure to end, so that γ = 1 can evaluate it."""

import numpy as np

from solvers.exact.reachability import Reachability
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Ints, Model
from solvers.planning.explicit_policy import switch_action
from solvers.planning.state import EVALUATING, POINTING, PlannerState
from solvers.planning.sweeps import count_backups


def begin_with_pointing(model: Model, planner: PlannerState, policy: Ints, way_out: Ints) -> None:
    """Fill in `way_out`. The run begins by pointing if any state needs that, and else by evaluating."""
    if not planner.progress["contracts"][0]:
        way_out[:] = _ways_out(model, policy, planner.infinities == 0)
    planner.progress["stage"] = POINTING if (way_out != NOWHERE).any() else EVALUATING


def _ways_out(model: Model, policy: Ints, finite: Flags) -> Ints:
    """A pair that heads for a terminal, for each state that cannot finish under `policy`; else NOWHERE.

    Finishing only by an unlikely slip does not count: it can take longer than any evaluation could last.
    """
    graph = Reachability(model)
    chosen = np.zeros(len(model.action), np.bool_)
    chosen[policy] = True
    outcome_pair = np.repeat(np.arange(len(chosen)), np.diff(model.first_outcome))
    likeliest = np.zeros(len(chosen))
    np.maximum.at(likeliest, outcome_pair, model.probability)
    likely = chosen[outcome_pair] & (model.probability == likeliest[outcome_pair])
    counts = np.bincount(outcome_pair[likely], minlength=len(chosen))
    intended = model._replace(
        first_outcome=np.concatenate([[0], np.cumsum(counts)]).astype(np.uint32),
        successor=model.successor[likely],
        probability=model.probability[likely],
    )
    sure, safe = graph.surely_toward(model.terminal)
    finishes = Reachability(intended).toward(model.terminal, chosen & safe).reaches
    # Where no terminal is sure, the best there can be is a loop that pays nothing.
    zero_cycles = graph.staying(~model.terminal, model.reward == 0)
    settling, _ = graph.surely_toward(sure.reaches | graph.states_with(zero_cycles))
    way_out = np.select(
        [sure.reaches, settling.pair != NOWHERE], [sure.pair, settling.pair], graph.first_of(zero_cycles)
    )
    return np.where(finishes | (way_out == policy) | ~finite, NOWHERE, way_out)


@kernel
def point_next_state(planner: PlannerState, policy: Ints, way_out: Ints) -> bool:
    """Turn the next state that cannot finish toward a terminal. Returns whether that was the last."""
    progress = planner.progress[0]
    state = _next_trapped(way_out, progress.cursor)
    switch_action(planner, policy, state, way_out[state], True)
    count_backups(planner, 1, state, 0.0)
    progress.cursor = _next_trapped(way_out, state + 1)
    return bool(progress.cursor == len(way_out))


@kernel
def _next_trapped(way_out: Ints, state: int) -> int:
    while state < len(way_out) and way_out[state] == NOWHERE:
        state += 1
    return state
