"""Named policies are drawn in Edit, saved with the world, and followed elsewhere."""

import pytest

import solvers
from solvers.catalogue import load_world
from solvers.editing.board import blank_grid
from solvers.editing.policies import arrows_of, choosing_cells
from solvers.formats.policy import policy_text
from solvers.policies import find_policy
from solvers.problem import build


def stroke(user, *cells):
    user.drag(*map(user.scene.view.cell_centre, cells))


def test_a_drawn_route_is_saved_and_worth_its_length(drive, tmp_path):
    user = drive("cliff", "edit")
    user.click("Policies")
    user.click("New policy")
    stroke(user, (3, 0), (0, 0), (0, 11), (3, 11))
    user.click("Policy name")
    user.answer("optimal")
    assert "already" in user.app.dialogs[-1].complaint
    user.answer("Safe")
    user.press("ctrl+s")
    user.answer(tmp_path / "mine")
    assert solvers.evaluate(solvers.load(tmp_path / "mine.toml"), "Safe").start_value == pytest.approx(-17)
    assert (user.app.session.world.cells == load_world("cliff").cells).all()


def test_a_click_points_toward_a_side_and_can_be_undone(drive):
    user = drive("pacman-4x4", "edit")
    before = user.app.session.world
    user.click("Policies")
    stroke(user, (0.3, 2))
    assert user.app.session.world.policies == {**before.policies, "Policy 1": "v<v^\n>#^^\n><<>\n>X<G\n"}
    user.click("Remove this policy")
    assert list(user.app.session.world.policies) == ["Policy 2", "Policy 3"]
    user.press("ctrl+z", "ctrl+z")
    assert user.app.session.world == before


def test_a_cell_that_has_lost_its_wall_is_marked_until_it_has_an_arrow(drive, words):
    user = drive("pacman-4x4", "edit")
    user.drag(user.scene.view.cell_centre((1, 1)), button=3)
    user.click("Policies")
    assert "needs an arrow" in words(user)
    stroke(user, (1, 0.7))
    assert "needs an arrow" not in words(user)
    problem = build(user.app.session.world)
    assert policy_text(problem, find_policy(problem, "Policy 1")).splitlines()[1] == "><^^"


@pytest.mark.parametrize("world", ["pacman-chase", "jumping-grid", "mine-robot", blank_grid(1, 3)])
def test_a_new_policy_fits_any_grid(drive, world):
    user = drive(world, "edit")
    user.click("Policies")
    user.click("New policy")
    user.click("↑")
    world = user.app.session.world
    name = list(world.policies)[-1]
    problem = build(world)
    assert set(problem.model.action[find_policy(problem, name) > 0]) - {-1} == {1}
    assert (arrows_of(world, name)[choosing_cells(world)] == 1).all()
