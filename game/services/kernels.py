"""Gets the engine's kernels ready without freezing the window.

Compiling holds the GIL, so other processes fill the cache, and a thread here then loads from it. Meanwhile a
small world runs interpreted. One process compiles ahead, and a second is kept free for what is asked for.
"""

import gc
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import Condition, Thread, current_thread

from solvers import jit
from solvers.jit.stages import is_cached
from solvers.problem import Problem
from solvers.processes import start_module

_MOST_OUTCOMES, _MOST_STEPS = 6000, 10_000  # of a small problem. Monte Carlo keeps a whole episode
_MOST_OUTCOMES_IN_JOBS, _MOST_BYTES = 30_000, 8_000_000
# How long a job or a frame may interpret before it waits: while kernels are compiled, and while they load.
_COMPILING_SECONDS, _LOADING_SECONDS = 6.0, 0.5
# What a newcomer soon opens and cannot be interpreted well comes first.
_LIKELY_FIRST = ("exact", "track", "off-policy-mc", "racing", "rollouts", "arcade", "approximate-q")
_NICENESS_AHEAD, _NICENESS_ASKED = 15, 5


def is_small(problem: Problem | None) -> bool:
    """Whether a scene keeps its frame rate on this problem with interpreted kernels."""
    if problem is None or not problem.has_model:
        return False
    return len(problem.model.successor) <= _MOST_OUTCOMES and problem.default_max_steps <= _MOST_STEPS


def is_moderate(problem: Problem | None) -> bool:
    """As `is_small`, for a scene that leaves every pass over the whole model to a job."""
    if problem is None:
        return False
    return not problem.has_model or len(problem.model.successor) <= _MOST_OUTCOMES_IN_JOBS


def _start_behind_the_window(works_ahead: bool) -> subprocess.Popen[str]:
    """At a low priority, so that frames and other programs come first, and then what was asked for."""
    start = partial(start_module, "solvers.warmup", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    if sys.platform == "win32":
        priority = subprocess.IDLE_PRIORITY_CLASS if works_ahead else subprocess.BELOW_NORMAL_PRIORITY_CLASS
        return start(creationflags=priority)
    process, niceness = start(), _NICENESS_AHEAD if works_ahead else _NICENESS_ASKED
    with suppress(OSError):  # it has ended already
        os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + niceness)
    return process


