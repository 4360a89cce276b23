"""Writes tables as LaTeX, to be brought into a document with \\input."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Integral, Real
from typing import NamedTuple

from solvers.errors import InputError
from solvers.text.decimals import half_up

_MOST_ROWS = 10_000
_PAGE_ROWS = 45  # a longer table runs over several pages
_DIGITS = 3
_LONGEST_CORNER = 12  # letters: a longer corner of a grid becomes its title

_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi _ pi rho varsigma sigma"
_GREEK += " tau upsilon varphi chi psi omega"
_MATHS = {
    **{chr(ord("α") + index): f"\\{name}" for index, name in enumerate(_GREEK.split())},
    "ο": "o",
    "Γ": r"\Gamma",
    "Δ": r"\Delta",
    "Σ": r"\Sigma",
    "Ω": r"\Omega",
    "∇": r"\nabla",
    "←": r"\leftarrow",
    "↑": r"\uparrow",
    "→": r"\rightarrow",
    "↓": r"\downarrow",
    "•": r"\bullet",
    "↖": r"\nwarrow",
    "↗": r"\nearrow",
    "↙": r"\swarrow",
    "↘": r"\searrow",
    "●": r"\bullet",
    "−": "-",
    "′": "'",
    "∞": r"\infty",
    "≈": r"\approx",
    "≤": r"\le",
    "≥": r"\ge",
    "⁻": "{}^-",
}
_ESCAPES = {
    **{letter: f"\\{letter}" for letter in "#$%&_{}"},
    **{letter: f"{{{letter}}}" for letter in "[]*-"},  # or they could join what is before them
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    **{letter: f"${command}$" for letter, command in _MATHS.items()},
    **{letter: f"$_{digit}$" for digit, letter in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{letter: f"$^{digit}$" for digit, letter in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}


class LatexTable(NamedTuple):
    rows: Iterable[Sequence[object]]  # the heading first. None is a wall
    ruled: bool = False  # whether it is a grid, with lines round every cell


def escaped(text: str) -> str:
    """Text that LaTeX prints as it is, and never reads as a command."""
    plain = (" " if unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") else letter for letter in text)
    return "".join(_ESCAPES.get(letter, letter) for letter in plain)


def latex_text(tables: Iterable[LatexTable]) -> str:
    return "\n\\medskip\n\n".join(map(_tabular, tables))


def _tabular(table: LatexTable) -> str:
    heading, *rows = islice(table.rows, _MOST_ROWS + 2)
    if len(rows) > _MOST_ROWS:
        raise InputError(f"This table has over {_MOST_ROWS:,} rows, too many to typeset. Export it as CSV.")
    columns = list(zip(*rows, strict=True)) or [()] * len(heading)
    decimals = [_decimals(column) for column in columns]
    if table.ruled:
        shape, decimals = "r|" + "c|" * (len(heading) - 1), [0] + [max(decimals)] * (len(heading) - 1)
    else:
        shape = "".join("r" if any(isinstance(each, Real) for each in column) else "l" for column in columns)
    title = []
    if table.ruled and len(str(heading[0])) > _LONGEST_CORNER:
        title = [rf"\multicolumn{{{len(heading)}}}{{c}}{{{escaped(str(heading[0]))}}} \\"]
        heading = ("", *heading[1:])
    is_long = len(rows) > _PAGE_ROWS
    kind, end = "longtable" if is_long else "tabular", r" \\ \hline" if table.ruled else r" \\"
    lines = [
        *([r"% Needs \usepackage{longtable}, and two runs of LaTeX."] if is_long else []),
        f"\\begin{{{kind}}}{{{shape}}}",
        *title,
        " & ".join(_cell(each, 0) for each in heading) + r" \\ \hline" + (r" \endhead" if is_long else ""),
        *(" & ".join(map(_cell, row, decimals)) + end for row in rows),
        f"\\end{{{kind}}}\n",
    ]
    return "\n".join(lines)


def _decimals(column: Iterable[object]) -> int:
    """As few as show all its numbers, so that they line up."""
    numbers = [float(each) for each in column if isinstance(each, Real) and not _is_extreme(float(each))]
    exact = (n for n in range(_DIGITS) if all(round(each, n) == round(each, _DIGITS) for each in numbers))
    return next(exact, _DIGITS)


def _is_extreme(number: float) -> bool:
    """Whether fixed decimals would hide it, or make it very long. Rounding error counts as zero."""
    return not (abs(number) < 1e-12 or 10.0**-_DIGITS <= abs(number) < 1e9)


def _cell(value: object, decimals: int) -> str:
    if value is None:
        return r"\rule[-0.3ex]{2ex}{2ex}"
    if isinstance(value, Integral):
        return f"${int(value)}$"
    if not isinstance(value, Real):
        return escaped(str(value))
    number = float(value)
    if not math.isfinite(number):
        return "--" if math.isnan(number) else r"$\infty$" if number > 0 else r"$-\infty$"
    if _is_extreme(number):
        mantissa, exponent = f"{number:.1e}".split("e")
        return rf"${mantissa} \times 10^{{{int(exponent)}}}$"
    return f"${half_up(number):z.{decimals}f}$"
