"""T(s′ | s, a) of the action that is pointed at on Play's board."""

from collections import Counter

from pygame import Rect

from game.scenes.play.words import short_name
from game.ui.figures import chance
from game.ui.frame import Ui
from game.ui.theme import HEADING
from game.views.panels.equation import action_sign
from game.views.presenters import presenter_for
from solvers.mdp import outcomes_of
from solvers.problem import Problem

_MOST_PLACES = 12


def _by_place(problem: Problem, pair: int) -> tuple[Counter[str], dict[str, int]]:
    """The probability of each place that a pair can lead to, and a state there."""
    model, probabilities, states = problem.model, Counter[str](), {}
    for outcome in outcomes_of(model, pair):
        state = int(model.successor[outcome])
        name = short_name(problem, state)
        probabilities[name] += model.probability[outcome]
        states[name] = state
    return probabilities, states


def successor_labels(problem: Problem, pair: int) -> dict[int, str]:
    probabilities, states = _by_place(problem, pair)
    return {
        state: chance(probabilities[name]) for name, state in states.items() if state != problem.model.restart
    }


def draw_transitions(ui: Ui, rect: Rect, problem: Problem, state: int, pair: int) -> None:
    model, name = problem.model, short_name(problem, state)
    if model.terminal[state]:
        ui.text(f"{name} ends the episode", rect.midright, "midright", size=HEADING, width=rect.width)
        return
    label = f"T(s′ | {name}, {action_sign(problem, int(model.action[pair]))})"
    probabilities, _ = _by_place(problem, pair)
    text = "    ".join(
        f"{chance(share)} to {place}" for place, share in probabilities.most_common(_MOST_PLACES)
    )
    hidden = presenter_for(problem.world).hidden_outcomes
    if hidden and (ways := len(outcomes_of(model, pair))) > len(probabilities):
        text += f", over {ways} {hidden}"
    room = max(rect.width - ui.measure(label, HEADING, "bold") - ui.px(16), rect.width // 2)
    used = ui.text(text, rect.midright, "midright", colour=ui.colours.blue, width=room)
    at = (used.left - ui.px(16), rect.centery)
    ui.text(label, at, "midright", size=HEADING, face="bold", width=at[0] - rect.left)
