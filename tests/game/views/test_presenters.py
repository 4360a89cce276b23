import pytest
from pygame import Rect

from game.views.frame import Agent, Frame
from game.views.presenters import presenter_for
from solvers.catalogue import builtin_names, load_world
from solvers.mdp import EXIT, pairs_of
from solvers.problem import build
from solvers.worlds.racetrack import ACTIONS
from tests.game.views.test_world_view import draw, fonts, pixels  # noqa: F401


@pytest.mark.parametrize("name", builtin_names())
def test_every_world_has_known_rules_distinct_row_names_and_distinct_keys(name):
    world = load_world(name)
    presenter, problem = presenter_for(world), build(world)
    assert set(presenter.main_rules) <= {"gamma", *world.rules.catalogue()}
    states = range(min(len(problem.layout.keys()) - 1, 300) if problem.has_model else 0)
    assert len({presenter.row_name(problem, state) for state in states}) == len(states)
    for state in states:
        actions = [
            action for action in problem.model.action[pairs_of(problem.model, state)] if action != EXIT
        ]
        keys = [*presenter.steering_keys(actions).values(), *presenter.substitute_keys(actions)]
        if len(problem.layout.action_names) > 9:  # these are chosen on a ruler, and only a few have keys
            keys = [key for key in keys if key]
            assert len(set(keys)) == len(keys) >= bool(actions)
        else:
            assert len(set(keys)) == len(keys) >= len(actions)


def test_a_forbidden_acceleration_does_what_it_can():
    presenter = presenter_for(load_world("track-small"))
    at_top_speed_upward = [ACTIONS.index(name) for name in ("coast", "right", "down", "down-right")]
    substitutes = {key: ACTIONS[each] for key, each in presenter.substitute_keys(at_top_speed_upward).items()}
    assert substitutes == {"@q": "coast", "up|@w": "coast", "@e": "right", "left|@a": "coast", "@z": "down"}


@pytest.mark.parametrize(("old", "new"), [("static", "chase"), ("chase", "static")])
def test_changing_the_mode_keeps_the_zoom_and_draws_with_the_old_problem(old, new):
    world = load_world("pacman-4x4").with_rules({"mode": old})
    problem = build(world)
    view, _ = draw(Frame(world=world, problem=problem))
    view.zoom(Rect(view.camera.rect).center, 1.5)
    draw(Frame(world=world.with_rules({"mode": new}), problem=problem, agent=Agent(0)), view)
    assert view.camera.zoomed
