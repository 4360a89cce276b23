import os
import subprocess
import sys
from unittest.mock import Mock

import pytest

from solvers import processes
from solvers.processes import start_module, start_program
from solvers.teaching.checking.student_file import StudentFile
from tests.places import ROOT
from tests.waiting import has_ended, wait_until


def test_a_module_gets_its_arguments_and_this_engine_whatever_the_current_folder_holds(tmp_path):
    (tmp_path / "solvers.py").write_text("raise SystemExit('the wrong engine')")
    (modules := tmp_path / "modules").mkdir()
    (modules / "greeting.py").write_text(
        "import sys, solvers.processes as found\n"
        "print(__name__, sys.argv[1:], ascii(found.__file__), sep='\\n')"
    )
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(modules)}, "text": True}
    said, _ = start_module("greeting", "two words", "-x", stdout=subprocess.PIPE, **options).communicate()
    assert said.splitlines() == ["__main__", "['two words', '-x']", ascii(processes.__file__)]


def test_a_frozen_program_starts_itself(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(processes, "start_program", lambda command, **options: command)
    assert start_module("solvers.warmup", "1") == [sys.executable, "--run-module", "solvers.warmup", "1"]


def test_windows_opens_no_console(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x8000000, raising=False)
    monkeypatch.setattr(subprocess, "Popen", popen := Mock())
    monkeypatch.setitem(sys.modules, "solvers.job_object", Mock())
    start_program(["ffmpeg"], creationflags=0x200)
    popen.assert_called_once_with(["ffmpeg"], creationflags=0x8000200)


def test_a_students_imports_leave_nothing_in_their_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.delenv("PYTHONPYCACHEPREFIX", raising=False)
    (tmp_path / "helper.py").write_text("def backup(): return 1")
    (tmp_path / "mine.py").write_text("from helper import backup")
    assert StudentFile(tmp_path / "mine.py", 30).names == ["backup"]
    assert sorted(each.name for each in tmp_path.iterdir()) == ["helper.py", "mine.py"]


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has job objects")
def test_a_child_ends_with_a_parent_that_is_killed():
    program = (
        "import sys, time; from solvers.processes import start_program;"
        "child = start_program([sys.executable, '-c', 'import time; time.sleep(600)']);"
        "print(child.pid, flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT, stdout=subprocess.PIPE) as parent:
        child = parent.stdout.readline()
        was_running = not has_ended(child)
        parent.kill()
    assert was_running
    wait_until(lambda: has_ended(child))
