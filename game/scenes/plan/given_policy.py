"""The policy that policy evaluation is given, and the tab in which it is chosen and edited."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from game.scenes.plan.inspector import draw_heading
from game.scenes.policy_sources import RANDOM, UNIFORM, policy_sources
from game.services.jobs import Jobs
from game.ui.controls import button, dropdown
from game.ui.figures import figure
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.sliders import SLIDER_ROW, slider, steps
from game.views.panels.equation import action_name, draw_average
from solvers.errors import InputError
from solvers.exact import evaluate
from solvers.mdp import EXIT, Floats, Policy, state_count
from solvers.planning.policy_spec import PolicySpec
from solvers.problem import Problem
from solvers.worlds.description import Rule

if TYPE_CHECKING:
    from game.scenes.plan.scene import PlanScene

_AT_ONCE = 2000  # states that can be evaluated within a frame
_CHANCES = steps(0, 1, 0.05)


class Given(NamedTuple):
    problem: Problem
    spec: PolicySpec
    policy: Policy
    values: Floats
    notes: tuple[str, ...]


class GivenPolicy:
    """Follows the policy spec in the present world, and finds the exact values that the sweeps head for."""

    def __init__(self, jobs: Jobs) -> None:
        self.spec = PolicySpec()
        self._jobs = jobs
        self._latest: Given | None = None

    def notes_on(self, policy: Policy | None) -> tuple[str, ...]:
        return self._latest.notes if self._latest and self._latest.policy is policy else ()

    def for_problem(self, problem: Problem, *, wait: bool = False) -> Given | None:
        """None while a worker is at it."""
        if self._latest and self._latest.problem is problem and self._latest.spec is self.spec:
            return self._latest
        work = partial(_follow, problem, self.spec)
        if wait or state_count(problem.model) <= _AT_ONCE:
            self._jobs.cancel(self)
            self._latest = work()
            return self._latest
        if not self._jobs.busy(self):
            self._jobs.start(self, work, partial(setattr, self, "_latest"))
        return None


def _follow(problem: Problem, spec: PolicySpec) -> Given:
    notes: tuple[str, ...] = ()
    try:
        policy = spec.policy(problem)
    except InputError:
        notes = (f"{spec.source} does not fit the edited map, so the uniform policy stands in for it.",)
        policy = replace(spec, source=UNIFORM).policy(problem)
    return Given(problem, spec, policy, evaluate(problem.model, policy), notes)


def draw_policy_tab(ui: Ui, space: Space, scene: "PlanScene") -> None:
    problem, spec = scene.run.problem, scene.given.spec
    row = Space(ui, space.top())
    if spec.source == RANDOM:
        again = partial(scene.change_policy, PolicySpec(RANDOM, spec.seed + 1))
        button(ui, row.right(96), "Another", again, tip="Draw another random policy")
    elif spec.mixes:
        undo = partial(scene.change_policy, PolicySpec(spec.source))
        button(ui, row.right(96), "Reset", undo, tip="Forget the changes to this policy")
    dropdown(
        ui,
        row.rest,
        "Policy to evaluate",
        {
            name: title + ", changed" * (name == spec.source and bool(spec.mixes))
            for name, title in policy_sources(problem).items()
        },
        spec.source,
        lambda source: scene.change_policy(PolicySpec(source)),
        key="o",
    )
    backup = scene.inspector.backup
    draw_heading(ui, space.top(26), scene)
    if backup.options[0].action == EXIT:
        words = "A terminal offers no choice. Click another state to change its π(a | s)."
        ui.paragraph(words, space.top(60), colour=ui.colours.muted)
        return
    for option in backup.options:
        line = Space(ui, space.top(SLIDER_ROW))
        ui.text(
            f"Q {figure(option.q, scene.digits):>6}",
            line.right(92).midright,
            "midright",
            face="mono",
            colour=ui.colours.blue,
        )
        about = Rule(
            f"π({action_name(problem, option.action)})", "The chance of this action here", low=0, high=1
        )
        change = partial(scene.change_chance, backup.state, option.pair)
        taken = option.probability or 0
        slider(ui, line.rest, about, taken, _CHANCES, change, shown=figure(taken))
    draw_average(ui, space, backup.options, scene.digits)
