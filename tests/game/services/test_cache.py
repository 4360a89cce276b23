from functools import partial
from threading import Event

from game.services.cache import BackgroundCache
from game.services.jobs import Jobs
from solvers.errors import InputError


def test_the_old_result_stays_until_the_newest_request_is_done():
    results, gate = [], Event()
    cache = BackgroundCache(Jobs(), done=results.append)
    assert cache.update(0, lambda: "first", now=True) == cache.fresh == "first"
    cache.update(1, lambda: gate.wait() and "slow")
    for key in (2, 3, 3):
        assert cache.update(key, partial(str, key)) == "first"
    assert cache.fresh is None
    gate.set()
    cache.finish()
    cache.update(3, lambda: "not asked again")
    cache.finish()
    assert (results, cache.fresh) == (["first", "slow", "3"], "3")


def test_a_result_for_another_subject_is_never_shown():
    results = []
    cache = BackgroundCache(Jobs(), done=results.append)
    cache.update(0, lambda: "a0", subject="a", now=True)
    cache.update(1, lambda: "a1", subject="a")
    assert cache.update(1, lambda: "b1", subject="b") is None
    cache.finish()
    assert results == ["a0", "b1"]


def test_going_back_to_a_finished_key_ends_on_its_result():
    cache = BackgroundCache(Jobs())
    cache.update(0, lambda: "zero", now=True)
    cache.update(1, lambda: "one")
    cache.update(0, lambda: "zero")
    cache.finish()
    assert cache.fresh == "zero"


def test_jobs_keep_their_interval_only_while_time_passes():
    results = []
    cache = BackgroundCache(Jobs(), interval=1, done=results.append)
    for key, elapsed in enumerate([0.5, 0.5, 0.5, 0.5, 0]):
        cache.update(key, partial(int, key), elapsed=elapsed)
        cache.finish()
    assert results == [0, 2, 4]


def test_refused_work_is_not_tried_again():
    def refuse():
        raise InputError("no")

    refusals = []
    cache = BackgroundCache(Jobs(), refused=refusals.append)
    for _ in range(2):
        assert cache.update(0, refuse) is None
        cache.finish()
    assert len(refusals) == 1
