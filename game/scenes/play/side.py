"""Play's side panel: the mode, the policy with its exact value, and the mode's own card."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from game.scenes.play.appraisal import PLANNER
from game.scenes.play.cards import draw_crowd_card, draw_score_card, draw_trajectory_card
from game.scenes.play.reels import Game, Release
from game.scenes.play.words import CROWD, MODES, WATCH, YOU, policy_count, short_name
from game.scenes.policy_sources import RANDOM, policy_sources
from game.ui.controls import button, dropdown, segmented
from game.ui.figures import figure
from game.ui.frame import Ui
from game.ui.layout import Space, write
from game.ui.theme import SMALL
from game.views.panels.scoreboard import draw_scores
from solvers.mdp import NOWHERE
from solvers.planning.policy_spec import PolicySpec
from solvers.worlds import GridWorld
from solvers.worlds.chase import ChaseLayout

if TYPE_CHECKING:
    from game.scenes.play.scene import PlayScene

_TIPS = {
    WATCH: "One episode, term by term",
    CROWD: "Many episodes at once, and the histogram of their totals",
    YOU: "Steer with the keys, and be scored against the best play",
}
_PAINTED = ""  # no policy can have this name
_LEAST_CARD = 250  # points; with less room the panel scrolls


def draw_side_panel(ui: Ui, rect: Rect, scene: "PlayScene") -> None:
    inside, reel = ui.panel(rect), scene.reel
    with ui.scrolling("Play panel", inside) as space:
        segmented(ui, space.top(36), "Mode", MODES, scene.mode, scene.set_mode, tips=_TIPS, key="m")
        if not isinstance(reel, Game):
            _draw_menu(ui, space.top(), scene)
            _draw_worth(ui, space.top(52), scene)
        for note in _notes(scene):
            write(ui, space, note, SMALL, ui.colours.muted)
        ui.surface.fill(ui.colours.line, space.top(1).clip(ui.surface.get_clip()))
        card = space.top_pixels(max(space.rest.height, ui.px(_LEAST_CARD)))
        if isinstance(reel, Release):
            draw_crowd_card(ui, card, scene, reel)
        elif isinstance(reel, Game):
            draw_score_card(ui, card, scene, reel)
        else:
            draw_trajectory_card(ui, card, scene.problem, reel)


def _draw_menu(ui: Ui, rect: Rect, scene: "PlayScene") -> None:
    space, choice = Space(ui, rect), scene.choice
    planned = "The planner's policy" + " (none yet)" * (scene.session.planner_policy is None)
    titles = policy_sources(scene.problem) | {PLANNER: planned}
    choices = {source: PolicySpec(source, choice.seed * (source == RANDOM)) for source in titles}
    if scene.painting:
        choices[_PAINTED], titles[_PAINTED] = scene.painting, "Your painted arrows"
    extra: tuple[str, Callable[[], object], str, str] | None = None
    if choice.source == RANDOM and not choice.arrows:
        extra = "Another", scene.draw_another, "n", "Draw another random policy"
    elif choice.arrows and isinstance(scene.problem.world, GridWorld):
        ask = partial(ui.prompt, "Name this policy", "My policy", scene.save_policy)
        extra = "Keep…", ask, "y", "Keep this policy in the map, under a name"
    if extra:
        button(
            ui, space.right(88), extra[0], extra[1], key=extra[2], tip=extra[3], enabled=not scene.evaluating
        )
    now = _PAINTED if choice.arrows else choice.source
    tip = "The policy to follow"
    dropdown(ui, space.rest, "Policy", titles, now, lambda key: scene.choose(choices[key]), tip=tip, key="p")


def _draw_worth(ui: Ui, rect: Rect, scene: "PlayScene") -> None:
    colours, problem = ui.colours, scene.problem
    value, best = scene.from_start(scene.shown.values), scene.from_start(problem.optimum.values)
    gap = 0.0 if math.isclose(value, best, rel_tol=1e-7, abs_tol=1e-8) else best - value
    where = "the start" if scene.start_state == NOWHERE else short_name(problem, scene.start_state)
    waiting = scene.evaluating
    draw_scores(
        ui,
        rect,
        [
            (f"Value of {where}", "…" if waiting else figure(value, 3), colours.text),
            ("Optimal", figure(best, 3), colours.text),
            ("Gap", "…" if waiting else figure(gap, 3), colours.good if gap == 0 else colours.bad),
        ],
    )


def _notes(scene: "PlayScene") -> list[str]:
    shown, layout = scene.shown, scene.problem.layout
    notes = list(layout.notes) if isinstance(layout, ChaseLayout) and scene.mode != CROWD else []
    if scene.mode == YOU:
        return [*notes, *scene.problem.optimum.notes]
    if shown.choice.source == RANDOM and not shown.choice.arrows:
        notes.append(f"One of {policy_count(shown.policies)} possible policies.")
    return [*notes, *shown.notes]
