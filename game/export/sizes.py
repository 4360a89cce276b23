"""The size of a picture or window, in pixels."""

from solvers.errors import InputError

Size = tuple[int, int]

_SMALLEST_SIDE, _LARGEST_SIDE = 240, 8192


def read_size(text: str) -> Size:
    """Width and height from text such as 1280x720."""
    width, _, height = text.lower().replace("×", "x").partition("x")
    if not (width.isdecimal() and height.isdecimal()):
        raise InputError(f"--size takes WIDTHxHEIGHT, such as 1280x720, not {text!r}.")
    return int(width), int(height)


def check_picture_size(size: Size) -> None:
    if min(size) < _SMALLEST_SIDE or max(size) > _LARGEST_SIDE:
        raise InputError(
            f"Each side must be from {_SMALLEST_SIDE} to {_LARGEST_SIDE} pixels, not {size[0]}x{size[1]}."
        )
