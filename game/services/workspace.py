"""Which world is open, and which tab it is seen in."""

from collections.abc import Callable

from game.services.jobs import Jobs
from game.services.kernels import Kernels
from game.services.session import Session
from solvers.catalogue import builtin_names, load_world
from solvers.worlds import World

GALLERY = "gallery"


class Workspace:
    def __init__(self, jobs: Jobs, kernels: Kernels, usual_tab: Callable[[World], str]) -> None:
        self.session = Session(load_world(builtin_names()[0]), jobs, kernels)
        self.tab = GALLERY
        self.before_leaving: Callable[[], object] = lambda: None  # called before the tab or session changes
        self._jobs, self._kernels, self._usual_tab = jobs, kernels, usual_tab

    def switch(self, tab: str) -> None:
        if tab != self.tab:
            self.before_leaving()
            self.tab = tab

    def start_session(self, world: World, tab: str | None = None) -> None:
        """Show another world. To respect unsaved work, go through `Documents` instead."""
        self.before_leaving()
        self.session.close()
        self.session = Session(world, self._jobs, self._kernels)
        self.tab = tab or (self._usual_tab(world) if self.tab in (GALLERY, "race") else self.tab)
