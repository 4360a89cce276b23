"""At γ = 1: which states are worth a number, and which +∞, −∞ or nothing that can be defined.

A player prefers them in this order: +∞, any number, undefined, −∞.
"""

from typing import NamedTuple

import numpy as np

from solvers.analysis.elimination import BALANCED
from solvers.analysis.improvement import improve
from solvers.analysis.lookahead import action_values
from solvers.analysis.routes import Routes
from solvers.mdp import NOWHERE, Flags, Floats, Ints, Model, Policy


class Fates(NamedTuple):
    values: Floats  # +∞, −∞ or NaN, and 0 for a number that is yet to be found
    choices: Ints  # attain the values that are not numbers; elsewhere they surely end, or stop (NOWHERE)
    resting: Flags  # by pair: it pays nothing, and can be followed by such pairs for ever


def find_fates(routes: Routes) -> Fates:
    model = routes.model
    if model.gamma < 1:
        first = model.first_pair[:-1].astype(np.int64)
        return Fates(np.zeros(len(first)), first, ~routes.every_pair())
    resting = routes.staying(~model.terminal, model.reward == 0)
    ends = model.terminal | routes.states_with(resting)
    farms = np.zeros_like(ends)
    farming = np.full(len(ends), NOWHERE)
    while True:
        sure, safe = routes.surely_toward(ends | farms)
        rich = routes.toward(farms, safe)
        looping = routes.staying(~model.terminal & ~rich.reaches, np.full(len(safe), model.reward.max() > 0))
        if not (model.reward[looping] > 0).any():
            balanced = np.zeros_like(looping)
            break
        # Free to stop anywhere, a player goes on for ever only round a loop that pays.
        inside = routes.states_with(looping)
        search = improve(routes, np.full(len(ends), NOWHERE), playing=inside, may_stop=inside)
        if not search.farms.any():
            balanced = routes.staying(~sure.reaches, looping & _breaks_even(routes, search.values))
            break
        farms |= search.farms
        farming[search.farms] = search.choices[search.farms]

    swinging = routes.states_with(balanced)
    torn = routes.toward(rich.reaches | swinging, routes.pairs_in(~sure.reaches))
    fates = [rich.reaches, sure.reaches, torn.reaches]
    return Fates(
        values=np.select(fates, [np.inf, 0.0, np.nan], -np.inf),
        choices=np.select(
            [model.terminal, farms, swinging, *fates],
            [model.first_pair[:-1], farming, routes.first_of(balanced), rich.pair, sure.pair, torn.pair],
            NOWHERE,
        ),
        resting=resting,
    )


def _breaks_even(routes: Routes, values: Floats) -> Flags:
    """The pairs that lose nothing against `values`. A loop of them gains exactly what it loses."""
    model, finite = routes.model, np.where(np.isfinite(values), values, 0.0)
    here = finite[routes.arrivals.owner]
    return np.asarray(here - action_values(model, finite) <= BALANCED * (here + np.abs(model.reward)))


def why_not_finite(model: Model, values: Floats, policy: Policy | None = None) -> dict[str, str]:
    """One sentence for each of "inf", "-inf" and "undefined" that is among the values.

    The values are those of `policy`, or without one the optimal ones.
    """
    if policy is None:
        reasons = {
            "inf": "+∞: a loop pays more than it costs, and with γ = 1 it can be farmed for ever.",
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
