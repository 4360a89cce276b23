"""What a newcomer is told of Pac-Man's score."""


def test_the_score_is_explained_before_the_first_move(drive, words):
    driver = drive(simple=True)
    driver.click("Small Pac-Man")
    said = words(driver).replace("\n", " ")
    assert "10 each and 500 more at the end. A move or a wait costs 1, and being caught 500." in said
    assert "he can eat ghosts, for 200 each." in said


def test_a_maze_without_capsules_says_nothing_of_them(drive, words):
    assert "capsule" not in words(drive("maze-tiny", "play", simple=True))


def test_lookaheads_ratings_are_not_passed_off_as_scores(drive, words):
    driver = drive("maze-tiny", "play", simple=True)
    driver.click("Hint")
    driver.wait(1)
    assert "only the gaps matter" in words(driver)
