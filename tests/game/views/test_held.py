from functools import partial

import pygame
from pygame import Rect, Surface

from game.ui.frame import Ui
from game.ui.input import Input
from game.ui.theme import DARK, LIGHT, Theme
from game.views.drawing.held import HeldPicture


class Screen:
    """Two held pictures, each of which writes the number of the frame."""

    def __init__(self):
        pygame.font.init()
        self.input, self.pictures, self.frames = Input(), [HeldPicture(5), HeldPicture(6)], 0

    def frame(self, colours=DARK, hold=True):
        """Returns how many were painted."""
        self.frames += 1
        self.ui = ui = Ui(Surface((200, 100)), Theme(colours), self.input, print, self.frames / 60)
        painted = []

        def paint(rect):
            painted.append(ui.text(str(self.frames), rect.center, "center"))

        for index, picture in enumerate(self.pictures):
            rect = Rect(100 * index, 0, 100, 100)
            picture.draw(ui, rect, partial(paint, rect), hold=hold)
        return len(painted)


def test_held_pictures_take_turns():
    screen = Screen()
    first, *later = [screen.frame() for _ in range(121)]
    assert first == 2 and max(later) == 1 and sum(later) >= 120 // 5 + 120 // 7


def test_none_is_stale_after_a_change_of_theme_or_once_the_run_stops():
    screen = Screen()
    assert [screen.frame(), screen.frame(), screen.frame(LIGHT), screen.frame(LIGHT, False)] == [2, 0, 2, 2]


def test_a_resting_mouse_still_points_at_held_text():
    screen = Screen()
    screen.frame()
    screen.input.position = (50, 50)
    assert [screen.frame(), screen.frame()] == [1, 0]
    assert screen.ui.pointed_text.text == "2"
