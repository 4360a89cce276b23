"""Migrates a step from format 1, so that it shows what its author saw.

Its learners had no aids, and its texts no line breaks or mathematics.
"""

from dataclasses import replace
from functools import cache, partial

from game.lessons.lesson import Step
from game.lessons.maths import reworded, verbatim

_USUAL_LEARNERS = {"learn": "q-learning", "race": "off-policy-mc"}


def from_format_1(step: Step) -> Step:
    step = reworded(step, lambda text: verbatim(" ".join(text.split())))
    runs = step.view.get("runs") if step.scene == "compare" else None
    if step.scene not in _USUAL_LEARNERS and not isinstance(runs, list):
        return step
    # These bring in kernels, which the launch must not wait for.
    from solvers.experiments.lineups import Entrant
    from solvers.formats.runs.format_1 import settings_of
    from solvers.learning import LEARNERS
    from solvers.problem import build

    problem = cache(partial(build, step.world))
    if isinstance(runs, list):
        entrants = [Entrant.from_text(str(run)) for run in runs]
        migrated = [
            each.changed(**settings_of(each.algorithm, each.settings, problem))
            if each.algorithm in LEARNERS
            else each
            for each in entrants
        ]
        return replace(step, view={**step.view, "runs": [each.text() for each in migrated]})
    if (learner := step.algorithm or _USUAL_LEARNERS[step.scene]) not in LEARNERS:
        return step  # staging it names the mistake
    return replace(step, settings=settings_of(learner, step.settings, problem))
