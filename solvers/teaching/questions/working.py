"""The working behind an answer, in words and real numbers.

Each function returns lines, the last of which stops just short of "= the answer". So the same working is a
hint after a wrong guess, and a proof once the answer is known.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby

from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.readout import latest_update
from solvers.exact.explain import Backup, Option, explain_backup
from solvers.learning.learner import Learner
from solvers.learning.state import Update
from solvers.mdp import EXIT, NOWHERE, Floats, Model, Policy, outcomes_of, pairs_of
from solvers.planning.planner import Planner
from solvers.planning.readings import sweep_status
from solvers.problem import Problem
from solvers.runs.run import Run
from solvers.runs.units import Unit
from solvers.teaching.numbers import number, operand
from solvers.text.words import counted

Working = list[str]

_LONGEST_EPISODE = 200  # steps
MOST_TERMS = 5  # of a sum that is written out


def _listed(parts: Sequence[str], joint: str = ", ") -> str:
    more = [f"{len(parts) - MOST_TERMS + 1:,} more"]
    return joint.join(parts if len(parts) <= MOST_TERMS else [*parts[: MOST_TERMS - 1], *more])


def _weighted_sum(terms: Iterable[tuple[float, float]]) -> str:
    return _listed([f"{number(weight)} × {operand(value)}" for weight, value in terms], " + ")


def _name(problem: Problem, action: int) -> str:
    return "end" if action == EXIT else problem.layout.action_names[action]


def _so_far(run: Run) -> str:
    return counted(run.round, run.units[Unit.ROUND])


def _action_values(problem: Problem, values: Iterable[tuple[int, float]]) -> str:
    return _listed([f"{number(q)} ({_name(problem, action)})" for action, q in values])


def look_ahead(option: Option) -> str:
    """Reward + discount × the expected value of the next state."""
    if not option.terms:
        return f"the reward of {number(option.reward)}, with nothing after it"
    if len(option.terms) == 1:
        ahead = operand(option.terms[0].value)
    else:
        likeliest = sorted(option.terms, key=lambda term: -term.probability)
        ahead = f"({_weighted_sum((term.probability, term.value) for term in likeliest)})"
    return f"{number(option.reward)} + {number(option.discount)} × {ahead}"


def expected_reward(option: Option) -> str:
    """An aside on how an action's reward comes about. Empty if every outcome pays the same."""
    if len({term.payoff for term in option.terms}) < 2:
        return ""
    return f", where the reward is {_weighted_sum((term.probability, term.payoff) for term in option.terms)}"


def of_action(problem: Problem, option: Option, which: str = "") -> Working:
    if option.action == EXIT and not option.terms:
        return ["The episode ends here.", f"Its value is {look_ahead(option)}"]
    name = f"“{_name(problem, option.action)}”{which}"
    return [
        f"Taking {name} is worth its reward + the discount × the expected next value:",
        look_ahead(option),
    ]


def of_backup(problem: Problem, backup: Backup) -> Working:
    taken = [each for each in backup.options if each.probability]
    if not taken:
        best = next((each for each in backup.options if each.best), backup.options[0])
        return of_action(problem, best, ", the best action,")
    if len(taken) == 1:
        return of_action(problem, taken[0], ", as the policy does,")
    worth = _action_values(problem, ((each.action, each.q) for each in taken))
    weighted = _weighted_sum((each.probability or 0.0, each.q) for each in taken)
    return [f"The actions are worth {worth}. Weight each by its probability:", weighted]


def of_starts(problem: Problem, values: Floats) -> Working:
    starts = problem.model.starts
    total = _listed([operand(value) for value in values[starts]], " + ")
    return [f"Each of the {len(starts)} starts is as likely, so take the mean:", f"({total}) / {len(starts)}"]


