"""What each mode has to tell: a trajectory's terms, a crowd's histogram, a player's score."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from pygame import Rect

from game.scenes.play.episodes import CrowdEpisodes, SteeredEpisode, WatchedEpisode
from game.scenes.play.simulator import CROWD_SIZES, Simulator
from game.scenes.play.words import short_name
from game.scenes.steering import steering_buttons
from game.ui import icons
from game.ui.controls import button, segmented
from game.ui.figures import amount, figure, plain, raised
from game.ui.frame import Ui
from game.ui.layout import Space, columns
from game.ui.theme import BODY, HEADING, SMALL, Colour, Face
from game.views.charts.chart import Reference, draw_histogram
from game.views.panels.equation import action_sign
from game.views.panels.scoreboard import draw_scores
from game.views.presenters import presenter_for
from solvers.problem import Problem
from solvers.runs.clock import Record

_LINE, _ENTRY = 26, 18  # points: the pitch and the text of a table
_MOST_TERMS = 14
_PAD_WIDTH = 600  # points
_Entry = tuple[str, Colour]


def draw_trajectory_card(ui: Ui, rect: Rect, problem: Problem, episode: WatchedEpisode) -> None:
    space, colours, terms = Space(ui, rect, gap=4), ui.colours, episode.terms
    first = max(0, len(terms.plain) - _MOST_TERMS)
    rewards = terms.plain[first:].tolist()
    gamma = plain(problem.model.gamma).removeprefix("0") or "0"
    before_discount = [*rewards[:-1], terms.last] if rewards else []
    powers = [
        (value, (f"{gamma}{raised(time) * (time > 1)}·" if time > 0 and gamma != "1" else ""))
        for time, value in enumerate(before_discount, first)
    ]
    working = ui.shows("working")
    if working:
        _draw_sum(ui, space.bottom(48), "Return G, discounted", powers, first > 0, terms.discounted_return)
    label = "Total, plain" if working else "The score adds up the rewards"
    _draw_sum(ui, space.bottom(48), label, [(each, "") for each in rewards], first > 0, terms.total)

    steps = episode.trajectory.steps(episode.time)

    def row(time: int) -> list[_Entry]:
        named = [
            (str(time), colours.muted),
            (short_name(problem, episode.trajectory.state(time)), colours.text),
        ]
        if time >= len(terms.plain):
            return named
        action = ("end" if episode.done else "", colours.muted)
        if time < len(steps):
            action = _move(ui, problem, steps[time])
        reward, term = amount(terms.plain[time]), figure(terms.discounted[time], 3)
        return [*named, action, (reward, colours.text), (term, colours.blue)]

    headings = ("t", "Sₜ", "Aₜ", "Rₜ₊₁", "γᵗ·R") if working else ("Step", "Place", "Move", "Reward")
    _draw_table(ui, space.rest, headings, episode.time + 1, row)


def draw_player_strip(ui: Ui, rect: Rect, simulator: Simulator, episode: SteeredEpisode) -> None:
    """Under a board that fills the window: the moves on offer, or another go, and how the choices were."""
    space, problem = Space(ui, rect, gap=16), simulator.problem
    if episode.done:
        button(ui, space.left(200), "Play again", simulator.playback.restart, key="r", primary=True)
    else:
        if ui.shows("restart", simple=True) and not ui.shows("restart"):  # or the transport has one
            button(ui, space.right(120), "Restart", simulator.playback.restart, icon=icons.RESTART)
        place = space.left(min(_PAD_WIDTH, space.rest.width / ui.theme.scale))
        steering_buttons(ui, place, problem, episode.state, simulator.steer)
    tally = _tally(problem, episode)
    words = tally or " ".join(presenter_for(problem.world).rule_notes(problem))
    ui.paragraph(words, space.rest, size=BODY if tally else SMALL, middle=True)


def _tally(problem: Problem, episode: SteeredEpisode) -> str:
    """A move with no alternative, such as dealing the cards, is not counted."""
    states, first_pair = episode.trajectory.steps(episode.time)["state"], problem.model.first_pair
    had_choice = first_pair[states + 1] - first_pair[states] > 1
    advantages = episode.trajectory.score(episode.time, problem.optimum).advantages[had_choice]
    best = np.count_nonzero(advantages == 0)
    return f"{best:,} of {len(advantages):,} moves were best." if len(advantages) else ""


def draw_score_card(ui: Ui, rect: Rect, simulator: Simulator, episode: SteeredEpisode) -> None:
    space, colours, problem = Space(ui, rect), ui.colours, simulator.problem
    if episode.done:
        button(ui, space.top(36), "Play again", simulator.playback.restart, key="r", primary=True)
    else:
        steering_buttons(ui, space.top(36), problem, episode.state, simulator.steer)
    score = episode.trajectory.score(episode.time, problem.optimum)

    def ink(value: float) -> Colour:
        return colours.bad if value < -5e-4 else colours.good if value > 5e-4 else colours.text

    parts = [
        ("Best play expects", figure(score.optimal_value), colours.text),
        ("Your decisions", figure(score.decisions), ink(score.decisions)),
        ("Your luck", figure(score.luck, signed=True), ink(score.luck)),
    ]
    draw_scores(ui, space.top(52), parts)
    steps, tally, working = (
        episode.trajectory.steps(episode.time),
        _tally(problem, episode),
        ui.shows("working"),
    )
    if working:
        line = space.top(24)
        label = "= your discounted return" if episode.done else "= your return, if you now play best"
        ui.text(label, line.midleft, colour=colours.muted)
        ui.text(figure(score.projected_return), line.midright, "midright", face="mono")
        tally = tally and f"{tally} Move t is discounted by γᵗ."
    ui.text(tally, space.top(18).midleft, size=SMALL, colour=colours.muted, width=rect.width)

    def row(time: int) -> list[_Entry]:
        advantage, td_error = score.advantages[time], score.td_errors[time]
        return [
            (str(time), colours.muted),
            (short_name(problem, int(steps[time]["state"])), colours.text),
            _move(ui, problem, steps[time]),
            ("best", colours.good) if advantage == 0 else (figure(advantage), colours.bad),
            (figure(td_error, signed=True), ink(td_error)),
        ]

    headings = (
        ("t", "Sₜ", "Aₜ", "Q* − V*", "luck") if working else ("Step", "Place", "Move", "Choice", "Luck")
    )
    _draw_table(ui, space.rest, headings, episode.time, row)


def draw_crowd_card(ui: Ui, rect: Rect, simulator: Simulator, crowd: CrowdEpisodes) -> None:
    space, colours, batch, expected = (
        Space(ui, rect, gap=6),
        ui.colours,
        crowd.batch,
        simulator.expectation.fresh,
    )
    size, kind = columns(ui, ui.room("settings", space).top(), 2)
    segmented(ui, size, "How many", CROWD_SIZES, simulator.crowd_size, simulator.set_crowd_size, key="k")
    kinds, change = {False: "Plain", True: "Discounted"}, partial(setattr, simulator, "discounted")
    segmented(ui, kind, "Totals", kinds, simulator.discounted, change, key="t")

    finished, returns = batch.finished, batch.returns(discounted=simulator.discounted)
    unfinished = len(finished) - np.count_nonzero(finished)
    trapped = batch.count_trapped(expected) if expected else 0
    never = unfinished if crowd.done else trapped
    if simulator.problem.endless:
        counted, tally = returns, "This world never ends: these are the totals so far."
    else:
        counted = returns[finished]
        why = f"cut at {crowd.max_steps:,} steps" if never > trapped else "never finish"
        tally = f"{len(counted):,} finished · {unfinished - never:,} on the way · {never:,} {why}"
    ink = colours.bad if never else colours.text
    ui.text(tally, space.top(22).midleft, size=(BODY, SMALL), colour=ink, width=rect.width)

    references = []
    if simulator.discounted or expected:
        exact = (
            expected.total
            if expected and not simulator.discounted
            else simulator.evaluated.value_from(simulator.start_state)
        )
        references.append(Reference(f"expected {figure(exact)}", exact, colours.good))
    if len(counted):
        references.append(Reference(f"mean {figure(counted.mean())}", counted.mean(), colours.accent))
    if 0 < never < len(finished):
        note = "The expectation counts them all; the bars, only finishers."
        ui.text(note, space.bottom(18).midleft, size=SMALL, colour=colours.muted, width=rect.width)
    label = "discounted return" if simulator.discounted else "total reward"
    if len(counted):
        draw_histogram(ui, space.rest, counted, references, x_label=label, y_label="episodes")
    else:
        text = "\n".join(
            ["A histogram grows here as they finish.", *(each.label.capitalize() for each in references)]
        )
        place = space.rest.inflate(0, -space.rest.height // 2)
        ui.paragraph(text, place, colour=colours.muted, centred=True)


def _move(ui: Ui, problem: Problem, step: Record) -> _Entry:
    model, presenter = problem.model, presenter_for(problem.world)
    word = presenter.mishap(problem, step["pair"], step["outcome"])
    sign = action_sign(problem, int(model.action[step["pair"]]))
    if word and presenter.names_slips:
        word += " " + action_sign(problem, int(model.effect[step["outcome"]]))
    return f"{sign} {word}", ui.colours.bad if word else ui.colours.text


def _draw_table(
    ui: Ui, rect: Rect, headings: Sequence[str], count: int, row: Callable[[int], Sequence[_Entry]]
) -> None:
    """The latest rows that fit. The first three columns are names, and the others numbers."""
    space = Space(ui, rect, gap=0)
    edges = [rect.left + share * rect.width for share in (0.01, 0.15, 0.42, 0.79, 0.99)]
    edges[len(headings) - 1] = edges[-1]
    widths = [round(share * rect.width) for share in (0.13, 0.26, 0.2, 0.18, 0.2)]

    def draw(line: Rect, entries: Sequence[_Entry], *, heading: bool = False) -> None:
        for column, (text, colour) in enumerate(entries[: len(headings)]):
            at, anchor = (edges[column], line.centery), "midleft" if column < 3 else "midright"
            face: Face = "text" if heading or column in (0, 2) else "mono"
            ui.text(
                text,
                at,
                anchor,
                size=(_ENTRY, BODY, SMALL - 1),
                face=face,
                colour=colour,
                width=widths[column],
            )

    with ui.notation("formula"):
        draw(space.top(_LINE), [(each, ui.colours.muted) for each in headings], heading=True)
    for time in range(max(0, count - space.rest.height // ui.px(_LINE)), count):
        line = space.top(_LINE)
        if time == count - 1:
            ui.box(line, ui.colours.raised, 6)
        draw(line, row(time))


def _draw_sum(
    ui: Ui, rect: Rect, label: str, terms: Sequence[tuple[float, str]], cut: bool, total: float
) -> None:
    """A label and its total, over as many of the latest terms as fit. A term is a number and its factor."""
    space = Space(ui, rect, gap=0)
    line = space.top(26)
    ui.text(label, line.midleft, face="bold")
    ui.text(figure(total, 3), line.midright, "midright", size=HEADING, face="mono")
    if len(terms) < 2:
        return
    texts = [f"{'−' if value < 0 else '+'} {factor}{amount(abs(value))}" for value, factor in terms]
    while len(texts) > 1 and ui.measure(" ".join(["…", *texts]), BODY) > rect.width:
        texts, cut = texts[1:], True
    text = " ".join(["…", *texts] if cut else [texts[0].replace(" ", "").removeprefix("+"), *texts[1:]])
    ui.text(text, space.rest.midleft, size=BODY, colour=ui.colours.muted, width=rect.width)
