"""Wires a game of Pac-Man to the keyboard, the agents, the board and the controls."""

from functools import partial
from math import prod
from pathlib import Path

from pygame import Rect

from game.scenes.arcade import words
from game.scenes.arcade.board import ArcadeBoard, Card
from game.scenes.arcade.match import MatchClock, PacmanMatch
from game.scenes.arcade.own_file import FilePlayer, ask_for_file
from game.scenes.arcade.own_file_panels import draw_failure, draw_file_report
from game.scenes.arcade.players import AGENTS, LOOKAHEAD, OPTIMAL, VERSUS, YOU, PacmanPlayer
from game.scenes.arcade.rival import Rival
from game.scenes.arcade.score_key import score_key
from game.scenes.arcade.side import draw_decision, draw_score, draw_score_line
from game.scenes.arcade.view_state import ArcadeView
from game.scenes.base import GAP, EpisodeSoFar, Scene
from game.services.context import Context
from game.ui import icons
from game.ui.controls import button, dropdown, progress_bar
from game.ui.frame import Ui
from game.ui.input import Action, Control
from game.ui.layout import Space, columns
from game.ui.parts import Part
from game.ui.theme import BODY, SMALL
from game.views.presenters import presenter_for
from solvers.errors import InputError
from solvers.worlds import World
from solvers.worlds.ghost_games import playable_maze
from solvers.worlds.pacman.maze import ACTION_NAMES, GHOST_STYLES, STOP
from solvers.worlds.pacman.size import may_fit

MAZE, OWN_FILE, ANOTHER_FILE = "Maze", "file", "another file"

_MOST_INTERPRETED_CELLS = 2000
_COLUMN_WIDTH = 262
_TURN_BY_TURN, _USUAL_SPEED = 0.0, 6.0
_PACES = {
    _TURN_BY_TURN: "Turn by turn",
    3.0: "Slow",
    _USUAL_SPEED: "Real time",
    10.0: "Fast",
}  # moves a second


