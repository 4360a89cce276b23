import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha256
from pathlib import Path

import pytest

from solvers import jit, rng
from solvers.folders import cache_folder
from solvers.jit import fingerprints


def test_kernels_declared_from_many_threads_all_use_the_cache_folder():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            made = list(
                pool.map(lambda function: jit.kernel(function).compiled, [rng.below.__wrapped__] * 200)
            )
    finally:
        sys.setswitchinterval(interval)
    assert {Path(each.stats.cache_path).parent for each in made} == {cache_folder() / "kernels"}


def doubled(number):
    return 2 * number


@pytest.mark.parametrize("share_kept", [0, 0.5, 0.99])
def test_a_truncated_cache_file_heals(tmp_path, monkeypatch, share_kept):
    monkeypatch.setenv("BELLMAN_ARCADE_CACHE", str(tmp_path))
    assert jit.kernel(doubled)(1) == 2
    (path,) = tmp_path.rglob("*.kernel")
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share_kept)])
    for hits in (0, 1):
        kernel = jit.kernel(doubled)
        assert kernel(21) == 42
        assert kernel.compiled.stats.cache_hits.total() == hits


def test_each_set_of_argument_types_has_its_own_file(tmp_path, monkeypatch):
    monkeypatch.setenv("BELLMAN_ARCADE_CACHE", str(tmp_path))
    for hits in (0, 2):
        kernel = jit.kernel(doubled)
        assert repr((kernel(2), kernel(0.25))) == "(4, 0.5)"
        assert kernel.compiled.stats.cache_hits.total() == hits


def test_kernels_run_where_the_cache_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("BELLMAN_ARCADE_CACHE", str(tmp_path / "file"))
    assert jit.kernel(doubled)(4) == 8


def test_a_cached_kernel_that_allocates_loads_without_scipys_linear_algebra():
    program = (
        "import sys, solvers, solvers.jit; solvers.jit.stop_interpreting();"
        "solvers.load('track-small');"
        "print('scipy.linalg' in sys.modules)"
    )
    run = partial(subprocess.check_output, [sys.executable, "-c", program], cwd=Path(__file__).parents[2])
    run()
    assert run().strip() == b"False"


def test_a_kernel_is_cached_under_the_source_that_was_imported(tmp_path, monkeypatch):
    (tmp_path / "edited.py").write_text("before")
    monkeypatch.setattr(fingerprints, "_ROOT", tmp_path)
    monkeypatch.setattr(doubled, "__module__", "edited")
    kernel = jit.kernel(doubled)
    (tmp_path / "edited.py").write_text("after")
    assert Path(kernel.compiled.stats.cache_path).name == sha256(b"before").hexdigest()[:16]


@pytest.mark.parametrize(
    "line",
    [
        "from solvers.helper import g",
        "from solvers import helper",
        "from solvers import (\n    helper as h,\n)",
        "import solvers.helper",
    ],
)
def test_editing_an_imported_module_changes_the_fingerprint(tmp_path, monkeypatch, line):
    (tmp_path / "solvers").mkdir()
    (tmp_path / "solvers/__init__.py").touch()
    (tmp_path / "solvers/top.py").write_text("from solvers.middle import f\n")
    (tmp_path / "solvers/middle.py").write_text(f"{line}\n")
    monkeypatch.setattr(fingerprints, "_ROOT", tmp_path)
    seen = set()
    for source in ("g = 1", "g = 2"):
        (tmp_path / "solvers/helper.py").write_text(source)
        fingerprints.fingerprint.cache_clear()
        seen.add(fingerprints.fingerprint("solvers.top"))
    fingerprints.fingerprint.cache_clear()
    assert len(seen) == 2
