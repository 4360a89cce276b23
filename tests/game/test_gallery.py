"""The opening screen, from the keyboard and a clicker."""

from game.lessons.files import builtin_lessons, read_lesson


def test_arrows_move_among_the_cards_by_row_and_column(drive):
    driver = drive()
    driver.press("down")
    assert driver.focused() == read_lesson(builtin_lessons()[0]).title
    driver.press("left", "down", "right", "down", "down", "up", "up", "left", "return")
    assert (driver.app.scene_name, driver.app.session.world.title) == ("plan", "Pac-Man 4 × 4")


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
