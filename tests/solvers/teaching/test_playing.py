import json
import os
import signal
import subprocess
import sys
from contextlib import closing

import pytest

import solvers
from game.cli import main
from solvers.errors import InputError
from solvers.rng import make_rng
from solvers.teaching.checking.student_file import CodeError
from solvers.teaching.playing.learning import FeatureLearner, Schedule
from solvers.teaching.playing.player import StudentPlayer
from solvers.worlds.pacman.rules import new_game
from solvers.worlds.pacman.view import GameView
from tests.mazes import maze_of
from tests.places import ROOT
from tests.waiting import has_ended, wait_until

CORRIDOR = maze_of("P..")


@pytest.fixture
def write(tmp_path):
    def write(source):
        (path := tmp_path / "mine.py").write_text(source, encoding="utf-8")
        return path

    return write


def first_move(path, seconds=5):
    with closing(StudentPlayer(path, CORRIDOR, seconds=seconds)) as player:
        player.start()
        return player.choose(new_game(CORRIDOR), make_rng(0))


def evaluate(capfd, path, *options, world="maze-small"):
    return main(["evaluate", world, "--policy", str(path), "--json", *options]), *capfd.readouterr()


@pytest.mark.parametrize("kind", ["agent", "features"])
def test_a_starter_wins_as_it_is_and_is_never_overwritten(kind, tmp_path, capfd):
    path = tmp_path / "mine.py"
    assert main(["starter", kind, str(path)]) == 0
    assert main(["starter", kind, str(path)]) == 2 and "already exists" in capfd.readouterr().err
    status, out, _ = evaluate(capfd, path, "--rollouts", "10")
    report = json.loads(out)
    assert status == 0 and report["rollouts"]["won"] >= 5 and report["start_value"] is None
    if kind == "features":
        assert report["weights"]["danger"] < 0 < report["weights"]["pellet near"]
    else:
        assert report["weights"] is None


def test_the_manuals_commands_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs" / "students.md").read_text(encoding="utf-8")
    lines = manual.split("## Play Pac-Man")[1].split("```sh\n")[1].split("```")[0].splitlines()
    assert [main(line.replace("100", "2").split()[1:]) for line in lines] == [0, 0, 0]


def test_weights_follow_the_textbook_rule_as_worked_by_hand():
    """Two moves right, paid 9 and 509. Each step is α / x·x = 0.5 / 4, and x is 2."""
    maze = maze_of("P..")

    def describe(game, rng):
        return [{"right": 2.0}, {}] if game[0] == 0 else [{}, {"right": 2.0}, {}]

    learner = FeatureLearner(maze, describe, Schedule(alpha=0.5, epsilon=0.0, discount=0.8))
    learner._q.weights[0] = weight = 1.0  # so that he goes right from the start
    learner.learn_from_game(make_rng(0))
    weight += 0.5 / 4 * (9 + 0.8 * 2 * weight - 2 * weight) * 2
    weight += 0.5 / 4 * (509 - 2 * weight) * 2
    assert learner.weights == {"right": pytest.approx(weight)}


@pytest.mark.parametrize("seed", range(5))
def test_he_does_not_learn_to_shun_pellets_that_he_has_yet_to_taste(seed):
    maze, rng = maze_of("P..."), make_rng(seed)

    def describe(game, rng):
        view = GameView(maze, game)
        cells = map(view.cell_after, view.legal_moves)
        return [{"bias": 1, "near": 1 / (1 + view.distance(at, view.nearest_pellet(at)))} for at in cells]

    learner = FeatureLearner(maze, describe, Schedule())
    for _ in range(3):
        learner.learn_from_game(rng)
    assert learner.weights["near"] > 0


def test_too_many_features_are_refused():
    learner = FeatureLearner(CORRIDOR, lambda game, rng: [dict.fromkeys(map(str, range(101)), 1)], Schedule())
    with pytest.raises(InputError, match="more than 100 features"):
        learner.learn_from_game(make_rng(0))


def test_weights_that_diverge_are_reported_in_words():
    """Q = w is updated toward Q = 2w, as in Sutton and Barto's section 11.2."""
    schedule = Schedule(alpha=1.0, epsilon=1.0, discount=1.0)
    learner = FeatureLearner(maze_of("P %."), lambda game, rng: [{"x": 1.0}, {"x": 2.0}], schedule)
    learner._q.weights[0] = 100.0
    with pytest.raises(InputError, match="diverged in training game 1"):
        learner.learn_from_game(make_rng(0))


