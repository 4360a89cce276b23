import time

import pytest

from game.services.kernels import Kernels
from solvers import warmup


def wait_for(kernels, stages):
    for _ in range(12_000):
        if kernels.ready(stages):
            return
        time.sleep(0.01)
    pytest.fail(f"{stages} never became ready")


def test_a_stage_is_compiled_by_another_process_and_then_loaded_here(tmp_path, monkeypatch):
    monkeypatch.setenv("BELLMAN_ARCADE_CACHE", str(tmp_path))
    monkeypatch.setattr("game.services.kernels._LIKELY_FIRST", ())
    cached_when_loaded = []
    monkeypatch.setattr(
        warmup, "STAGES", {"explain": lambda: cached_when_loaded.extend(tmp_path.rglob("*.nbi"))}
    )
    kernels = Kernels(in_background=True)
    assert not kernels.ready(["explain"])
    wait_for(kernels, ["explain"])
    kernels.stop()
    assert cached_when_loaded


def test_a_failure_in_the_background_reaches_the_window(monkeypatch):
    monkeypatch.setattr(warmup, "is_cached", lambda stage: True)
    monkeypatch.setitem(warmup.STAGES, "exact", lambda: 1 / 0)
    kernels = Kernels(in_background=True)
    with pytest.raises(ZeroDivisionError):
        wait_for(kernels, ["exact"])
    kernels.stop()