class _Compiler:
    """A process that compiles the stages that it is told to. It is started when first needed."""

    def __init__(self, works_ahead: bool) -> None:
        self.works_ahead, self.busy = works_ahead, False
        self._process: subprocess.Popen[str] | None = None

    def compile(self, stage: str) -> None:
        if self._process is None or self._process.poll() is not None:
            self._process = _start_behind_the_window(self.works_ahead)
        process, self.busy = self._process, True
        assert process.stdin is not None and process.stdout is not None
        try:
            print(stage, file=process.stdin, flush=True)
            process.stdout.readline()
        finally:
            self.busy = False

    def stop(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()


class Kernels:
    """Stages are the names in `solvers.warmup`: those asked for go first, and the rest follow."""

    def __init__(self, in_background: bool) -> None:
        self._in_background = in_background and not jit.interpreting.always
        self._usual = replace(jit.interpreting)
        self._compilers: list[_Compiler] = []
        self._loader = Thread(target=self._repeat, args=(self._load_next,), daemon=True)
        self._changed = Condition()
        self._wanted: list[str] = []
        self._taken: set[str] = set()  # by a compiler
        self._compiled: set[str] = set()
        self._loaded: set[str] = set()
        self._error: Exception | None = None
        self._stopped = False

    @property
    def compiling(self) -> bool:
        """As opposed to loading from the cache."""
        return any(compiler.busy for compiler in self._compilers)

    def still_compiling(self, stages: Iterable[str]) -> bool:
        """Whether what needs these stages is being interpreted for want of them in the cache."""
        return self.compiling and not self._compiled.issuperset(stages)

    def ready(self, stages: Iterable[str], *, or_interpreted: bool = False) -> bool:
        """Whether these stages can be called without a pause. Those not yet loaded move to the front.

        With `or_interpreted`, the caller's work is light, or is done in a job, so it need not wait for them.
        """
        if not self._in_background:
            return True
        if error := self._error:
            self._in_background = False  # from now on, a kernel is compiled by whoever calls it
            self.stop()
            raise error
        missing = [stage for stage in stages if stage not in self._loaded]
        # What is interpreted moves to the front only once, so that it stays behind what somebody waits for.
        if urgent := [stage for stage in missing if not (or_interpreted and stage in self._wanted)]:
            with self._changed:
                self._wanted = urgent + [stage for stage in self._wanted if stage not in urgent]
                self._announce()
            self.start()
        if missing and or_interpreted:
            jit.this_thread.used = 0.0
        return or_interpreted or not missing

    def start(self) -> None:
        if self._in_background and not self._compilers:
            jit.interpreting.before_compiling, jit.interpreting.most_bytes = self._wait, _MOST_BYTES
            jit.interpreting.allowance = _COMPILING_SECONDS
            self._compilers = [_Compiler(works_ahead=True), _Compiler(works_ahead=False)]
            self._loader.start()
            for compiler in self._compilers:
                Thread(
                    target=self._repeat, args=(partial(self._compile_next, compiler),), daemon=True
                ).start()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
        vars(jit.interpreting).update(vars(self._usual))
        for compiler in self._compilers:
            compiler.stop()

    def _wait(self, loaded: Callable[[], bool]) -> None:
        """Hold up a call that is too long to interpret, until all that is wanted is in the cache.

        It must not count on the loader, which may need a lock that the caller holds.
        """
        if current_thread() is not self._loader:
            with self._changed:
                self._changed.wait_for(
                    lambda: (
                        loaded() or self._compiled.issuperset(self._wanted) or self._error or self._stopped
                    )
                )

    def _repeat(self, work: Callable[[], None]) -> None:
        while not (self._stopped or self._error):
            try:
                work()
            except Exception as error:
                self._error = error
            with self._changed:
                self._announce()

    def _announce(self) -> None:
        """A stage has been asked for, compiled or loaded. The caller holds the lock."""
        if not self._stopped:
            in_cache = self._compiled.issuperset(self._wanted)
            jit.interpreting.allowance = _LOADING_SECONDS if in_cache else _COMPILING_SECONDS
        self._changed.notify_all()

    def _compile_next(self, compiler: _Compiler) -> None:
        stage = self._take(self._ahead() if compiler.works_ahead else [], compiler)
        if not (self._stopped or is_cached(stage)):
            compiler.compile(stage)
        self._compiled.add(stage)

    def _ahead(self) -> list[str]:
        if not self._taken.issuperset(_LIKELY_FIRST):
            return list(_LIKELY_FIRST)
        from solvers import warmup  # all of the engine, which the launch does without

        return list(warmup.STAGES)

    def _take(self, stages: list[str], compiler: _Compiler) -> str:
        """The next stage to compile. Once all are done it ends the process, and waits to be asked."""
        with self._changed:
            while True:
                if stage := next((each for each in self._wanted + stages if each not in self._taken), None):
                    self._taken.add(stage)
                    return stage
                if self._compiled == self._taken:
                    compiler.stop()
                self._changed.wait()

    def _due(self) -> list[str]:
        return [stage for stage in self._wanted if stage in self._compiled and stage not in self._loaded]

    def _load_next(self) -> None:
        with self._changed:
            due = self._changed.wait_for(self._due)
        if not self._stopped:
            from solvers import warmup

            jit.compile_in_this_thread()
            warmup.STAGES[due[0]]()
            gc.freeze()  # numba keeps so many objects that collecting among them drops frames
            self._loaded.add(due[0])
