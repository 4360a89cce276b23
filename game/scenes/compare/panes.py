"""One run of Compare: what its board shows, and how it stands."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from game.scenes.estimates import Estimates
from game.services.greedy_curve import GreedyCurve
from game.services.jobs import Jobs
from game.ui.figures import brief, figure
from game.views.frame import Agent, Frame
from game.views.world_view import WorldView
from solvers.experiments.contest import greedy_route
from solvers.experiments.lineups import Entrant
from solvers.learning import Learner
from solvers.learning.grading import Sample
from solvers.learning.settings import STARTING_SETTINGS
from solvers.planning import Planner
from solvers.runs.timeline import Timeline


class Pane(ABC):
    def __init__(self, entrant: Entrant, timeline: Timeline[Any], view: WorldView, jobs: Jobs) -> None:
        self.entrant, self.timeline, self.view = entrant, timeline, view

    @property
    def setting_names(self) -> tuple[str, ...]:
        """Those that its sheet offers."""
        return tuple(self.timeline.run.sliders)

    @property
    def greedy_samples(self) -> Sequence[Sample]:
        return ()

    def update(self, elapsed: float) -> None:  # noqa: B027
        """Called on every frame, after the playback's."""

    @abstractmethod
    def filled(self, frame: Frame, with_q: bool, by_tick: bool) -> Frame:
        """The frame with what the run knows. `by_tick` says that the transport moves a tick at a time."""

    @abstractmethod
    def standing(self) -> str: ...


class PlannerPane(Pane):
    timeline: Timeline[Planner]

    def filled(self, frame: Frame, with_q: bool, by_tick: bool) -> Frame:
        run = self.timeline.run
        return replace(
            frame,
            values=run.values(),
            q=run.action_values() if with_q else None,
            policy=run.arrows() if self.view.detailed else None,
            focus=run.last_state() if by_tick and not run.done else None,
        )

    def standing(self) -> str:
        run = self.timeline.run
        if run.done:
            return f"{'done in' if run.converged() else 'not converged after'} {run.tick:,} backups"
        errors = run.curves().means["error"]
        return f"error {brief(errors[-1])}" if len(errors) else "first sweep"


class LearnerPane(Pane):
    timeline: Timeline[Learner]

    def __init__(self, entrant: Entrant, timeline: Timeline[Learner], view: WorldView, jobs: Jobs) -> None:
        super().__init__(entrant, timeline, view, jobs)
        self._greedy, self._estimates = GreedyCurve(timeline, jobs), Estimates(jobs, timeline.run)

    @property
    def setting_names(self) -> tuple[str, ...]:
        return (*super().setting_names, *STARTING_SETTINGS)

    @property
    def greedy_samples(self) -> Sequence[Sample]:
        return self._greedy.samples

    def update(self, elapsed: float) -> None:
        self._greedy.update()
        run, revision = self.timeline.run, self.timeline.revision
        self._estimates.update(run, elapsed, revision, arrows=self.view.detailed, marks=False)

    def filled(self, frame: Frame, with_q: bool, by_tick: bool) -> Frame:
        run, reading = self.timeline.run, self._estimates.reading
        return replace(
            frame,
            values=reading.values,
            q=reading.q if with_q else None,
            policy=reading.policy,
            agent=Agent(int(run.agent["state"])),
            path=greedy_route(run.problem.model, reading.q),
            untouched=run.in_force("initial_q"),
        )

    def standing(self) -> str:
        episode = f"episode {self.timeline.run.round + 1:,}"
        if (latest := self._greedy.latest) is None:
            return episode
        optimal = latest.grade.optimal_starts == len(latest.grade.starts)
        return f"{episode} · optimal" if optimal else f"{episode} · greedy {figure(latest.grade.value)}"


def make_pane(entrant: Entrant, timeline: Timeline[Any], view: WorldView, jobs: Jobs) -> Pane:
    return (LearnerPane if entrant.learns else PlannerPane)(entrant, timeline, view, jobs)
