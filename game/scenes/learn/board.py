"""The large panel: the world, the Q-table beside it, and the choices of what to show."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from game.scenes.board_area import board_area
from game.scenes.steering import steering_buttons, steering_keys
from game.ui import icons
from game.ui.controls import segmented, segmented_width, toggle, toggle_width
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space, centred
from game.ui.theme import SMALL
from game.views.drawing.numbers import TABLE_LETTERS
from game.views.drawing.scales import ColourScale
from game.views.frame import Agent, Frame
from game.views.panels.q_table import TableFrame, table_size
from solvers.learning.diagnosis import diagnose
from solvers.learning.state import GOES_ON
from solvers.worlds import GraphWorld, TrackWorld
from solvers.worlds.chase import ChaseLayout
from solvers.worlds.grid.model import GridLayout

if TYPE_CHECKING:
    from game.scenes.learn.scene import LearnScene

LAYERS = {"q": "Q", "values": "Values"}
_LAYER_TIPS = {"q": "What it believes each action is worth", "values": "Each state's best Q"}
_SHORTEST_TABLE = 160  # points
_GRAPH_SHAPE = (1, 2)
_ROWS_A_TURN = 3


def draw_board(ui: Ui, rect: Rect, scene: "LearnScene") -> None:
    space = Space(ui, ui.panel(rect, 10), gap=6)
    footer, header = space.bottom(), Space(ui, space.top(0 if ui.bare else 38), gap=16)
    table = _cut_table(ui, space, scene) if scene.shows_table else None
    scene.view.draw(ui, space.rest, _frame(ui, scene))
    cursor = scene.moment.standing if scene.selected is None else scene.selected
    board_area(ui, space.rest, scene.view, pick=scene.select, cursor=cursor, move_node=scene.change_world)
    if table:
        _draw_table(ui, table, scene)
    scene.draw_file_menu(ui, centred(ui, header.right(36), 36, 32), icons.FOLDER)
    wheel = "Steer; it learns from your moves"
    place = centred(ui, header.right(toggle_width(ui, "Take the wheel")), 999, 32)
    toggle(ui, place, "Take the wheel", scene.at_the_wheel, scene.set_wheel, key="k", tip=wheel)
    if not ui.bare:
        _draw_notice(ui, header.rest, scene)
    _draw_footer(ui, footer, scene)


def _cut_table(ui: Ui, space: Space, scene: "LearnScene") -> Rect:
    """Beside the world or beneath it, whichever leaves the world larger."""
    world, (width, height) = scene.world, space.rest.size
    down, across = _GRAPH_SHAPE if isinstance(world, GraphWorld) else world.cells.shape
    wide, whole = table_size(ui, scene.run.problem)
    tall = min(whole, ui.px(_SHORTEST_TABLE), height * 0.45)
    if min((width - wide) / across, height / down) >= min(width / across, (height - tall) / down):
        return space.right(wide / ui.theme.scale)
    return space.bottom(max(tall, min(whole, height - width * down / across - ui.px(8))) / ui.theme.scale)


def _agent(scene: "LearnScene") -> Agent:
    step, glide = scene.moment.step, scene.playback.glide
    if step is None or (glide == 1 and scene.at_the_wheel and step["end"] != GOES_ON):
        return Agent(scene.moment.standing)
    action = int(scene.run.problem.model.action[step["pair"]])
    if glide == 1 or scene.brisk:
        return Agent(int(step["next"]), action=action)
    return Agent(int(step["state"]), int(step["next"]), glide, action)


def _shown_layer(scene: "LearnScene", agent: Agent) -> int | None:
    """A state with the pickups, ghosts or velocity that the board shows."""
    if isinstance(scene.world, TrackWorld) and scene.layer == "values":
        return None
    if scene.tab == "state" and scene.selected is not None:
        return scene.selected
    return int(scene.run.problem.model.starts[0]) if scene.brisk else agent.state


def _frame(ui: Ui, scene: "LearnScene") -> Frame:
    problem, moment, reading = scene.run.problem, scene.moment, scene.estimates.reading
    agent, followed = _agent(scene), not scene.brisk
    inspected = scene.selected if scene.tab == "state" else None
    explains = followed and inspected is None and scene.run.bootstraps
    return Frame(
        world=problem.world,
        problem=problem,
        time=ui.time,
        values=reading.values,
        q=reading.q if scene.layer == "q" else None,
        untouched=scene.run.in_force("initial_q"),
        letters=TABLE_LETTERS if scene.shows_table else None,
        policy=reading.policy,
        layer=_shown_layer(scene, agent),
        focus=moment.state if explains else inspected,
        pair=moment.pair if explains else None,
        lit={moment.read: ""} if explains and moment.read is not None else {},
        marked=() if reading.wrong is None else reading.wrong,
        pair_glow=moment.secondary.strengths if moment.secondary and followed else {},
        path=() if followed and scene.run.bootstraps else [*moment.path, agent.state],
        agent=agent,
    )


def _draw_table(ui: Ui, rect: Rect, scene: "LearnScene") -> None:
    moment, table = scene.moment, scene.table
    frame = TableFrame(
        problem=scene.run.problem,
        q=scene.estimates.reading.q,
        scale=scene.view.scale or ColourScale.of_values([0]),
        untouched=scene.run.in_force("initial_q"),
        pair=moment.pair,
        state=moment.state,
        read=moment.read,
        secondary=moment.secondary.strengths if moment.secondary else None,
    )
    scene.held_table.draw(ui, rect, partial(table.draw, ui, rect, frame), hold=scene.brisk)
    control = ui.add(Control("Table rows", rect, wheel=lambda _, turn: table.scroll(-_ROWS_A_TURN * turn)))
    control.click = lambda pointer: scene.select(table.state_at(pointer.at))
    control.nudge = lambda across, down: table.scroll(down + 10 * across)


def _draw_notice(ui: Ui, rect: Rect, scene: "LearnScene") -> None:
    problem, standing = scene.run.problem, scene.moment.standing
    if scene.at_the_wheel:
        steering_buttons(ui, rect, problem, standing, scene.steer)
        return
    steering_keys(ui, problem, standing, scene.steer)
    caveats = diagnose(scene.run, latest.grade if (latest := scene.curve.latest) else None)
    start = "This episode began at a random state: an exploring start." * bool(
        scene.run.agent["exploring_start"]
    )
    lines = [
        line
        for line in ("" if scene.brisk else start, *caveats, _about_the_layer(scene), problem.world.about)
        if line
    ]
    if not lines:
        return
    # As many whole sentences as fit; the tooltip has them all.
    texts = (" ".join(lines[:count]) for count in range(len(lines), 0, -1))
    text = next(
        (each for each in texts if ui.paragraph_height(each, rect.width, SMALL) <= rect.height), lines[0]
    )
    ui.paragraph(text, rect, size=SMALL, colour=ui.colours.text if caveats else ui.colours.muted, middle=True)
    ui.hint(rect, " ".join(lines))


def _about_the_layer(scene: "LearnScene") -> str:
    layout, state = scene.run.problem.layout, _shown_layer(scene, _agent(scene))
    if state is None:
        return "Each cell shows its best velocity."
    if isinstance(scene.world, TrackWorld):
        return (
            f"Every velocity has its own values. These are for: {layout.describe(state).rpartition(', ')[2]}."
        )
    if isinstance(layout, GridLayout) and layout.pickups:
        taken = layout.describe(state).rpartition(", ")[2]
        return f"Pickups are part of the state, so each set has its own values. These are for: {taken}."
    return "These values hold for the ghosts and food as shown." if isinstance(layout, ChaseLayout) else ""


def _draw_footer(ui: Ui, rect: Rect, scene: "LearnScene") -> None:
    space = Space(ui, rect, gap=16)
    place, choose = space.right(segmented_width(ui, LAYERS)), partial(setattr, scene, "layer")
    segmented(ui, place, "Layer", LAYERS, scene.layer, choose, tips=_LAYER_TIPS, key="l")
    for label, name, key, tip in (
        ("Mark wrong", "marks_wrong", "m", "Cross the states whose greedy action is not among the best"),
        ("Q-table", "shows_table", "b", "Show the table of states and actions"),
    ):
        place = space.right(toggle_width(ui, label))
        toggle(ui, place, label, getattr(scene, name), partial(setattr, scene, name), key=key, tip=tip)
    scene.view.legend(ui, centred(ui, space.rest, 260, 20).move_to(left=space.rest.left))
