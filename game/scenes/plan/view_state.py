"""What a lesson keeps of the Plan scene besides the world and the run."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from game.scenes.plan.given_policy import sources
from game.scenes.plan.layers import LAYERS
from solvers.errors import InputError
from solvers.formats.tables import Table, typed, without_defaults
from solvers.mdp import NOWHERE
from solvers.planning.recipe import Mix, Recipe
from solvers.policies import Place, place_of, state_at
from solvers.problem import Problem
from solvers.worlds.description import Rule

if TYPE_CHECKING:
    from game.scenes.plan.scene import PlanScene

_CHANCE = Rule("Chance", "", low=0, high=1)


def capture(scene: "PlanScene") -> dict[str, Any]:
    inspector, problem = scene.inspector, scene.run.problem
    state: dict[str, Any] = {"tab": scene.tab, "layer": scene.layers.name}
    if inspector.selected is not None:
        state["selected"] = _written(place := place_of(problem, inspector.selected))
        if inspector.selected != state_at(problem, place):
            state["selected_layer"] = inspector.companions.index(inspector.selected)
    if scene.tab == "chain":
        start = None if scene.chain.start is None else place_of(problem, scene.chain.start)
        state |= {
            "chain_start": start,
            "chain_step": scene.chain.step or None,
            "chain_paused": not scene.chain.playing,
        }
    if scene.planner.evaluates:
        recipe = scene.given.recipe
        chances = [{"at": _written(place), "actions": dict(mix)} for place, mix in recipe.mixes.items()]
        state |= {"policy": recipe.source, "policy_seed": recipe.seed or None, "chances": chances}
    return without_defaults(state)


def restore(scene: "PlanScene", state: Mapping[str, Any]) -> None:
    table, problem = Table(dict(state), "the Plan view"), scene.run.problem
    tab = _one_of(table, "tab", scene.tabs)
    layer = _one_of(table, "layer", LAYERS)
    place = _place(table.optional("selected", object))
    selected_layer = table.optional("selected_layer", int)
    recipe = Recipe(
        _one_of(table, "policy", sources(problem)),
        abs(table.get("policy_seed", int, 0)),
        dict(_mix(problem, entry) for entry in table.get("chances", list, [])),
    )
    chain_start, chain_step = table.optional("chain_start", str), table.get("chain_step", int, 0)
    scene.chain.playing = not table.get("chain_paused", bool, False)
    table.finish()
    scene.chain.begin_at(None if chain_start is None else _state(problem, chain_start))
    scene.chain.step = max(chain_step, 0)
    scene.inspector.select(None if place is None else _state(problem, place))
    if selected_layer is not None and (companions := scene.inspector.companions):
        scene.inspector.select(companions[selected_layer % len(companions)])
    scene.tab, scene.layers.name = tab, layer
    if recipe != scene.given.recipe:
        scene.change_policy(recipe)
        scene.given.for_problem(problem, wait=True)


def _one_of(table: Table, key: str, choices: Collection[str]) -> str:
    """The first choice is the default."""
    choice = table.get(key, str, next(iter(choices)))
    if choice not in choices:
        raise InputError(f"{key} in the Plan view is one of {', '.join(choices)}, not {choice!r}.")
    return choice


def _written(place: Place) -> list[int] | str:
    return place if isinstance(place, str) else list(place)


def _place(written: object) -> Place | None:
    if written is None or isinstance(written, str):
        return written
    if not isinstance(written, list) or len(written) != 2:
        raise InputError(f"A place is [row, column] or the name of a state, not {written!r}.")
    return typed(written[0], int, "A row"), typed(written[1], int, "A column")


def _state(problem: Problem, place: Place) -> int:
    if (state := state_at(problem, place)) == NOWHERE:
        raise InputError(f"This world has no state at {_written(place)!r}.")
    return state


def _mix(problem: Problem, entry: object) -> tuple[Place, Mix]:
    table = Table(entry, "an entry of chances")
    place = _place(table.need("at", object))
    assert place is not None
    mix = {name: float(_CHANCE.read(name, chance)) for name, chance in table.need("actions", dict).items()}
    table.finish()
    _state(problem, place)
    if not (mix.keys() <= set(problem.layout.action_names) and abs(sum(mix.values()) - 1) < 1e-6):
        names = ", ".join(problem.layout.action_names)
        raise InputError(f"The chances at {_written(place)!r} must be of {names}, and add up to 1.")
    return place, mix
