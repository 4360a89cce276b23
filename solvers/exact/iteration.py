"""Three iterative ways to evaluate a Markov chain that elimination would fill in.

Each answers only once it has bounded its error. `by_ordered_sweeps` returns None if that is slow to come.
The other two are generators: they yield None when they slow down, so that another method can take a turn.
"""

from collections.abc import Callable, Generator, Iterator
from functools import partial

import numpy as np

from solvers.exact.certificate import LONG
from solvers.exact.chain import Chain, as_model
from solvers.exact.ordering import mixes_quickly
from solvers.exact.reachability import Reachability
from solvers.exact.sweeping import Sweeper, initial_guess
from solvers.jit import kernel
from solvers.mdp import Floats, Model
from solvers.rounding import ROUNDING

_TURN = 16  # passes over the chain before another method may go on
_CLOSE = 1e-11  # the error that is accepted
_UNRESOLVED = 1e-14  # the probability that may be left of an episode still running
_LONGEST = 1e7  # steps; over more, rounding alone could add up to a visible error
_TOO_MANY_TO_ELIMINATE = 2000  # states; a densely connected chain of more can take minutes
_RETURN, _ENDED, _AT_HUB, _UNDER_WAY = range(4)

_Test = Callable[[Floats, Floats], bool]  # of an answer and the size of its residual


def by_ordered_sweeps(chain: Chain, gamma: float) -> Floats | None:
    """Sweep only where values still change, as `auto` does. None if they are slow to settle."""
    model = as_model(chain, gamma)
    if not len(chain.column) or mixes_quickly(model):
        return None
    steps = 1 / (1 - gamma) if gamma < 1 else np.inf
    if steps > LONG:
        counting = model._replace(reward=-np.ones_like(chain.reward))
        costs = _sweep_in_order(chain, counting, 0.5, _bounds_steps)
        if costs is None:
            return None
        steps = -2 * costs.min()
    return _sweep_in_order(chain, model, _CLOSE / steps, partial(_close, steps))


def _sweep_in_order(chain: Chain, model: Model, aim: float, enough: _Test) -> Floats | None:
    """The totals of the model's rewards, if they and their residual, of about `aim`, are `enough`."""
    guess = initial_guess(model) if model.gamma < 1 else 0.0
    sweeper = Sweeper(Reachability(model), np.ones_like(model.terminal), guess)
    for tightening in (20, 1000):
        settled = sweeper.settle(aim / tightening)
        totals = sweeper.values()
        if enough(totals, np.abs(model.reward - _times(chain, totals))):
            return totals
        if not settled:
            break
    return None