def of_policy(problem: Problem, values: Floats, state: int, policy: Policy) -> Working:
    """The Bellman equation of a policy, with its exact values."""
    if not math.isfinite(values[state]):
        return ["From here an episode may never end, and its rewards add up without limit.", "Its value"]
    if rewards := _certain_rewards(problem.model, state, policy):
        if (gamma := problem.model.gamma) == 1:
            runs = ((len([*same]), operand(reward)) for reward, same in groupby(rewards))
            terms = [f"{count} × {reward}" if count > 1 else reward for count, reward in runs]
            words = "Nothing is left to chance, so add up the rewards on the way:"
        else:
            later = [f"{number(gamma**delay)} × {operand(reward)}" for delay, reward in enumerate(rewards)]
            terms = [number(rewards[0]), *later[1:]]
            words = (
                f"Add up the rewards on the way, each multiplied by {number(gamma)} for every step of delay:"
            )
        if len(terms) <= MOST_TERMS:
            return [words, " + ".join(terms)]
    return of_backup(problem, explain_backup(problem.model, values, state, policy))


def _certain_rewards(model: Model, state: int, policy: Policy) -> list[float]:
    """Those of the episode that the policy plays from a state. Empty if it is long, or not certain."""
    rewards: list[float] = []
    while len(rewards) < _LONGEST_EPISODE and state != model.restart:
        taken = [pair for pair in pairs_of(model, state) if policy[pair]]
        following = {int(model.successor[outcome]) for outcome in outcomes_of(model, taken[0])}
        if len(taken) > 1 or len(following) > 1:
            break
        rewards.append(float(model.reward[taken[0]]))
        if not following:
            return rewards if rewards[-1] else rewards[:-1]
        state = following.pop()
    return []


def of_estimate(run: Run, state: int) -> Working:
    """How an algorithm came by its V of a state."""
    problem, value = run.problem, float(run.values()[state])
    if isinstance(run, Planner):
        backup = run.explain(state)
        if backup.pair == NOWHERE and math.isclose(backup.new, value, rel_tol=1e-4, abs_tol=1e-6):
            return of_backup(problem, backup)
    pairs, q = pairs_of(problem.model, state), run.action_values()
    keeps_q = not isinstance(run, Learner) or run.table == "Q"
    if keeps_q and len(pairs) > 1 and q[pairs].max() == value:
        held = _action_values(problem, ((problem.model.action[pair], q[pair]) for pair in pairs))
        return [f"After {_so_far(run)}, its estimates of the actions are {held}.", "The largest"]
    if update := _of_last_update(run, pairs, value):
        return update
    ahead = explain_backup(problem.model, run.values(), state)
    worth = _action_values(problem, ((each.action, each.q) for each in ahead.options))
    return [f"One step ahead of its present values, the actions are worth {worth}.", _held(run)]


def of_estimated_q(run: Run, state: int, pair: int) -> Working:
    problem = run.problem
    if update := _of_last_update(run, [pair], run.action_values()[pair]):
        return update
    option = option_of(problem, run.values(), state, pair)
    if math.isclose(option.q, run.action_values()[pair], rel_tol=1e-9):
        return of_action(problem, option)
    return [f"Updates move it toward {look_ahead(option)} = {number(option.q)}, on average.", _held(run)]


def option_of(problem: Problem, values: Floats, state: int, pair: int) -> Option:
    return next(each for each in explain_backup(problem.model, values, state).options if each.pair == pair)


def _held(run: Run) -> str:
    return f"Its estimate after {_so_far(run)}"


def _of_last_update(run: Run, pairs: Sequence[int], value: float) -> Working:
    """Nothing, unless a learner's last update gave one of these pairs this value."""
    if not (isinstance(run, Learner) and (last := run.last_update())):
        return []
    if last[0] not in pairs or last[1].new != value:
        return []
    return of_update(last[1], run.problem.model.gamma, bootstraps=run.bootstraps)


