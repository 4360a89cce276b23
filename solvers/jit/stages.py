"""Remembers which stages of `solvers.warmup` are in the cache, and can tell without importing the engine."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from solvers.folders import cache_folder
from solvers.jit.fingerprints import engine_fingerprint


def is_cached(stage: str) -> bool:
    # A first launch has no folder, and is spared the fingerprint.
    return _folder().exists() and (_folder() / _fingerprint() / stage).exists()


def mark_cached(stage: str) -> None:
    with suppress(OSError):  # without the marker, the next launch only checks again
        (markers := _folder() / _fingerprint()).mkdir(parents=True, exist_ok=True)
        (markers / stage).touch()


def _folder() -> Path:
    return cache_folder() / "stages"


_fingerprint = cache(engine_fingerprint)
