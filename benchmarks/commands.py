"""Whole commands by the clock, against `python -c "import numpy"`: python -m benchmarks.commands [TEXT ...]

Each row runs once untimed, which fills the cache, and then gives the best of three. With --empty it runs once
with an empty cache.
"""

import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks.models import city

_ROOT = Path(__file__).parents[1]
_STUDENTS = 20
_STUDENT = """
def td_update(V, state, reward, next_state, done, alpha, gamma):
    V[state] += alpha * (reward + gamma * (0 if done else V[next_state]) - V[state])
"""

# {inputs} is the folder of `_write_inputs`, and {out} a new one for each run.
COMMANDS = (
    "--help",
    "list",
    "solve pacman-4x4",
    "solve track-small",
    "solve {inputs}/city-64.csv --gamma 0.99 --json",
    "solve {inputs}/city-512.csv --gamma 0.99 --json",
    "evaluate russell-norvig --policy uniform --rollouts 10",
    "evaluate maze-medium --policy uniform --rollouts 1000",
    "train cliff --algorithm q-learning --episodes 500",
    "train track-small --algorithm off-policy-mc --episodes 100000",
    "compare russell-norvig --race policy-vs-value",
    "experiment maximization-bias",
    "render pacman-4x4 --out {out}/picture.png",
    "convert {inputs}/city-64.csv {out}/city.toml",
    "worksheet russell-norvig --students 30 --out {out}/sheets",
    "check {inputs}/class/1.py",
    "check {inputs}/class",
    "starter agent {out}/agent.py",
)
PROGRAMS = {
    "API: load": "import solvers; solvers.load('cliff')",
    "API: solve": "import solvers; solvers.solve(solvers.load('russell-norvig'))",
    "API: train": "import solvers; solvers.train(solvers.load('cliff'), 'sarsa', 10_000)",
}


def _write_inputs(folder: Path) -> None:
    for side in (64, 512):
        np.savetxt(folder / f"city-{side}.csv", city(side, 7).cells, "%d", ",")
    (folder / "class").mkdir()
    for number in range(1, _STUDENTS + 1):
        (folder / "class" / f"{number}.py").write_text(_STUDENT, encoding="utf-8")


def _seconds(words: list[str], inputs: str, *, empty: bool = False) -> float:
    with tempfile.TemporaryDirectory() as out:
        environment = os.environ | {"BELLMAN_ARCADE_HOME": out}
        environment |= {"BELLMAN_ARCADE_CACHE": out} if empty else {}
        command = [sys.executable, *(word.format(inputs=inputs, out=out) for word in words)]
        started = perf_counter()
        subprocess.run(command, cwd=_ROOT, env=environment, stdout=subprocess.DEVNULL, check=True)
        return perf_counter() - started


def _best(words: list[str], inputs: str) -> float:
    _seconds(words, inputs)
    return min(_seconds(words, inputs) for _ in range(3))


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.commands", description=__doc__)
    parser.add_argument("only", nargs="*", metavar="TEXT", help="rows whose names hold this text")
    parser.add_argument("--empty", action="store_true", help="with no kernel compiled")
    arguments = parser.parse_args()
    rows = {
        f"`{each.replace('{inputs}/', '').replace('{out}/', '')}`": ["main.py", *each.split()]
        for each in COMMANDS
    }
    rows |= {name: ["-c", program] for name, program in PROGRAMS.items()}
    with tempfile.TemporaryDirectory() as inputs:
        _write_inputs(Path(inputs))
        peer = _best(["-c", "import numpy"], inputs)
        print(f"| work | seconds | times `import numpy`, {peer:.2f} s |\n| --- | ---: | ---: |")
        for name, words in rows.items():
            if not arguments.only or any(text in name for text in arguments.only):
                ours = _seconds(words, inputs, empty=True) if arguments.empty else _best(words, inputs)
                print(f"| {name} | {ours:.2f} | {ours / peer:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
