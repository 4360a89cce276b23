"""Opening and saving the session's world."""

from pathlib import Path
from typing import TYPE_CHECKING

from game.ui.file_dialog import FileDialog
from game.ui.input import Action
from solvers.catalogue import load_world, save_world
from solvers.worlds import World

if TYPE_CHECKING:
    from game.app import App


class Documents:
    def __init__(self, app: "App") -> None:
        self.app = app
        self.path: Path | None = None
        self._saved: World = app.session.world

    @property
    def unsaved(self) -> bool:
        return self.app.session.world != self._saved

    def launched(self) -> None:
        """The window has opened."""

    def update(self, elapsed: float) -> None:
        """Called on every frame."""

    def rescue(self) -> Path | None:
        """Put unsaved work somewhere safe, after an unexpected error, and return where."""
        return None

    def when_safe(self, then: Action) -> None:
        """Do something that would lose unsaved work, once the user has settled what becomes of it."""
        then()

    def gallery_files(self) -> list[Path]:
        """The user's own maps and recent files."""
        return []

    def open(self, source: str | Path, scene: str | None = None) -> None:
        """Open a built-in name or a file."""
        self.begin(load_world(source), scene, source if isinstance(source, Path) else None)

    def begin(self, world: World, scene: str | None = None, path: Path | None = None) -> None:
        """Replace the session's world by one that is already in memory."""

        def replace() -> None:
            self.app.start_session(world, scene)
            self.path, self._saved = path, world

        self.when_safe(replace)

    def ask_to_open(self) -> None:
        self.app.show(FileDialog("Open a world", Path.cwd(), self.app.open_file))

    def save(self) -> None:
        self.save_as()

    def save_as(self) -> None:
        world = self.app.session.world
        self.app.show(
            FileDialog("Save the world", Path.cwd(), lambda path: save_world(world, path), "world.toml")
        )
