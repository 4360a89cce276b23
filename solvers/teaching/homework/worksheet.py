"""A class's set of homework: sheets.pdf, key.pdf, key.csv and each student's world."""

import codecs
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard

from solvers.errors import InputError
from solvers.formats.pdf import check_pdf_support, compile_pdf, unprintable
from solvers.formats.roster import Roster, read_roster
from solvers.formats.saving import file_stem, write_together
from solvers.formats.spreadsheet import csv_bytes
from solvers.formats.writing import world_bytes
from solvers.teaching.homework.kinds import STUDENTS, USUAL_STUDENTS
from solvers.teaching.homework.page import written
from solvers.teaching.homework.question import SheetAnswer, SheetQuestion
from solvers.teaching.homework.variants import StudentVariant, check_master, choose_kinds, master_of, variants
from solvers.teaching.numbers import number
from solvers.text.decimals import half_up
from solvers.text.lines import tidy
from solvers.worlds import World

SHEETS, KEY, KEY_TABLE, WORLDS = "sheets.pdf", "key.pdf", "key.csv", "worlds"
_KEY_HEADING = ("sheet", "name", "world", "question", "kind", "asked", "action", "value")
_LONGEST_NAME = 100  # characters
_MOST_NAMED = 5  # students in one note
_NO_ZEROS = (
    "Where this world pays 0, the sheets have a cost, or at a goal a prize. "
    "Otherwise most answers would be 0, and the same for everyone."
)
_DRAWING_SHARE = 0.5  # of the work; the rest is typesetting


class Worksheets(NamedTuple):
    folder: Path
    variants: list[dict[str, Any]]  # each with `name`, `world`, `answers` and `given`
    kinds: list[str]
    notes: list[str]


def make_worksheets(
    world: World,
    folder: Path,
    students: int | Sequence[str] | None,
    roster: str | Path | None,
    ask: str | Sequence[str],
    seed: int,
    progress: Callable[[float | None], object],
) -> Worksheets:
    check_pdf_support()
    check_master(master := master_of(world))
    names, notes = _class_list(students, roster)
    earlier = _earlier_set(folder)
    asked = ask.replace(",", " ").lower().split() if isinstance(ask, str) else ask
    kinds, unsuited = choose_kinds(master, asked)
    drawn: dict[str, StudentVariant] = {}
    numbered = roster is None and not _are_names(students)
    for sheet, variant in enumerate(variants(master, names, kinds, seed, numbered=numbered), 1):
        drawn[f"{WORLDS}/{sheet:03}-{file_stem(variant.name)}.toml"] = variant
        progress(_DRAWING_SHARE * sheet / len(names))
    progress(None)
    files = {path: world_bytes(variant.world, ".toml") for path, variant in drawn.items()}
    files[SHEETS], files[KEY] = _typeset(tidy(world.title), seed, list(drawn.values()))
    files[KEY_TABLE] = csv_bytes(_key_rows(drawn))
    progress(1.0)  # the last chance for a caller to give up, by raising
    notes += [*unsuited, *_name_notes(names), *_save(folder, files, earlier)]
    if master.has_zero_reward:
        notes.append(_NO_ZEROS)
    listed = [
        {"name": each.name, "world": str(folder.absolute() / path), "answers": each.answers()}
        | {"given": {kind: dict(question.facts) for kind, question in each.questions.items()}}
        for path, each in drawn.items()
    ]
    return Worksheets(folder, listed, kinds, notes)


def _are_names(students: object) -> TypeGuard[Sequence[str]]:
    return isinstance(students, Iterable) and not isinstance(students, str)


def _class_list(students: int | Sequence[str] | None, roster: str | Path | None) -> Roster:
    if roster is not None and students is not None:
        raise InputError("Give either a number of students or a roster, not both.")
    if roster is not None:
        found = read_roster(roster)
    elif _are_names(students):
        found = Roster([tidy(str(name)) for name in students], [])
    else:
        size = int(STUDENTS.read("students", USUAL_STUDENTS if students is None else students))
        found = Roster([f"Student {place}" for place in range(1, size + 1)], [])
    STUDENTS.read("The number of students", len(found.names))
    for place, name in enumerate(found.names, 1):
        if not 0 < len(name) <= _LONGEST_NAME:
            raise InputError(f"Name {place} has {len(name):,} characters; a name has 1 to {_LONGEST_NAME}.")
    return found


