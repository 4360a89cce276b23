"""A solve that is shared among cores gives the same bits as one that is not."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event, current_thread

import numpy as np
import pytest

from benchmarks.models import random_graph, random_grid
from solvers.exact import cores, solve_exactly
from solvers.problem import build

MODELS = {"grid": lambda: build(random_grid(40, 1)).model, "graph": lambda: random_graph(300, 4, 20, 1)}


@pytest.fixture
def helpers(monkeypatch):
    with ThreadPoolExecutor(2) as pool:
        monkeypatch.setattr(cores, "_HELPERS", pool)
        monkeypatch.setattr(cores, "_LEAST_PART", 1000)
        yield pool


@pytest.mark.parametrize("name", MODELS)
def test_solves_in_several_threads_at_once_give_the_bits_of_one_core(name, helpers, monkeypatch):
    model = MODELS[name]()
    monkeypatch.setattr(cores, "_CORES", 1)
    alone = solve_exactly(model)
    for count in (2, 7):
        monkeypatch.setattr(cores, "_CORES", count)
        with ThreadPoolExecutor(3) as jobs:
            for shared in jobs.map(solve_exactly, [model] * 6):
                for ours, expected in zip(shared, alone, strict=True):
                    np.testing.assert_array_equal(ours, expected)


def test_a_caller_does_not_wait_for_busy_helpers(helpers, monkeypatch):
    monkeypatch.setattr(cores, "_CORES", 3)
    release, done = Event(), []
    for _ in range(2):
        helpers.submit(release.wait, 60)
    cores.in_parts(lambda model, first, end: done.append((first, end, current_thread())), MODELS["graph"]())
    release.set()
    assert done == [(first, first + 100, current_thread()) for first in (0, 100, 200)]


def test_a_thread_that_outlives_the_helpers_still_solves(helpers, monkeypatch):
    monkeypatch.setattr(cores, "_CORES", 2)
    model = MODELS["grid"]()
    expected = solve_exactly(model).values
    helpers.shutdown()
    np.testing.assert_array_equal(solve_exactly(model).values, expected)


def test_an_error_in_a_helper_reaches_the_caller(helpers, monkeypatch):
    monkeypatch.setattr(cores, "_CORES", 2)
    begun = Event()

    def part(model, first, end):
        if first == 0:
            assert begun.wait(60)
        else:
            begun.set()
            raise MemoryError

    with pytest.raises(MemoryError):
        cores.in_parts(part, MODELS["graph"]())
