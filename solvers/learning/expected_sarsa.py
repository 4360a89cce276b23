"""Expected SARSA (Sutton and Barto, Reinforcement Learning, 2nd edition, section 6.6)."""

from solvers.jit import kernel
from solvers.learning.acting import epsilon_greedy, largest, move_on, row, take
from solvers.learning.learner import Learner
from solvers.learning.mind import Mind, Update
from solvers.learning.updating import apply, td_update
from solvers.mdp import Floats, Model
from solvers.runs.clock import Limit, running


@kernel
def expected_sarsa_update(
    old: float, reward: float, next_row: Floats, epsilon: float, alpha: float, gamma: float
) -> Update:
    """Learn from the average over the next action, weighted as ε-greedy would choose it."""
    total = 0.0
    for value in next_row:
        total += value
    expected = (1.0 - epsilon) * largest(next_row) + epsilon * total / len(next_row)
    return td_update(old, reward, expected, alpha, gamma)


@kernel
def _learn(model: Model, mind: Mind, limit: Limit) -> None:
    q, agent = mind.q, mind.agent[0]
    while running(mind.clock[0], limit):
        pair = epsilon_greedy(model, mind, agent.state)
        step = take(model, mind, pair)
        next_row = q[row(model, step.next)]
        update = expected_sarsa_update(
            q[pair], step.reward, next_row, agent.epsilon, agent.alpha, model.gamma
        )
        apply(mind, q, pair, update)
        move_on(model, mind, step)


class ExpectedSarsa(Learner):
    name = "expected-sarsa"
    title = "Expected SARSA"
    ahead = "Σ π Q(s′,·)"
    on_policy = True
    pseudocode = (
        "for each episode: s ← a start",
        "  until s is terminal:",
        "    a ← ε-greedy in Q(s,·)",
        "    take a; observe r and s′",
        "    target ← r + γ Σ π Q(s′,·)",
        "    Q(s,a) += α (target − Q(s,a))",
        "    s ← s′",
    )
    update_line = 5
    learn = staticmethod(_learn)
