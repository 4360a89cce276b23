"""Writes and reads the file of a saved run.

It is a line that names the format, the SHA-256 of all that follows, a line of JSON, and then the columns
of the run's memory in one zlib stream. It holds no code, and its sizes must be those that its world gives.
"""

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np

from solvers.agents.approximate_q import ApproximateQ
from solvers.algorithms import ALL_LEARNERS
from solvers.errors import MAX_FILE_BYTES, InputError
from solvers.formats.native import world_from_table, world_to_table
from solvers.formats.runs import format_1
from solvers.formats.runs.keys import Columns, columns_of, model_digest
from solvers.formats.runs.validation import first_invalid, whole_ranges
from solvers.formats.saving import write_atomically
from solvers.learning import Learner
from solvers.problem import FixedPolicy, Problem, build, checked_policy
from solvers.runs.run import Run
from solvers.worlds import World

SUFFIX = ".run"
FORMAT = 2
_NAME = b"Bellman Arcade run, format "
_SPARE_BYTES = 1 << 20


class OtherWorldError(InputError):
    """The file is sound, but was saved for another world."""


def save_run(run: Run, path: str | Path) -> None:
    if not isinstance(run, Learner):
        raise InputError(f"Only a learner's run can be saved; {run.name} is quicker to run again.")
    if getattr(run.settings, "features", None) is not None and not isinstance(run, ApproximateQ):
        raise InputError("A run that was given its features as an array cannot be saved.")
    columns, ranges = columns_of(run), whole_ranges(run)
    for key, column in columns.items():
        if column.dtype.kind in "iu" and key not in ranges:
            raise InputError(f"{run.name} cannot be saved until `whole_ranges` has a range for {key!r}.")
    if not all(np.isfinite(column).all() for column in columns.values()):
        raise InputError("This run has diverged: its numbers are no longer finite, so it cannot be saved.")
    by_model = run.problem.has_model and not isinstance(run, ApproximateQ)
    header: dict[str, Any] = {
        "algorithm": run.name,
        "settings": run.settings.named(),
        "world": world_to_table(run.problem.world),
        "model": model_digest(run.problem.model) if by_model else None,
        "columns": {key: [column.dtype.str, column.size] for key, column in columns.items()},
    }
    if isinstance(policy := getattr(run.settings, "policy", None), FixedPolicy):
        header["policy"] = policy.carried_to(run.problem).tolist()
    packer = zlib.compressobj(level=1)
    packed = [packer.compress(np.ascontiguousarray(column).data) for column in columns.values()]
    body = b"".join([json.dumps(header).encode(), b"\n", *packed, packer.flush()])
    write_atomically(Path(path), b"%s%d\n%s\n%s" % (_NAME, FORMAT, _hex(hashlib.sha256(body)), body))


def is_saved_run(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_NAME)) == _NAME


def load_run(path: str | Path, problem: Problem | None = None) -> Learner:
    """The run in a file. It must have been saved for `problem`; with none given, it brings its own."""
    with _opened(Path(path)) as (file, version):
        header = json.loads(file.readline(MAX_FILE_BYTES))
        world = world_from_table(header["world"])
        problem = problem or build(world)
        name, settings = header["algorithm"], header["settings"]
        if name == ApproximateQ.name or not problem.has_model:
            fits = replace(world, title=problem.world.title, about=problem.world.about) == problem.world
        else:
            fits = header["model"] == model_digest(problem.model)
        if not fits:
            raise OtherWorldError(f"{Path(path).name} {_difference(world, problem.world)}.")
        if name not in ALL_LEARNERS:
            raise ValueError(f"there is no learner called {name!r}")
        if version == 1:
            settings = format_1.settings_of(name, settings, lambda: problem)
            listed = format_1.stored_arrays(header)
        else:
            listed = [(key, np.dtype(kind), size) for key, (kind, size) in header["columns"].items()]
        if "policy" in header:
            policy = checked_policy(problem.model, header["policy"])
            settings["policy"] = FixedPolicy(str(settings["policy"]), problem, policy)
        learner = ALL_LEARNERS[name]
        run = learner(problem, **{key: settings[key] for key in learner.catalogue() if key in settings})
        columns = columns_of(run)
        stored = _unpack(file, listed, 2 * sum(each.nbytes for each in columns.values()) + _SPARE_BYTES)
        _fill(columns, format_1.migrate(stored, columns) if version == 1 else stored)
        if invalid := first_invalid(run):
            raise ValueError(f"no run could have left its {invalid!r} as it is")
        return run


