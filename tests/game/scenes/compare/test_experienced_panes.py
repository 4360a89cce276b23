"""The bandit and the mountain car on Compare's boards."""

import pytest

import solvers


@pytest.mark.parametrize(
    ("world", "standing", "added"),
    [("bandit", "Best arm in", "optimistic"), ("mountain-car", " steps an episode", "expected-sarsa")],
)
def test_a_race_runs_rewinds_and_takes_another_pane(drive, words, world, standing, added):
    driver = drive(world, "compare")
    driver.click("One run")
    for tick in (9000, 6000):
        driver.scene.playback.go_to(tick)
        driver.wait(0.1)
    assert words(driver).count(standing) == 3
    for pane in driver.scene.runs.panes:
        run = pane.timeline.run
        alone = solvers.start(run.problem, run.name, **pane.entrant.settings)
        alone.step(6000)
        assert (alone.q[0] == run.q[0]).all()
    driver.press("t", "a")
    assert driver.scene.runs.panes[-1].entrant.algorithm == added and not driver.app.dialogs


def test_many_seeds_of_the_car_are_judged_without_a_model(drive, words):
    driver = drive("mountain-car", "compare")
    driver.scene.set_view_state({"runs": ["sarsa:alpha=0.0125", "sarsa"], "seeds": 4, "episodes": 20})
    driver.wait(0.2)
    study = driver.scene.runs.studies.study
    slow, quick = (study.band(index, "steps").mean[-1] for index in (0, 1))
    assert study.measures == ("return", "steps") and slow > quick > 80
    assert "4 seeds" in words(driver)
