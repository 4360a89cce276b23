"""Play's board: the agents on the heatmap, the score above them, and what a click does below."""

import math
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from pygame import Rect

from game.scenes.board_area import board_area
from game.scenes.play.reels import Episode, Game, Release
from game.scenes.play.words import YOU, amount, ending, mishap, short_name
from game.scenes.rule_controls import show_all_rules
from game.ui.controls import button, segmented, toggle
from game.ui.frame import Ui
from game.ui.input import Pixel
from game.ui.layout import Space
from game.ui.theme import BODY, HEADING, TITLE
from game.views.equation import action_sign, chance
from game.views.frame import Agent, Crowd, Frame
from game.views.painter import pill
from solvers.mdp import outcomes_of
from solvers.problem import Problem
from solvers.worlds import GraphWorld
from solvers.worlds.chase import ChaseLayout

if TYPE_CHECKING:
    from game.scenes.play.scene import PlayScene

_BOARD = "Board"
_TRAIL = 40
_MIDDLE = 0.22  # of a cell's width: pointing nearer than this to its centre names no direction
_REMARK_SECONDS = 0.9


def draw_board_panel(ui: Ui, rect: Rect, scene: "PlayScene") -> None:
    space = Space(ui, ui.panel(rect, 12), gap=6)
    header, footer = space.top(34), space.bottom(34)
    problem, reel = scene.problem, scene.reel
    pointed = _pointed_at(ui, scene)
    parts = _crowd(scene, reel) if isinstance(reel, Release) else _agent(scene, reel)
    if pointed:
        parts |= {"focus": pointed[0], "pair": pointed[1], "lit": _lit(problem, pointed[1])}
    own_game = isinstance(reel, Game)
    values = problem.optimum.values if own_game else scene.shown.values
    frame = Frame(
        world=problem.world,
        problem=problem,
        time=ui.time,
        values=values if scene.hints else None,
        policy=scene.shown.policy if (scene.hints or scene.brush) and not own_game else None,
        **parts,
    )
    scene.view.draw(ui, space.rest, frame)
    if isinstance(reel, Episode):
        with ui.clipped(space.rest.inflate(0, ui.px(12))):
            _draw_remark(ui, scene, reel)
    _declare_board(ui, space.rest, scene, frame)
    if pointed:
        _draw_transitions(ui, header, problem, *pointed)
    else:
        _draw_score(ui, header, scene)
    _draw_footer(ui, footer, scene)


def _agent(scene: "PlayScene", episode: Episode) -> dict[str, Any]:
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
    # A graph's edges are its trail, and a chase is busy enough without one.
    plain = isinstance(scene.problem.world, GraphWorld) or isinstance(scene.problem.layout, ChaseLayout)
    return {"agent": agent, "path": () if plain else trail}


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
    if _view_is_current(scene):
        if keys.focus == _BOARD:
            state = scene.cursor
        elif hovered and hovered.name == _BOARD and not (keys.pointer and keys.pointer.dragged):
            state, pair = _under(scene, keys.position)
    if state is None:
        return None
    return state, scene.usual_pair(state) if pair is None else pair


def _view_is_current(scene: "PlayScene") -> bool:
    """Whether the view's state numbers, which are those of its last frame, still mean the same."""
    return scene.drawn is scene.problem


def _under(scene: "PlayScene", pixel: Pixel) -> tuple[int | None, int | None]:
    """A state, with a pair if the pixel is toward a side of its cell or on one of its action nodes."""
    view, model = scene.view, scene.problem.model
    state, pair = view.state_at(pixel), view.pair_at(pixel)
    if state is None and pair is not None:
        return int(np.searchsorted(model.first_pair, np.uint32(pair), "right")) - 1, pair
    if state is None or math.dist(pixel, view.centre_of(state)) < _MIDDLE * view.cell_size:
        return state, None
    return state, pair


