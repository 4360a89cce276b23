"""Bellman backups by hand: V(s) ← max over a of Σ p(s′, r | s, a) [r + γ V(s′)]."""

import numpy as np

from solvers.errors import InputError
from solvers.exact import action_values
from solvers.exact.explain import Option, explain_backup
from solvers.mdp import Floats, Model, max_by_state
from solvers.teaching.goals.goal import Backups
from solvers.teaching.goals.judge import acting_state, action_of
from solvers.teaching.goals.quiz import QuizJudge, QuizQuestion, wrong_choices
from solvers.teaching.numbers import number, operand, rounded
from solvers.text.decimals import half_up

_MOST_SWEEPS = 1000


def backed_up(model: Model, values: Floats) -> Floats:
    """What a backup would make of each state's value."""
    return max_by_state(model, action_values(model, values))


def first_values(model: Model) -> Floats:
    """Zero, except that an ending is already worth what it pays."""
    return np.where(model.terminal, model.reward[model.first_pair[:-1]], 0.0)


class BackupJudge(QuizJudge[Backups]):
    by_pair = False

    @classmethod
    def kernel_stages(cls, goal: Backups) -> tuple[str, ...]:
        return ("explain",)

    @property
    def rule(self) -> str:
        model = self.problem.model
        discount = f"{number(model.gamma)} × " if model.gamma < 1 else ""
        slips = ", averaged over where he may land" if (model.probability < 1).any() else ""
        return f"A move is worth its reward + {discount}the next cell's value{slips}. Take the best move."

    def ask(self) -> list[QuizQuestion]:
        if self.goal.sweeps > _MOST_SWEEPS:
            raise InputError(f"sweeps is at most {_MOST_SWEEPS:,}.")
        values, questions = first_values(self.problem.model), []
        for _ in range(self.goal.sweeps):
            values = backed_up(self.problem.model, values).round(2)  # as the board shows them
        for place in self.goal.states:
            questions.append(self._question(values, acting_state(self.problem, place)))
            values = questions[-1].after
        return questions

    def _question(self, values: Floats, state: int) -> QuizQuestion:
        options, gamma = explain_backup(self.problem.model, values, state).options, self.problem.model.gamma
        best, after = max(options, key=lambda option: option.q), values.copy()
        after[state] = right = round(half_up(best.q), 2) + 0.0
        meant = [option.terms[0] for option in options]
        richest = max(options, key=lambda option: option.terms[0].payoff + gamma * option.terms[0].value)
        lesser = max((option.q for option in options if option.q < best.q - 0.02), default=best.q)
        mistakes = {
            "That assumes that he never slips.": max(each.payoff + gamma * each.value for each in meant),
            "That is the move toward the best cell, but another is worth more.": richest.q,
            "That forgets to discount the next cell's value.": best.reward + best.expected_value,
            "That forgets the reward of the move itself.": gamma * best.expected_value,
            "That discounts the reward too, but it is paid at once.": gamma
            * (best.reward + best.expected_value),
            "That is one move's worth, but another is worth more.": lesser,
            "That is the average of the moves, but he takes the best.": float(
                np.mean([o.q for o in options])
            ),
            "That is only the reward. Add what comes after it.": best.reward,
            "That is the old value.": float(values[state]),
        }
        working = f"Moving {action_of(self.problem, best.pair)}: {self._sum(best)} = {rounded(right)}"
        text = "What is the new value of the marked cell?"
        return QuizQuestion(
            state, best.pair, values, after, text, right, wrong_choices(right, mistakes), working
        )

    def _sum(self, option: Option) -> str:
        discount = f"{number(option.discount)} × " if option.discount < 1 else ""
        returns = [f"{number(each.payoff)} + {discount}{operand(each.value)}" for each in option.terms]
        if len(returns) == 1:
            return returns[0]
        weighted = zip(option.terms, returns, strict=True)
        return " + ".join(f"{each.probability:.3g} × ({text})" for each, text in weighted)
