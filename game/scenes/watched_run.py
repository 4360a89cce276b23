"""A learner's run as the panels of Learn and Race see it."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from game.services.greedy_curve import GreedyCurve
from game.services.playback import Playback
from game.ui.theme import Palette
from game.views.charts.chart import Chart
from game.views.charts.learning import learning_chart
from solvers.learning import Learner
from solvers.learning.grading import Grade
from solvers.mdp import start_value
from solvers.runs.timeline import Timeline

AnyLearner = TypeVar("AnyLearner", bound=Learner)


@dataclass(frozen=True)
class WatchedRun(Generic[AnyLearner]):
    timeline: Timeline[AnyLearner]
    playback: Playback
    curve: GreedyCurve

    @property
    def run(self) -> AnyLearner:
        return self.timeline.run

    @property
    def version(self) -> object:
        """Differs whenever what the learner knows may have changed."""
        return self.run, self.run.tick, self.timeline.revision

    @property
    def grade(self) -> Grade | None:
        """Of the greedy policy, as lately as it has been worked out."""
        return latest.grade if (latest := self.curve.latest) else None

    @property
    def optimum(self) -> float:
        return start_value(self.run.problem.model, self.run.problem.optimum.values)

    def chart(self, colours: Palette) -> Chart:
        rewound_to = self.run.round if self.timeline.tick < self.timeline.end else None
        return learning_chart(
            self.timeline.whole_curves(), self.curve.samples, self.optimum, colours, rewound_to
        )
