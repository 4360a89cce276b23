"""One run of Compare: what its board shows, and how it stands."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from game.scenes.estimates import Estimates
from game.scenes.experience import experience_of
from game.scenes.shown_game import ShownGame
from game.services.greedy_curve import GreedyCurve
from game.services.jobs import Jobs
from game.services.playback import Playback
from game.ui.figures import brief, figure
from game.views.frame import Agent, Experience, Frame
from game.views.presenters import ExperiencePresenter, experience_presenter
from game.views.world_view import WorldView
from solvers.agents.approximate_q import ApproximateQ
from solvers.experiments.contest import greedy_route
from solvers.experiments.lineups import Entrant
from solvers.learning import Learner
from solvers.learning.grading import Sample
from solvers.learning.settings import STARTING_SETTINGS
from solvers.planning import Planner
from solvers.runs.timeline import Timeline
from solvers.worlds import World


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

    @property
    def remark(self) -> str:
        """What has to be said about its board, if anything."""
        return ""

    @property
    def trouble(self) -> str | None:
        """Why it has stopped short."""
        return None

    def update(self, elapsed: float, playback: Playback) -> None:  # noqa: B027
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
        own = self.timeline.run.catalogue()
        return (*super().setting_names, *(name for name in STARTING_SETTINGS if name in own))

    @property
    def greedy_samples(self) -> Sequence[Sample]:
        return self._greedy.samples

    def update(self, elapsed: float, playback: Playback) -> None:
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
            path=greedy_route(run.problem.model, reading.q) if run.table == "Q" else (),
            untouched=run.in_force("initial_q"),
        )

    def standing(self) -> str:
        episode = f"episode {self.timeline.run.round + 1:,}"
        if (latest := self._greedy.latest) is None:
            return episode
        if latest.grade.error is not None:
            return f"{episode} · error {brief(latest.grade.error)}"
        optimal = latest.grade.optimal_starts == len(latest.grade.starts)
        return f"{episode} · optimal" if optimal else f"{episode} · greedy {figure(latest.grade.value)}"


class FeaturesPane(Pane):
    """A learner of weights on a maze."""

    timeline: Timeline[ApproximateQ]

    def __init__(
        self, entrant: Entrant, timeline: Timeline[ApproximateQ], view: WorldView, jobs: Jobs
    ) -> None:
        super().__init__(entrant, timeline, view, jobs)
        self._game = ShownGame()

    @property
    def setting_names(self) -> tuple[str, ...]:
        return (*super().setting_names, "seed")

    @property
    def remark(self) -> str:
        if self._game.sample:
            return "Training is not shown move by move. These are sample games with the latest weights."
        return "These are the games that they are learning from."

    @property
    def trouble(self) -> str | None:
        return self.timeline.run.divergence

    def update(self, elapsed: float, playback: Playback) -> None:
        self._game.update(self.timeline.run, playback, elapsed)

    def filled(self, frame: Frame, with_q: bool, by_tick: bool) -> Frame:
        return self._game.frame(self.timeline.run, frame.time)

    def standing(self) -> str:
        run = self.timeline.run
        game = f"game {run.round + 1:,}"
        if run.divergence:
            return f"diverged in {game}"
        if not run.round:
            return game
        won, score = run.recent_mean("won"), run.recent_mean("score")
        return f"{game} · wins {won:.0%} · score {figure(score, 0 if abs(score) >= 100 else 1)}"


class ExperiencePane(Pane):
    """A run whose world's presenter shows it by what happens in it."""

    timeline: Timeline[Learner]

    _seen: Experience | None = None

    @property
    def presenter(self) -> ExperiencePresenter[World]:
        presenter = experience_presenter(self.timeline.run.problem.world)
        assert presenter is not None
        return presenter

    @property
    def setting_names(self) -> tuple[str, ...]:
        return (*super().setting_names, "seed")

    @property
    def remark(self) -> str:
        return self.presenter.legend

    def update(self, elapsed: float, playback: Playback) -> None:
        self._seen = experience_of(self.timeline.run, playback)

    def filled(self, frame: Frame, with_q: bool, by_tick: bool) -> Frame:
        return replace(frame, experience=self._seen)

    def standing(self) -> str:
        return self.presenter.standing(self.timeline.run)


def make_pane(entrant: Entrant, timeline: Timeline[Any], view: WorldView, jobs: Jobs) -> Pane:
    if experience_presenter(timeline.run.problem.world, entrant.algorithm):
        return ExperiencePane(entrant, timeline, view, jobs)
    kind = FeaturesPane if entrant.uses_features else LearnerPane if entrant.learns else PlannerPane
    return kind(entrant, timeline, view, jobs)
