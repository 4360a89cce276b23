"""What is printed, as the plain data that the template reads."""

from fractions import Fraction
from typing import NotRequired, TypedDict

from solvers.errors import InputError
from solvers.teaching.numbers import number

_LARGEST_DENOMINATOR = 12


class Square(TypedDict):
    text: str
    note: str  # small, in its corner
    kind: str  # "open", "terminal" or "wall"


class Picture(TypedDict):
    """A board with numbered rows and columns, or else a table whose first row is its heading."""

    board: NotRequired[list[list[Square]]]
    table: NotRequired[list[list[str]]]


def written(share: float, what: str) -> str:
    """A probability or a discount, exactly. Raises InputError if it has too many digits for hand work."""
    if abs(share - round(share, 3)) < 1e-9:
        return number(share)
    fraction = Fraction(share).limit_denominator(_LARGEST_DENOMINATOR)
    if abs(share - fraction) > 1e-9:
        raise InputError(
            f"{what} is {share:.6g}, which is no number to work with by hand. "
            "Use up to three decimals, or a fraction such as 1/3."
        )
    return str(fraction)
