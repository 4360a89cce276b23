"""Play's board: the agents on the heatmap, the score above them, and what a click does below."""

import math
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from pygame import Rect

from game.scenes.board_area import BOARD, board_area
from game.scenes.play.reels import Episode, Game, Release
from game.scenes.play.remarks import draw_arrivals, draw_remarks
from game.scenes.play.words import YOU, ending, short_name
from game.scenes.rule_controls import rules_button
from game.ui.controls import segmented, toggle, toggle_width
from game.ui.figures import amount, chance
from game.ui.frame import Ui
from game.ui.input import Pixel
from game.ui.layout import Space
from game.ui.theme import HEADING, TITLE
from game.views.frame import Agent, Crowd, Frame
from game.views.panels.equation import action_sign
from solvers.mdp import NOWHERE, outcomes_of, state_of
from solvers.problem import Problem
from solvers.worlds import GraphWorld
from solvers.worlds.chase import ChaseLayout

if TYPE_CHECKING:
    from game.scenes.play.scene import PlayScene

_TRAIL = 40
_LARGEST_TRAILED_CELL = 30  # points
_MIDDLE = 0.22  # of a cell's width: pointing nearer than this to its centre names no direction
_MOST_PLACES = 12


def draw_board_panel(ui: Ui, rect: Rect, scene: "PlayScene") -> None:
    space = Space(ui, ui.panel(rect, 12), gap=6)
    header, footer = space.top(34), space.bottom(34)
    problem, reel = scene.problem, scene.reel
    pointed = _pointed_at(ui, scene)
    parts = (
        _crowd(scene, reel)
        if isinstance(reel, Release)
        else _agent(scene, reel, ui.px(_LARGEST_TRAILED_CELL))
    )
    if pointed:
        parts |= {"focus": pointed[0], "pair": pointed[1], "lit": _lit(problem, pointed[1])}
    own_game = isinstance(reel, Game)
    values = problem.optimum.values if own_game else scene.shown.values
    frame = Frame(
        world=problem.world,
        problem=problem,
        time=ui.time,
        values=values if scene.hints else None,
        start=None if scene.start_state == NOWHERE else scene.start_state,
        policy=None if own_game else scene.shown.policy,
        **parts,
    )
    scene.view.draw(ui, space.rest, frame)
    with ui.clipped(space.rest.inflate(0, ui.px(12))):
        if isinstance(reel, Episode):
            draw_remarks(ui, scene.view, problem, reel, scene.playback.since_moved)
        else:
            draw_arrivals(ui, scene.view, problem, reel)
    _declare_board(ui, space.rest, scene, frame)
    beside = _draw_score(ui, header, reel)
    if scene.evaluating:
        ui.text("Evaluating the new policy…", beside.midright, "midright", width=beside.width)
    elif pointed:
        _draw_transitions(ui, beside, problem, *pointed)
    elif isinstance(reel, Episode) and reel.done:
        text = ending(problem, reel) + ("" if ui.bare else "  R plays again")
        ui.text(text, beside.midright, "midright", size=HEADING, face="bold", width=beside.width)
    elif not ui.bare:
        ui.text(_advice(scene), beside.midright, "midright", colour=ui.colours.muted, width=beside.width)
    _draw_footer(ui, footer, scene)


def _agent(scene: "PlayScene", episode: Episode, largest: int) -> dict[str, Any]:
    model, steps = scene.problem.model, episode.trajectory.steps(episode.time)[-_TRAIL:]
    if not len(steps):
        return {"agent": Agent(episode.state)}
    crashes = np.flatnonzero(model.successor[steps["outcome"]] == model.restart)
    trail = steps["state"][crashes[-1] + 1 if len(crashes) else 0 :].tolist()
    action, glide = int(model.action[steps["pair"][-1]]), scene.playback.glide
    if episode.stepped and glide < 1 and trail:
        agent = Agent(trail[-1], episode.state, glide, action)
    else:
        agent, trail = Agent(episode.state, action=action), [*trail, episode.state]
    # A graph's edges are its trail, and on a large cell a line would strike out the number and the arrow.
    hidden = isinstance(scene.problem.world, GraphWorld) or scene.view.cell_size > largest
    return {"agent": agent, "path": () if hidden else trail}


def _crowd(scene: "PlayScene", release: Release) -> dict[str, Any]:
    walkers, problem = release.swarm.walkers, scene.problem
    glide = scene.playback.glide if release.stepped else 1.0
    parts: dict[str, Any] = {"crowd": Crowd(walkers["state"], walkers["state"])}
    if glide < 1:
        sources = np.where(walkers["steps"] == release.time, walkers["before"], walkers["state"])
        parts["crowd"] = Crowd(sources, walkers["state"], glide)
    if isinstance(problem.layout, ChaseLayout):
        parts["layer"] = int(walkers["state"][0])
    return parts


def _pointed_at(ui: Ui, scene: "PlayScene") -> tuple[int, int] | None:
    """The state and pair under the mouse or the keyboard's cursor."""
    keys, state, pair = ui.input, None, None
    hovered = keys.under_pointer(lambda each: each.pressable)
    if scene.view.problem is scene.problem:
        if keys.focus == BOARD:
            state = scene.cursor
        elif hovered and hovered.name == BOARD and not keys.pointer and keys.position != scene.started_at:
            state, pair = _under(scene, keys.position)
    if state is None:
        return None
    return state, scene.usual_pair(state) if pair is None else pair


