"""SARSA (Rummery and Niranjan, 1994; Sutton and Barto, Reinforcement Learning, 2nd edition, section 6.4)."""

from solvers.jit import kernel
from solvers.learning.acting import move_on, take
from solvers.learning.learner import Learner
from solvers.learning.mind import WAITING, Mind, Update
from solvers.learning.promising import keep_promise, previous_step, promise
from solvers.learning.updating import apply, td_update
from solvers.mdp import Model
from solvers.runs.clock import Limit, Record, running


@kernel
def sarsa_update(old: float, reward: float, next_q: float, alpha: float, gamma: float) -> Update:
    """Learn from the action that really comes next, exploring or not."""
    return td_update(old, reward, next_q, alpha, gamma)


@kernel
def _update(model: Model, mind: Mind, step: Record, next_pair: int) -> None:
    q, alpha = mind.q, mind.agent[0].alpha
    apply(mind, q, step.pair, sarsa_update(q[step.pair], step.reward, q[next_pair], alpha, model.gamma))


@kernel
def _learn(model: Model, mind: Mind, limit: Limit) -> None:
    while running(mind.clock[0], limit):
        pair = keep_promise(model, mind)
        if mind.agent[0].promised == WAITING:
            _update(model, mind, previous_step(mind), pair)
        step = take(model, mind, pair)
        next_pair = promise(model, mind, step)
        if next_pair != WAITING:
            _update(model, mind, step, next_pair)
        move_on(model, mind, step)


class Sarsa(Learner):
    name = "sarsa"
    title = "SARSA"
    ahead = "Q(s′,a′)"
    on_policy = True
    pseudocode = (
        "each episode: a ← ε-greedy(start)",
        "  until s is terminal:",
        "    take a; observe r and s′",
        "    a′ ← ε-greedy in Q(s′,·)",
        "    target ← r + γ Q(s′,a′)",
        "    Q(s,a) += α (target − Q(s,a))",
        "    s ← s′; a ← a′",
    )
    update_line = 5
    learn = staticmethod(_learn)
