"""`render`: a picture, figure, film or table of a scene, or a lesson's slides, with no display."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from game.commands.options import (
    add_force,
    add_settings,
    add_world_options,
    check_table_output,
    given_settings,
    protect_input,
    read_world,
)
from game.commands.output import Report, progress_bar
from game.commands.window import import_pygame
from game.export.sizes import Size, check_picture_size, read_size
from game.lessons.campaign import find_level
from game.lessons.files import is_lesson, read_lesson, read_step
from game.lessons.lesson import Lesson
from game.scenes import SCENES, learning_scene, usual_scene
from solvers.algorithms import SETTINGS
from solvers.errors import InputError
from solvers.experiments.files import is_experiment, read_experiment
from solvers.formats.pdf import check_pdf_support
from solvers.formats.saving import check_saveable, write_atomically
from solvers.text.tables import parse_toml, without_defaults
from solvers.worlds import World

if TYPE_CHECKING:
    from game.app import App

_VECTORS, _FILMS, _TABLES = (".svg", ".pdf"), (".gif", ".mp4"), (".csv", ".tex")
_ENDINGS = (".png", *_VECTORS, *_FILMS, *_TABLES)
_SET_UP = ("gamma", "rules", "legend", "scene", "algorithm", "at", "by", "speed", *SETTINGS)


def add_arguments(parser: ArgumentParser) -> None:
    add_world_options(parser)
    add = parser.add_argument
    add("--out", required=True, type=Path, metavar="FILE", help=f"ending in {', '.join(_ENDINGS)}")
    add("--scene", choices=SCENES, help="by default plan, learn for a learner, or race on a track")
    add("--size", default="1280x720", metavar="WxH", help="in pixels (default 1280x720)")
    add("--board", action="store_true", help="the board alone, without buttons or hints")
    add("--figure", action="store_true", help="the board or a chart alone, on white, for print")
    add("--which", metavar="NAME", help="the figure: board (default), chart, or one such as chart-2")
    add("--blank", action="store_true", help="leave the figure's values blank, to fill in")
    add("--light", action="store_true", help="in the light theme")
    add("--algorithm", metavar="A", help="the planner or learner to run")
    add("--at", metavar="POINT", help='the point in the run, such as "3 sweeps", "500 episodes" or end')
    add("--by", metavar="UNIT", help="what a film steps by: backup, sweep, phase, step or episode")
    add("--speed", type=float, metavar="N", help="steps a second, in a film")
    add("--seconds", type=float, default=8, metavar="S", help="the most that a film lasts (default 8)")
    add("--view", action="append", default=[], metavar="KEY=VALUE", help="such as layer=q; may be repeated")
    add("--table", default="values", metavar="NAME", help="values (default), q, policy, curves or trace")
    add("--step", type=int, metavar="N", help="if WORLD is a lesson file: which of its steps")
    add_force(parser)
    add_settings(parser, SETTINGS)


def run(arguments: Namespace) -> Report:
    out, size = arguments.out, read_size(arguments.size)
    if (ending := out.suffix.lower()) not in _ENDINGS:
        raise InputError(f"--out must end in {', '.join(_ENDINGS)}, not {out.name!r}.")
    wants_figure = arguments.figure or arguments.blank or arguments.which
    if wants_figure and ending not in (".png", *_VECTORS):
        raise InputError(f"A figure must end in .svg, .pdf or .png, not {out.name!r}.")
    check_saveable(out)
    protect_input(out, arguments)
    if ending in (*_TABLES, *_VECTORS):
        check_table_output(out, arguments)
    if ending == ".pdf":
        check_pdf_support()
    level, of_lesson = find_level(arguments.world), is_lesson(Path(arguments.world))
    if level or of_lesson:
        _refuse(arguments, ("view", *_SET_UP), "A lesson's step or a level")
    lesson = level.chapter if level else _lesson(arguments, still=ending not in _FILMS)
    import_pygame()
    if of_lesson and ending == ".pdf" and not wants_figure and arguments.step is None:
        return _slides(lesson, out)
    step = level.step if level else (arguments.step or 1) - 1
    if lesson.steps[step].goal and ending in (*_FILMS, *_TABLES):
        raise InputError("A level waits for its player, so it can only be drawn as a .png, .svg or .pdf.")
    from pygame import Surface

    from game.app import App
    from game.export.pictures import save_png
    from game.export.tables import table_saver
    from game.headless import come_to_rest, settle
    from game.services.preferences import Preferences

    check_picture_size(size)
    app = App(Preferences(light=arguments.light), shows_errors=False)
    with progress_bar("Running"):
        app.lessons.begin(lesson, step)
        settle(app, Surface(size))
    if not (level or of_lesson):
        app.lessons.end()
    if ending in _FILMS:
        _film(app, arguments, size)
    elif ending in _TABLES:
        if app.shown_scene is None:
            raise InputError("This scene cannot show this world, so it has no tables.")
        table_saver(app.shown_scene, arguments.table, out)()
    else:
        come_to_rest(app, Surface(size))
        if wants_figure or ending in _VECTORS:
            _figure(app, arguments)
        else:
            save_png(app.screen.picture(size, board_only=arguments.board), out)
    return _wrote(out, app.session.world.notes)


def _refuse(arguments: Namespace, names: Iterable[str], what: str) -> None:
    """An option that was ignored would give a picture of something else than was asked for."""
    if given := [name for name in names if getattr(arguments, name) not in (None, [])]:
        option = "set" if given[0] == "rules" else given[0].replace("_", "-")
        raise InputError(f"{what} sets itself up, so --{option} does not apply to it.")


def _wrote(out: Path, notes: tuple[str, ...] = ()) -> Report:
    return Report(lambda: {"out": str(out)}, lambda _: [f"Wrote {out}"], notes)


def _figure(app: "App", arguments: Namespace) -> None:
    from game.export.figures import scene_figures
    from game.export.paper import figure_saver

    figures = scene_figures(app.screen)
    if (name := arguments.which or next(iter(figures), "board")) not in figures:
        raise InputError(f"This scene has no figure {name!r}. It has: {', '.join(figures) or 'none'}.")
    figure_saver(figures[name](arguments.blank), arguments.out)()


def _slides(lesson: Lesson, out: Path) -> Report:
    from game.app import studio
    from game.slides.deck import Deck

    deck = Deck(app := studio(), lesson)
    with progress_bar("Making slides") as show:
        for _ in deck.shoot():
            app.context.jobs.settle()
            show(deck.progress)
        write_atomically(out, deck.pdf())
    return _wrote(out)


def _lesson(arguments: Namespace, still: bool) -> Lesson:
    """What to show, as a lesson of one step unless a lesson was named."""
    if is_lesson(path := Path(arguments.world)):
        lesson = read_lesson(path)
    elif is_experiment(path):
        _refuse(arguments, _SET_UP, "An experiment")
        view = {"experiment": str(path), **_view(arguments.view)}
        step = read_step({"scene": "compare", "view": view}, read_experiment(path).load_world())
        lesson = Lesson("", "", (step,))
    else:
        world = read_world(arguments)
        scene = arguments.scene or _scene_for(world, arguments.algorithm)
        entry = {name: getattr(arguments, name) for name in ("algorithm", "at", "by", "speed")}
        entry["at"] = arguments.at or (SCENES[scene].still_at if still else None)
        entry |= {
            "scene": scene,
            "settings": given_settings(arguments, SETTINGS),
            "view": _view(arguments.view),
        }
        lesson = Lesson("", "", (read_step(without_defaults(entry), world),))
    if arguments.step is not None and not 1 <= arguments.step <= len(lesson.steps):
        raise InputError(f"--step is from 1 to {len(lesson.steps)}, not {arguments.step}.")
    return lesson


def _scene_for(world: World, algorithm: str | None) -> str:
    from solvers.algorithms import ALL_LEARNERS  # --help is quicker without kernels

    if algorithm is None:
        return usual_scene(world)
    return learning_scene(world, algorithm) if algorithm in ALL_LEARNERS else "plan"


def _view(pairs: list[str]) -> dict[str, Any]:
    view = {}
    for pair in pairs:
        key, _, text = pair.partition("=")
        try:
            view[key] = parse_toml(f"value = {text}")["value"]
        except InputError:
            view[key] = text  # a word needs no quotes
    return view


def _film(app: "App", arguments: Namespace, size: Size) -> None:
    from game.export.films import Recording

    recording = Recording(app.screen, arguments.out, size, arguments.seconds, arguments.board)
    try:
        with progress_bar("Recording") as show:
            while not recording.complete:
                recording.encoder.add(recording.shoot())
                show(recording.progress)
            write_atomically(arguments.out, recording.encoder.finish())
    finally:
        recording.close()
