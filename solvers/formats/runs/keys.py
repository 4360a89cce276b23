"""The names in a saved run, and where each is kept in the code.

The names on the left are the file format and never change. When the code renames something, only the
right side follows.
"""

import hashlib
from typing import Any

from numpy.typing import NDArray

from solvers.mdp import Model
from solvers.runs.run import Run

Columns = dict[str, NDArray[Any]]
"""Plain arrays by their stored key."""

# A key, and the path of its array in `Run.memory`, then after a colon the field.
KEYS = {
    "clock.steps": "clock:tick",
    "clock.episodes": "clock:round",
    "clock.phases": "clock:phase",
    "clock.log_row": "clock:log_row",
    "log.count": "log:rounds",
    "log.episode": "log:round",
    "log.step": "log:tick",
    "log.sums": "log:sums",
    "rng": "state.rng",
    "q": "q.entries",
    "update_counts": "state.counts",
    "agent.state": "state.agent:state",
    "agent.alpha": "state.agent:alpha",
    "agent.epsilon": "state.agent:epsilon",
    "agent.exploring_start": "state.agent:exploring_start",
    "agent.step_cap": "state.agent:step_cap",
    "agent.steps": "state.agent:steps",
    "agent.updates": "state.agent:updates",
    "agent.return": "state.agent:episode_return",
    "agent.discount": "state.agent:discount",
    "agent.probability": "state.agent:probability",
    "agent.why": "state.agent:why",
    "agent.next_pair": "state.agent:next_pair",
    "agent.listed": "state.agent:listed",
    "agent.steps_owed": "state.agent:steps_owed",
    "agent.rewarded": "state.agent:rewarded",
    "agent.edited_at": "state.agent:edited_at",
    "recent.state": "state.recent:state",
    "recent.pair": "state.recent:pair",
    "recent.outcome": "state.recent:outcome",
    "recent.reward": "state.recent:reward",
    "recent.next": "state.recent:next",
    "recent.why": "state.recent:why",
    "recent.end": "state.recent:end",
    "update.pair": "state.update:pair",
    "update.old": "state.update:old",
    "update.reward": "state.update:reward",
    "update.bootstrap": "state.update:bootstrap",
    "update.target": "state.update:target",
    "update.alpha": "state.update:alpha",
    "update.new": "state.update:new",
    # SARSA(λ)
    "traces.pair": "traces:pair",
    "traces.strength": "traces:strength",
    "traces.alpha": "traces:alpha",
    # Double Q-learning
    "second_q": "second_q.entries",
    "coin": "coin",
    # Dyna-Q
    "model.next": "learned_model.next_state",
    "model.reward": "learned_model.reward",
    "model.cumulative_counts": "learned_model.cumulative_counts",
    "model.visited": "learned_model.visited",
    "imagined.pair": "imagined:pair",
    "imagined.change": "imagined:change",
    "last_tried": "last_tried",
    # n-step methods
    "span.first": "span:first",
    "span.last": "span:last",
    "span.updates": "span:updates",
    # REINFORCE
    "baseline": "gradient.values",
    "mean_squares": "gradient.squares",
    "probabilities": "gradient.probabilities",
    "returns": "gradient.returns",
    "visits_in_episode": "gradient.visits",
    # Monte Carlo
    "episode.state": "episode.moves:state",
    "episode.pair": "episode.moves:pair",
    "episode.reward": "episode.moves:reward",
    "episode.probability": "episode.moves:probability",
    "first_visit": "first_visit",
    "total_weights": "tables.total_weights",
    "target": "tables.target",
    "state_visits": "tables.visits",
    "walk.moves": "tables.walk.summary:moves",
    "walk.used": "tables.walk.summary:used",
    "walk.stop": "tables.walk.summary:stop",
    "walk.greedy": "tables.walk.summary:greedy",
    "walk.tail": "tables.walk.summary:tail",
    "walk.truncated": "tables.walk.summary:truncated",
    "walk.exploring_start": "tables.walk.summary:exploring_start",
    "lines.time": "tables.walk.lines:time",
    "lines.state": "tables.walk.lines:state",
    "lines.pair": "tables.walk.lines:pair",
    "lines.probability": "tables.walk.lines:probability",
    "lines.G": "tables.walk.lines:G",
    "lines.W": "tables.walk.lines:W",
    "lines.C": "tables.walk.lines:C",
    "lines.n": "tables.walk.lines:n",
    "lines.step": "tables.walk.lines:step",
    "lines.old": "tables.walk.lines:old",
    "lines.new": "tables.walk.lines:new",
    # Bandits
    "arms.means": "env.means",
    "arms.settled": "env.settled",
    "average_reward": "average_reward",
    # The mountain car
    "car.position": "env.position",
    "car.velocity": "env.velocity",
    "car.latest": "env.latest",
    # Approximate Q-learning
    "weights": "q.weights",
    "games": "env.games",
    "features": "env.features.rows",
}
_KEY_OF = {place: key for key, place in KEYS.items()}
_NOT_STORED = ("clock:done", "clock:steer")  # the world decides the first, and the second lasts one tick


def columns_of(run: Run) -> Columns:
    """Views of all of a run's memory. An array that has no key yet is stored under its path."""
    places = {
        f"{path}:{field}" if field else path: array[field] if field else array
        for path, array in run.memory.items()
        for field in array.dtype.names or ("",)
    }
    return {_KEY_OF.get(place, place): view for place, view in places.items() if place not in _NOT_STORED}


def model_digest(model: Model) -> str:
    """The numbers of states and pairs in a file mean something only in the model that it was saved for."""
    digest = hashlib.sha256()
    for array in (
        *(model.first_pair, model.terminal, model.action, model.reward, model.first_outcome),
        *(model.successor, model.probability, model.payoff, model.effect, model.starts),
    ):
        digest.update(array.data)
    digest.update(f"{model.restart}{model.gamma}{model.pays_at_end}".encode())
    return digest.hexdigest()
