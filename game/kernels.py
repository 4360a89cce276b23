"""Gets the engine's kernels ready without freezing the window.

Compiling holds the GIL, so a second process fills the cache, and a thread here then loads from it.
"""

import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from threading import Event, Thread

import solvers


class Kernels:
    """Stages are the names in `solvers.warmup`: those asked for go first, and the rest follow."""

    def __init__(self, in_background: bool) -> None:
        self.compiling = False  # as opposed to loading from the cache
        self._in_background = in_background
        self._loaded: set[str] = set()
        self._wanted: list[str] = []
        self._asked = Event()
        self._thread: Thread | None = None
        self._compiler: subprocess.Popen[str] | None = None
        self._error: Exception | None = None
        self._stopped = False

    def ready(self, stages: Iterable[str]) -> bool:
        """Whether these stages can be called without a pause. If not, they move to the front."""
        if not self._in_background:
            return True
        if error := self._error:
            self._in_background = False
            raise error
        if missing := [stage for stage in stages if stage not in self._loaded]:
            self._wanted = missing + [stage for stage in self._wanted if stage not in missing]
            self._asked.set()
            self.start()
        return not missing

    def start(self) -> None:
        if self._in_background and self._thread is None:
            self._thread = Thread(target=self._work, daemon=True)
            self._thread.start()

    def stop(self) -> None:
        self._stopped = True
        if self._compiler:
            self._compiler.kill()

    def _work(self) -> None:
        try:
            self._prepare_all()
        except Exception as error:
            self._error = error

    def _prepare_all(self) -> None:
        from solvers import warmup

        uncached = [stage for stage in warmup.STAGES if not warmup.is_cached(stage)]
        while not self._stopped:
            self._asked.clear()
            asked = [stage for stage in self._wanted if stage not in self._loaded]
            if stage := next(iter(asked + uncached), None):
                if stage in uncached:
                    self._compile(stage)
                    uncached.remove(stage)
                if stage in asked and not self._stopped:
                    warmup.STAGES[stage]()
                    self._loaded.add(stage)
            else:
                if self._compiler:
                    self._compiler.communicate()
                    self._compiler = None
                self._asked.wait()

    def _compile(self, stage: str) -> None:
        if self._compiler is None or self._compiler.poll() is not None:
            self._compiler = subprocess.Popen(
                [sys.executable, "-m", "solvers.warmup"],
                cwd=Path(solvers.__file__).parent.parent,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        assert self._compiler.stdin is not None and self._compiler.stdout is not None
        self.compiling = True
        print(stage, file=self._compiler.stdin, flush=True)
        self._compiler.stdout.readline()
        self.compiling = False
