from solvers.worlds.pacman import EMPTY, WALL


def test_the_walls_tool_builds_and_clears_a_wall_of_a_maze(drive):
    driver = drive("maze-tiny", "plan")
    driver.click("Walls")
    for expected in (WALL, EMPTY):
        driver.click(driver.scene.view.cell_centre((2, 3)))
        assert driver.app.session.problem.world.cells[2, 3] == expected


def test_every_layer_is_drawn_and_a_click_selects_the_state_on_its_cell(drive):
    driver = drive("maze-tiny", "plan")
    driver.press(".", ".")
    for layer in ("Q", "Change", "Error", "Visits", "Values"):
        driver.click(layer)
        assert driver.scene.view.scale is not None
    driver.click(driver.scene.view.cell_centre((3, 2)))
    assert driver.scene.view_state()["selected"] == [3, 2]