class ArcadeScene(Scene):
    needs_problem = False
    kernels = ("arcade",)
    view_state_type = ArcadeView

    # While the maze can be played:
    match: PacmanMatch
    clock: MatchClock
    _score_key: str

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.board = ArcadeBoard(context.sounds)
        self.view = self.board.view
        self.player = YOU  # a key of `player_choices`
        self.rival: Rival | None = None
        self.fault = ""  # why the maze cannot be played
        self._agents: dict[str, PacmanPlayer] = {}  # kept for as long as the maze, so that each trains once
        self._path: Path | None = None  # of the Python file that the user last chose
        self._file: FilePlayer | None = None  # while that file plays
        self._played: World | None = None
        self._turn_by_turn, self._speed = False, _USUAL_SPEED
        self._judged = self._new_best = False
        self._interruptions = context.input.interruptions

    @property
    def is_light(self) -> bool:
        return prod(self.session.world.shape) <= _MOST_INTERPRETED_CELLS

    # Who plays

    def player_choices(self) -> dict[str, str]:
        """The entries of the Player menu. `choose_player` acts on them."""
        choices = {YOU: "You play", VERSUS: "You against lookahead", LOOKAHEAD: "Watch lookahead"}
        if self._may_be_solved:
            choices[OPTIMAL] = "Watch the optimal policy"
        if self._path:
            choices[OWN_FILE] = f"Watch {self._path.name}"
        return choices | {ANOTHER_FILE: "Your own code…"}

    def choose_player(self, name: str, seed: int | None = None) -> None:
        if name == ANOTHER_FILE:
            ask_for_file(self.context, self._path, self.play_file)
            return
        self.player = name
        self.new_game(seed)

    def play_file(self, path: Path, seed: int | None = None) -> None:
        """Run a Python file that the user has named, as it is now."""
        self._stop_file()
        self._path = path
        self.choose_player(OWN_FILE, seed)

    def reload_file(self) -> None:
        """The ghosts have the same luck again, so that an edit can be judged."""
        if self._path:
            self.play_file(self._path, self.match.record.seed)

    def _stop_file(self) -> None:
        if file := self._file:
            self._file = None
            self.match.close()
            self.context.jobs.start(file, file.close, lambda _: None)

    def agent(self, name: str) -> PacmanPlayer:
        if name == OWN_FILE and self._path:
            if self._file is None or self._file.failure:
                self._file = FilePlayer(self._path, self.match.maze)
            return self._file
        if name not in self._agents:
            self._agents[name] = AGENTS[name](self.world)
        return self._agents[name]

    # The game

    def new_game(self, seed: int | None = None, moves: tuple[int, ...] = ()) -> None:
        match = self.match
        match.agent = None if self.player in (YOU, VERSUS) else self.agent(self.player)
        match.restart(seed, moves)
        self._drop_rival()
        self._judged = self._new_best = False
        self.clock.pause()
        if match.agent and not self._turn_by_turn:
            self.clock.play()

    def steer(self, action: int) -> None:
        if not self.match.done:
            self.player = self.player if self.match.agent is None else YOU
            self.match.steer(action)
            self.clock.pause()  # ends any seek
            self.clock.play()

    def play_or_pause(self) -> None:
        if self.match.done:
            self.new_game()
        elif self._turn_by_turn:
            self.clock.step()
        else:
            self.clock.toggle()

    def ask_for_hint(self) -> None:
        if self.match.agent is None and not self.match.done:
            self.clock.pause()
            self.match.ask_for_hint(self.agent(LOOKAHEAD))

    def set_pace(self, pace: float) -> None:
        self._turn_by_turn = self.match.joystick.turn_by_turn = pace == _TURN_BY_TURN
        self.clock.set_speed(pace or _USUAL_SPEED)
        self.match.joystick.release()
        if self._turn_by_turn or self.match.agent is None:
            self.clock.pause()

    def leave(self) -> None:
        if self.playback:
            self.playback.pause()
        if self._file:  # its process ends now, and another begins only if this tab is shown again
            self._stop_file()
            self.match.agent = self.agent(OWN_FILE) if self.player == OWN_FILE else self.match.agent
            self.match.close()
        if self.rival and self.rival.final_score is None:
            self._drop_rival()

    def update(self, elapsed: float) -> None:
        if self._played is not self.world:
            self._set_up()
        if self.fault:
            return
        if self.player != OWN_FILE:
            self._stop_file()
        match, keyboard, jobs = self.match, self.context.input, self.context.jobs
        covered = keyboard.named(MAZE) is None  # by a menu or a dialog
        if match.live and (covered or keyboard.interruptions != self._interruptions):
            self.clock.pause()
        self._interruptions = keyboard.interruptions
        wants_rival = self.player == VERSUS and self.rival is None
        if wants_rival and self.context.kernels.ready((lookahead := self.agent(LOOKAHEAD)).kernels):
            self.rival = Rival(lookahead, match.maze, match.record.seed, jobs)
        error_before = match.error
        super().update(elapsed)
        if match.error != error_before and not self.context.preferences.side_panel:
            self.context.say(match.error)
        self.board.update(self.clock, elapsed)
        self._keep_best_score()

    @property
    def best_score(self) -> float | None:
        return self.context.progress.maze_score(self._score_key)

    def _keep_best_score(self) -> None:
        match = self.match
        worth_keeping = match.view.won or (match.view.lost and match.view.score > 0)
        if worth_keeping and not (match.helped or self._judged):
            self._judged = True
            progress = self.context.progress
            self._new_best = progress.record_maze(self._score_key, match.view.score, self.world.title)

    def _set_up(self) -> None:
        """For a new or edited world."""
        if self.playback:
            self._speed = self.playback.speed
            self.match.close()
        self._drop_rival()
        self._stop_file()
        for agent in self._agents.values():
            agent.close()
        self._played, self._agents, self.playback, self.fault = self.world, {}, None, ""
        try:
            maze = playable_maze(self.world)
        except InputError as error:
            self.fault = str(error)
            return
        self._may_be_solved = not maze.chase and may_fit(maze)
        self.match, self._score_key = (
            PacmanMatch(maze, self.context.jobs, self.context.kernels),
            score_key(maze),
        )
        self.match.joystick.turn_by_turn = self._turn_by_turn
        self.playback = self.clock = MatchClock(self.match, self._speed)
        self.choose_player(self.player if self.player in self.player_choices() else YOU)

    def _drop_rival(self) -> None:
        if self.rival:
            self.rival.close()
        self.rival = None

    # Drawing

    def draw(self, ui: Ui, rect: Rect) -> None:
        if self.fault:
            self.draw_obstacle(
                ui, rect, "This maze cannot be played yet", self.fault, {"edit": "Fix it in Edit"}
            )
            return
        space = Space(ui, rect, GAP)
        has_column = self.context.preferences.side_panel and ui.shows("panel", simple=True) and not ui.bare
        column = space.right(_COLUMN_WIDTH) if has_column else None
        self.board_rect = space.rest
        inside = Space(ui, ui.panel(space.rest, 6), gap=0)
        ui.add(Control(MAZE, space.rest))
        self._declare_keys(ui, inside.rest)
        if column:
            self._draw_column(ui, Space(ui, ui.panel(column), gap=6))
        else:
            line = inside.top(38).inflate(-ui.px(20), 0)
            draw_score_line(ui, line, self.match, self.best_score, self.rival)
        self.board.draw(ui, inside.rest, self.world, self.clock, self._card(ui))
        if self._file and self._file.failure:
            pacman_y = self.board.view.cell_centre(self.match.view.pacman)[1]
            draw_failure(ui, inside.rest, self._file, pacman_y, self.reload_file)

    def _declare_keys(self, ui: Ui, board: Rect) -> None:
        clock, actions = self.clock, range(STOP if self.match.maze.chase else STOP + 1)
        for action, key in presenter_for(self.world).steering_keys(actions).items():
            ui.shortcut(
                key,
                f"Steer: {ACTION_NAMES[action]}",
                partial(self.steer, action),
                repeats=not self._turn_by_turn,
            )
        ui.shortcut("space", "Play or pause", self.play_or_pause)
        ui.shortcut("r", "New game", self.new_game)
        if self._path:
            ui.shortcut("f5", "Reload your file", self.reload_file)
        ui.shortcut("h", "Hint", self.ask_for_hint)
        ui.shortcut(",|backspace", "Take back a move", clock.step_back, repeats=True)
        ui.shortcut(".", "Forward one move", clock.step, repeats=True)
        ui.shortcut("home", "Rewind to the beginning", partial(clock.go_to, 0))
        ui.shortcut("end", "Go to the furthest point reached", partial(clock.go_to, self.match.end))
        if (whole := self.board.shows_whole_maze) or self.board.follows_him(ui, board, self.world):
            ui.shortcut(
                "m",
                "The whole maze, or close up",
                partial(setattr, self.board, "shows_whole_maze", not whole),
            )

    def _draw_column(self, ui: Ui, space: Space) -> None:
        match = self.match
        self._draw_controls(ui, space)
        draw_score(ui, space, match, self.best_score, self.rival)
        space.top(0)
        if self._file:
            draw_file_report(ui, space.rest, self._file, words.status(self.clock))
            return
        error = match.error or (self.rival.error if self.rival else "")
        if match.adviser and match.last_decision and not (match.done or error):
            draw_decision(ui, space, match.adviser.scores_mean, match.last_decision)
        elif match.unprepared:
            progress_bar(ui, space.top(14), None)
        text, colour = (error, ui.colours.bad) if error else (words.status(self.clock), ui.colours.muted)
        fits = ui.paragraph_height(text, space.rest.width) <= space.rest.height
        ui.paragraph(text, space.rest, size=BODY if fits else SMALL, colour=colour)
        ui.hint(space.rest, error)

    def _draw_controls(self, ui: Ui, space: Space) -> None:
        match, clock = self.match, self.clock
        parts: tuple[Part, ...] = ("restart", "timeline", "play", "step" if match.agent else "tools")
        shown = [part for part in parts if ui.shows(part, simple=True)]
        places = (
            dict(zip(shown, columns(ui, space.bottom(42), len(shown), gap=6), strict=True)) if shown else {}
        )
        again, back, play, last = (places.get(part, Rect()) for part in parts)
        pace = _TURN_BY_TURN if self._turn_by_turn else clock.speed
        paces = _PACES | ({} if pace in _PACES else {pace: f"{pace:g} moves a second"})
        pace_rect = ui.room("speed", space, simple=True).bottom()
        ghosts_rect = None if match.maze.chase else ui.room("rules", space, simple=True).bottom()
        choices = self.player_choices()
        row = Space(ui, ui.room("algorithm", space, simple=True).bottom(), gap=6)
        if self._file:
            tip = "Run the file again, as it is now"
            button(
                ui, row.right(36), "Reload your file", self.reload_file, tip=tip, key="f5", icon=icons.REDO
            )
        dropdown(ui, row.rest, "Player", choices, self.player, self.choose_player, tip="Who plays", key="p")
        if ghosts_rect is not None:
            rule = self.world.rules.catalogue()["ghosts"]
            styles = {style: f"{style.capitalize()} ghosts" for style in rule.choices}
            change = partial(self.change_rule, "ghosts")
            dropdown(
                ui,
                ghosts_rect,
                "Ghosts",
                styles,
                GHOST_STYLES[match.maze.ghost_style],
                change,
                tip=rule.meaning,
                key="g",
            )
        dropdown(
            ui, pace_rect, "Pace", paces, pace, self.set_pace, tip="Whether the game waits for you", key="t"
        )
        button(ui, again, "New game", self.new_game, key="r", icon=icons.RESTART)
        button(
            ui,
            back,
            "Take back a move",
            clock.step_back,
            key=",",
            icon=icons.STEP_BACK,
            enabled=match.time > 0,
            repeats=True,
        )
        icon = icons.STEP if self._turn_by_turn else icons.PAUSE if clock.moving else icons.PLAY
        waits = self._turn_by_turn and match.live
        button(ui, play, "Play or pause", self.play_or_pause, key="space", icon=icon, enabled=not waits)
        if match.agent:
            button(ui, last, "Forward one move", clock.step, key=".", icon=icons.STEP, repeats=True)
        else:
            tip = "Ask lookahead for the best move. The game then earns no best score"
            button(ui, last, "Hint", self.ask_for_hint, tip=tip, key="h", enabled=not match.done)

    def _card(self, ui: Ui) -> Card | None:
        match = self.match
        if match.live and match.time == 0 and match.adviser is None and not ui.bare:
            return Card("Ready!", ui.colours.accent, ["Press an arrow key"])
        if not match.done or self.clock.ending < 1:
            return None
        buttons: list[tuple[str, Action]] = [("Watch again" if match.agent else "Play again", self.new_game)]
        if self.player == LOOKAHEAD:
            buttons.append(("Beat its score", partial(self.choose_player, VERSUS, match.record.seed)))
        colour = ui.colours.good if match.view.won else ui.colours.bad
        return Card(words.outcome(match), colour, words.result(match, self.rival, self._new_best), buttons)

    # Lessons

    def episode_so_far(self) -> EpisodeSoFar | None:
        return EpisodeSoFar((), self.match.view.won or self.match.view.lost) if self.playback else None

    def capture_view(self) -> ArcadeView:
        if self.fault:
            raise InputError(self.fault)
        match = self.match
        return ArcadeView(
            player=self.player if self.player in (VERSUS, *AGENTS) else YOU,  # a lesson never runs a file
            seed=match.record.seed,
            moves=tuple(ACTION_NAMES[action] for action in match.record.actions),
            turn_by_turn=self._turn_by_turn,
            hint=match.agent is None and match.adviser is not None,
        )

    def restore_view(self, view: ArcadeView) -> None:
        if self.fault:
            raise InputError(self.fault)
        if view.player not in self.player_choices():
            raise InputError(self.world.why_no_model())
        self.player = view.player
        self.set_pace(_TURN_BY_TURN if view.turn_by_turn else self.clock.speed)
        self.new_game(view.seed, tuple(map(ACTION_NAMES.index, view.moves)))
        if view.hint:
            self.ask_for_hint()
