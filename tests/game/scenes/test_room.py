"""With the least room that the window allows, nothing is cut short and every heatmap has its legend."""

import pytest

from game.services.preferences import ZOOMS
from game.ui import canvas


@pytest.mark.parametrize("world", ["pacman-4x4", "mine-robot", "track-small", "exam-week"])
def test_no_words_are_cut_at_the_largest_interface(drive, words, monkeypatch, world):
    cut, shorten = [], canvas.shorten

    def spy(text, *room):
        shown = shorten(text, *room)
        cut.extend([text] * (shown != text))
        return shown

    driver = drive(world, "edit", size=(1024, 640))
    driver.app.preferences.zoom = max(ZOOMS)
    monkeypatch.setattr(canvas, "shorten", spy)
    for scene in ("edit", "play", "plan", "learn", "race", "compare"):
        driver.app.context.switch(scene)
        driver.settle()
        driver.wait(1, step=0.25)
        assert not cut, scene
        if world == "pacman-4x4" and scene != "race":
            assert "\n−10\n+10\n" in words(driver), scene
