"""A learner's run in a file, from which it goes on bit for bit.

The file is a line that names the format, the SHA-256 of all that follows, a line of JSON, and then the
arrays of the run's memory in one zlib stream. It holds no code, and no sizes: those come from the world.
"""

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from solvers.errors import MAX_FILE_BYTES, InputError
from solvers.formats.native import world_from_table, world_to_table
from solvers.formats.saving import write_atomically
from solvers.learning import LEARNERS
from solvers.learning.soundness import first_unsound
from solvers.mdp import Model
from solvers.problem import Problem, build
from solvers.runs.run import Run
from solvers.runs.settings import Settings
from solvers.worlds import TrackWorld, World

SUFFIX = ".run"
FORMAT = 1
_NAME = b"Bellman Arcade run, format "
_CHUNK = 1 << 20


class OtherWorldError(InputError):
    """The file is sound, but was saved for another world."""


def save_run(run: Run, path: str | Path) -> None:
    if run.algorithm.name not in LEARNERS:
        raise InputError(f"Only a learner's run can be saved; {run.algorithm.name} is quicker to run again.")
    header = {
        "algorithm": run.algorithm.name,
        "settings": {name: getattr(run.settings, name) for name in Settings.catalogue()},
        "world": world_to_table(run.problem.world),
        "model": _model_digest(run.problem.model),
        "arrays": _describe_arrays(run),
    }
    packer = zlib.compressobj(level=1)
    packed = [packer.compress(array.view(np.uint8).data) for array in run.memory]
    body = b"".join([json.dumps(header).encode(), b"\n", *packed, packer.flush()])
    write_atomically(Path(path), b"%s%d\n%s\n%s" % (_NAME, FORMAT, _hex(hashlib.sha256(body)), body))


def is_saved_run(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_NAME)) == _NAME


def load_run(path: str | Path, problem: Problem | None = None) -> Run:
    """The run in a file. It must have been saved for `problem`; with none given, it brings its own."""
    with _opened(Path(path)) as file:
        header = json.loads(file.readline(MAX_FILE_BYTES))
        world = world_from_table(header["world"])
        problem = problem or build(world)
        if header["model"] != _model_digest(problem.model):
            raise OtherWorldError(f"{Path(path).name} {_difference(world, problem.world)}.")
        if header["algorithm"] not in LEARNERS:
            raise ValueError(f"there is no learner called {header['algorithm']!r}")
        learner = LEARNERS[header["algorithm"]]
        run = Run(learner, problem, Settings(**header["settings"], policy=None))
        if header["arrays"] != _describe_arrays(run):
            raise ValueError("its tables are not those that this version keeps")
        tuning = run.memory.tuning.copy()
        _unpack(file, run)
        if unsound := "tuning" if run.memory.tuning != tuning else first_unsound(run, learner.checks()):
            raise ValueError(f"no run could have left its {unsound!r} table as it is")
        return run


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    """The file at its JSON line, once its format and checksum are known to be right."""
    try:
        with path.open("rb") as file:
            name = file.readline(len(_NAME) + 10)
            if not name.startswith(_NAME):
                raise InputError(f"{path.name} is not a saved run.")
            if (version := int(name[len(_NAME) :])) != FORMAT:
                raise InputError(f"{path.name} is in format {version}; this version reads format {FORMAT}.")
            checksum, body = file.readline(65).rstrip(b"\n"), file.tell()
            if _hex(hashlib.file_digest(file, "sha256")) != checksum:
                raise ValueError("its checksum does not match, so it was cut short or changed")
            file.seek(body)
            yield file
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except KeyError as error:
        raise InputError(f"{path.name} is damaged: it has no {error}.") from error
    except (ValueError, TypeError, AttributeError, RecursionError, zlib.error) as error:
        raise InputError(f"{path.name} is damaged: {error}.") from error


def _unpack(file: BinaryIO, run: Run) -> None:
    """Fill the run's arrays in place. However much the stream holds, no more than that is unpacked."""
    unpacker = zlib.decompressobj()

    def read(most: int) -> bytes:
        while not unpacker.eof:
            packed = unpacker.unconsumed_tail or file.read(_CHUNK)
            if (piece := unpacker.decompress(packed, min(most, _CHUNK))) or not packed:
                return piece
        return b""

    for array in run.memory:
        unfilled = array.view(np.uint8).data
        while unfilled:
            if not (piece := read(len(unfilled))):
                raise ValueError("its tables are too short")
            unfilled[: len(piece)] = piece
            unfilled = unfilled[len(piece) :]
    if read(1):
        raise ValueError("its tables are too long")


def _describe_arrays(run: Run) -> dict[str, str]:
    return {name: f"{len(array)} × {array.dtype.descr}" for name, array in run.memory._asdict().items()}


def _model_digest(model: Model) -> str:
    digest = hashlib.sha256()
    for part in model:
        digest.update(part.data if isinstance(part, np.ndarray) else repr(part).encode())
    return digest.hexdigest()


def _hex(digest: Any) -> bytes:
    return str(digest.hexdigest()).encode()


def _difference(saved: World, wanted: World) -> str:
    then = {**vars(saved.rules), "gamma": saved.gamma}
    now = {**vars(wanted.rules), "gamma": wanted.gamma}
    kind = "track" if isinstance(saved, TrackWorld) else "world"
    same_map = type(saved) is type(wanted) and np.array_equal(
        getattr(saved, "cells", saved.title), getattr(wanted, "cells", wanted.title)
    )
    if same_map and then != now:
        changes = (f"{name}={then[name]} (here {now[name]})" for name in then if then[name] != now[name])
        return f"was trained under other rules: {', '.join(changes)}"
    if saved.title == wanted.title:
        return f"was trained on another {kind} of the same name, “{saved.title}”"
    return f"was trained on another {kind}, “{saved.title}”"