def of_update(update: Update, gamma: float, *, bootstraps: bool = True) -> Working:
    target = number(update.target)
    if bootstraps and math.isclose(update.reward + gamma * update.bootstrap, update.target):
        target = f"{number(update.reward)} + {number(gamma)} × {operand(update.bootstrap)} = {target}"
    return [
        f"The target is {target}. The estimate moves a share {number(update.alpha)} of the way to it:",
        f"{number(update.old)} + {number(update.alpha)} × ({number(update.target)} − {operand(update.old)})",
    ]


def of_weight(run: ApproximateQ, feature: str) -> Working:
    if (update := latest_update(run)) is None:
        return ["There has been no update in this maze yet.", "The weight, as it was set"]
    terms, (value, step) = update.terms, update.steps[feature]
    error = f"{number(terms.target)} − {operand(terms.old)} = {number(terms.error)}"
    before = run.weights[feature] - step
    return [
        f"The TD error is the target less the old estimate, {error}. Add α × TD error × feature:",
        f"{number(before)} + {number(terms.alpha)} × {operand(terms.error)} × {operand(value)}",
    ]


def of_count(run: Run) -> Working:
    tick, whole = run.units[Unit.TICK], run.units[Unit.ROUND]
    made = f"It has made {counted(run.tick, tick)}"
    if not run.round:
        return [f"{made}, and no whole {whole}.", "The count"]
    mean = number(run.tick / run.round)
    lines = [f"{made}, {mean} for each {whole}:", f"{run.tick:,} / {mean}"]
    if isinstance(run, Planner) and run.converged():
        change = number(sweep_status(run).change)
        lines[0] = (
            f"It stops once values hardly move: the last sweep's largest change was {change}. {lines[0]}"
        )
    return lines


def of_chance(problem: Problem, pair: int, to: int) -> Working:
    model, describe = problem.model, problem.layout.describe
    outcomes = sorted(outcomes_of(model, pair), key=lambda outcome: -model.probability[outcome])
    slips = len({int(model.effect[outcome]) for outcome in outcomes}) > 1

    def in_words(outcome: int) -> str:
        successor = int(model.successor[outcome])
        if slips:
            return _name(problem, model.effect[outcome])
        return "to the start" if successor == model.restart else f"to {describe(successor)}"

    ways = _listed(
        [f"{in_words(each)} with chance {number(model.probability[each])}" for each in outcomes], "; "
    )
    arriving = [each for each in outcomes if model.successor[each] == to]
    if len(arriving) == 1:
        total = f"Only going {in_words(arriving[0])} ends there, so the chance"
    else:
        terms = _listed([number(model.probability[each]) for each in arriving], " + ")
        total = (
            f"{len(arriving)} of these end there: {terms}" if arriving else "None ends there, so the chance"
        )
    return [f"“{_name(problem, model.action[pair])}” really goes {ways or 'nowhere'}.", total]


def of_policies(powers: dict[int, int]) -> Working:
    """`powers` holds the number of states with each number of actions."""
    if not powers:
        return ["No state offers a choice.", "The number of policies"]
    states = _listed([f"{count:,} with {actions} actions" for actions, count in powers.items()])
    product = _listed([f"{actions}^{count}" for actions, count in powers.items()], " × ")
    return [f"Each state chooses by itself, so the choices multiply. States: {states}.", product]


def of_best_action(problem: Problem, options: Sequence[Option]) -> Working:
    ranked = sorted(options, key=lambda option: -option.q)
    worth = _action_values(problem, ((each.action, each.q) for each in ranked))
    best = f"“{_name(problem, ranked[0].action)}”: {look_ahead(ranked[0])} = {number(ranked[0].q)}"
    return [f"With best play after them, the actions are worth {worth}.", best]


def of_worse_action(problem: Problem, option: Option) -> Working:
    name = _name(problem, option.action)
    return [
        f"With best play after it, “{name}” is worth its reward + the discount × the expected next value:",
        f"{look_ahead(option)} = {number(option.q)}. Another action is worth more.",
    ]
