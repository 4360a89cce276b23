import os
import subprocess
import sys

from solvers import processes
from solvers.processes import start_module, start_program
from solvers.teaching.checking.student_file import StudentFile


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
    monkeypatch.setattr(subprocess, "Popen", lambda command, **options: command)
    assert start_module("solvers.warmup", "1") == [sys.executable, "--run-module", "solvers.warmup", "1"]


def test_windows_opens_no_console(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x8000000, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda command, **options: options)
    assert start_program(["ffmpeg"], creationflags=0x200) == {"creationflags": 0x8000200}


def test_a_students_imports_leave_nothing_in_their_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.delenv("PYTHONPYCACHEPREFIX", raising=False)
    (tmp_path / "helper.py").write_text("def backup(): return 1")
    (tmp_path / "mine.py").write_text("from helper import backup")
    assert StudentFile(tmp_path / "mine.py", 30).names == ["backup"]
    assert sorted(each.name for each in tmp_path.iterdir()) == ["helper.py", "mine.py"]
