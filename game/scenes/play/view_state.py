"""Play's state as TOML values, for lessons and `render`. docs/play.md lists the keys."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from game.scenes.places import need_place, read_place
from game.scenes.play.appraisal import PLANNER
from game.scenes.play.cards import CROWD_SIZES
from game.scenes.play.reels import Game
from game.scenes.play.words import MODES
from game.scenes.policy_sources import OPTIMAL, policy_sources
from game.services.view_state import LessonTable, chosen, written
from solvers.errors import InputError
from solvers.formats.tables import without_defaults
from solvers.mdp import EXIT, pair_states
from solvers.planning.policy_spec import PolicySpec
from solvers.policies import Place, place_of
from solvers.problem import Problem

if TYPE_CHECKING:
    from game.scenes.play.scene import PlayScene


def capture(scene: "PlayScene") -> dict[str, Any]:
    problem, choice, reel = scene.problem, scene.shown.choice, scene.reel
    model, names = problem.model, problem.layout.action_names
    if choice.source == PLANNER:
        # The planner's run is not part of this moment, so its arrows are written out.
        pairs = ((scene.shown.policy > problem.optimum.policy) & (model.action != EXIT)).nonzero()[0]
        differing = zip(pair_states(model)[pairs].tolist(), model.action[pairs].tolist(), strict=True)
        choice = PolicySpec(OPTIMAL).with_arrows(
            {place_of(problem, state): names[action] for state, action in differing}
        )
        if not np.array_equal(choice.policy(problem), scene.shown.policy):
            raise InputError(
                "A lesson holds one arrow a cell, and the planner's policy needs more. Choose another."
            )
    made: list[int] = reel.trajectory.steps(reel.end)["pair"].tolist() if isinstance(reel, Game) else []
    return without_defaults(
        {
            "policy": choice.source,
            "policy_seed": choice.seed or None,
            "arrows": [{"at": written(place), "action": action} for place, action in choice.arrows.items()],
            "start": written(scene.start),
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
    problem, table = scene.session.problem, LessonTable(dict(state), "the Play view")
    assert problem is not None
    mode, names = table.one_of("mode", MODES), problem.layout.action_names
    policy = table.one_of("policy", policy_sources(problem))
    seed, policy_seed = table.count("seed"), table.count("policy_seed")
    arrows = dict(_arrow(problem, entry) for entry in table.get("arrows", list, []))
    place = read_place(table, "start", problem)
    moves = [names.index(name) for name in table.each_of("moves", names)]
    size = table.get("crowd", int, min(CROWD_SIZES))
    chosen(str(size), [*map(str, CROWD_SIZES)], "crowd")
    flags = [
        table.get(key, bool, usual) for key, usual in (("discounted", problem.endless), ("values", True))
    ]
    brush = table.get("paint", bool, False)
    table.finish()

    scene.mode, scene.seed, scene.start, scene.crowd_size, scene.brush = mode, seed, place, size, brush
    scene.discounted, scene.hints = flags
    scene.choose(PolicySpec(policy, policy_seed).with_arrows(arrows))
    scene.app.jobs.finish(scene)
    if isinstance(game := scene.reel, Game):
        scene.playback.pause()
        for action in moves:
            game.turn(action)
            game.aim(game.time + 1)


def _arrow(problem: Problem, entry: object) -> tuple[Place, str]:
    table = LessonTable(entry, "an arrow")
    place = need_place(table, "at", problem)
    action = chosen(table.need("action", str), problem.layout.action_names, "action")
    table.finish()
    return place, action
