"""The large panel: the world, the Q-table beside it, and the choices of what to show."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pygame import Rect

from game.scenes.board_area import board_area
from game.scenes.learn.experienced import Experienced, draw_picture
from game.scenes.learn.snapshot import LearnSnapshot
from game.scenes.steering import steering_buttons, steering_keys
from game.ui import icons
from game.ui.controls import segmented, segmented_width, toggle, toggle_width
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space, centred
from game.ui.theme import SMALL
from game.views.drawing.held import HeldPicture
from game.views.drawing.numbers import TABLE_LETTERS
from game.views.drawing.scales import ColourScale
from game.views.frame import Agent, Frame, Spot
from game.views.panels.q_table import QTable, TableFrame, table_size
from game.views.presenters import presenter_for
from game.views.world_view import WorldView
from solvers.learning.diagnosis import diagnose
from solvers.learning.state import GOES_ON
from solvers.problem import Problem
from solvers.worlds import World

LAYERS = {"q": "Q", "values": "Values"}
_LAYER_TIPS = {  # by what is learned. V alone has no layer of actions
    "Q": {"q": "What it believes each action is worth", "values": "Each state's best Q"},
    "π": {"q": "How likely it is to take each action", "values": "The mean return from each state lately"},
}
_PROBABILITIES = ColourScale((0.0, 1.0), (0.0, 1.0), "amount")
_SHORTEST_TABLE = 160  # points
_GRAPH_SHAPE = (1, 2)
_ROWS_A_TURN = 3


@dataclass(kw_only=True)
class LearnBoard:
    layer: str
    suits_table: bool
    select: Callable[[int | None], object]
    choose_spot: Callable[[Spot | None], object]
    steer: Callable[[int], object]
    set_wheel: Callable[[bool], object]
    move_node: Callable[[World], object]
    draw_file_menu: Callable[[Ui, Rect, icons.Icon], None]

    def __post_init__(self) -> None:
        self.marks_wrong = False
        self.table_chosen: bool | None = None  # None leaves it to the world and to Details
        self._table_by_default = self.suits_table
        self.view, self.table, self._held_table = WorldView(), QTable(), HeldPicture(5)

    @property
    def shows_table(self) -> bool:
        return self._table_by_default if self.table_chosen is None else self.table_chosen

    def draw(self, ui: Ui, rect: Rect, now: LearnSnapshot | Experienced) -> None:
        self._table_by_default = self.suits_table and ui.shows("table")
        space = Space(ui, ui.panel(rect, 10), gap=6)
        footer, header = space.bottom(), Space(ui, space.top(0 if ui.bare else 38), gap=16)
        problem, standing = now.run.problem, int(now.run.agent["state"])
        if isinstance(now, Experienced):
            draw_picture(ui, space.rest.union(footer), self.view, now, self.choose_spot)
            note = ""
        else:
            note = self._draw_states(ui, space, now)
        self.draw_file_menu(ui, centred(ui, ui.room("files", header).right(36), 36, 32), icons.FOLDER)
        wheel = "Steer; it learns from your moves"
        room = header if now.at_the_wheel else ui.room("tools", header)
        place = centred(ui, room.right(toggle_width(ui, "Take the wheel")), 999, 32)
        toggle(ui, place, "Take the wheel", now.at_the_wheel, self.set_wheel, key="k", tip=wheel)
        if not ui.bare and now.at_the_wheel:
            steering_buttons(ui, header.rest, problem, standing, self.steer)
        elif not ui.bare:
            if presenter_for(problem.world).keys_take_the_wheel:
                steering_keys(ui, problem, standing, self.steer)
            _draw_notice(ui, header.rest, now, note)
        if isinstance(now, LearnSnapshot):
            space = Space(ui, footer, gap=16)
            if now.run.table in _LAYER_TIPS:
                self._draw_choices(ui, space, now.run.table)
            self.view.legend(ui, centred(ui, space.rest, 260, 20).move_to(left=space.rest.left))

    def _draw_states(self, ui: Ui, space: Space, now: LearnSnapshot) -> str:
        """The world and its table. Returns a note on the layer that is shown."""
        problem, has_table = now.run.problem, self.shows_table and now.run.table in _LAYER_TIPS
        table, frame = _cut_table(ui, space, problem) if has_table else None, self._frame(now, ui.time)
        self.view.draw(ui, space.rest, frame)
        board_area(ui, space.rest, self.view, pick=self.select, cursor=now.cursor, move_node=self.move_node)
        if table:
            self._draw_table(ui, table, now)
        return presenter_for(problem.world).layer_note(problem, frame.layer)

    def _shows_pairs(self, now: LearnSnapshot) -> bool:
        return self.layer == "q" and now.run.table in _LAYER_TIPS

    def _shown_layer(self, now: LearnSnapshot, agent: Agent) -> int | None:
        """A state with the pickups, ghosts or velocity that the board shows."""
        if not self._shows_pairs(now) and presenter_for(now.run.problem.world).shows_best_layer:
            return None
        if now.inspected is not None:
            return now.inspected
        return int(now.run.problem.model.starts[0]) if now.brisk else agent.state

    def _frame(self, now: LearnSnapshot, time: float) -> Frame:
        run, latest, estimates = now.run, now.latest, now.estimates
        agent, followed = _agent(now), not now.brisk
        explains = followed and now.inspected is None and run.bootstraps
        probabilities = self._shows_pairs(now) and run.table == "π"
        read = [*latest.span["next"].tolist(), latest.bootstrap_state]
        return Frame(
            world=run.problem.world,
            problem=run.problem,
            time=time,
            values=estimates.values,
            earlier=now.earlier,
            reference=run.reference(),
            q=estimates.q if self._shows_pairs(now) else None,
            scale=_PROBABILITIES if probabilities else None,
            untouched=None if probabilities else run.in_force("initial_q"),
            letters=TABLE_LETTERS if self.shows_table else None,
            policy=None if probabilities and not run.problem.world.shape else estimates.policy,
            layer=self._shown_layer(now, agent),
            focus=latest.state if explains else now.inspected,
            pair=latest.pair if explains else None,
            lit={state: "" for state in read if explains and state is not None},
            marked=() if estimates.wrong is None or run.table not in _LAYER_TIPS else estimates.wrong,
            pair_glow=latest.secondary.strengths if latest.secondary and followed else {},
            path=() if followed and run.bootstraps else [*latest.path, agent.state],
            agent=agent,
        )

    def _draw_table(self, ui: Ui, rect: Rect, now: LearnSnapshot) -> None:
        latest, table = now.latest, self.table
        frame = TableFrame(
            problem=now.run.problem,
            q=now.estimates.q,
            name=now.run.table,
            scale=_PROBABILITIES if now.run.table == "π" else self.view.scale or ColourScale.of_values([0]),
            untouched=now.run.in_force("initial_q"),
            pair=latest.pair,
            state=latest.state,
            read=latest.bootstrap_state,
            secondary=latest.secondary.strengths if latest.secondary else None,
        )
        self._held_table.draw(ui, rect, partial(table.draw, ui, rect, frame), hold=now.brisk)
        control = ui.add(
            Control("Table rows", rect, wheel=lambda _, turn: table.scroll(-_ROWS_A_TURN * turn))
        )
        control.click = lambda pointer: self.select(table.state_at(pointer.at))
        control.nudge = lambda across, down: table.scroll(down + 10 * across)

    def _draw_choices(self, ui: Ui, space: Space, table: str) -> None:
        layers, label = LAYERS | {"q": table}, f"{table}-table"
        place, choose = (
            ui.room("layers", space).right(segmented_width(ui, layers)),
            partial(setattr, self, "layer"),
        )
        segmented(ui, place, "Layer", layers, self.layer, choose, tips=_LAYER_TIPS[table], key="l")
        place = ui.room("layers", space).right(toggle_width(ui, "Mark wrong"))
        tip = "Cross the states whose greedy action is not among the best"
        toggle(
            ui, place, "Mark wrong", self.marks_wrong, partial(setattr, self, "marks_wrong"), key="m", tip=tip
        )
        place = ui.room("table", space).right(toggle_width(ui, label))
        tip = "Show the table of states and actions"
        toggle(ui, place, label, self.shows_table, partial(setattr, self, "table_chosen"), key="b", tip=tip)


def _cut_table(ui: Ui, space: Space, problem: Problem) -> Rect:
    """Beside the world or beneath it, whichever leaves the world larger."""
    width, height = space.rest.size
    down, across = problem.world.shape or _GRAPH_SHAPE
    wide, whole = table_size(ui, problem)
    tall = min(whole, ui.px(_SHORTEST_TABLE), height * 0.45)
    if min((width - wide) / across, height / down) >= min(width / across, (height - tall) / down):
        return space.right(wide / ui.theme.scale)
    return space.bottom(max(tall, min(whole, height - width * down / across - ui.px(8))) / ui.theme.scale)


def _agent(now: LearnSnapshot) -> Agent:
    step, glide = now.latest.step, now.glide
    if step is None or (glide == 1 and now.at_the_wheel and step["end"] != GOES_ON):
        return Agent(now.latest.standing)
    action = int(now.run.problem.model.action[step["pair"]])
    if glide == 1 or now.brisk:
        return Agent(int(step["next"]), action=action)
    return Agent(int(step["state"]), int(step["next"]), glide, action)


def _draw_notice(ui: Ui, rect: Rect, now: LearnSnapshot | Experienced, note: str) -> None:
    caveats = diagnose(now.run, now.grade if isinstance(now, LearnSnapshot) else None)
    lines = [*caveats, note, now.run.problem.world.about]
    if now.run.agent["exploring_start"] and not now.brisk:
        lines.insert(0, "This episode began at a random state: an exploring start.")
    if not (lines := [line for line in lines if line]):
        return
    # As many whole sentences as fit; the tooltip has them all.
    texts = (" ".join(lines[:count]) for count in range(len(lines), 0, -1))
    text = next(
        (each for each in texts if ui.paragraph_height(each, rect.width, SMALL) <= rect.height), lines[0]
    )
    ui.paragraph(text, rect, size=SMALL, colour=ui.colours.text if caveats else ui.colours.muted, middle=True)
    ui.hint(rect, " ".join(lines))
