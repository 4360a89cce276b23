"""Starts child processes, in the same way from a checkout, an installed package and a frozen folder."""

import runpy
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

RUN_MODULE = "--run-module"  # a frozen program has no `python -m`, so it answers to this instead


def start_program(command: Sequence[str], **options: Any) -> subprocess.Popen[Any]:
    """As `subprocess.Popen`, but Windows opens no console for it, and ends it when this program ends."""
    if sys.platform == "win32":
        options["creationflags"] = options.get("creationflags", 0) | subprocess.CREATE_NO_WINDOW
    process = subprocess.Popen(command, **options)
    if sys.platform == "win32":
        from solvers.job_object import end_with_this_process

        end_with_this_process(process.pid)
    return process


def start_module(module: str, *arguments: str, **options: Any) -> subprocess.Popen[Any]:
    """As `python -m`, with this copy of the engine, and nothing imported from the current folder."""
    launcher = [RUN_MODULE] if getattr(sys, "frozen", False) else ["-P", __file__]
    return start_program([sys.executable, *launcher, module, *arguments], **options)


def run_module(module: str, *arguments: str) -> None:
    """The child's side of `start_module`."""
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))
    run_module(*sys.argv[1:])
