"""Q-learning (Watkins, 1989; Sutton and Barto, Reinforcement Learning, 2nd edition, section 6.5)."""

from solvers.jit import kernel
from solvers.learning.acting import epsilon_greedy, largest, move_on, row, take
from solvers.learning.learner import Learner
from solvers.learning.mind import Mind, Update
from solvers.learning.updating import apply, td_update
from solvers.mdp import Floats, Model
from solvers.runs.clock import Limit, running


@kernel
def q_learning_update(old: float, reward: float, next_row: Floats, alpha: float, gamma: float) -> Update:
    """Learn as if the best action came next, whatever the agent then does."""
    return td_update(old, reward, largest(next_row), alpha, gamma)


@kernel
def _learn(model: Model, mind: Mind, limit: Limit) -> None:
    q, agent = mind.q, mind.agent[0]
    while running(mind.clock[0], limit):
        pair = epsilon_greedy(model, mind, agent.state)
        step = take(model, mind, pair)
        update = q_learning_update(q[pair], step.reward, q[row(model, step.next)], agent.alpha, model.gamma)
        apply(mind, q, pair, update)
        move_on(model, mind, step)


class QLearning(Learner):
    name = "q-learning"
    title = "Q-learning"
    ahead = "max Q(s′,·)"
    pseudocode = (
        "for each episode: s ← a start",
        "  until s is terminal:",
        "    a ← ε-greedy in Q(s,·)",
        "    take a; observe r and s′",
        "    target ← r + γ max Q(s′,·)",
        "    Q(s,a) += α (target − Q(s,a))",
        "    s ← s′",
    )
    update_line = 5
    learn = staticmethod(_learn)
