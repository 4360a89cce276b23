"""The home screen, from the keyboard and a clicker."""

import pytest

from game.lessons.campaign import chapters, levels, levels_of
from game.lessons.files import builtin_lessons, read_lesson
from game.services.documents.user_maps import maps_folder
from solvers.catalogue import MAZES, builtin_names
from solvers.experiments.files import list_experiments


def test_arrows_move_among_the_cards_by_row_and_column(drive):
    driver = drive()
    driver.press("down")
    assert driver.focused() == "Start"
    while driver.focused() != "Play Pac-Man":
        before = driver.focused()
        driver.press("down")
        assert driver.focused() != before
    driver.press("left", "right", "return", "down", "left", "left", "return")
    assert (driver.app.scene_name, driver.app.session.world.title) == ("plan", "Pac-Man 4 × 4")


def test_enter_starts_the_campaign_and_later_continues_it(drive, words):
    driver, (first, second, third, *_) = drive(), levels()
    assert {"Start", first.goal.title} <= set(words(driver).split("\n"))
    driver.press("return")
    session = driver.app.session
    assert session.level.goal is first.goal
    driver.press("0", "return")
    assert driver.app.session is session and driver.app.scene_name == "level"
    driver.app.context.progress.record_level(first.key, 3)
    driver.app.context.progress.record_level(second.key, 1)
    later = drive()
    tally = f"4 / {3 * len(levels_of(first.chapter))}"
    assert {"Continue", third.goal.title, tally} <= set(words(later).split("\n"))
    later.click("Continue")
    assert later.app.session.level.goal is third.goal


def test_continue_goes_on_from_where_one_skipped_to_and_then_to_what_was_skipped(drive, words):
    driver, own = drive(), levels_of(chapters()[2])
    driver.click("chapter/3")
    later = drive()
    assert {"Continue", own[0].goal.title} <= set(words(later).split("\n"))
    later.click("Continue")
    assert later.app.session.level.goal is own[0].goal
    later.app.context.progress.record_level(own[0].key, 1)
    assert own[1].goal.title in words(drive())
    for level in levels()[1:]:
        later.app.context.progress.record_level(level.key, 1)
    assert levels()[0].goal.title in words(drive())


def test_a_chapter_opens_its_weakest_level_and_a_finished_campaign_its_map(drive):
    driver, weakest = drive(), levels_of(chapters()[1])[2]
    for level in levels():
        driver.app.context.progress.record_level(level.key, 1 if level.key == weakest.key else 3)
    driver.press("return")
    assert "All levels" in driver.app.dialogs[-1].title
    driver.press("escape")
    driver.click("chapter/2")
    assert driver.app.session.level.goal is weakest.goal


def test_a_shorter_shelf_leaves_the_page_where_it_is(drive):
    driver = drive()
    driver.click("Planning")
    driver.wheel("Planning", -30)
    before = driver.place("Bandits")
    driver.click("Bandits")
    driver.wait(0.2)
    assert driver.app.input.scrolled["Home"] > 0 and driver.place("Bandits") == before


def test_a_clicker_picks_any_card_and_opens_it(drive):
    driver = drive()
    for name in ("Control", "Cliff walk"):
        for _ in range(60):
            if driver.focused() != name:
                driver.press("page up")
        assert driver.focused() == name
        driver.press("page down")
    assert driver.app.session.world.title == "Cliff walk"


def test_every_world_and_experiment_is_on_a_shelf_with_its_caption(drive, words):
    driver, worlds, experiments = drive(size=(1280, 1400)), {}, {}
    for section in ("Worlds", "Sutton and Barto's experiments"):
        driver.click(section)
        for shelf in [each.id for each in driver.app.input.controls if each.id.startswith("shelf/")]:
            driver.click(shelf)
            shown = " ".join(words(driver).split())
            for kind, _, name in (each.id.partition("/") for each in driver.app.input.controls):
                {"card": worlds, "experiment": experiments}.get(kind, {})[name] = shelf, shown
    assert worlds.keys() >= set(builtin_names()) and worlds["gambler"][0] == "shelf/chapter-4"
    for listed in list_experiments():
        shelf, shown = experiments[listed.name]
        assert listed.caption in shown
        assert shelf == (f"shelf/chapter-{listed.chapter}" if listed.chapter else "shelf/more")


def test_an_experiments_card_opens_it_in_compare(drive):
    driver, listed = (
        drive(size=(1280, 1400)),
        next(each for each in list_experiments() if each.world == "cliff"),
    )
    driver.click("Sutton and Barto's experiments")
    driver.click(f"shelf/chapter-{listed.chapter}")
    driver.click(f"experiment/{listed.name}")
    assert (driver.app.scene_name, driver.app.session.world.title) == ("compare", "Cliff walk")


def test_a_lessons_card_shows_its_place_and_resumes_there(drive, words):
    driver, (first, second, *_) = drive(), builtin_lessons()
    driver.app.context.progress.record_lesson(first.stem, 0, finished=True)
    driver.app.context.progress.record_lesson(second.stem, 2)
    for use in (lambda user: user.click(f"card/{second}"), lambda user: user.press("page down")):
        later = drive()
        assert f"3 of {len(read_lesson(second).steps)}" in words(later).split("\n")
        use(later)
        assert (later.app.lessons.player.lesson.path, later.app.lessons.player.index) == (second, 2)


@pytest.mark.parametrize("size", [(1280, 720), (1024, 640)])
def test_the_lessons_and_all_the_mazes_are_in_sight_and_a_maze_opens_on_play(drive, size):
    driver = drive(size=size)
    cards = {control.id: control.rect for control in driver.app.input.controls}
    for source in (*builtin_lessons(), *MAZES):
        assert cards[f"card/{source}"].height > 40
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


def test_a_map_of_ones_own_leaves_the_shelves_on_one_row(drive):
    maps_folder().mkdir(parents=True, exist_ok=True)
    (maps_folder() / "mine.txt").write_text("S.G\n")
    driver = drive()
    assert driver.place("Your maps")[1] == driver.place("Beyond tables")[1]
