"""Reads the command line, runs one command, and turns what can go wrong into a message and a status."""

import codecs
import io
import os
import re
import sys
import unicodedata
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module

from game.commands import COMMANDS, WINDOW
from game.commands.importing import collect_seldom, not_collecting
from solvers.errors import InputError

PROGRAM = "bellman-arcade"
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141

_SPELLED = str.maketrans(
    {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "κ": "kappa", "λ": "lambda"}
    | {"π": "pi", "τ": "tau", "Σ": "sum", "∞": "inf", "√": "sqrt", "×": "x", "·": "*", "÷": "/", "−": "-"}
    | {"–": "-", "≤": "<=", "≥": ">=", "←": "<-", "→": "->", "“": '"', "”": '"', "’": "'", "′": "'"}
)
_EXPONENT_BEGINS = re.compile("(?<![{0}])[{0}]".format("⁻⁰¹²³⁴-⁹ⁿ"))


def main(words: Sequence[str] | None = None) -> int:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # its greeting would spoil --json
    codecs.register_error("spell", _spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell")
    try:
        return _run(list(sys.argv[1:] if words is None else words))
    except InputError as error:
        return _complain(str(error))
    except MemoryError:
        return _complain("There is not enough memory for this world.")
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        return _complain(f"{error.filename or 'A file could not be used'}: {error.strerror or error}.")


def _run(words: list[str]) -> int:
    name = words.pop(0) if words and words[0] in COMMANDS else None
    if name is None and words:
        _check_spelling(words[0])
    command = WINDOW if name is None else COMMANDS[name]
    if name is not None:
        collect_seldom()
    with not_collecting():
        module = import_module(f"game.commands.{command.module}")
    parser = ArgumentParser(
        prog=PROGRAM if name is None else f"{PROGRAM} {name}",
        description=command.summary,
        epilog=_command_list() if name is None else None,
        formatter_class=RawDescriptionHelpFormatter,
    )
    module.add_arguments(parser)
    if name is None:
        module.run(parser.parse_args(words))
        return 0

    from game.commands.output import Report, print_report  # the window starts sooner without rich

    parser.add_argument("--json", action="store_true", help="print one JSON object, for scripts")
    arguments = parser.parse_args(words)
    report: Report = module.run(arguments)
    print_report(report, as_json=arguments.json)
    return report.status


def _check_spelling(word: str) -> None:
    """A mistyped command would otherwise be taken for the world to open."""
    close = get_close_matches(word.lower(), COMMANDS, n=1, cutoff=0.75)
    if close and not word.startswith("-") and not os.path.lexists(word):
        raise InputError(f"There is no command, world or file called {word!r}. Did you mean {close[0]}?")


def _command_list() -> str:
    lines = [f"  {name:<11} {command.summary}" for name, command in COMMANDS.items()]
    return "\n".join([f"commands (see {PROGRAM} COMMAND --help):", *lines])


def _complain(message: str) -> int:
    print(f"{PROGRAM}: {message}", file=sys.stderr)
    return BAD_INPUT


def _spell(error: UnicodeError) -> tuple[str, int]:
    """Stand-ins for what the output's encoding lacks, as that of a pipe or a file does on Windows."""
    assert isinstance(error, UnicodeEncodeError)
    caret = "^" if _EXPONENT_BEGINS.match(error.object, error.start) else ""
    plain = unicodedata.normalize("NFKC", error.object[error.start]).translate(_SPELLED)
    return caret + plain.encode("ascii", "backslashreplace").decode(), error.start + 1
