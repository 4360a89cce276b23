"""The opening screen, from the keyboard and a clicker."""

import pytest

from game.lessons.files import builtin_lessons, read_lesson
from game.services.documents.user_maps import maps_folder
from solvers.catalogue import MAZES


def test_arrows_move_among_the_cards_by_row_and_column(drive):
    driver = drive()
    driver.press("down")
    assert driver.focused() == read_lesson(builtin_lessons()[0]).title
    driver.press("left", "down", "down", "right", "down", "down", "up", "left", "return")
    assert (driver.app.scene_name, driver.app.session.world.title) == ("plan", "Pac-Man 4 × 4")


@pytest.mark.parametrize("size", [(1280, 720), (1024, 640)])
def test_the_lessons_and_all_the_mazes_are_in_sight_and_a_maze_opens_on_play(drive, size):
    driver = drive(size=size)
    cards = {control.id: control.rect for control in driver.app.input.controls}
    for source in (*builtin_lessons(), *MAZES):
        assert driver.surface.get_rect().contains(cards[f"card/{source}"])
    driver.click("card/maze-medium")
    assert (driver.app.scene_name, driver.app.session.world.kind) == ("play", "maze")


@pytest.mark.parametrize("way", ["dialog", "drop", "card"])
def test_a_berkeley_layout_opens_on_play(drive, way):
    path = maps_folder() / "mine.lay"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("%%%%%%%\n%P.o.G%\n%%%%%%%\n")
    driver = drive()
    if way == "dialog":
        driver.click("Open a file…")
        driver.answer(path)
    elif way == "drop":
        driver.drop(path)
    else:
        driver.click(f"card/{path.resolve()}")
    assert (driver.app.scene_name, driver.app.session.world.ghost_homes()) == ("play", [(1, 5)])


def test_a_clicker_begins_the_course_resumes_it_and_goes_on_to_the_next_lesson(drive):
    first, second = map(read_lesson, builtin_lessons()[:2])
    driver = drive()
    driver.press("page down")
    player = driver.app.lessons.player
    assert player.lesson.title == first.title
    player.go_to(len(first.steps) - 1)
    driver.press("0", "page down")
    assert driver.app.lessons.shown is player
    driver.press(*["page down"] * (1 + bool(player.unanswered)))
    assert driver.app.lessons.player is player
    assert second.title in driver.app.context.messages.remark
    driver.press("page down")
    assert (driver.app.lessons.player.lesson.title, driver.app.lessons.player.index) == (second.title, 0)
