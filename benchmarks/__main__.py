"""Times the engine and its peers on the same models, checks that they agree, and prints a Markdown table."""

import os
import platform
from argparse import ArgumentParser
from importlib.metadata import version
from pathlib import Path

from benchmarks import experiments, learning, peers, solving, whole_path
from benchmarks.table import HEADER, Options, line
from solvers.jit import stop_interpreting

_LIBRARIES = ("numba", "numpy", "quantecon", "mdpsolver", "bettermdptools")


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("maps", nargs="*", type=Path, help="more maps to solve")
    parser.add_argument("--quick", action="store_true", help="smaller and fewer models, and fewer peers")
    parser.add_argument("--only", action="append", metavar="TEXT", help="rows whose names hold this text")
    parser.add_argument("--seed", type=int, default=7, help="of the generated maps")
    arguments = parser.parse_args()

    stop_interpreting()
    peers.warm_up()
    versions = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, {versions}.\n")
    print(HEADER)
    options = Options(arguments.quick, arguments.seed, arguments.maps)
    for group in (solving, learning, experiments, whole_path):
        for benchmark in group.benchmarks(options):
            if not arguments.only or any(text in benchmark.name for text in arguments.only):
                print(line(benchmark, benchmark.measure()), flush=True)


if __name__ == "__main__":
    main()
