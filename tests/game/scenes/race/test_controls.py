from dataclasses import replace

import pytest

from game.services.documents.user_maps import maps_folder
from solvers.catalogue import load_world, save_world
from solvers.worlds.racetrack import ACTIONS


def test_at_top_speed_up_holds_the_speed_and_space_coasts(drive):
    driver = drive(load_world("track-small").with_rules({"max_speed": 2, "noise": 0}), "race")
    driver.click("Drive")
    driver.press("space", "up", "space", "up", "up", "e")
    assert [ACTIONS[each] for each in driver.scene.driving.actions] == ["up", "coast", "up", "coast", "right"]


@pytest.mark.parametrize("world", ["cliff", "track-small"])
def test_the_users_own_tracks_are_offered(drive, world):
    maps_folder().mkdir(parents=True)
    save_world(replace(load_world("track-loop"), title="My circuit"), maps_folder() / "circuit.toml")
    save_world(load_world("windy"), maps_folder() / "grid.toml")
    (maps_folder() / "broken.toml").write_text("[")
    driver = drive(world, "race")
    if "Tracks" in driver.names():
        driver.click("Tracks")
    assert not {"grid.toml", "broken.toml"} & set(driver.names())
    driver.click("circuit.toml")
    assert (driver.app.scene_name, driver.scene.world.title) == ("race", "My circuit")


def test_with_rules_open_the_bars_still_take_a_click(drive):
    driver = drive("track-small", "race")
    play, plan = driver.place("Play or pause"), driver.place("Plan")
    driver.click("Rules")
    driver.click(play)
    assert driver.scene.playback.playing and not driver.app.dialogs
    driver.click("Rules")
    driver.click(plan)
    assert driver.app.scene_name == "plan" and not driver.app.dialogs


def test_a_heatmap_lets_go_of_a_velocity_that_an_edit_has_ruled_out(drive):
    user = drive("track-small", "race")
    user.scene.set_view_state({"layer": "value", "velocity": [-3, 0]})
    user.settle()
    user.scene.change_rule("max_speed", 2)
    user.settle()
    assert user.scene.layers.velocity is None


def test_a_driver_is_told_when_no_move_can_avoid_the_wall(drive, words):
    driver = drive("track-small", "race", simple=True)
    driver.click("Drive")
    driver.press(*"wwwwses")
    driver.wait(1)
    assert "Too fast" not in words(driver)
    driver.press("d", "d")
    driver.wait(1)
    assert "every move from here crashes" in words(driver).replace("\n", " ")
