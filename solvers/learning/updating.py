"""The step that every learner takes: move an estimate part of the way toward a target."""

from solvers.jit import kernel
from solvers.learning.mind import Mind, Update
from solvers.mdp import Floats


@kernel
def td_update(old: float, reward: float, ahead: float, alpha: float, gamma: float) -> Update:
    """Q ← Q + α [R + γ · ahead − Q]. Temporal-difference methods differ only in what they see ahead."""
    target = reward + gamma * ahead
    error = target - old
    return Update(old, reward, ahead, target, error, alpha, old + alpha * error)


@kernel
def monte_carlo_update(old: float, episode_return: float, alpha: float) -> Update:
    """Q ← Q + α [G − Q]. The whole return is known, so nothing is left to estimate."""
    return td_update(old, episode_return, 0.0, alpha, 0.0)


@kernel
def apply(mind: Mind, q: Floats, pair: int, update: Update) -> None:
    """Write an update into a table, and keep its terms for the screen."""
    q[pair] = update.new
    mind.agent[0].updates += 1
    kept = mind.update[0]
    kept.pair = pair
    kept.old, kept.reward, kept.ahead, kept.target, kept.error, kept.alpha, kept.new = update