def test_a_seed_fixes_the_games_whatever_the_file_draws_or_prints(write, capfd):
    path = write(
        "import os, random, numpy\n"
        "print('loaded', random.random())\n"
        "def choose_move(game):\n"
        "    print('é', game); os.write(1, b'raw')\n"
        "    moves = list(set(game.legal_moves))\n"
        "    return random.choice([random.choice(moves), numpy.random.choice(moves)])\n"
    )
    first, again, other = (evaluate(capfd, path, "--rollouts", "3", "--seed", seed) for seed in "112")
    assert first == again and json.loads(first[1])["rollouts"] != json.loads(other[1])["rollouts"]
    assert "loaded" in first[2] and "é <game: score 0" in first[2]


def test_the_api_scores_a_known_game(write, tmp_path):
    (maze := tmp_path / "apart.lay").write_text("%%%%%%%\n%P..%G%\n%%%%%%%\n")
    path = write("def choose_move(game):\n    return 'right'\n")
    rollouts = solvers.simulate(solvers.load(maze), path, 2)
    assert (rollouts.won, rollouts.mean) == (2, 9 + 509)


@pytest.mark.parametrize(
    ("source", "line", "problem"),
    [
        ("x = 1\ndef choose_move(game)\n    pass", 2, "SyntaxError"),
        ("def half(x):\n    return x / 0\ndef choose_move(game):\n    half(1)", 2, "ZeroDivisionError"),
        ("def choose_move(game):\n    if game:\n        return 'up'\n    return 1", 3, "are 'right', 'stop'"),
        ("def choose_move(game):\n    game.score = 1", 2, "read-only"),
        ("def choose_move():\n    return 'stop'", 1, "a function of (game)"),
        ("def features(game, move):\n    x = {'a': None}\n    return x", 2, "'a' is None, not a number"),
        ("def features(game, move):\n    return dict(a=float('nan'))", 2, "'a' is nan"),
        ("def features(game, move):\n    return [1, 2]", 2, "not numbers by name"),
        ("def choose_move(game):\n    x = 1\n    while x: pass", 3, "a loop that never ends"),
        ("def choose_move(game):\n    return sum(range(10**15))", 2, "a loop that never ends"),
    ],
)
def test_a_fault_is_shown_with_its_line(write, source, line, problem):
    with pytest.raises(CodeError) as caught:
        first_move(write(source), seconds=1)
    assert caught.value.line == line and problem in caught.value.problem
    assert source.splitlines()[line - 1].strip() in str(caught.value)


def test_what_an_endless_loop_printed_is_passed_on(write, capfd):
    with pytest.raises(CodeError):
        first_move(write("def choose_move(game):\n    while True: print('again é')"), seconds=1)
    assert capfd.readouterr().err.startswith("again é\nagain é\n")


@pytest.mark.parametrize(
    ("source", "problem"),
    [("x = 1", "must define choose_move"), ("DISCOUNT = 2\nfeatures = lambda game, move: {}", "DISCOUNT in")],
)
def test_a_file_that_cannot_play_says_why(write, source, problem):
    with pytest.raises(InputError, match=problem):
        first_move(write(source))


def test_a_file_is_not_run_where_it_cannot_be_judged(write, capfd, tmp_path):
    path = write(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "--rollouts" in evaluate(capfd, path)[2]
    assert "not a game of Pac-Man" in evaluate(capfd, path, "--rollouts", "1", world="cliff")[2]
    with pytest.raises(InputError, match="is code"):
        solvers.evaluate(solvers.load("cliff"), path)
    assert not (tmp_path / "ran").exists()


def with_a_helper(pids, body):
    """A file that starts a process of its own, and writes down both their ids."""
    return (
        "import os, pathlib, subprocess, sys\n"
        "helper = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])\n"
        f"pathlib.Path({str(pids)!r}).write_text(f'{{os.getpid()}} {{helper.pid}}')\n"
        f"def choose_move(game):\n    {body}\n    return 'stop'\n"
    )


@pytest.mark.parametrize("body", ["while True: pass", "sum(range(10**15))", "os._exit(0)"])
def test_a_file_that_hangs_or_quits_leaves_no_process_behind(write, tmp_path, body):
    with pytest.raises(InputError, match=r"never ends|made it quit"):
        first_move(write(with_a_helper(pids := tmp_path / "pids", body)), seconds=3)
    wait_until(lambda: all(map(has_ended, pids.read_text().split())))


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM])
def test_no_process_is_left_behind(write, tmp_path, ending):
    path = write(with_a_helper(pids := tmp_path / "pids", f"while {bool(ending)}: pass"))
    command = [sys.executable, ROOT / "main.py", "evaluate", "maze-small", "--policy", path, "--rollouts=1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as program:
        wait_until(lambda: pids.exists() and pids.read_text())
        if ending:
            os.kill(program.pid, ending)
    wait_until(lambda: all(map(has_ended, pids.read_text().split())))
