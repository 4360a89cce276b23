"""What the window shows of a student's file: its weights, what it prints, and its faults."""

from pygame import Rect

from game.scenes.arcade.own_file import FilePlayer
from game.ui import icons
from game.ui.controls import button
from game.ui.figures import figure
from game.ui.frame import Ui
from game.ui.input import Action
from game.ui.layout import Space
from game.ui.theme import BODY, HEADING, SMALL
from solvers.teaching.checking.student_file import CodeError
from solvers.teaching.playing.learning import FeatureLearner


def draw_file_report(ui: Ui, rect: Rect, player: FilePlayer, status: str) -> None:
    space = Space(ui, rect, gap=4)
    if printed := player.last_printed[:200]:
        row = space.bottom(22)
        ui.text(f"> {printed}", row.midleft, size=SMALL, face="mono", width=row.width)
        ui.hint(row, f"The last line that it printed: {printed}")
    if player.failure:
        return
    if player.learner:
        _draw_weights(ui, space, player.learner)
    else:
        ui.paragraph(status, space.rest, colour=ui.colours.muted)


def _draw_weights(ui: Ui, space: Space, learner: FeatureLearner) -> None:
    colours, weights = ui.colours, learner.weights
    played, planned = learner.games_played, learner.schedule.training_games
    heading = f"Learning: game {played + 1:,} of {planned:,}" if played < planned else "Learned weights"
    ui.text(heading, space.top(22).midleft, colour=colours.muted, width=space.rest.width)
    largest = max(map(abs, weights.values()), default=0.0) or 1.0
    with ui.scrolling("Weights", space.rest, gap=2) as rows:
        for name, weight in weights.items():
            row, track = rows.top(21), rows.top(5)
            number = ui.text(figure(weight, 1, signed=True), row.midright, "midright", face="mono")
            ui.text(name, row.midleft, width=number.left - row.left - ui.px(6))
            length = round(abs(weight) / largest * track.width / 2)
            bar = Rect(track.centerx - length * (weight < 0), track.top, max(length, 1), track.height)
            ui.box(track, colours.raised, 2)
            ui.box(bar, colours.bad if weight < 0 else colours.good, 2)


def draw_failure(ui: Ui, area: Rect, player: FilePlayer, pacman_y: float, reload: Action) -> None:
    """Over the half of the board that Pac-Man is not in, so that what he saw stays in sight."""
    heading, message, code = f"{player.title} cannot play", str(player.failure), ""
    if isinstance(error := player.failure, CodeError):
        heading, message, code = f"{player.title}, line {error.line}", error.problem, error.code
    width = min(ui.px(760), area.width - ui.px(24))
    words = min(ui.paragraph_height(message, width - ui.px(40), HEADING), area.height // 3)
    rect = Rect(0, 0, width, words + ui.px(80 + 44 * bool(code)))
    room = area.inflate(0, -ui.px(24))
    rect = (
        rect.move_to(midtop=room.midtop)
        if pacman_y > area.centery
        else rect.move_to(midbottom=room.midbottom)
    )
    ui.box(rect, ui.colours.panel, 16)
    ui.box(rect, ui.colours.bad, 16, outline=3)
    space = Space(ui, rect.inflate(-ui.px(40), -ui.px(32)), gap=8)
    top = Space(ui, space.top(38))
    button(ui, top.right(130), "Reload", reload, key="f5", icon=icons.REDO, primary=True)
    ui.text(heading, top.rest.midleft, size=26, face="bold", colour=ui.colours.bad, width=top.rest.width)
    if code:
        row = space.top(36)
        ui.box(row, ui.colours.raised, 7)
        row = row.inflate(-ui.px(20), 0)
        ui.text(code[:200], row.midleft, size=(HEADING, BODY, SMALL), face="mono", width=row.width)
    ui.paragraph(message, space.rest, size=HEADING)