def _name_notes(names: Sequence[str]) -> Iterator[str]:
    def some(chosen: Sequence[str]) -> str:
        named, more = "; ".join(chosen[:_MOST_NAMED]), len(chosen) - _MOST_NAMED
        return f"{named} and {more} more" if more > 0 else named

    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        yield f"Listed more than once, with a different sheet each time: {some(repeated)}."
    missing = unprintable("".join(names))
    if boxed := [f"{name} (sheet {sheet})" for sheet, name in enumerate(names, 1) if missing & set(name)]:
        yield (
            f"Our fonts lack some letters of these names, which the PDFs show as boxes: {some(boxed)}. "
            f"Go by the sheet's number. {KEY_TABLE} has every name whole."
        )


def _typeset(title: str, seed: int, drawn: Sequence[StudentVariant]) -> list[bytes]:
    """The sheets and the key. The sheets are not even given the answers."""

    def document(is_key: bool) -> bytes:
        pages = [_sheet(variant, is_key) for variant in drawn]
        return compile_pdf("worksheet", {"title": title, "seed": seed, "key": is_key, "sheets": pages})

    with ThreadPoolExecutor() as pool:
        return list(pool.map(document, (False, True)))


def _sheet(variant: StudentVariant, is_key: bool) -> dict[str, Any]:
    return {
        "name": variant.name,
        "picture": variant.master.picture(),
        "conventions": [
            *variant.master.conventions(),
            f"The discount γ is {written(variant.world.gamma, 'γ')}. Given values V, an action is worth "
            "Q(s,a) = the sum, over its outcomes s′, of probability × (reward + γ·V(s′)).",
            "Do not round as you work. Give answers to 2 decimals; within 0.01 is right.",
        ],
        "questions": list(map(_answered if is_key else _asked, variant.questions.values())),
    }


def _asked(question: SheetQuestion) -> dict[str, Any]:
    blanks = [{"label": each.label, "action": bool(each.action)} for each in question.answers]
    return {name: getattr(question, name) for name in ("title", "text", "given", "table", "lines")} | {
        "answers": blanks
    }


def _answered(question: SheetQuestion) -> dict[str, Any]:
    def answer(each: SheetAnswer) -> dict[str, Any]:
        shown = (f"{each.action}, with Q = " if each.action else "") + number(round(half_up(each.value), 4))
        return {"label": each.label, "shown": shown, "working": each.working}

    return {"title": question.title, "answers": [answer(each) for each in question.answers]}


def _key_rows(drawn: dict[str, StudentVariant]) -> Iterator[Sequence[object]]:
    yield _KEY_HEADING
    for sheet, (path, variant) in enumerate(drawn.items(), 1):
        for place, (kind, question) in enumerate(variant.questions.items(), 1):
            for each in question.answers:
                yield sheet, variant.name, path, place, kind, each.label, each.action, round(each.value, 6)


def _earlier_set(folder: Path) -> list[str]:
    """The files of a set that was written here before. Raises InputError if others have their names."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the sheets.")
    present = [name for name in (SHEETS, KEY, KEY_TABLE) if (folder / name).exists()]
    key = (folder / KEY_TABLE).read_bytes() if (folder / KEY_TABLE).is_file() else b""
    if present and not key.removeprefix(codecs.BOM_UTF8).startswith(",".join(_KEY_HEADING).encode()):
        raise InputError(
            f"{folder / present[0]} already exists, and is not part of a set as this command writes it. "
            "Move it, or choose another folder."
        )
    worlds = (f"{WORLDS}/{path.name}" for path in sorted((folder / WORLDS).glob("*.toml")))
    return present + [path for path in worlds if path.encode(errors="replace") in key]


def _save(folder: Path, files: dict[str, bytes], earlier: Sequence[str]) -> list[str]:
    """An earlier set may have been handed out, so it is moved aside. Returns a note if it was."""
    if set(earlier) == set(files) and all((folder / name).read_bytes() == files[name] for name in earlier):
        return []
    aside = next(name for place in count(1) if not (folder / (name := f"earlier-{place}")).exists())
    write_together(folder, files, {name: f"{aside}/{name}" for name in earlier})
    return [f"The set that was here before is now in {folder / aside}."] if earlier else []
