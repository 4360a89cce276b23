"""The Homework dialog, which makes a class's sheets in a job."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import Rect

from game.services.context import Context
from game.services.documents.user_maps import unused_path
from game.ui.controls import button, field, progress_bar, toggle
from game.ui.dialogs import Dialog, MessageBox
from game.ui.file_dialog import FileDialog
from game.ui.frame import Ui
from game.ui.layout import Space, columns, write
from game.ui.sliders import labelled
from game.ui.theme import SMALL
from solvers.errors import InputError
from solvers.formats.roster import Roster, read_roster
from solvers.formats.saving import file_stem
from solvers.problem import build
from solvers.runs.settings import SEED
from solvers.teaching.homework.kinds import KINDS, STUDENTS, USUAL_KINDS, USUAL_STUDENTS, usual_kinds
from solvers.text.words import counted

if TYPE_CHECKING:
    from solvers.teaching.homework.worksheet import Worksheets

_LEARNERS = ("q-learning", "sarsa", "td-0", "mc-prediction")
_KERNEL_STAGES = ("exact", "explain", "value-iteration", *_LEARNERS, "homework")
_MOST_NOTES = 5
_WIDTH = 640  # points


class WorksheetDialog(Dialog):
    holds_time = True

    def __init__(self, context: Context) -> None:
        self._context, self._world = context, context.session.world
        super().__init__(f"Homework from {self._world.title}")
        self._students, self._seed = USUAL_STUDENTS, 0
        self._roster: tuple[Path, Roster] | None = None
        self._usual = usual_kinds(problem) if (problem := context.session.problem) else USUAL_KINDS
        self._asked = {kind: kind in self._usual for kind in KINDS}
        self._folder: Path | None = None  # set while the sheets are being made
        self._share: float | None = None
        self._complaint = ""

    def draw(self, ui: Ui) -> None:
        complaint = ui.paragraph_height(self._complaint, ui.px(_WIDTH - 42)) / ui.theme.scale
        self.size = (_WIDTH, 210 if self._folder else 406 + 28 * bool(self._roster) + complaint)
        super().draw(ui)

    def fill(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect, gap=10)
        footer = space.bottom(38)
        if self._folder:
            write(ui, space, f"Making the sheets and their key in {self._folder.name}…")
            progress_bar(ui, space.top(), self._share)
            self.cancel_button(ui, footer)
            return
        row = Space(ui, labelled(ui, space.top(), "Students"))
        button(
            ui, row.right(110), "Roster…", self._ask_for_roster, tip="Names, as lines of text, CSV or .xlsx"
        )
        with ui.notation("verbatim"):
            field(ui, row.rest, "Students", str(self._students), self._set_students, tip=STUDENTS.meaning)
            if self._roster:
                path, (names, _) = self._roster
                words = f"From {path.name}: {names[0]} to {names[-1]}"
                line = labelled(ui, space.top(18), "")
                ui.text(words, line.midleft, size=SMALL, colour=ui.colours.muted, width=line.width)
        tip = "Another seed gives everyone a new problem"
        field(ui, labelled(ui, space.top(), "Seed"), "Seed", str(self._seed), self._set_seed, tip=tip)
        ui.text("Questions", space.top(22).midleft, colour=ui.colours.muted)
        places = [place for _ in range(0, len(KINDS), 2) for place in columns(ui, space.top(30), 2, 72)]
        for (kind, label), place in zip(KINDS.items(), places, strict=False):
            toggle(
                ui, place, label, self._asked[kind], partial(self._asked.__setitem__, kind), id=f"ask/{kind}"
            )
        ui.paragraph(self._complaint, space.rest, size=SMALL, colour=ui.colours.bad)
        self.answers(ui, footer, {"Make sheets…": self._ask_where, "Cancel": self.cancel})

    def _set_students(self, text: str) -> None:
        self._students, self._roster = int(STUDENTS.read("The number of students", text)), None

    def _set_seed(self, text: str) -> None:
        self._seed = int(SEED.read("The seed", text))

    def _ask_for_roster(self) -> None:
        def take(path: Path) -> None:
            roster = read_roster(path)
            self._roster, self._students = (path, roster), len(roster.names)

        self._context.show(FileDialog("Open a roster", Path.cwd(), take))

    def _ask_where(self) -> None:
        if not any(self._asked.values()):
            self._complaint = "Choose at least one kind of question."
            return
        near = self._roster[0].parent if self._roster else Path.cwd()
        name = unused_path(f"{file_stem(self._world.title)}-sheets", near, "").name
        use = partial(setattr, self, "_folder")
        self._context.show(FileDialog("Name a new folder for the sheets", near, use, name, replaces=False))

    def update(self) -> None:
        context = self._context
        if self._folder and not context.jobs.busy(self) and context.kernels.ready(_KERNEL_STAGES):
            context.jobs.start(self, partial(self._make, self._folder), self._finish, self._refuse)

    def _make(self, folder: Path) -> "Worksheets":
        from solvers.api import worksheet  # imports kernels

        students = self._roster[1].names if self._roster else self._students
        kinds = tuple(kind for kind, asked in self._asked.items() if asked)
        ask = () if kinds == self._usual else kinds  # of the usual ones, those that do not suit are left out
        problem = build(self._world)
        return worksheet(problem, folder, students=students, ask=ask, seed=self._seed, progress=self._advance)

    def _advance(self, share: float | None) -> None:
        if self.closed:
            raise InputError("Cancelled.")
        self._share = share

    def cancel(self) -> None:
        self._context.jobs.cancel(self)
        self.close()

    def _refuse(self, error: InputError) -> None:
        self._folder, self._share, self._complaint = None, None, str(error)

    def _finish(self, made: "Worksheets") -> None:
        self.close()
        notes = [*made.notes, *(self._roster[1].notes if self._roster else ())]
        more = [f"And {len(notes) - _MOST_NOTES} more notes."] if len(notes) > _MOST_NOTES else []
        count = len(made.variants)
        lines = [
            f"Print sheets.pdf and keep key.pdf. They are in {made.folder}.",
            *notes[:_MOST_NOTES],
            *more,
        ]
        self._context.show(MessageBox(f"Made {counted(count, 'sheet')}", "\n".join(lines)))
