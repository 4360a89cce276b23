"""The options that several commands share."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from solvers.errors import InputError
from solvers.formats.saving import check_file_name, check_saveable

if TYPE_CHECKING:
    from solvers.worlds import World


def add_world_options(parser: ArgumentParser, *, required: bool = True) -> None:
    parser.add_argument(
        "world", metavar="WORLD", nargs=None if required else "?", help="a built-in name (see list) or a file"
    )
    parser.add_argument("--gamma", metavar="G", help="the discount, from 0 to 1")
    parser.add_argument(
        "--set",
        metavar="RULE=VALUE",
        dest="rules",
        action="append",
        default=[],
        help="change a rule, such as slip=0; may be repeated",
    )
    parser.add_argument(
        "--legend", help="how to read a grid: wall=0,road=1,start=2,finish=3, or rewards, or first-row=labels"
    )


def read_world(arguments: Namespace) -> "World":
    from solvers.catalogue import load_world

    rules = {}
    for change in arguments.rules:
        name, equals, value = change.partition("=")
        if not equals:
            raise InputError(f"--set takes RULE=VALUE, such as slip=0, not {change!r}.")
        rules[name] = value
    return load_world(arguments.world, gamma=arguments.gamma, rules=rules, legend=arguments.legend)


def add_settings(parser: ArgumentParser, names: Iterable[str]) -> None:
    """One option for each of these settings."""
    from solvers.algorithms import SETTINGS

    for name in names:
        about = SETTINGS[name]
        kind: dict[str, Any] = (
            {"action": BooleanOptionalAction} if about.switch else {"metavar": "N" if about.whole else "X"}
        )
        meaning = f"{about.label}: {about.meaning[0].lower()}{about.meaning[1:]}{_usual(name)}"
        parser.add_argument(f"--{name.replace('_', '-')}", help=meaning, **kind)


def _usual(name: str) -> str:
    from solvers.algorithms import ALGORITHMS

    default = next(
        getattr(each.settings_type(), name) for each in ALGORITHMS.values() if name in each.catalogue()
    )
    return "" if default is None or isinstance(default, bool | str) else f" (default {default:g})"


def given_settings(arguments: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def check_output(path: Path, arguments: Namespace) -> None:
    """Refuse, before the work is done, a file that cannot be written or that is the command's own input."""
    check_writable(path)
    protect_input(path, arguments)


def check_writable(path: Path) -> None:
    check_file_name(path)
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: name a file in a folder that can be written to.")
    check_saveable(path)


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace a file even if it holds other work")


def needs_force(reason: str) -> InputError:
    return InputError(f"{reason} Write to another name, or add --force to replace it.")


def check_table_output(path: Path, arguments: Namespace) -> None:
    """An earlier export may be replaced, but a map or any other file only with --force."""
    from solvers.formats.exported import holds_other_work

    if not arguments.force and holds_other_work(path):
        is_table = path.suffix.lower() not in (".svg", ".pdf", ".tex")
        raise needs_force(
            f"{path} exists and is not an {'exported table' if is_table else 'unedited export'}."
        )


def protect_input(path: Path, arguments: Namespace) -> None:
    from solvers.catalogue import is_named

    source = Path(arguments.world)
    if not is_named(arguments.world) and source.exists() and path.exists() and path.samefile(source):
        raise InputError(f"{path} is the file that is being read. Write to another name.")
