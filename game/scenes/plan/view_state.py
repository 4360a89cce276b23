"""What a lesson keeps of the Plan scene besides the world and the run."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from game.scenes.places import need_place, read_selection, read_state, selection_keys
from game.scenes.plan.layers import LAYERS
from game.scenes.policy_sources import UNIFORM, policy_sources
from game.services.view_state import LessonTable, written
from solvers.errors import InputError
from solvers.formats.tables import without_defaults
from solvers.planning.policy_spec import Mix, PolicySpec
from solvers.policies import Place, place_of
from solvers.problem import Problem
from solvers.worlds.description import Rule

if TYPE_CHECKING:
    from game.scenes.plan.scene import PlanScene

_CHANCE = Rule("Chance", "", low=0, high=1)


def capture(scene: "PlanScene") -> dict[str, Any]:
    inspector, problem = scene.inspector, scene.run.problem
    state: dict[str, Any] = {"tab": scene.tab, "layer": scene.layers.name}
    state |= selection_keys(problem, inspector.selected)
    if scene.tab == "chain":
        start = None if scene.chain.start is None else place_of(problem, scene.chain.start)
        state |= {
            "chain_start": start,
            "chain_step": scene.chain.steps.step or None,
            "chain_paused": not scene.chain.playback.playing,
        }
    if scene.run.evaluates:
        spec = scene.given.spec
        chances = [{"at": written(place), "actions": dict(mix)} for place, mix in spec.mixes.items()]
        state |= {"policy": spec.source, "policy_seed": spec.seed or None, "chances": chances}
    return without_defaults(state)


def restore(scene: "PlanScene", state: Mapping[str, Any]) -> None:
    table, problem = LessonTable(dict(state), "the Plan view"), scene.run.problem
    tab = table.one_of("tab", scene.tabs)
    layer = table.one_of("layer", LAYERS)
    selected = read_selection(table, problem)
    spec = PolicySpec(
        table.one_of("policy", policy_sources(problem), UNIFORM),
        table.count("policy_seed"),
        dict(_mix(problem, entry) for entry in table.get("chances", list, [])),
    )
    chain_start, chain_step = read_state(table, "chain_start", problem), table.count("chain_step")
    paused = table.get("chain_paused", bool, False)
    table.finish()
    scene.chain.begin_at(chain_start)
    scene.chain.steps.aim(chain_step)
    scene.chain.playback.playing = not paused
    scene.inspector.select(selected)
    scene.tab, scene.layers.name = tab, layer
    if spec != scene.given.spec:
        scene.change_policy(spec)
        scene.given.for_problem(problem, wait=True)


def _mix(problem: Problem, entry: object) -> tuple[Place, Mix]:
    table = LessonTable(entry, "an entry of chances")
    place = need_place(table, "at", problem)
    mix = {name: float(_CHANCE.read(name, chance)) for name, chance in table.need("actions", dict).items()}
    table.finish()
    if not (mix.keys() <= set(problem.layout.action_names) and abs(sum(mix.values()) - 1) < 1e-6):
        names = ", ".join(problem.layout.action_names)
        raise InputError(f"The chances at {written(place)!r} must be of {names}, and add up to 1.")
    return place, mix
