"""What a benchmark is, and how its result is printed."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from solvers.mdp import Floats

HEADER = "| work | ours | peer | ratio | target | met |\n| --- | ---: | --- | ---: | ---: | --- |"


class Options(NamedTuple):
    quick: bool
    seed: int
    maps: list[Path]


class Result(NamedTuple):
    ours: str
    peer: str = ""
    ratio: float | None = None


class Benchmark(NamedTuple):
    name: str
    measure: Callable[[], Result]
    target: float | None = None  # the least ratio


def line(benchmark: Benchmark, result: Result) -> str:
    ratio = "" if result.ratio is None else f"{result.ratio:,.{0 if result.ratio >= 100 else 1}f}×"
    target = met = ""
    if benchmark.target is not None and result.ratio is not None:
        target, met = f"{benchmark.target:g}×", "yes" if result.ratio >= benchmark.target else "**no**"
    return f"| {' | '.join([benchmark.name, result.ours, result.peer, ratio, target, met])} |"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def require_agreement(who: str, theirs: Floats, ours: Floats, tolerance: float) -> None:
    """A peer's values may end with one more state than ours."""
    gap = np.abs(theirs[: len(ours)] - ours).max()
    if not gap <= tolerance:
        raise SystemExit(f"The answers differ: {who} is {gap:.3g} from ours, and {tolerance:g} is allowed.")
