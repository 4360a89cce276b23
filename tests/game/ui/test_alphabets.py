"""Text in other writing systems, in labels and fields."""

import pygame
import pytest
from fontTools.ttLib import TTFont

from game.ui.alphabets import alphabet_of, runs_of
from game.ui.typeset import text_image, text_width

WORDS = ["한국어", "中文", "ひらがな", "العربية", "עברית", "ภาษาไทย", "हिन्दी", "ქართული"]


def pixels(text):
    pygame.font.init()
    return pygame.image.tobytes(text_image(text, "text", 20, (255, 255, 255)), "RGBA")


@pytest.mark.parametrize("word", WORDS, ids=range(len(WORDS)))
def test_letters_are_drawn_by_a_font_that_has_them(word):
    assert set(map(ord, word)) <= TTFont(alphabet_of(word[0]).font_file, lazy=True).getBestCmap().keys()
    assert pixels(word[0]) != pixels(word[2 % len(word) or 1])  # two boxes would look alike


def test_arabic_letters_join():
    pygame.font.init()
    assert text_width("ببب", "text", 20) < 0.7 * 3 * text_width("ب", "text", 20)


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("go ABC DE now", "go ED CBA now"),
        ("ABC 12.5 DE!", "!ED 12.5 CBA"),
        ("ABC q 2 DE", "ED q 2 CBA"),
        ("file 3: AB 45 CD.", "file 3: DC 45 BA."),
    ],
)
def test_a_line_is_ordered_as_it_is_read(written, seen):
    """Capitals stand for Hebrew letters."""
    hebrew = str.maketrans("ABCDE", "אבגדה")
    runs = runs_of(written.translate(hebrew))
    assert "".join(run.letters[:: -1 if run.right_to_left else 1] for run in runs) == seen.translate(hebrew)


def test_a_field_keeps_every_letter(drive):
    driver, answers = drive(), []
    driver.app.context.messages.prompt("Name", "", answers.append)
    driver.settle()
    driver.answer(text := " ".join([*WORDS, "தமிழ்"]))
    assert answers == [text]
