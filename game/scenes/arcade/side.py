"""The column beside the maze: the score, what is going on, and an agent's opinion of each move."""

from collections.abc import Iterator

from pygame import Rect

from game.scenes.arcade.match import PacmanMatch
from game.scenes.arcade.players import Decision
from game.scenes.arcade.rival import Rival
from game.ui.figures import amount, figure
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.theme import BODY, HEADING, SMALL
from solvers.worlds.pacman.maze import ACTION_NAMES, STOP

SIGNS = "←↑→↓•"


def draw_score(ui: Ui, space: Space, match: PacmanMatch, best: float | None, rival: Rival | None) -> None:
    row = space.top(52)
    label = ui.text("Score", row.midleft, size=HEADING, colour=ui.colours.muted)
    room = row.right - label.right - ui.px(8)
    score = amount(match.view.score)
    ui.text(
        score, row.midright, "midright", size=(46, 36, 26), face="bold", colour=ui.colours.accent, width=room
    )
    for name, value in _facts(match, best, rival):
        row = space.top(22)
        number = ui.text(value, row.midright, "midright", size=HEADING, face="bold")
        ui.text(name, row.midleft, colour=ui.colours.muted, width=number.left - row.left)


def draw_score_line(ui: Ui, rect: Rect, match: PacmanMatch, best: float | None, rival: Rival | None) -> None:
    """In place of the column."""
    score = ui.text(
        f"Score {amount(match.view.score)}", rect.midleft, size=26, face="bold", colour=ui.colours.accent
    )
    facts = "  ·  ".join(f"{name} {value}" for name, value in _facts(match, best, rival))
    room = rect.right - score.right - ui.px(20)
    ui.text(
        facts, rect.midright, "midright", size=(HEADING, BODY, SMALL), colour=ui.colours.muted, width=room
    )


def _facts(match: PacmanMatch, best: float | None, rival: Rival | None) -> Iterator[tuple[str, str]]:
    def known(score: float | None) -> str:
        return "…" if score is None else amount(score)

    if rival and not rival.error:
        yield f"{rival.player.title} by now", known(rival.score_after(match.time))
        yield "Its final score", known(rival.final_score)
    yield "Your best", "–" if best is None else amount(best)
    yield "Pellets left", f"{match.view.pellets_left:,}"
    if match.maze.pellet_count < len(match.maze.food_spots):
        scared = max((ghost.scared for ghost in match.view.ghosts), default=0)
        yield "Ghosts scared for", str(scared) if scared else "–"


def draw_decision(ui: Ui, space: Space, heading: str, decision: Decision) -> None:
    """Every move keeps its row, so that the eye can follow it from turn to turn."""
    colours, scores = ui.colours, decision.scores
    if not scores or space.rest.height < ui.px(125):
        return
    rows = Space(ui, space.top(125), gap=0)
    ui.text(heading, rows.top(20).midleft, size=SMALL, colour=colours.muted, width=rows.rest.width)
    low, high = min(scores.values()), max(scores.values())
    for action in range(STOP + 1):
        row, chosen = rows.top(21), action == decision.action
        ink = colours.accent if chosen else colours.text if action in scores else colours.line
        ui.text(SIGNS[action], (row.left + ui.px(7), row.centery), "center", colour=ink)
        name = ACTION_NAMES[action].capitalize()
        ui.text(name, (row.left + ui.px(20), row.centery), face="bold" if chosen else "text", colour=ink)
        if action in scores:
            ui.text(figure(scores[action], 0), row.midright, "midright", face="mono", colour=ink)
            share = 1 - (high - scores[action]) / max(high - low, 50)
            bar = Rect(row.left + ui.px(72), 0, ui.px(4) + share * (row.width - ui.px(134)), ui.px(9))
            ui.box(bar.move_to(centery=row.centery), colours.accent if chosen else colours.muted, 3)
