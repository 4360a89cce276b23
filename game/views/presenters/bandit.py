"""Presents a bandit."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, cast

from game.ui.figures import figure, operand, plain
from game.ui.theme import Palette
from game.views.charts.chart import Chart, Reference
from game.views.frame import Experience, Spot
from game.views.presenters.bandit_painter import BanditPainter
from game.views.presenters.experience import ExperiencePresenter, Line, Scores, SpotTable
from solvers.problem import Problem
from solvers.text.words import counted
from solvers.worlds.bandit import Bandit
from solvers.worlds.bandit.payouts import Payouts

if TYPE_CHECKING:  # these import kernels, which the home screen does without
    from solvers.bandits import BanditLearner
    from solvers.learning import Learner
    from solvers.runs.run import Curves
    from solvers.worlds.bandit.environment import BanditEnvironment

_KEYS = "1234567890"
_LATELY = 100  # pulls


class BanditPresenter(ExperiencePresenter[Bandit]):
    painter = BanditPainter
    action_word = "arm"
    proportions = (5, 9)
    main_rules = ("deviation",)
    tabs_without_model = MappingProxyType({"play": "Pull the arms", "learn": "Watch it learn"})
    game_length, game_repeats, step_noun = 100, True, "pull"
    secret, reroll = "True means", "New arms"
    how_to_play = "Click an arm or hold it down, press its number, or use the arrow keys"
    keys_take_the_wheel = False
    learning_speed, racing_speed, race_measures = 3, 20, ("return", "estimate")
    legend = "Dots are payouts, thick bars are estimates, and grey shapes are the truth."
    spot_name = "Arm"

    @property
    def kind_and_size(self) -> str:
        return f"Bandit · {self.world.size}"

    @property
    def summary(self) -> str:
        return f"{self.world.size} · noise {plain(self.world.rules.deviation)}"

    def steering_keys(self, actions: Sequence[int]) -> dict[int, str]:
        return {action: _KEYS[action : action + 1] for action in actions}

    def incident(self, problem: Problem, state: int, outcome: int) -> None:
        return None

    def game_scores(self, seen: Experience, total: float, colours: Palette) -> Scores:
        payouts = _payouts(seen)
        scores = [
            ("Pulls left", str(self.game_length - len(seen.steps)), colours.text),
            ("Your score", figure(total, 1), colours.accent),
            ("The best arm would score about", figure(payouts.best_total, 1), colours.text),
        ]
        gap = [
            (
                "Due to your choices",
                figure(-payouts.regret, 1),
                colours.bad if payouts.regret else colours.good,
            ),
            (
                "Due to luck",
                figure(total - payouts.best_total + payouts.regret, 1, signed=True),
                colours.text,
            ),
        ]
        return scores + gap * seen.revealed

    def game_ending(self, seen: Experience) -> str:
        return f"{_payouts(seen).best_pulls} of your {len(seen.steps)} pulls were of the best arm."

    def update_heading(self, seen: Experience, pair: int) -> str:
        return f"Pulled arm {pair + 1}"

    def reason(self, learner: "Learner") -> str:
        from solvers.learning.state import GREEDY

        run = cast("BanditLearner", learner)
        if run.agent["why"] != GREEDY:
            return ""
        if run.probabilities() is not None:
            return f"its chance was {run.agent['probability']:.0%}"
        return "" if run.bonuses() is None else "the highest bound"

    def gist(self, learner: "Learner") -> str:
        run = cast("BanditLearner", learner)
        if run.probabilities() is not None:
            baseline = "0" if run.in_force("without_baseline") else "the average so far"
            return f"A payout above {baseline} makes its arm likelier, and one below makes it less likely."
        if run.bonuses() is not None:
            return "It pulls the arm whose estimate and bonus reach highest. Each pull shrinks that bonus."
        return "Each payout moves its estimate of that arm part of the way."

    def update_summary(self, learner: "Learner", colours: Palette) -> Scores:
        probabilities, latest = cast("BanditLearner", learner).probabilities(), learner.last_update()
        if probabilities is None or latest is None:
            return []
        return [
            ("It paid", figure(latest[1].reward), colours.blue),
            ("The baseline", figure(latest[1].bootstrap), colours.text),
            ("Its chance now", f"{probabilities[latest[0]]:.1%}", colours.violet),
        ]

    def holds(self, spot: Spot) -> bool:
        return len(spot) == 1 and spot[0] in range(1, len(self.world.means) + 1)

    def spot_beside(self, seen: Experience, spot: Spot | None, across: int, down: int) -> Spot:
        return ((_arm(seen, spot) + across) % len(self.world.means) + 1,)

    def update_rule(self, learner: "Learner") -> str:
        if cast("BanditLearner", learner).probabilities() is None:
            return "Q ← Q + α [R − Q]"
        return "H ← H + α (R − baseline)(1 − π)"

    def workings(self, learner: "Learner", colours: Palette) -> list[Line]:
        run = cast("BanditLearner", learner)
        arm, update = run.last_update() or (0, None)
        assert update is not None
        step, table = update.new - update.old, "Q" if run.probabilities() is None else "H"
        reward, before = figure(update.reward), update.old if table == "Q" else update.bootstrap
        error = update.reward - before
        alpha = (
            f"1/{run.counts()[arm]:.0f}"
            if run.state.hyperparameters.alpha_by_count
            else f"{update.alpha:.3g}"
        )
        share = "" if table == "Q" else f" × (1 − {run.agent['probability']:.2f})"
        tint = colours.good if error > 0 else colours.bad
        return [
            ("reward", "R", reward, colours.text),
            ("error", f"{reward} − {operand(before, 2)}", figure(error, signed=True), tint),
            ("step", f"{alpha} × {operand(error, 2)}{share}", figure(step, 3, signed=True), tint),
            (
                f"new {table}",
                f"{figure(update.old, 3)} + {operand(step, 3)}",
                figure(update.new, 3),
                colours.accent,
            ),
        ]

    def explain_spot(self, seen: Experience, spot: Spot | None, colours: Palette) -> SpotTable:
        run, arm = cast("BanditLearner", seen.learner), _arm(seen, spot)
        count, mean = int(run.counts()[arm]), run.env.means[arm]
        lines = [("true", "hidden from the agent", figure(mean), colours.muted)]
        if (estimates := run.estimates()) is not None:
            averages = run.state.hyperparameters.alpha_by_count
            how = "the average payout" if averages else "recent payouts count most"
            lines.append(("Q", how if count else "its initial value", figure(estimates[arm]), colours.accent))
            lines.append(("error", "Q − true", figure(estimates[arm] - mean, signed=True), colours.text))
            if (bonuses := run.bonuses()) is not None:
                how = f"{plain(run.in_force('confidence'))} × √(ln {run.tick + 1:,} / {count:,})"
                lines.append(("bonus", how, figure(bonuses[arm]), colours.violet))
                lines.append(("bound", "Q + bonus", figure(estimates[arm] + bonuses[arm]), colours.violet))
        if (probabilities := run.probabilities()) is not None:
            preference = run.q.entries[arm]
            lines.append(("H", "its preference", figure(preference), colours.accent))
            lines.append(
                ("π", f"exp {operand(preference, 2)} / Σ exp H", f"{probabilities[arm]:.1%}", colours.violet)
            )
        rows = [(label, [(how, colours.text), (result, ink)]) for label, how, result, ink in lines]
        return SpotTable(
            f"Arm {arm + 1}: {counted(count, 'pull')}", rows, "", "Click an arm to see its numbers."
        )

    def standing(self, learner: "Learner") -> str:
        steps = learner.recent_steps(_LATELY)
        if not len(steps):
            return "No pull yet"
        payouts = Payouts.of(steps["pair"], steps["reward"], cast("BanditLearner", learner).env.means)
        return f"Best arm in {payouts.best_pulls} of the last {len(steps)}"

    def chart(self, learner: "Learner", curves: "Curves", colours: Palette) -> Chart:
        from game.views.charts.learning import online_series

        means = cast("BanditLearner", learner).env.means
        return Chart(
            series=[online_series(curves, "reward", colours.blue)],
            references=[
                Reference("best arm", float(means.max()), colours.good),
                Reference("at random", float(means.mean()), colours.muted),
            ],
            x_label="pull",
        )


def _arm(seen: Experience, spot: Spot | None) -> int:
    """From 0: the spot's, or else the latest that was pulled."""
    return int(spot[0] - 1 if spot else seen.steps["pair"][-1] if len(seen.steps) else 0)


def _payouts(seen: Experience) -> Payouts:
    return Payouts.of(seen.steps["pair"], seen.steps["reward"], cast("BanditEnvironment", seen.env).means)
