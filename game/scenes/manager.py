"""Makes each tab's scene when it is first needed, and runs the one that is open."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

from game.scenes import SCENES, WEIGHTS_LEARNER
from game.scenes.base import Scene
from game.services.context import Context
from game.services.kernels import is_small
from game.services.level import LEVEL
from game.services.session import Session
from game.services.workspace import GALLERY
from game.views.presenters import presenter_for
from solvers.worlds import World
from solvers.worlds.ghost_games import is_ghost_game

_INTERPRETING_SECONDS = 0.008  # of each frame, or a run would make hardly a step


def _lacks_model(scene: Scene, session: Session) -> bool:
    return (
        scene.needs_problem and scene.needs_model and bool(session.problem and not session.problem.has_model)
    )


def _ghost_game_learn(session: Session) -> str | None:
    """A ghost game is learned with weights or, where it has a model, with a table. None leaves it open."""
    if session.learner == WEIGHTS_LEARNER or (session.problem and not session.problem.has_model):
        from game.views.presenters.maze import WEIGHTS_SCENE  # its painter would slow the launch

        return WEIGHTS_SCENE
    return session.learner and SCENES["learn"].location


class SceneManager:
    def __init__(self, context: Context, make_gallery: Callable[[], Scene]) -> None:
        self.time = 0.0  # the scenes' clock, which a recording takes over
        self.shown: Scene | None = None  # the open scene, if it has all that it needs to run
        self.waiting_for = 0.0  # seconds since a scene could last be shown
        self._context, self._workspace, self._make_gallery = context, context.workspace, make_gallery
        self._gallery: Scene | None = None
        self._scenes: dict[tuple[str, str], Scene] = {}  # by tab and class
        self._workspace.before_switching = self._leave
        self._workspace.before_closing = self._scenes.clear

    @property
    def current(self) -> Scene | None:
        """The open tab's scene, unless its code is still loading."""
        if self._workspace.tab == GALLERY:
            return self._gallery
        return self._scenes.get(self._wanted(self._workspace.session.world))

    @property
    def unsuited(self) -> Scene | None:
        """The open tab's scene, if it cannot run on this world."""
        scene, session = self.current, self._workspace.session
        return scene if scene and (not scene.suits(session.world) or _lacks_model(scene, session)) else None

    @property
    def working(self) -> bool:
        """Whether the open scene is running, or is still being prepared."""
        if self.shown is None:
            return not (self.unsuited or self._workspace.session.fault)
        playback = self.shown.transported
        return playback is not None and (playback.moving or playback.seeking)

    def advance(self, elapsed: float, *, standing_still: bool = False) -> None:
        """Let time pass in the open scene, if it is ready."""
        session = self._workspace.session
        self.time += 0.0 if standing_still else elapsed
        self._context.messages.age_remark(elapsed)
        if self.shown and self.shown is not self.current:  # an edit has changed the kind of world
            self._leave()
        self.shown = None
        self.waiting_for += elapsed
        scene = self.current or self._load()
        if scene is None or not scene.suits(session.world):
            return
        if scene.needs_problem:
            session.solve(scene.kernels)
            if session.problem is None or _lacks_model(scene, session):
                return
            if self._wanted(session.problem.world) != self._wanted(session.world):
                return  # the problem is still that of another kind of world
        ready, light = self._context.kernels.ready, scene.is_light
        stages = session.problem_stages if scene.needs_problem else ()
        # Both are asked for, so that they are compiled side by side.
        problem_ready = ready(stages, or_interpreted=light or is_small(session.problem))
        if ready(scene.kernels, or_interpreted=light) and problem_ready:
            scene.catch_up()
            if scene.preparing:
                return
            if self._context.kernels.still_compiling(scene.kernels):
                self._context.spare_seconds = max(self._context.spare_seconds, _INTERPRETING_SECONDS)
            scene.update(elapsed)
            self.shown, self.waiting_for = scene if scene is self.current else None, 0.0

    def abandon(self) -> None:
        """Drop a scene that has failed, without calling it again, and go to the gallery."""
        for key in [key for key in self._scenes if key[0] == self._workspace.tab]:
            del self._scenes[key]
        self._workspace.tab, self.shown, self._gallery = GALLERY, None, None

    def _wanted(self, world: World) -> tuple[str, str]:
        tab = self._workspace.tab
        if tab == LEVEL:
            return tab, "game.scenes.level:LevelScene"
        if (
            tab == "learn"
            and is_ghost_game(world)
            and (location := _ghost_game_learn(self._workspace.session))
        ):
            return tab, location
        return tab, presenter_for(world).scene_classes.get(tab, SCENES[tab].location)

    def _load(self) -> Scene | None:
        if self._workspace.tab == GALLERY:
            self._gallery = self._make_gallery()
            return self._gallery
        jobs, session = self._context.jobs, self._workspace.session
        wanted = self._wanted(session.world)

        def create(kind: type[Scene]) -> None:
            if session is self._workspace.session:
                self._scenes[wanted] = kind(self._context)

        if not jobs.busy(slot := (wanted, session)):
            jobs.start(slot, partial(resolve_name, wanted[1]), create)
            jobs.hurry(slot)
        return self.current

    def _leave(self) -> None:
        self._context.input.let_go()
        if self.shown:
            self.shown.leave()
        self.shown, self.waiting_for = None, 0.0
