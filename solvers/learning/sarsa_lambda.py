"""SARSA(λ) with replacing traces (Singh and Sutton, 1996; Sutton and Barto, 2nd edition, section 12.7).

Only the traces that have not yet faded are kept, in a list, so a step costs the same in a world of any size.
"""

import math

import numpy as np

from solvers.jit import kernel
from solvers.learning.acting import move_on, take
from solvers.learning.learner import MOST_ECHOES, Echoes, Learner
from solvers.learning.mind import WAITING, Mind, Update
from solvers.learning.promising import keep_promise, previous_step, promise
from solvers.learning.sarsa import sarsa_update
from solvers.learning.soundness import Checks, in_model
from solvers.learning.updating import apply
from solvers.mdp import Model
from solvers.problem import Problem
from solvers.runs.clock import Limit, Record, Records, running
from solvers.runs.memory import Tables
from solvers.runs.run import Run
from solvers.runs.settings import Settings

TRACE = np.dtype([("pair", np.uint64), ("strength", np.float64)])
FADED = 1e-4


@kernel
def traced_update(old: float, trace: float, update: Update) -> float:
    """Q ← Q + α δ e: an earlier pair takes its share of the latest TD error."""
    return old + update.alpha * update.error * trace


@kernel
def _update(model: Model, mind: Mind, traces: Records, step: Record, next_pair: int) -> None:
    q, agent = mind.q, mind.agent[0]
    update = sarsa_update(q[step.pair], step.reward, q[next_pair], agent.alpha, model.gamma)
    decay = model.gamma * mind.tuning[0].trace_decay
    kept = 0
    for trace in traces[: agent.kept]:
        pair, strength = trace.pair, decay * trace.strength
        if pair != step.pair and strength >= FADED:
            q[pair] = traced_update(q[pair], strength, update)
            traces[kept].pair, traces[kept].strength = pair, strength
            kept += 1
    traces[kept].pair, traces[kept].strength = step.pair, 1.0
    agent.kept = kept + 1
    apply(mind, q, step.pair, update)


@kernel
def _learn(model: Model, mind: Mind, limit: Limit, traces: Records) -> None:
    agent = mind.agent[0]
    while running(mind.clock[0], limit):
        if agent.steps == 0:
            agent.kept = 0
        pair = keep_promise(model, mind)
        if agent.promised == WAITING:
            _update(model, mind, traces, previous_step(mind), pair)
        step = take(model, mind, pair)
        next_pair = promise(model, mind, step)
        if next_pair != WAITING:
            _update(model, mind, traces, step, next_pair)
        move_on(model, mind, step)


class SarsaLambda(Learner):
    name = "sarsa-lambda"
    title = "SARSA(λ)"
    ahead = "Q(s′,a′)"
    on_policy = True
    tunables = ("epsilon", "alpha", "trace_decay")
    pseudocode = (
        "each episode: e ← 0; choose a",
        "  until s is terminal:",
        "    take a; observe r, s′; choose a′",
        "    δ ← r + γ Q(s′,a′) − Q(s,a)",
        "    e ← γ λ e;  e(s,a) ← 1",
        "    Q += α δ e, for every pair",
        "    s ← s′; a ← a′",
    )
    update_line = 5
    learn = staticmethod(_learn)

    def tables(self, problem: Problem, settings: Settings, mind: Mind) -> Tables:
        most = min(len(mind.q), int(mind.tuning["max_steps"][0]))
        if (decay := problem.model.gamma * settings.trace_decay) < 1:
            most = min(most, 2 + int(math.log(FADED, max(decay, FADED))))
        return {"traces": np.zeros(most, TRACE)}

    def echoes(self, run: Run) -> Echoes:
        traces = run.memory.traces[: run.memory.agent["kept"][0]]
        caption = f"Traces: {max(len(traces) - 1, 0):,} earlier pairs take a share of the step"
        return Echoes(dict(traces[-MOST_ECHOES:].tolist()), caption)

    def checks(self) -> Checks:
        return {"traces": _traces_are_sound}


def _traces_are_sound(run: Run) -> bool:
    """The list has room only for traces that are distinct, of this episode, and fading as they should."""
    agent, traces = run.memory.agent[0], run.memory.traces
    kept = traces[: agent["kept"]]
    decay = run.problem.model.gamma * run.settings.trace_decay
    return bool(
        agent["kept"] <= min(len(traces), agent["steps"] or len(traces))
        and in_model(run, kept)
        and len(np.unique(kept["pair"])) == len(kept)
        and (kept["strength"][::-1] <= decay ** np.arange(len(kept)) * (1 + 1e-9)).all()
    )
