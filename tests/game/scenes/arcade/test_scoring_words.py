"""What a newcomer is told of Pac-Man's score."""


def test_the_score_is_explained_before_the_first_move(drive, words):
    driver = drive(simple=True)
    driver.click("Small Pac-Man")
    said = words(driver).replace("\n", " ")
    assert "for 10 each. A move or a wait costs 1, and being caught 500." in said
