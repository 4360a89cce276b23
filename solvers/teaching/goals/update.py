"""Temporal-difference updates by hand: Q(S, A) ← Q(S, A) + α [R + γ × the next value − Q(S, A)]."""

from itertools import zip_longest

import numpy as np

from solvers.errors import InputError
from solvers.mdp import Floats, pairs_of
from solvers.runs.clock import Record
from solvers.simulation.trajectory import Trajectory
from solvers.teaching.goals.goal import Updates
from solvers.teaching.goals.judge import action_of
from solvers.teaching.goals.quiz import QuizJudge, QuizQuestion, wrong_choices
from solvers.teaching.goals.steer import MOST_MOVES, make_move, read_moves
from solvers.teaching.numbers import number, operand, rounded


class UpdateJudge(QuizJudge[Updates]):
    by_pair = True

    @property
    def rule(self) -> str:
        following = "the Q of his next move" if self.goal.rule == "sarsa" else "the next cell's best Q"
        gamma, alpha = number(self.problem.model.gamma), number(self.goal.alpha)
        return f"Target = reward + {gamma} × {following}. New Q = old Q + {alpha} × (target − old Q)."

    def ask(self) -> list[QuizQuestion]:
        if not 0 < self.goal.alpha <= 1:
            raise InputError(f"alpha is above 0 and at most 1, not {self.goal.alpha}.")
        model, steps, questions = self.problem.model, self._steps(), []
        q = np.where(model.action < 0, model.reward, 0.0)
        for step, following in zip_longest(steps, steps[1:]):
            if model.terminal[step["next"]]:
                following = None
            elif following is None and self.goal.rule == "sarsa":
                break  # the last move only tells the one before it what came next
            questions.append(self._question(q, step, following))
            q = questions[-1].after
        return questions[self.goal.given :]

    def _steps(self) -> list[Record]:
        episodes = [Trajectory(self.problem.model, 0, MOST_MOVES)]
        for name in read_moves(self.goal.moves):
            if episodes[-1].finished(episodes[-1].length):
                episodes.append(Trajectory(self.problem.model, len(episodes), MOST_MOVES))
            make_move(self.problem, episodes[-1], name)
        return [step for episode in episodes for step in episode.steps(episode.length)]

    def _question(self, q: Floats, step: Record, following: Record | None) -> QuizQuestion:
        gamma, alpha, sarsa = self.problem.model.gamma, self.goal.alpha, self.goal.rule == "sarsa"
        pair, reward, reached = int(step["pair"]), float(step["reward"]), int(step["next"])
        old, next_q = float(q[pair]), q[pairs_of(self.problem.model, reached)]
        best = float(next_q.max())
        taken = best if following is None else float(q[following["pair"]])
        bootstrap_value = taken if sarsa else best
        target = reward + gamma * bootstrap_value

        def toward(aim: float) -> float:
            return old + alpha * (aim - old)

        after = q.copy()
        after[pair] = right = round(toward(target), 2) + 0.0
        mistakes = {
            "That uses the next cell's best Q. SARSA uses the move that he really makes.": toward(
                reward + gamma * best
            ),
            "That uses the move that he makes next. Q-learning uses the best one.": toward(
                reward + gamma * taken
            ),
            "That is the target. Q moves only part of the way to it.": target,
            "That forgets to take the old Q off the target.": old + alpha * target,
            "That forgets to discount the next Q.": toward(reward + bootstrap_value),
            "That forgets what comes after the reward.": toward(reward),
            "That discounts the reward, but it is paid at once.": toward(gamma * (reward + bootstrap_value)),
            "That is the old Q.": old,
            "That looks further ahead than he can: he knows only the numbers on the board.": toward(
                float(self.problem.optimum.action_values[pair])
            ),
            "That is the move's true worth, which he has yet to learn.": float(
                self.problem.optimum.action_values[pair]
            ),
        }
        then = ""
        if following is not None and (sarsa or taken != best):  # otherwise it is neither needed nor a trap
            then = f" Next he will move {action_of(self.problem, following['pair'])}."
        move = action_of(self.problem, pair)
        text = f"He moves {move} and gets {number(reward)}.{then} What is the new Q of moving {move}?"
        working = (
            f"Target {number(reward)} + {number(gamma)} × {operand(bootstrap_value)} = {number(target)}, so "
            f"{number(old)} + {number(alpha)} × ({number(target)} − {operand(old)}) = {rounded(right)}"
        )
        wrong = wrong_choices(right, mistakes)
        return QuizQuestion(int(step["state"]), pair, q, after, text, right, wrong, working)