def by_gauss_seidel(chain: Chain) -> Iterator[Floats | None]:
    """Follow every episode until it has ended, or come to the most visited state, all but surely.

    On a track that state is the restart. A poor driver passes it 10¹² times, which costs nothing here:
    its value is the return of one attempt, divided by the probability that an attempt finishes.
    """
    hub = int(np.bincount(chain.column, minlength=1).argmax())
    table = np.zeros((len(chain.reward), 4))
    table[:, _UNDER_WAY] = 1.0
    table[hub] = 0.0, 0.0, 1.0, 0.0
    while True:
        before = table[:, _UNDER_WAY].sum()
        for _ in range(_TURN // 2):
            _sweep_to_and_fro(chain, table, hub)
            total, ended, _, under_way = _one_step(chain, table, hub)
            if max(under_way, table[:, _UNDER_WAY].max()) < _UNRESOLVED * ended:
                yield table[:, _RETURN] + table[:, _AT_HUB] * (total / ended)
        if not table[:, _UNDER_WAY].sum() < before / 4:
            yield None


def by_krylov(chain: Chain, arrivals: Floats | None = None) -> Iterator[Floats | None]:
    """The totals, or given `arrivals` the visits. The error is at most residual × expected steps."""
    ones = np.ones(len(chain.reward))
    steps = 2 * (yield from _bicgstab(chain, ones, False, _bounds_steps))

    def close_in_all(visits: Floats, residual: Floats) -> bool:
        return bool(_dot(residual, steps) <= 1e-7 * visits.sum())

    if arrivals is None:
        yield (yield from _bicgstab(chain, chain.reward, False, partial(_close, steps.max())))
    else:
        yield (yield from _bicgstab(chain, arrivals, True, close_in_all)).clip(min=0)


def _bounds_steps(_: Floats, residual: Floats) -> bool:
    """If (I − P)·steps ≥ ½ everywhere, no episode is expected to last more than 2·steps."""
    return bool(residual.max() <= 0.5)


def _close(steps: float, totals: Floats, residual: Floats) -> bool:
    """Whether the totals are proved, if no episode is expected to last more than `steps`."""
    left, size = residual.max(), np.abs(totals).max()
    # Over millions of steps no residual is small enough. Elimination does better, if it can finish.
    at_best = left <= ROUNDING * size and steps <= _LONGEST and len(totals) > _TOO_MANY_TO_ELIMINATE
    return bool((left + np.spacing(size)) * steps <= max(_CLOSE, 1e-12 * size) or at_best)


def _times(chain: Chain, vector: Floats, transposed: bool = False) -> Floats:
    """(I − P)·vector."""
    product = vector.copy()
    _subtract_moves(chain, vector, product, transposed)
    return product


def _bicgstab(chain: Chain, known: Floats, transposed: bool, enough: _Test) -> Generator[None, None, Floats]:
    """Van der Vorst's method for (I − P)·x = known. Returns x once it and its residual are `enough`.

    SciPy's cannot be resumed, and its threaded dot products would take the window's core.
    """
    times = partial(_times, chain, transposed=transposed)
    answer, residual, start, least = np.zeros_like(known), known, 0.0, np.inf
    shadow = np.random.default_rng(0).random(len(known))
    while True:
        with np.errstate(all="ignore"):
            for _ in range(_TURN // 2):
                # It starts afresh from the true residual once rounding has had time to creep in.
                if not 1e-16 * start < (size := _dot(residual, residual)) < 1e16 * start:
                    answer = answer if size <= 1e16 * start else np.zeros_like(known)
                    residual = direction = known - times(answer)
                    start, rho = _dot(residual, residual), _dot(shadow, residual)
                v = times(direction)
                alpha = _ratio(rho, _dot(shadow, v))
                s = residual - alpha * v
                t = times(s)
                omega = _ratio(_dot(t, s), _dot(t, t))
                answer = answer + alpha * direction + omega * s
                residual = s - omega * t
                before, rho = rho, _dot(shadow, residual)
                direction = residual + _ratio(rho * alpha, before * omega) * (direction - omega * v)
            left = np.abs(known - times(answer))
        if enough(answer, left):
            return answer
        if left.max() < least / 4:
            least = left.max()
        else:
            yield None


def _dot(one: Floats, other: Floats) -> float:
    return float(np.einsum("i,i", one, other))


def _ratio(above: float, below: float) -> float:
    return above / below if below else 0.0


@kernel
def _subtract_moves(chain: Chain, vector: Floats, product: Floats, transposed: bool) -> None:
    for row in range(len(vector)):
        entries = range(chain.first[row], chain.first[row + 1])
        if transposed:
            for entry in entries:
                product[chain.column[entry]] -= chain.probability[entry] * vector[row]
        else:
            onward = 0.0
            for entry in entries:
                onward += chain.probability[entry] * vector[chain.column[entry]]
            product[row] -= onward


@kernel
def _sweep_to_and_fro(chain: Chain, table: Floats, hub: int) -> None:
    for position in range(1 - len(table), len(table)):
        row = abs(position)
        if row != hub:
            table[row, 0], table[row, 1], table[row, 2], table[row, 3] = _one_step(chain, table, row)


@kernel
def _one_step(chain: Chain, table: Floats, row: int) -> tuple[float, float, float, float]:
    total, ended, at_hub, under_way = chain.reward[row], chain.leak[row], 0.0, 0.0
    for entry in range(chain.first[row], chain.first[row + 1]):
        probability, column = chain.probability[entry], chain.column[entry]
        total += probability * table[column, _RETURN]
        ended += probability * table[column, _ENDED]
        at_hub += probability * table[column, _AT_HUB]
        under_way += probability * table[column, _UNDER_WAY]
    # Subnormal numbers are a hundred times slower.
    return total, ended, at_hub if at_hub > 1e-200 else 0.0, under_way if under_way > 1e-200 else 0.0
