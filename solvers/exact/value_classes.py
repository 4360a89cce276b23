"""Value classes at γ = 1: which states are worth a number, and which +∞, −∞ or nothing that can be defined.

An agent prefers them in this order: +∞, any number, undefined, −∞.
"""

from typing import NamedTuple

import numpy as np

from solvers.exact.elimination import BALANCED
from solvers.exact.improvement import improve
from solvers.exact.lookahead import action_values
from solvers.exact.reachability import Reachability
from solvers.mdp import NOWHERE, Flags, Floats, Ints, Model, Policy


class ValueClasses(NamedTuple):
    values: Floats  # +∞, −∞ or NaN, and 0 for a number that is yet to be found
    choices: Ints  # attain the values that are not numbers; elsewhere they surely end, or stop (NOWHERE)
    zero_cycles: Flags  # by pair: it pays nothing, and can be followed by such pairs for ever


def classify_values(graph: Reachability) -> ValueClasses:
    """Find the positive, zero and cancelling cycles, then which states can or must reach each kind."""
    model = graph.model
    if model.gamma < 1:
        first = model.first_pair[:-1].astype(np.int64)
        return ValueClasses(np.zeros(len(first)), first, ~graph.every_pair())
    zero_cycles = graph.staying(~model.terminal, model.reward == 0)
    ends = model.terminal | graph.states_with(zero_cycles)
    positive = np.zeros_like(ends)
    cycling = np.full(len(ends), NOWHERE)
    while True:
        sure, safe = graph.surely_toward(ends | positive)
        gaining = graph.toward(positive, safe)
        looping = graph.staying(
            ~model.terminal & ~gaining.reaches, np.full(len(safe), model.reward.max() > 0)
        )
        if not (model.reward[looping] > 0).any():
            balanced = np.zeros_like(looping)
            break
        # Free to stop anywhere, an agent goes on for ever only round a positive cycle.
        inside = graph.states_with(looping)
        search = improve(graph, np.full(len(ends), NOWHERE), active=inside, may_stop=inside)
        if not search.on_positive_cycle.any():
            balanced = graph.staying(~sure.reaches, looping & _breaks_even(graph, search.values))
            break
        positive |= search.on_positive_cycle
        cycling[search.on_positive_cycle] = search.choices[search.on_positive_cycle]

    cancelling = graph.states_with(balanced)
    undefined = graph.toward(gaining.reaches | cancelling, graph.pairs_in(~sure.reaches))
    classes = [gaining.reaches, sure.reaches, undefined.reaches]
    return ValueClasses(
        values=np.select(classes, [np.inf, 0.0, np.nan], -np.inf),
        choices=np.select(
            [model.terminal, positive, cancelling, *classes],
            [
                model.first_pair[:-1],
                cycling,
                graph.first_of(balanced),
                gaining.pair,
                sure.pair,
                undefined.pair,
            ],
            NOWHERE,
        ),
        zero_cycles=zero_cycles,
    )


def _breaks_even(graph: Reachability, values: Floats) -> Flags:
    """The pairs that lose nothing against `values`. A loop of them gains exactly what it loses."""
    model, finite = graph.model, np.where(np.isfinite(values), values, 0.0)
    here = finite[graph.arrivals.owner]
    return np.asarray(here - action_values(model, finite) <= BALANCED * (here + np.abs(model.reward)))


def why_not_finite(model: Model, values: Floats, policy: Policy | None = None) -> dict[str, str]:
    """One sentence for each of "inf", "-inf" and "undefined" that is among the values.

    The values are those of `policy`, or without one the optimal ones.
    """
    if policy is None:
        reasons = {
            "inf": "+∞: a loop pays more than it costs, and with γ = 1 it can be repeated for ever.",
            "-inf": "−∞: no policy is sure to finish from there, and with γ = 1 the costs never stop.",
            "undefined": "Undefined (∞ − ∞): no policy is sure to finish; endless gains meet endless losses.",
        }
    else:
        reasons = {
            "inf": "+∞: this policy can loop for ever, gaining on every lap.",
            "-inf": "−∞: this policy can loop for ever, paying on every lap.",
            "undefined": "Undefined (∞ − ∞): under this policy endless gains meet endless losses.",
        }
    present = {"inf": values == np.inf, "-inf": values == -np.inf, "undefined": np.isnan(values)}
    return {kind: reason for kind, reason in reasons.items() if present[kind].any()}
