"""The file that a student starts from. Its docstrings are the contract that the exercises check."""

from pathlib import Path

from solvers.errors import InputError
from solvers.formats.saving import check_file_name

STARTER = '''\
"""Write any of these functions, then run:  bellman-arcade check THIS_FILE.py

A state is (row, column) on a grid, or a name in a graph. An action is a name, such as "left".
States need not offer the same actions.

`done` means that the episode ends with this step: `reward` is the last there is. Whatever a
table holds for the state after it must not be used.
"""


def bellman_backup(state, actions, V, gamma):
    """Return the new V[state], as in value iteration.

    actions[action]  a list of that action's outcomes: (probability, next_state, reward, done)
    V[state]         the values from the last sweep
    """
    raise NotImplementedError


def q_learning_update(Q, state, action, reward, next_state, done, alpha, gamma):
    """Learn from one step: change Q[state][action], or return its new value.

    Q[state]  a dictionary from each of that state's actions to its value; see .values()
    alpha     the step size
    """
    raise NotImplementedError


def monte_carlo_update(Q, C, episode, gamma):
    """Learn from one episode by off-policy Monte Carlo control: change Q and C in place.

    Use weighted importance sampling. The target policy is greedy in Q; there are no ties.

    C[state][action]  the sum of the weights W so far
    episode           a list of (state, action, reward, b), first step first, that ends in a terminal;
                      b is the probability with which the behaviour policy took that action
    """
    raise NotImplementedError


def sarsa_update(Q, state, action, reward, next_state, next_action, done, alpha, gamma):
    """Learn from one step by SARSA: change Q[state][action], or return its new value.

    next_action  what the agent does next, in next_state
    """
    raise NotImplementedError


def td_update(V, state, reward, next_state, done, alpha, gamma):
    """Learn from one step by TD(0): change V[state], or return its new value."""
    raise NotImplementedError


def approximate_q_update(weights, features, reward, next_features, done, alpha, gamma):
    """Learn from one step by Q-learning, where Q is the sum of weight * feature: change weights in place.

    weights[name], features[name]  a feature's weight, and its value for the state and action taken
    next_features[action][name]    its value for each action of the next state
    """
    raise NotImplementedError
'''


def write_starter(path: Path, text: str = STARTER) -> None:
    check_file_name(path)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{path} already exists, and was left as it is. Choose another name.") from None
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror}.") from error
