from threading import Event

from game.services.jobs import Jobs


def test_a_job_that_gives_way_waits_for_the_frame_unless_the_frame_waits_for_it(monkeypatch):
    monkeypatch.setattr("game.services.jobs._LONGEST_GIVING_WAY", 30)
    jobs, went_on, results = Jobs(), Event(), []

    def work():
        jobs.give_way()
        went_on.set()
        return "done"

    with jobs.making_frame():
        jobs.start("first", work, results.append)
        assert not went_on.wait(0.05)
    assert went_on.wait(10)
    with jobs.making_frame():
        jobs.start("second", work, results.append)
        jobs.collect("second", within=10)
    assert results == ["done"]
