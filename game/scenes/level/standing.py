"""Charts of where an attempt stands among the alternatives."""

from collections.abc import Collection
from math import ceil, sqrt
from typing import Any

import numpy as np
from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.layout import Space
from game.ui.theme import SMALL, Colour, mix
from solvers.teaching.goals.judge import TIE, Judge, Judgement
from solvers.teaching.goals.wish import WishJudge
from solvers.teaching.numbers import rounded

_BINS = 18


def rank_in_words(judge: Judge[Any, Any], score: Judgement) -> str:
    """Ties are named, or a perfect attempt would seem to have been beaten."""
    others = judge.alternatives
    ties = int(np.isclose(others, score.yours, rtol=0, atol=TIE).sum())  # one may be the attempt itself
    beaten = round(score.beats * len(others))
    return f"You beat {beaten} and tie with {ties}." if ties > 1 else f"You beat {beaten}."


def draw_histogram(canvas: Canvas, rect: Rect, judge: Judge[Any, Any], score: Judgement) -> None:
    """Better is to the right. What is far worse than the rest, or endless, is counted in the first bar."""
    colours, sign = canvas.colours, -1 if judge.lower_is_better else 1
    others, yours, best = sign * judge.alternatives, sign * score.yours, sign * score.best
    finite = others[np.isfinite(others)]
    low = float(np.quantile(finite, 0.03, method="lower")) if len(finite) else best
    low = min(low, yours if np.isfinite(yours) else low, best - 1e-6)
    whole = best - low < _BINS and not (np.append(finite, best) % 1).any() and not low % 1
    bins = round(best - low) + 1 if whole else _BINS

    def bin_of(values: Any) -> Any:
        shares = (np.nan_to_num(values, nan=low).clip(low, best) - low) / (best - low)
        return np.floor(shares * (bins - 1) + 1e-9).astype(int)

    counts, space = np.bincount(bin_of(others), minlength=bins), Space(canvas, rect, gap=2)
    flags, axis, plot = space.top(18), space.bottom(18), space.rest
    pitch, your_bin = plot.width / bins, int(bin_of(np.array(yours)))
    for index, count in enumerate(counts.tolist()):
        height = max(round(plot.height * count / counts.max()), canvas.px(3)) if count else 0
        bar = Rect(plot.left + index * pitch + 1, plot.bottom - height, pitch - 2, height)
        canvas.box(bar, mix(colours.blue, colours.panel, 0.35), 2)
    canvas.lines([plot.bottomleft, plot.bottomright], colours.line, 1)
    at_best = yours >= best - 1e-7
    for index, colour in ((bins - 1, colours.good), (your_bin, colours.accent)):
        x = plot.left + (index + 0.5) * pitch
        canvas.lines([(x, plot.top), (x, plot.bottom)], colour, 3)
    words = "you: the best" if at_best else "you"
    label = Rect(0, flags.top, canvas.measure(words, SMALL, "bold"), flags.height)
    label.centerx = round(plot.left + (your_bin + 0.5) * pitch)
    canvas.text(words, label.clamp(flags).center, "center", size=SMALL, face="bold", colour=colours.accent)
    clipped = min(others.min(), yours) < low - TIE
    worst = f"{rounded(sign * low)} or worse" if clipped else f"worst: {rounded(sign * low)}"
    canvas.text(worst, axis.midleft, size=SMALL, colour=colours.muted)
    canvas.text(f"best: {rounded(score.best)}", axis.midright, "midright", size=SMALL, colour=colours.good)


def draw_attempts(
    canvas: Canvas, rect: Rect, judge: WishJudge[Any, Any], yours: object, known: Collection[object]
) -> None:
    """A square for each attempt: filled if it meets the wish, crossed if not, and blank until it is known."""
    colours, count, space = canvas.colours, len(judge.attempts), Space(canvas, rect, gap=4)
    dials = judge.dials
    key, axis = space.bottom(18), space.bottom(18 * bool(dials))
    area = space.rest
    across = (
        len(dials[0].stops) if dials else min(count, ceil(sqrt(count * area.width / max(area.height, 1))))
    )
    down = ceil(count / across)
    width, height = area.width / across, min(area.height / down, canvas.px(34))
    for index, (attempt, granted) in enumerate(zip(judge.attempts, judge.granted, strict=True)):
        column, row = divmod(index, down)
        square = Rect(area.left + column * width, area.bottom - (row + 1) * height, width - 2, height - 2)
        _square(canvas, square, granted if attempt in known else None)
        if attempt == yours:
            canvas.box(square.inflate(4, 4), colours.accent, 4, outline=2.5)
    if dials:
        first, muted = dials[0], colours.muted
        names = first.about.label + (f" (up: {dials[1].about.label})" if dials[1:] else "")
        canvas.text(first.shown(0), axis.midleft, size=SMALL, colour=muted)
        canvas.text(names, axis.center, "center", size=SMALL, colour=muted)
        canvas.text(first.shown(-1), axis.midright, "midright", size=SMALL, colour=muted)
    x = key.left
    for works, words in ((True, "works"), (False, "fails"), (None, "not tried"))[: 2 + (len(known) < count)]:
        _square(canvas, Rect(x, key.top + canvas.px(2), canvas.px(14), canvas.px(14)), works)
        x = canvas.text(
            words, (x + canvas.px(19), key.centery), size=SMALL, colour=colours.muted
        ).right + canvas.px(14)


def _square(canvas: Canvas, square: Rect, granted: bool | None) -> None:
    colours = canvas.colours
    fill: Colour = colours.good if granted else colours.raised
    canvas.box(square, fill, 3)
    if granted is False:
        arm, (x, y) = min(square.size) * 0.25, square.center
        for slant in (arm, -arm):
            canvas.lines([(x - arm, y - slant), (x + arm, y + slant)], colours.bad, 1.5)
