"""Play's state as TOML values, for lessons and `render`. docs/play.md lists the keys."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from game.scenes.play.cards import CROWD_SIZES
from game.scenes.play.choice import OPTIMAL, PLANNER, RANDOM, UNIFORM, Choice
from game.scenes.play.reels import Game
from game.scenes.play.words import MODES
from solvers.errors import InputError
from solvers.formats.tables import Table, typed, without_defaults
from solvers.mdp import EXIT, NOWHERE, pair_states
from solvers.policies import Place, painted, place_of, saved_policies, state_at
from solvers.problem import Problem
from solvers.settings import Settings

if TYPE_CHECKING:
    from game.scenes.play.scene import PlayScene


def describe(scene: "PlayScene") -> dict[str, Any]:
    problem, choice, reel = scene.problem, scene.shown.choice, scene.reel
    model, names = problem.model, problem.layout.action_names
    if choice.source == PLANNER:
        # The planner's run is not part of this moment, so its arrows are written out.
        pairs = ((scene.shown.policy > problem.optimum.policy) & (model.action != EXIT)).nonzero()[0]
        differing = zip(pair_states(model)[pairs].tolist(), model.action[pairs].tolist(), strict=True)
        choice = Choice(arrows={place_of(problem, state): names[action] for state, action in differing})
        if not np.array_equal(painted(problem, problem.optimum.policy, choice.arrows), scene.shown.policy):
            raise InputError(
                "A lesson holds one arrow a cell, and the planner's policy needs more. Choose another."
            )
    made: list[int] = reel.trajectory.steps(reel.end)["pair"].tolist() if isinstance(reel, Game) else []
    return without_defaults(
        {
            "policy": choice.source,
            "policy_seed": choice.seed or None,
            "arrows": [{"at": _written(place), "action": action} for place, action in choice.arrows.items()],
            "start": None if scene.start is None else _written(scene.start),
            "moves": [names[model.action[pair]] for pair in made],
            "paint": scene.brush,
        }
    ) | {
        "mode": scene.mode,
        "seed": scene.seed,
        "crowd": scene.crowd_size,
        "discounted": scene.discounted,
        "values": scene.hints,
    }


def restore(scene: "PlayScene", state: Mapping[str, Any]) -> None:
    """Nothing changes unless all of it can be read."""
    problem, table = scene.session.problem, Table(dict(state), "Play's view")
    assert problem is not None
    mode = _one_of(table.get("mode", str, next(iter(MODES))), MODES, "mode")
    policy = _one_of(
        table.get("policy", str, OPTIMAL), [OPTIMAL, RANDOM, UNIFORM, *saved_policies(problem)], "policy"
    )
    seed, policy_seed = (Settings(seed=table.get(key, int, 0)).seed for key in ("seed", "policy_seed"))
    arrows = dict(_arrow(problem, entry) for entry in table.get("arrows", list, []))
    start = table.optional("start", str if table.holds("start", str) else list)
    place = None if start is None else _place(problem, start)
    moves = [_action(problem, name) for name in table.get("moves", list, [])]
    size = table.get("crowd", int, min(CROWD_SIZES))
    _one_of(str(size), [*map(str, CROWD_SIZES)], "crowd")
    flags = [
        table.get(key, bool, usual) for key, usual in (("discounted", problem.endless), ("values", True))
    ]
    brush = table.get("paint", bool, False)
    table.finish()

    scene.mode, scene.seed, scene.start, scene.crowd_size, scene.brush = mode, seed, place, size, brush
    scene.discounted, scene.hints = flags
    scene.choose(Choice(policy, policy_seed, arrows))
    scene.wait_for_policy()
    if isinstance(game := scene.reel, Game):
        scene.playback.pause()
        for action in moves:
            game.turn(action)
            game.aim(game.time + 1)


def _written(place: Place) -> str | list[int]:
    return place if isinstance(place, str) else list(place)


def _one_of(value: str, known: Collection[str], what: str) -> str:
    if value not in known:
        raise InputError(f"{what} in Play's view is one of {', '.join(known)}, not {value!r}.")
    return value


def _place(problem: Problem, written: object) -> Place:
    place: Any = written
    if not isinstance(written, str):
        place = tuple(typed(part, int, "A row or column") for part in typed(written, list, "A cell"))
    if (not isinstance(place, str) and len(place) != 2) or state_at(problem, place) == NOWHERE:
        raise InputError(f"There is no state at {written!r} in this world.")
    return place  # type: ignore[no-any-return]


def _action(problem: Problem, name: object) -> int:
    names = problem.layout.action_names
    return names.index(_one_of(typed(name, str, "An action"), names, "An action"))


def _arrow(problem: Problem, entry: object) -> tuple[Place, str]:
    table = Table(entry, "an arrow")
    place = _place(problem, table.need("at", str if table.holds("at", str) else list))
    action = _action(problem, table.need("action", str))
    table.finish()
    return place, problem.layout.action_names[action]
