import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from solvers import chance, jit
from solvers.folders import cache_folder


def test_kernels_declared_from_many_threads_all_use_the_cache_folder():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            made = list(pool.map(jit.kernel, [chance.below.__wrapped__] * 200))
    finally:
        sys.setswitchinterval(interval)
    assert {Path(each.compiled.stats.cache_path).parents[1] for each in made} == {cache_folder() / "kernels"}


def test_editing_an_imported_module_changes_the_fingerprint(tmp_path, monkeypatch):
    (tmp_path / "solvers").mkdir()
    (tmp_path / "solvers/top.py").write_text("from solvers.middle import f\n")
    (tmp_path / "solvers/middle.py").write_text("from solvers.helper import g\n")
    monkeypatch.setattr(jit, "_ROOT", tmp_path)
    seen = set()
    for source in ("g = 1", "g = 2"):
        (tmp_path / "solvers/helper.py").write_text(source)
        jit.fingerprint.cache_clear()
        seen.add(jit.fingerprint("solvers.top"))
    jit.fingerprint.cache_clear()
    assert len(seen) == 2