def _declare_board(ui: Ui, rect: Rect, scene: "PlayScene", frame: Frame) -> None:
    problem = scene.drawn = scene.problem

    def pick(state: int | None, pair: int | None = None) -> None:
        if state is None or problem is not scene.problem:
            return
        if scene.brush and scene.mode != YOU:
            scene.paint(state, pair)
        else:
            scene.start_from(state)

    cursor = frame.shown_state() if scene.cursor is None else scene.cursor
    move_cursor = partial(setattr, scene, "cursor")
    control = board_area(
        ui, rect, scene.view, pick=pick, cursor=cursor, move_cursor=move_cursor, move_node=scene.change_world
    )
    control.click = lambda pointer: pick(*_under(scene, pointer.at)) if problem is scene.problem else None
    if ui.input.focus == _BOARD:
        scene.cursor = cursor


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
        ui.text(f"{name} ends the episode", rect.midleft, size=HEADING, width=rect.width)
        return
    sign = action_sign(problem, int(model.action[pair]))
    used = ui.text(f"T(s′ | {name}, {sign})", rect.midleft, size=HEADING, face="bold", width=rect.width // 2)
    chances, _ = _chances(problem, pair)
    text = "   ".join(f"{place} {chance(share)}" for place, share in chances.most_common())
    if isinstance(problem.layout, ChaseLayout) and (ways := len(outcomes_of(model, pair))) > len(chances):
        text += f", in {ways} ways"
    left = used.right + ui.px(16)
    ui.text(text, (left, rect.centery), face="mono", colour=ui.colours.blue, width=rect.right - left)


def _draw_score(ui: Ui, rect: Rect, scene: "PlayScene") -> None:
    reel, problem, colours = scene.reel, scene.problem, ui.colours
    if isinstance(reel, Release):
        label, number = "Finished", f"{np.count_nonzero(reel.swarm.finished):,}"
        message = "The ghosts shown are the first Pac-Man's" if isinstance(problem.layout, ChaseLayout) else ""
    else:
        label, number = "Score", amount(reel.terms.plain.sum())
        message = f"{ending(problem, reel)}   R: again" if reel.done else _advice(scene, reel)
    used = ui.text(label, rect.midleft, size=HEADING, colour=colours.muted)
    used = ui.text(number, (used.right + ui.px(10), rect.centery), size=TITLE, face="mono", colour=colours.accent)
    room = rect.right - used.right - ui.px(16)
    if reel.done and isinstance(reel, Episode):
        ui.text(message, rect.midright, "midright", size=HEADING, face="bold", width=room)
    else:
        ui.text(message, rect.midright, "midright", size=BODY, colour=colours.muted, width=room)


def _advice(scene: "PlayScene", episode: Episode) -> str:
    layout = scene.problem.layout
    if isinstance(layout, ChaseLayout) and episode.time:
        return f"Pellets left: {len(layout.pellet_cells(episode.state))}"
    if isinstance(episode, Game):
        return "Real time; Space goes back to turns" if scene.playback.playing else "Your move; Space for real time"
    if scene.brush:
        return "Click to turn an arrow, or toward a side to point it there"
    return "" if isinstance(scene.problem.world, GraphWorld) else "Press an arrow key to take over"


def _draw_remark(ui: Ui, scene: "PlayScene", episode: Episode) -> None:
    """A slip or a crash is called out where it happened, and a large reward floats up where it was won."""
    age = scene.playback.since_moved
    if not episode.stepped:
        return
    problem, view, colours = scene.problem, scene.view, ui.colours
    steps = episode.trajectory.steps(episode.time)
    if word := mishap(problem, steps[-1]):
        x, y = view.centre_of(int(steps[-1]["state"]))
        pill(ui, f"{word}!", (x, y - max(view.cell_size * 0.36, ui.px(16))), HEADING, colours.bad, colours.panel)
    reward = episode.terms.plain[-1]
    if age < _REMARK_SECONDS and (episode.done or reward != np.median(steps["reward"][-9:])) and reward:
        x, y = view.centre_of(episode.state)
        at = (x, y - view.cell_size * 0.3 - ui.px(30) * age)
        pill(ui, amount(reward, signed=True), at, HEADING, colours.good if reward > 0 else colours.bad, colours.panel)


def _draw_footer(ui: Ui, rect: Rect, scene: "PlayScene") -> None:
    space = Space(ui, rect, gap=10)
    button(ui, space.right(70), "Rules", partial(show_all_rules, scene), key="l", tip="Change γ, slip or rewards")
    hints = partial(setattr, scene, "hints")
    toggle(ui, space.right(98), "Values", scene.hints, hints, key="v", tip="Show values and arrows")
    if scene.mode != YOU:
        tips = {False: "A click moves the start", True: "A click turns an arrow"}
        tools, change = {False: "Start here", True: "Paint arrows"}, partial(setattr, scene, "brush")
        segmented(ui, space.right(230), "A click", tools, scene.brush, change, tips=tips, key="b")
    if scene.hints and space.rest.width > ui.px(150):
        strip = space.left(min(260, space.rest.width / ui.theme.scale))
        scene.view.legend(ui, strip.inflate(0, -ui.px(14)))