def saved_algorithm(path: str | Path) -> str:
    with _opened(Path(path)) as (file, _):
        return str(json.loads(file.readline(MAX_FILE_BYTES))["algorithm"])


def load_weights(path: str | Path) -> dict[str, float]:
    """What a saved run of approximate-q has learned, by feature. It plays any maze."""
    if (name := saved_algorithm(path)) != ApproximateQ.name:
        raise InputError(
            f"{Path(path).name} is a run of {name}, whose table fits only the world that it was trained on. "
            "The weights of approximate-q play any maze."
        )
    return cast(ApproximateQ, load_run(path)).weights


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BinaryIO, int]]:
    """The file at its JSON line, and its format, once its checksum is known to be right."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device, not a saved run.")
        with path.open("rb") as file:
            name = file.readline(len(_NAME) + 10)
            if not name.startswith(_NAME):
                raise InputError(f"{path.name} is not a saved run.")
            if (version := int(name[len(_NAME) :])) not in range(1, FORMAT + 1):
                raise InputError(f"{path.name} is in format {version}; this version reads up to {FORMAT}.")
            checksum, body = file.readline(65).rstrip(b"\n"), file.tell()
            if _hex(hashlib.file_digest(file, "sha256")) != checksum:
                raise ValueError("its checksum does not match, so it was cut short or changed")
            file.seek(body)
            yield file, version
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except KeyError as error:
        raise InputError(f"{path.name} is damaged: it has no {error}.") from error
    except (
        ValueError,
        TypeError,
        AttributeError,
        IndexError,
        SyntaxError,
        RecursionError,
        zlib.error,
    ) as error:
        raise InputError(f"{path.name} is damaged: {error}.") from error


def _unpack(file: BinaryIO, listed: list[tuple[str, np.dtype[Any], int]], most_bytes: int) -> Columns:
    """However much the stream holds, no more is unpacked than the header lists."""
    size = sum(kind.itemsize * length for _, kind, length in listed)
    if size > most_bytes or any(length < 0 for _, _, length in listed):
        raise ValueError("its tables do not fit its world")
    data = zlib.decompressobj().decompress(file.read(), size + 1)
    if len(data) != size:
        raise ValueError(f"its tables are too {'long' if len(data) > size else 'short'}")
    arrays, offset = {}, 0
    for name, kind, length in listed:
        arrays[name] = np.frombuffer(data, kind, length, offset)
        offset += arrays[name].nbytes
    return arrays


def _fill(columns: Columns, stored: Columns) -> None:
    for key, column in columns.items():
        if stored[key].size != column.size:
            raise ValueError("its tables do not fit its world and settings")
        np.copyto(column, stored[key].reshape(column.shape), casting="safe")


def _hex(digest: Any) -> bytes:
    return str(digest.hexdigest()).encode()


def _difference(saved: World, wanted: World) -> str:
    then = {**vars(saved.rules), "gamma": saved.gamma}
    now = {**vars(wanted.rules), "gamma": wanted.gamma}
    kind = saved.noun
    if saved.same_map(wanted) and then != now:
        changes = (f"{name}={then[name]} (here {now[name]})" for name in then if then[name] != now[name])
        return f"was trained under other rules: {', '.join(changes)}"
    if saved.title == wanted.title:
        return f"was trained on another {kind} of the same name, “{saved.title}”"
    return f"was trained on another {kind}, “{saved.title}”"
