"""The form of a level's goal, made from the keys that its kind declares. A judge tries each version."""

from dataclasses import MISSING, fields, replace
from functools import partial
from typing import Any

from game.lessons.editor.editor import LessonEditor
from game.lessons.editor.form import Field, Form
from game.lessons.lesson import Step
from game.services.level import LEVEL
from game.services.session import solved
from game.ui.input import Action
from solvers.agents.features import FEATURES
from solvers.algorithms import SETTINGS
from solvers.errors import InputError
from solvers.problem import Problem
from solvers.teaching.goals.goal import GOALS, Goal, GoalKey, read_goal
from solvers.teaching.goals.judges import judge_for
from solvers.teaching.numbers import rounded
from solvers.worlds.description import GAMMA
from solvers.worlds.grid.description import STANDARD_TILES

KINDS = {
    "steer": "Steer the agent as well as can be",
    "paint": "Paint the best policy",
    "backup": "Do Bellman backups by hand",
    "order": "Choose the order of the backups",
    "update": "Do a learner's updates by hand",
    "tune": "Tune the rules to change the route",
    "build": "Place tiles to change the route",
    "learn": "Choose how an agent learns",
    "features": "Choose a learner's features",
    "drive": "Drive the fastest lap",
}
_PROSE = ("hint", "answer", "surprise")
_LAST = (*_PROSE, "solution")


class GoalForm(Form):
    part, kind_key = "goal", "kind"

    def __init__(self, editor: LessonEditor) -> None:
        step, self._lesson_before = editor.step, editor.lesson
        edited = (change.world for change in reversed(step.changes) if change.world)
        self._world = next(edited, step.world)  # the one on screen
        if not (kinds := self.kinds()):
            raise InputError(f"No kind of level can be set in a {self._world.noun}.")
        # A goal holds tuples where a file holds lists.
        given = step.goal.as_table() if step.goal else {"kind": next(iter(kinds))}
        entries = {key: [*value] if isinstance(value, tuple) else value for key, value in given.items()}
        super().__init__(editor, "Level", entries)
        self.refresh()
        editor.context.jobs.start((self, "world"), partial(solved, self._world), self._take, self._refuse)

    def close(self, then: Action | None = None) -> None:
        self.editor.carry_stars(self._lesson_before)
        super().close(then)

    def _take(self, problem: Problem) -> None:
        self.problem = problem
        if not self.closed:
            self.refresh()

    def _refuse(self, error: InputError) -> None:
        self.complaint = str(error)

    def kinds(self) -> dict[str, str]:
        return {name: title for name, title in KINDS.items() if self._world.kind in GOALS[name].worlds}

    def fields(self) -> dict[str, Field]:
        kind = GOALS[self.kind]
        defaults = {each.name: each.default for each in fields(kind) if each.default is not MISSING}
        defaults["title"] = f"{kind.verb} in {self._world.title}"
        keys = sorted(
            kind.catalogue().items(), key=lambda each: each[0] in _LAST and _LAST.index(each[0]) + 1
        )
        return {name: self._field(name, key, defaults.get(name)) for name, key in keys}

    def _field(self, name: str, key: GoalKey, default: object) -> Field:
        options = self._options(name) or {each: each for each in key.choices}
        shape: str = "words" if name in _PROSE else "line" if name == "title" else key.shape
        label = {"values": "Show the optimal values", "least": "Three stars take the least change"}.get(name)
        return Field(
            label or name.capitalize(),
            "menu" if options and shape == "text" else shape,
            key.meaning,
            options,
            default,
        )

    def _options(self, name: str) -> dict[str, str]:
        """What this world offers for a key."""
        world = self._world
        tiles = {tile.symbol: f"{tile.symbol}  {tile.name}" for tile in getattr(world, "tiles", ())}
        if name == "offered":
            return {each.name: each.label for each in FEATURES.values()}
        if name == "policy":
            return {"": "A blank board"} | {each: each for each in world.saved_policies}
        if name == "tile":
            return {"#": "#  wall"} | tiles
        if name in ("dials", "settings") and self.kind == "learn":
            return {"algorithm": "Algorithm"} | {each: about.label for each, about in SETTINGS.items()}
        if name == "dials":
            rules = {"gamma": GAMMA, **world.rules.catalogue()}
            own = dict([*tiles.items()][len(STANDARD_TILES) :])
            return {each: about.label for each, about in rules.items() if not about.choices} | own
        return {}

    def set(self, key: str, value: object) -> None:
        if key == "kind" and value != self.kind:  # the kinds read these differently
            self.entries |= dict.fromkeys(("solution", "dials"))
        super().set(key, value)

    def filled(self, table: dict[str, Any]) -> Step:
        goal, old = read_goal({"title": self.fields()["title"].default} | table), self.original
        return Step(world=self._world, scene=LEVEL, caption=old.caption, goal=goal, comments=old.comments)

    def emptied(self) -> Step:
        return replace(self.original, goal=None, scene="edit", view={"detail": False})

    def refresh(self) -> None:
        self._judged: Goal | None = None
        super().refresh()

    def work_out(self, step: Step) -> None:
        goal = self._judged = step.goal
        if not (goal and (problem := self.problem)):
            return

        def show(outcome: list[str] | InputError) -> None:
            if goal is self._judged and isinstance(outcome, InputError):
                self.complaint = str(outcome).removeprefix(f"The level “{goal.title}”: ")
            elif goal is self._judged and isinstance(outcome, list):
                self.preview = outcome

        self.editor.context.jobs.start(self, partial(_try, goal, problem), show, show)


def _try(goal: Goal, problem: Problem) -> list[str]:
    judge = judge_for(goal, problem)
    best = f"{judge.measure}, at best: {rounded(judge.best)}."
    return ["It can be won. OK lets you play it.", best, *judge.working(judge.solution)]
