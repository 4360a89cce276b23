"""Questions on learning from given experience. Each gives None if a student's numbers allow no good one."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, islice
from typing import Any

import numpy as np

from solvers.learning import Learner
from solvers.learning.mc_prediction import MonteCarloPrediction
from solvers.learning.off_policy_mc import OffPolicyMonteCarlo, weighted_importance_sampling_update
from solvers.learning.q_learning import QLearning
from solvers.learning.recording import record_episode
from solvers.learning.sarsa import Sarsa
from solvers.learning.td_zero import TdZero
from solvers.learning.trace import TraceStep
from solvers.mdp import pairs_of
from solvers.teaching.homework.experience import Step, episodes, listed, replayed, shown, terminals
from solvers.teaching.homework.question import SMALLEST_ANSWER, Draw, SheetAnswer, SheetQuestion, is_short
from solvers.teaching.numbers import number, operand
from solvers.teaching.questions.working import of_update

ALPHA = 0.5
_CANDIDATES = 4
_BEHAVIOUR = (0.1, 0.2, 0.25, 0.4, 0.5, 0.8)  # probabilities whose inverses are short
_FAR_BELOW = -1e9


def _experiences(draw: Draw) -> Iterator[list[Step]]:
    """Two episodes or one stretch, in which a step leads to a state that has been learned about."""
    earlier: list[Step] = []
    for episode in episodes(draw):
        steps, earlier = episode if draw.problem.endless else earlier + episode, episode
        if any(step.next == before.state for time, step in enumerate(steps) for before in steps[:time]):
            yield steps


def _replayed(learner: type[Learner], draw: Draw, steps: list[Step], **settings: Any) -> list[TraceStep]:
    return replayed(partial(learner, textbook=True, alpha=ALPHA, **settings), draw, steps)


def _maximum(draw: Draw, earlier: list[TraceStep], state: int) -> list[str]:
    """The working of max Q(state,·), where some of its actions have been learned about."""
    learned = {step.pair: step.update.new for step in earlier if step.update and step.state == state}
    row = [learned.get(pair, 0.0) for pair in pairs_of(draw.problem.model, state)]
    if not learned or len(row) == 1:
        return []
    return [f"max Q({draw.name(state)},·) = max({', '.join(map(number, row))}) = {number(max(row))}"]


def _trace(learner: type[Learner], bootstrap: str, draw: Draw) -> SheetQuestion | None:
    problem = draw.problem
    chosen: list[TraceStep] = []
    for steps in islice(_experiences(draw), _CANDIDATES):
        traced = _replayed(learner, draw, steps, initial_q=0)
        updates = [(step, step.update) for step in traced if step.update]
        if all(abs(update.new) >= SMALLEST_ANSWER for _, update in updates):
            chosen = traced
            builds = any(
                update.bootstrap and not problem.model.terminal[step.next] for step, update in updates
            )
            if builds and all(is_short(update.new) for _, update in updates):
                break
    if not chosen:
        return None
    answers: list[SheetAnswer] = []
    table: list[list[str | None]] = [["step", "episode", "s", "a", "r", "s′", "new Q(s,a)"]]
    for time, step in enumerate(chosen, 1):
        table.append([str(time), str(step.episode), *shown(draw, step), None if step.update else "not asked"])
        if step.update:
            label = f"step {time}: Q({draw.name(step.state)}, {draw.action(step.pair)})"
            facts = {"step": time, "action": draw.action(step.pair)}
            maximum = [] if learner.on_policy else _maximum(draw, chosen[: time - 1], step.next)
            working = [*maximum, *of_update(step.update, problem.model.gamma)]
            answers.append(SheetAnswer(label, step.state, step.update.new, working, facts))
    text = (
        f"Every Q starts at 0, and α = {number(ALPHA)}. After each step, Q(s,a) ← Q(s,a) + "
        f"α [r + γ {bootstrap} − Q(s,a)]"
        + (", where a′ is the action of the next step." if learner.on_policy else ".")
        + terminals(draw, chosen)
    )
    given_facts = {"alpha": ALPHA, "experiences": [listed(draw, step) for step in chosen]}
    return SheetQuestion(learner.title, text, answers, facts=given_facts, table=table, lines=2)


q_learning = partial(_trace, QLearning, "max Q(s′,·)")
sarsa = partial(_trace, Sarsa, "Q(s′,a′)")


def prediction(draw: Draw) -> SheetQuestion | None:
    """TD(0) and first-visit Monte Carlo learn V from the same episodes."""
    for steps in islice(_experiences(draw), _CANDIDATES):
        traced = _replayed(TdZero, draw, steps, initial_v=0)
        by_td, by_returns = _td_answers(draw, traced), _first_visit_answers(draw, steps)
        answers = [*by_td, *by_returns.values()]
        first_visits = {(step.episode, step.state) for step in traced}
        all_moved = len(by_returns) == len(first_visits)  # a return that equals V changes nothing
        if all_moved and all(abs(answer.value) >= SMALLEST_ANSWER for answer in answers):
            break
    else:
        return None
    table: list[list[str | None]] = [["step", "episode", "s", "r", "s′", "TD(0): V(s)", "Monte Carlo: V(s)"]]
    for time, step in enumerate(traced, 1):
        seen = [
            str(time),
            str(step.episode),
            draw.name(step.state),
            number(step.reward),
            draw.name(step.next),
        ]
        table.append([*seen, None, None if time in by_returns else "not asked"])
    text = (
        f"Two learners see the same episodes. For each, every V starts at 0, and α = {number(ALPHA)}. "
        "After each step, TD(0) sets V(s) ← V(s) + α [r + γ V(s′) − V(s)]. After each episode, first-visit "
        "Monte Carlo sets V(s) ← V(s) + α [G − V(s)], once for each state, where G is the discounted return "
        "from its first visit in that episode. Find each new V(s)." + terminals(draw, traced)
    )
    given = {"alpha": ALPHA, "experiences": [listed(draw, step) for step in traced]}
    return SheetQuestion("TD(0) and Monte Carlo", text, answers, facts=given, table=table, lines=2)


def _td_answers(draw: Draw, traced: list[TraceStep]) -> list[SheetAnswer]:
    return [
        SheetAnswer(
            f"step {time}, TD(0): {draw.of('V', step.state)}",
            step.state,
            step.update.new,
            of_update(step.update, draw.problem.model.gamma),
            {"step": time, "learner": TdZero.name},
        )
        for time, step in enumerate(traced, 1)
        if step.update
    ]


def _first_visit_answers(draw: Draw, steps: list[Step]) -> dict[int, SheetAnswer]:
    """Monte Carlo's new values, by the step of the visit. An episode's last step brings them all."""
    traced = _replayed(MonteCarloPrediction, draw, steps, initial_v=0)
    gamma, answers = draw.problem.model.gamma, {}
    for _, numbered in groupby(enumerate(traced, 1), lambda each: each[1].episode):
        times, episode = zip(*numbered, strict=True)
        states, last = [step.state for step in episode], episode[-1]
        paid = [*(step.reward for step in episode), float(draw.problem.optimum.values[last.next])]
        for state, old, new in last.changes:
            first = states.index(state)
            terms = list(enumerate(paid[first:] if paid[-1] else paid[first:-1]))
            written = " + ".join(_discounted(gamma**delay, reward) for delay, reward in terms)
            total = number(sum(gamma**delay * reward for delay, reward in terms))
            working = [
                f"G = {written} = {total}" if len(terms) > 1 else f"G = {total}",
                f"{number(old)} + {number(ALPHA)} × ({total} − {operand(old)})",
            ]
            label = f"step {times[first]}, Monte Carlo: {draw.of('V', state)}"
            facts = {"step": times[first], "learner": MonteCarloPrediction.name}
            answers[times[first]] = SheetAnswer(label, state, new, working, facts)
    return dict(sorted(answers.items()))


def _discounted(discount: float, reward: float) -> str:
    return operand(reward) if discount == 1 else f"{number(discount)} × {operand(reward)}"


def monte_carlo(draw: Draw) -> SheetQuestion | None:
    """The backward walk of off-policy Monte Carlo. Q starts so low that π adopts every action of it."""
    problem, gamma = draw.problem, draw.problem.model.gamma
    simple = (steps for steps in episodes(draw) if len({step.state for step in steps}) == len(steps))
    if not (steps := max(islice(simple, _CANDIDATES), key=len, default=[])):
        return None
    choices = [len(pairs_of(problem.model, step.state)) for step in steps]
    behaviour = [float(draw.rng.choice(_BEHAVIOUR)) if count > 1 else 1.0 for count in choices]
    run = OffPolicyMonteCarlo(problem, textbook=True, initial_q=_FAR_BELOW, max_steps=len(steps))
    run.episode.moves[:] = [(*step[:3], b) for step, b in zip(steps, behaviour, strict=True)]
    run.agent["steps"], later = len(steps), float(run.values()[steps[-1].next])
    record_episode(run.state, run.tables.walk, later, False)
    weighted_importance_sampling_update(run.env, run.q, run.state, run.episode, len(steps), later, run.tables)
    lines = run.last_walk().lines[::-1]
    if len(lines) < len(steps) or np.abs(lines["G"]).min() < SMALLEST_ANSWER:
        return None
    returns, weights = [*lines["G"].tolist(), later], lines["W"].tolist()
    answers: list[SheetAnswer] = []
    table: list[list[str | None]] = [["step", "s", "a", "r", "s′", "b(a|s)", "G", "W"]]
    for time, step in enumerate(steps):
        is_last, name = time == len(steps) - 1, f"step {time + 1}"
        table.append(
            [str(time + 1), *shown(draw, step), number(behaviour[time]), None, "1" if is_last else None]
        )
        working = [f"{number(step.reward)} + {number(gamma)} × {operand(returns[time + 1])}"]
        facts = {"step": time + 1, "measure": "return"}
        answers.append(SheetAnswer(f"{name}: G", step.state, returns[time], working, facts))
        if not is_last:
            working = [f"{number(weights[time + 1])} / {number(behaviour[time + 1])}"]
            facts = {"step": time + 1, "measure": "weight"}
            answers.append(SheetAnswer(f"{name}: W", step.state, weights[time], working, facts))
    text = (
        "A behaviour policy b played this episode. The target policy π takes each of its actions for "
        "certain. For each step, find the return G = r + γ × (the next step's G), and the weight W with "
        "which G counts toward Q(s,a): the product of π(a|s) / b(a|s) over all later steps. "
        f"After the last step, G is the value of the terminal, {number(round(later, 4))}."
    )
    given = {"experiences": [listed(draw, step) for step in steps], "behaviour": behaviour}
    return SheetQuestion("Monte Carlo returns and weights", text, answers, facts=given, table=table, lines=1)
