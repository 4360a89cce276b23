"""The agent in its world: choosing an action, taking it, and going from one episode to the next."""

from solvers.chance import Dice, below, uniform
from solvers.jit import kernel
from solvers.learning.mind import CUT, EXPLORING, FINISHED, GOES_ON, GREEDY, STEERED, TRAIL_LENGTH, Mind
from solvers.mdp import NOWHERE, Floats, Ints, Model
from solvers.operators import arrive, draw_outcome, draw_start, pair_span, signed, terminal_value
from solvers.rounding import NEGLIGIBLE
from solvers.runs.clock import NO_ACTION, Record, end_round


@kernel
def row(model: Model, state: int) -> slice:
    """A state's row of a table: `q[row(model, s)]` is Q(s, ·)."""
    return slice(*pair_span(model, state))


@kernel
def largest(values: Floats | Ints) -> float:
    best = values[0]
    for index in range(1, len(values)):
        best = max(best, values[index])
    return float(best)


@kernel
def argmax(values: Floats, dice: Dice) -> int:
    """The position of the largest value. Ties break at random, or an untouched row would lean one way."""
    best = largest(values)
    ties = position = 0
    for index in range(len(values)):
        if values[index] == best:
            ties += 1
            position = index
    if ties > 1:
        for _ in range(below(dice, ties)):
            position -= 1
            while values[position] != best:
                position -= 1
    return position


@kernel
def epsilon_greedy(model: Model, mind: Mind, state: int) -> int:
    """The pair to take in a state: with chance ε any one, else one of the best."""
    greedy = signed(model.first_pair[state]) + argmax(mind.q[row(model, state)], mind.dice)
    return explore_around(model, mind, state, greedy)


@kernel
def explore_around(model: Model, mind: Mind, state: int, greedy: int) -> int:
    """A person's choice if there is one, else ε-greedy around the given pair. Notes b(a | s) in the agent."""
    agent, clock = mind.agent[0], mind.clock[0]
    first, end = pair_span(model, state)
    if clock.steer != NO_ACTION:
        wanted, clock.steer = clock.steer, NO_ACTION
        for pair in range(first, end):
            if model.action[pair] == wanted:
                agent.why, agent.chance = STEERED, 1.0
                return pair
    pair, agent.why = greedy, GREEDY
    if uniform(mind.dice) < agent.epsilon:
        pair, agent.why = first + below(mind.dice, end - first), EXPLORING
    agent.chance = agent.epsilon / (end - first) + (1.0 - agent.epsilon if pair == greedy else 0.0)
    return pair


@kernel
def take(model: Model, mind: Mind, pair: int) -> Record:
    """Take an action and observe R and S′. Returns the STEP, which `move_on` completes after the update."""
    agent = mind.agent[0]
    outcome = draw_outcome(model, pair, mind.dice)
    step = mind.trail[mind.clock[0].tick & (TRAIL_LENGTH - 1)]
    step.state, step.pair, step.outcome, step.why = agent.state, pair, outcome, agent.why
    step.reward, step.next = model.payoff[outcome], arrive(model, outcome, mind.dice)
    agent.steps += 1
    if model.terminal[step.next]:
        step.end = FINISHED
    else:
        step.end = CUT if agent.steps >= mind.tuning[0].max_steps else GOES_ON
    return step


@kernel
def move_on(model: Model, mind: Mind, step: Record) -> None:
    """S ← S′, or on to the next episode."""
    agent, clock = mind.agent[0], mind.clock[0]
    clock.tick += 1
    agent.state = step.next
    agent.earned += agent.discount * step.reward
    agent.discount = agent.discount * model.gamma if agent.discount > NEGLIGIBLE else 0.0
    if step.end != GOES_ON:
        if step.end == FINISHED:
            agent.earned += agent.discount * terminal_value(model, step.next)
        cut = 1.0 if step.end == CUT else 0.0
        end_round(clock, mind.log, (agent.earned, float(agent.steps), cut, float(agent.updates)))
        clock.phase += 1
        begin_episode(model, mind)


@kernel
def begin_episode(model: Model, mind: Mind) -> None:
    agent, tuning = mind.agent[0], mind.tuning[0]
    agent.state, agent.promised = draw_start(model, mind.dice), NOWHERE
    agent.steps = agent.updates = 0
    agent.earned, agent.discount = 0.0, 1.0
    progress = mind.clock[0].round / tuning.episodes
    # α holds for the first half: large steps carry values across the world, and small ones only refine them.
    agent.alpha = decayed(tuning.alpha, tuning.final_alpha, 2 * progress - 1)
    agent.epsilon = decayed(tuning.epsilon, tuning.final_epsilon, progress)


@kernel
def decayed(first: float, last: float, progress: float) -> float:
    """A value on its way from first to last. It slows as it arrives, which lets noise average out."""
    if progress <= 0.0:
        return first
    left = max(1.0 - progress, 0.0)
    return last + (first - last) * left * left
