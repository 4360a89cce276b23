"""What a set of homework can be asked for. The window reads this without importing numba."""

from solvers.worlds.description import Rule

KINDS = {
    "sweeps": "Values after k sweeps",
    "policy": "The greedy policy",
    "policy-iteration": "A step of policy iteration",
    "q-learning": "A Q-learning trace",
    "sarsa": "A SARSA trace",
    "monte-carlo": "Monte Carlo returns",
    "prediction": "TD(0) and Monte Carlo",
}
USUAL_KINDS = tuple(kind for kind in KINDS if kind not in ("sarsa", "prediction"))
USUAL_WITHOUT_CHOICE = ("sweeps", "prediction")  # where no state has two actions, as on the random walk

STUDENTS = Rule("Students", "How many sheets to make", low=1, high=2000, whole=True)
USUAL_STUDENTS = 30
