"""The window's questions about an ambiguous grid."""

import pytest

from solvers.worlds import TrackWorld


@pytest.mark.parametrize(
    ("clicks", "cells"),
    [
        (["Labels", "Rewards"], [[0, 0, 1], [0, 0, 2]]),
        (["Labels", "Racetrack"], [[1, 0, 2], [0, 0, -1]]),
        (["Part of the map", "Racetrack"], [[0, 1, 2], [1, 0, 2], [0, 0, -1]]),
    ],
)
def test_each_answer_is_kept_for_the_next_question(drive, tmp_path, clicks, cells):
    start = int("Racetrack" in clicks)
    (tmp_path / "grid.csv").write_text(f"0,1,2\n{start},0,2\n0,0,-1\n")
    user = drive("pacman-4x4", "edit")
    user.drop(tmp_path / "grid.csv")
    for name in clicks:
        user.click(name)
    world = user.app.session.world
    assert (world.cells.tolist(), isinstance(world, TrackWorld)) == (cells, "Racetrack" in clicks)


def test_the_digits_of_a_track_with_labels(drive, tmp_path):
    (tmp_path / "bend.csv").write_text("0,1,2,3\n1,1,1,1\n1,0,0,2\n1,0,1,1\n1,3,1,1\n")
    user = drive("pacman-4x4", "edit")
    user.drop(tmp_path / "bend.csv")
    user.click("Labels")
    user.click("Open")
    assert user.app.session.world.cells[1:].tolist() == [[-1, 0, 0, 1], [-1, 0, -1, -1], [-1, 2, -1, -1]]
