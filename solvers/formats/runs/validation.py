"""Whether a run read from a file is safe to go on with. Kernels themselves check no bounds."""

from collections.abc import Iterator

import numpy as np

from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.environment import AT_START
from solvers.formats.runs.keys import Columns, columns_of
from solvers.learning.dyna_q import DynaQ
from solvers.learning.learner import Learner
from solvers.learning.n_step import NStep
from solvers.learning.off_policy_mc import OffPolicyMonteCarlo
from solvers.learning.recording import DROPPED
from solvers.learning.sarsa_lambda import SarsaLambda
from solvers.learning.state import EXPLORING_START, RECENT_STEPS, TRUNCATED, WAITING
from solvers.mdp import NOWHERE, pair_states, pairs_of, state_count
from solvers.runs.units import NEVER
from solvers.worlds.pacman import state as fields
from solvers.worlds.pacman.environment import PAIRS_PER_STATE
from solvers.worlds.pacman.maze import SCARED_MOVES, STOP, Maze
from solvers.worlds.pacman.rules import new_game


def first_invalid(run: Learner) -> str | None:
    """The first key that holds what no run could have put there."""
    columns, ranges = columns_of(run), whole_ranges(run)
    for key, column in columns.items():
        if not np.isfinite(column).all() or (key.endswith("counts") and (column < 0).any()):
            return key
        if key in ranges and not ((ranges[key][0] <= column) & (column <= ranges[key][1])).all():
            return key
    return next((key for key, holds in _relations(run, columns) if not holds), None)


def whole_ranges(run: Learner) -> dict[str, tuple[int, int]]:
    """The least and the greatest value of every column of whole numbers."""
    max_steps = run.state.hyperparameters.max_steps
    if isinstance(run, ApproximateQ):
        state, pair, outcome = 1, 2 * PAIRS_PER_STATE - 1, STOP
    elif not run.problem.has_model:
        state = run.problem.world.kept_states(run.env) - 1
        pair = outcome = run.env.pairs(state)[1] - 1
    else:
        model = run.problem.model
        state, pair, outcome = state_count(model) - 1, len(model.action) - 1, max(len(model.successor) - 1, 0)
    keys_by_range = (
        ((0, state), "agent.state recent.state recent.next episode.state lines.state model.visited"),
        ((0, state), "car.latest"),
        ((0, pair), "recent.pair episode.pair lines.pair traces.pair target walk.greedy"),
        ((NOWHERE, state), "model.next"),
        ((NOWHERE, pair), "update.pair imagined.pair"),
        ((WAITING, pair), "agent.next_pair"),
        ((0, outcome), "recent.outcome"),
        (
            (0, NEVER - 1),
            "clock.steps agent.updates agent.listed walk.moves walk.used lines.time first_visit",
        ),
        ((0, run.tick), "clock.episodes agent.edited_at log.step"),
        ((0, run.tick), "span.first span.last span.updates"),
        ((0, run.round), "log.count log.episode"),
        ((run.round, run.round), "clock.phases"),
        ((0, len(run.log) - 1), "clock.log_row"),
        ((1, max_steps), "agent.step_cap"),
        ((0, int(run.agent["step_cap"]) - 1), "agent.steps"),
        ((-max_steps - 100, NEVER), "agent.steps_owed"),
        ((0, EXPLORING_START), "agent.why recent.why"),
        ((0, TRUNCATED), "recent.end"),
        ((0, DROPPED), "walk.stop"),
        ((0, 1), "coin"),
        ((0, 2**64 - 1), "rng"),
        ((-(2**63), 2**63 - 1), "games"),
    )
    return {key: bounds for bounds, keys in keys_by_range for key in keys.split()}


def _relations(run: Learner, columns: Columns) -> Iterator[tuple[str, object]]:
    """What must hold between columns, once each is within its range."""
    if isinstance(run, ApproximateQ):
        yield "games", all(_is_sound(run.maze, game) for game in run.env.games)
        yield "games", np.array_equal(run.env.games[AT_START], new_game(run.maze))
        yield "agent.state", run.done or run.game[fields.STATUS] == fields.PLAYING
        yield "weights", np.abs(run.q.weights).max() < 1e100 and np.abs(run.env.features.rows).max() <= 100
        return
    if not run.problem.has_model:
        state, next_pair = int(run.agent["state"]), int(run.agent["next_pair"])
        yield "world", run.problem.world.is_sound(run.env)
        yield "agent.state", not run.env.is_terminal(state)
        yield "agent.next_pair", next_pair < 0 or next_pair in range(*run.env.pairs(state))
        return
    model, agent = run.problem.model, run.agent
    state, listed = int(agent["state"]), int(agent["listed"])
    yield "agent.state", run.done or not (model.terminal[state] or state == model.restart)
    yield "agent.next_pair", agent["next_pair"] < 0 or int(agent["next_pair"]) in pairs_of(model, state)
    if isinstance(run, NStep):
        yield "agent.listed", listed <= min(agent["steps"], RECENT_STEPS - 1)
    if "last_tried" in columns:
        yield "last_tried", (columns["last_tried"] <= run.tick).all()
    if "mean_squares" in columns:
        yield "mean_squares", (columns["mean_squares"] >= 0).all()
    if "episode.state" in columns:
        yield "episode", listed <= agent["steps"] and (columns["episode.probability"][:listed] > 0).all()
    if isinstance(run, OffPolicyMonteCarlo):
        yield "target", np.array_equal(pair_states(model)[columns["target"]], range(state_count(model)))
        yield "walk", columns["walk.used"] <= columns["walk.moves"]
    if isinstance(run, DynaQ):
        tried = np.unique(pair_states(model)[columns["model.next"] != NOWHERE])
        yield (
            "model",
            listed == len(tried) and np.array_equal(np.sort(columns["model.visited"][:listed]), tried),
        )
    if isinstance(run, SarsaLambda):
        # The list has room only for traces that are distinct, of this episode, and fading as they should.
        traces, decay = run.traces[:listed], model.gamma * run.settings.trace_decay
        yield "traces", listed <= min(len(run.traces), agent["steps"] or len(run.traces))
        yield "traces", len(np.unique(traces["pair"])) == listed
        yield "traces", (traces["strength"][::-1] <= decay ** np.arange(listed) * (1 + 1e-9)).all()


def _is_sound(maze: Maze, game: fields.Game) -> bool:
    """Whether everyone in a ghost game is within its maze."""
    ghosts = game[fields.FIRST_GHOST :][: fields.GHOST_SIZE * len(maze.homes)].reshape(-1, fields.GHOST_SIZE)
    spot, heading, halfway = (ghosts[:, field] for field in (fields.SPOT, fields.HEADING, fields.HALFWAY))
    largest = (
        (np.append(spot, game[fields.PACMAN]), len(maze.row) - 1),
        (np.append(heading, game[fields.FACING]), STOP),
        (halfway, 1),
        (ghosts[:, fields.TIMER], SCARED_MOVES),
        (game[fields.STATUS], fields.LOST),
    )
    return bool(
        all(np.all((numbers >= 0) & (numbers <= most)) for numbers, most in largest)
        and (maze.neighbours[spot, heading][halfway == 1] != NOWHERE).all()
        and np.isfinite(game[fields.SCORE].view(np.float64))
    )