def _under(scene: "PlayScene", pixel: Pixel) -> tuple[int | None, int | None]:
    """A state, with a pair if the pixel is toward a side of its cell or on one of its action nodes."""
    view, model = scene.view, scene.problem.model
    state, pair = view.state_at(pixel), view.pair_at(pixel)
    if state is None and pair is not None:
        return state_of(model, pair), pair
    if state is None or math.dist(pixel, view.centre_of(state)) < _MIDDLE * view.cell_size:
        return state, None
    return state, pair


def _declare_board(ui: Ui, rect: Rect, scene: "PlayScene", frame: Frame) -> None:
    problem = scene.problem

    def pick(state: int | None, pair: int | None = None) -> None:
        if state is None or problem is not scene.problem:
            return
        if scene.brush and scene.mode != YOU:
            scene.paint(state, pair)
        else:
            scene.start_from(state)
            scene.started_at = ui.input.position

    cursor = frame.shown_state() if scene.cursor is None else scene.cursor
    move_cursor = partial(setattr, scene, "cursor")
    control = board_area(
        ui, rect, scene.view, pick=pick, cursor=cursor, move_cursor=move_cursor, move_node=scene.change_world
    )
    control.click = lambda pointer: pick(*_under(scene, pointer.at)) if problem is scene.problem else None


def _chances(problem: Problem, pair: int) -> tuple[Counter[str], dict[str, int]]:
    """The chance of each place that a pair can lead to, and a state there."""
    model, chances, states = problem.model, Counter[str](), {}
    for outcome in outcomes_of(model, pair):
        state = int(model.successor[outcome])
        name = short_name(problem, state)
        chances[name] += model.probability[outcome]
        states[name] = state
    return chances, states


def _lit(problem: Problem, pair: int) -> dict[int, str]:
    chances, states = _chances(problem, pair)
    return {state: chance(chances[name]) for name, state in states.items() if state != problem.model.restart}


def _draw_transitions(ui: Ui, rect: Rect, problem: Problem, state: int, pair: int) -> None:
    model, name = problem.model, short_name(problem, state)
    if model.terminal[state]:
        ui.text(f"{name} ends the episode", rect.midright, "midright", size=HEADING, width=rect.width)
        return
    label = f"T(s′ | {name}, {action_sign(problem, int(model.action[pair]))})"
    chances, _ = _chances(problem, pair)
    text = "    ".join(f"{chance(share)} to {place}" for place, share in chances.most_common(_MOST_PLACES))
    if isinstance(problem.layout, ChaseLayout) and (ways := len(outcomes_of(model, pair))) > len(chances):
        text += f", over {ways} ghost moves"
    room = max(rect.width - ui.measure(label, HEADING, "bold") - ui.px(16), rect.width // 2)
    used = ui.text(text, rect.midright, "midright", colour=ui.colours.blue, width=room)
    at = (used.left - ui.px(16), rect.centery)
    ui.text(label, at, "midright", size=HEADING, face="bold", width=at[0] - rect.left)


def _draw_score(ui: Ui, rect: Rect, reel: Episode | Release) -> Rect:
    """Returns the room beside it."""
    if isinstance(reel, Release):
        label, number = "Finished", f"{np.count_nonzero(reel.swarm.finished):,}"
    else:
        label, number = "Score", amount(reel.terms.plain.sum())
    used = ui.text(label, rect.midleft, size=HEADING, colour=ui.colours.muted)
    at = (used.right + ui.px(10), rect.centery)
    left = ui.text(number, at, size=TITLE, face="mono", colour=ui.colours.accent).right + ui.px(16)
    return Rect(left, rect.top, max(rect.right - left, 0), rect.height)


def _advice(scene: "PlayScene") -> str:
    layout, episode = scene.problem.layout, scene.reel
    if scene.brush and not isinstance(episode, Game):
        return "Click to turn an arrow, or toward a side to point it there"
    if isinstance(episode, Release):
        return "Each has its own ghosts; these are the first one's" if isinstance(layout, ChaseLayout) else ""
    if isinstance(layout, ChaseLayout) and episode.time:
        return f"Pellets left: {len(layout.pellet_cells(episode.state))}"
    if isinstance(episode, Game):
        return (
            "Real time; Space goes back to turns"
            if scene.playback.playing
            else "Your move; Space for real time"
        )
    if scene.start is not None:
        return "O goes back to the usual start"
    return "" if isinstance(scene.problem.world, GraphWorld) else "Press an arrow key to take over"


def _draw_footer(ui: Ui, rect: Rect, scene: "PlayScene") -> None:
    space = Space(ui, rect, gap=10)
    rules_button(ui, space.right(70), scene)
    hints = partial(setattr, scene, "hints")
    toggle(
        ui,
        space.right(toggle_width(ui, "Values")),
        "Values",
        scene.hints,
        hints,
        key="v",
        tip="Show each cell's value",
    )
    if scene.mode != YOU:
        tips = {False: "A click moves the start", True: "A click turns an arrow"}
        tools, change = {False: "Set start", True: "Paint arrows"}, partial(setattr, scene, "brush")
        segmented(ui, space.right(230), "A click", tools, scene.brush, change, tips=tips, key="b")
    if scene.hints and space.rest.width > ui.px(150):
        strip = space.left(min(260, space.rest.width / ui.theme.scale))
        scene.view.legend(ui, strip.inflate(0, -ui.px(14)))
