"""The headless commands, from the outside."""

import io
import re
import subprocess
import sys
from pathlib import Path

import pytest

from game.cli import main
from solvers import api
from solvers.runs.units import Unit
from tests.places import ROOT

WALLED_IN = "0,0,1\n3,3,3\n0,3,2\n"


def test_the_examples_in_the_manual_run(say):
    lines = re.findall("^bellman-arcade (.*)", (ROOT / "docs/commands.md").read_text(encoding="utf-8"), re.M)
    assert len(lines) >= 6
    for line in lines:
        status, output, complaint = say(line)
        assert (status, complaint) == (0, ""), line
        assert output


def test_solve_gives_rows_with_null_on_walls(ask):
    answer = ask("solve russell-norvig")
    assert answer["values"][1] == pytest.approx([0.7616, None, 0.6603, -1], abs=1e-4)
    assert answer["best_actions"][1] == [["up"], None, ["up"], []]
    assert answer["start_value"] == answer["values"][2][0]


def test_a_graph_gives_flat_lists(ask):
    answer = ask("solve three-states --gamma 0.95")
    assert answer["values"][0] == pytest.approx(21.8993, abs=1e-4)
    assert answer["best_actions"] == [["a0"], ["a2"], ["a0"]]


def test_infinite_values_are_strings_with_a_reason(ask):
    Path("map.csv").write_text(WALLED_IN)
    answer = ask("solve map.csv --gamma 1")
    assert answer["values"][2] == ["-inf", None, -10]
    assert any("−∞" in note for note in answer["notes"])
    assert ask("solve map.csv --gamma 1 --set step_reward=1")["start_value"] == "inf"


def test_sweeps_alone_mean_value_iteration(ask):
    answer = ask("solve berkeley-book --sweeps 2")
    assert (answer["algorithm"], answer["sweeps"]) == ("value-iteration", 2)
    assert answer["values"][0] == pytest.approx([0, 0, 0.72, 1])
    assert ask("evaluate corners-4x4 --policy uniform --sweeps 2")["values"][0] == [0, -1.75, -2, -2]


def test_a_policy_file_is_evaluated_and_rolled_out(ask):
    Path("up.txt").write_text("^^^^\n^#^^\n^^^^\n^X^G\n")
    answer = ask("evaluate pacman-4x4 --set slip=0 --policy up.txt --rollouts 4 --max-steps 20")
    assert answer["start_value"] == pytest.approx(-0.1 / 0.15)
    assert (answer["rollouts"]["finished"], answer["rollouts"]["mean"]) == (0, pytest.approx(-2))
    assert "4 rollouts were cut" in answer["notes"][-1]


def test_a_resumed_run_equals_one_that_never_stopped(ask):
    learner = "train windy --algorithm q-learning --alpha 0.5 --seed 3"
    whole = ask(f"{learner} --episodes 60")
    ask(f"{learner} --episodes 20 --save a.run")
    resumed = ask("train windy --resume a.run --episodes 40")
    assert {**resumed, "seconds": 0} == {**whole, "seconds": 0}


def test_ctrl_c_saves_the_run(say, ask, monkeypatch):
    def interrupted(run, episodes, progress):
        run.step(7, Unit.ROUND)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(api, "resume", interrupted)
        assert say("train cliff --algorithm sarsa --episodes 1000 --save a.run")[0] == 130
    assert ask("train cliff --resume a.run --episodes 1")["episodes"] == 8
    assert "not q-learning" in say("train cliff --resume a.run --episodes 1 --algorithm q-learning")[2]
    assert "--seed applies when" in say("train cliff --resume a.run --episodes 1 --seed 9")[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve nowhere", "nowhere"),
        ("solve cliff --gamma 1.5", "1.5"),
        ("solve cliff --set slip", "RULE=VALUE"),
        ("solve cliff --set slope=1", "slope"),
        ("solve cliff --algorithm magic", "magic"),
        ("solve cliff --tolerance nan", "tolerance"),
        ("solve jumping-grid --gamma 1", "never ends"),
        ("evaluate pacman-4x4 --policy missing.txt", "'Policy 1'"),
        ("evaluate cliff --policy uniform --rollouts -3", "rollouts"),
        ("train cliff --episodes 5", "--algorithm"),
        ("train cliff --algorithm sarsa --episodes 0", "episodes"),
        ("train cliff --algorithm sarsa --episodes 5 --alpha 2", "alpha"),
        ("train cliff --algorithm sarsa --episodes 5 --save no/such/folder.run", "Cannot write"),
        ("train cliff --episodes 5 --resume missing.run", "missing.run"),
    ],
)
def test_bad_input_ends_with_status_2_and_its_cause(say, line, cause):
    status, output, complaint = say(line)
    assert (status, output) == (2, "")
    assert cause in complaint


@pytest.mark.parametrize("size", [4, 12, 30, 200])
def test_a_table_fits_the_terminal_whatever_the_map(say, size):
    Path("map.txt").write_text("\n".join(["0" * size] * (size - 1) + ["0" * (size - 1) + "1"]))
    lines = say("solve map.txt")[1].splitlines()
    assert max(map(len, lines)) <= 80
    assert min(size, 30) < len(lines) < min(size, 60) + 12


def test_a_title_is_neither_markup_nor_a_terminal_command(say):
    Path("map.toml").write_text(
        'format = 1\nkind = "grid"\ntitle = "[/bold] :cat: \\u001b[2J"\nmap = "S.G"\n'
    )
    assert say("solve map.toml")[1].startswith("[/bold] :cat: ?[2J")


def test_a_console_without_unicode_gets_plain_arrows(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), "ascii")
    monkeypatch.setattr(sys, "stdout", console)
    assert main(["solve", "russell-norvig"]) == 0
    output = console.buffer.getvalue().decode()
    assert "0.71 ^" in output
    assert "gamma = 1" in output


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "cp932", "ascii"])
def test_a_code_page_loses_nothing_of_a_title(monkeypatch, tmp_path, encoding):
    (path := tmp_path / "a.toml").write_text("format = 1\ntitle = 'Q₁ 10⁻⁴ Đ'\nmap = 'S.G'", "utf-8")
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), encoding))
    assert main(["solve", str(path)]) == 0
    assert pipe.buffer.getvalue().startswith(rb"Q1 10^-4 \u0110")


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_headless_commands_import_no_pygame_and_survive_a_closed_pipe(options):
    program = (
        "import sys, game.cli, game.commands.evaluate, game.commands.train, game.commands.listing;"
        "status = game.cli.main(); sys.exit('pygame' in sys.modules or status)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, "-c", program, "solve", "cliff", *options]
    with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.parametrize("algorithm", api.SOLVERS[1:])
def test_every_planner_shows_the_same_velocity_of_a_cell(ask, algorithm):
    Path("a.txt").write_text("6,5\n#...#\n....F\n.#.#.\n..#.#\n.#.#.\nSS#..\n")
    line = "solve a.txt --set directions=any --set max_speed=1 --set noise=0.2 --set crash=stop"
    assert ask(f"{line} --algorithm {algorithm}")["best_actions"] == ask(line)["best_actions"]


def test_a_graphs_values_come_with_the_names_of_their_states(ask):
    Path("a.csv").write_text("state,action,next,probability,reward\nb,go,end,1,2\na,go,end,1,5\n")
    for answer in (ask("solve a.csv"), ask("evaluate a.csv --policy uniform")):
        assert dict(zip(answer["states"], answer["values"], strict=True)) == {"a": 5, "b": 2, "end": 0}
