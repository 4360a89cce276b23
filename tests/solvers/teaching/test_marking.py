from pathlib import Path

import pytest

from solvers.errors import InputError
from solvers.teaching.checking.comparison import compare
from solvers.teaching.checking.exercise import courses
from solvers.teaching.checking.marking import EXERCISES, check_file, differences

RIGHT = (Path(__file__).parent / "solutions.py").read_text()
BACKUP, Q_LEARNING, MONTE_CARLO, SARSA, TD_ZERO, APPROXIMATE_Q = EXERCISES
LINE = "\n        "
STEP = "Q[state][action] += alpha * (target - Q[state][action])"
LEARN = f"C[s][a] += W{LINE}Q[s][a] += W / C[s][a] * (G - Q[s][a])"
STOP = f"if a != max(Q[s], key=Q[s].get):{LINE}    break"

MISTAKES = {
    BACKUP: {
        "no-gamma": ("gamma * later", "later"),
        "discounted-reward": ("(reward + gamma * later)", "gamma * (reward + later)"),
        "past-terminal": ("0 if done else V", "V"),
        "no-last-reward": ("total += p", "total += (not done) * p"),
        "own-state": ("V[next_state]", "V[state]"),
        "sum-for-max": ("max(values)", "sum(values)"),
        "mean-for-max": ("max(values)", "sum(values) / len(values)"),
        "min-for-max": ("max(values)", "min(values)"),
        "max-from-zero": ("values = []", "values = [0]"),
        "no-probability": ("+= p * ", "+= "),
        "unweighted-reward": ("p * (reward + gamma * later)", "reward + p * gamma * later"),
        "unweighted-future": ("p * (reward + gamma * later)", "p * reward + gamma * later"),
        "last-outcome": ("total +=", "total ="),
        "running-total": ("total = 0", "total = values[-1] if values else 0"),
        "never-falls": ("values = []", "values = [V[state]]"),
    },
    Q_LEARNING: {
        "no-gamma": ("gamma * bootstrap", "bootstrap"),
        "discounted-reward": ("reward + gamma * bootstrap", "gamma * (reward + bootstrap)"),
        "past-terminal": ("0 if done else max", "max"),
        "no-last-reward": ("target = ", "target = 0 if done else "),
        "own-state": ("Q[next_state]", "Q[state]"),
        "sum-for-max": ("max(row)", "sum(row)"),
        "mean-for-max": ("max(row)", "sum(row) / len(row)"),
        "min-for-max": ("max(row)", "min(row)"),
        "max-from-zero": ("max(row)", "max(0, *row)"),
        "same-action": ("max(row)", "Q[next_state][action]"),
        "no-alpha": (STEP, "return target"),
        "swapped-alpha": (STEP, "return alpha * Q[state][action] + (1 - alpha) * target"),
        "no-subtraction": ("(target - Q[state][action])", "target"),
        "discounted-old": ("(target - Q[state][action])", "(target - gamma * Q[state][action])"),
        "only-the-step": ("[action] += ", "[action] = "),
    },
    MONTE_CARLO: {
        "no-gamma": ("gamma * G", "G"),
        "discounted-reward": ("gamma * G + r", "gamma * (G + r)"),
        "early-weight": (f"{LEARN}{LINE}{STOP}{LINE}W /= b", f"W /= b{LINE}{LEARN}{LINE}{STOP}"),
        "no-weight": ("W /= b", "pass"),
        "weight-times-b": ("W /= b", "W *= b"),
        "weight-forgets": ("W /= b", "W = 1 / b"),
        "counts-visits": ("C[s][a] += W", "C[s][a] += 1"),
        "late-total": (LEARN, LINE.join(reversed(LEARN.split(LINE)))),
        "no-stop": ("break", "pass"),
        "skips": ("break", "continue"),
        "early-stop": (f"{LEARN}{LINE}{STOP}", f"{STOP}{LINE}{LEARN}"),
        "stale-greedy": (
            f"{LEARN}{LINE}if a != max(Q[s], key=Q[s].get)",
            f"best = max(Q[s], key=Q[s].get){LINE}{LEARN}{LINE}if a != best",
        ),
        "forward": ("reversed(episode)", "episode"),
    },
}


def as_in_q_learning(*names):
    return {name: MISTAKES[Q_LEARNING][name] for name in ("no-gamma", "discounted-reward", *names)}


V_STEP = "V[state] += alpha * (target - V[state])"
MISTAKES[SARSA] = as_in_q_learning(
    "no-last-reward", "no-alpha", "swapped-alpha", "no-subtraction", "discounted-old", "only-the-step"
) | {
    "past-terminal": ("0 if done else Q", "Q"),
    "own-state": ("Q[next_state][next_action]", "Q[state].get(next_action, 0)"),
    "same-action": ("Q[next_state][next_action]", "Q[next_state].get(action, 0)"),
    "max-for-next": ("Q[next_state][next_action]", "max(Q[next_state].values())"),
    "mean-for-next": ("Q[next_state][next_action]", "sum(Q[next_state].values()) / len(Q[next_state])"),
}
MISTAKES[TD_ZERO] = as_in_q_learning("no-last-reward") | {
    "past-terminal": ("0 if done else V", "V"),
    "own-state": ("V[next_state]", "V[state]"),
    "no-alpha": (V_STEP, "return target"),
    "swapped-alpha": (V_STEP, "return alpha * V[state] + (1 - alpha) * target"),
    "no-subtraction": ("(target - V[state])", "target"),
    "discounted-old": ("(target - V[state])", "(target - gamma * V[state])"),
    "only-the-step": ("V[state] += ", "V[state] = "),
}
MISTAKES[APPROXIMATE_Q] = as_in_q_learning(
    "past-terminal", "sum-for-max", "mean-for-max", "min-for-max", "max-from-zero"
) | {
    "no-last-reward": ("return reward", "return 0 if done else reward"),
    "no-alpha": ("alpha * (target - old)", "(target - old)"),
    "no-subtraction": ("(target - old)", "target"),
    "discounted-old": ("(target - old)", "(target - gamma * old)"),
    "only-the-step": ("weights[name] += ", "weights[name] = "),
    "no-feature": ("(target - old) * x", "(target - old)"),
    "moving-q": ("(target - old)", "(target - q(features))"),
    "moving-target": ("(target - old)", "(aim() - old)"),
}


@pytest.fixture
def mark(tmp_path):
    def mark(name, *changes, seconds=20):
        source = RIGHT
        for old, new in changes:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "mine.py").write_text(source, encoding="utf-8")
        return check_file(tmp_path / "mine.py", [name], seconds)[0]

    return mark


@pytest.mark.parametrize("name", EXERCISES)
def test_a_right_function_passes_and_so_does_the_imitation_without_mistakes(mark, name):
    verdict, exercise = mark(name), EXERCISES[name]
    assert verdict.status == "pass" and verdict.agreed == verdict.calls > 100
    assert MISTAKES[name].keys() == exercise.mistakes.keys()
    for case in (case for course in courses() for trial in exercise.trials(course) for case in trial.cases):
        assert not differences(case, exercise.imitate(frozenset(), **case.arguments), case.ours)


@pytest.mark.parametrize(("name", "mistake"), [(name, each) for name in MISTAKES for each in MISTAKES[name]])
def test_each_usual_mistake_is_exposed_and_named(mark, name, mistake):
    verdict = mark(name, MISTAKES[name][mistake])
    assert verdict.mistakes == (mistake,)
    assert "return missing" not in str(verdict.error)


def test_mistakes_made_together_are_all_named(mark):
    made = ("no-gamma", "past-terminal", "sum-for-max")
    assert mark(BACKUP, *(MISTAKES[BACKUP][each] for each in made)).mistakes == made


def test_an_unweighted_future_is_named_where_done_is_ignored_too(mark):
    verdict = mark(BACKUP, ("p * (reward + gamma * later)", "p * reward + gamma * V[next_state]"))
    assert verdict.mistakes == ("past-terminal", "unweighted-future")


def test_an_update_in_place_that_skips_the_last_step_differs(mark):
    verdict = mark(Q_LEARNING, (STEP, f"if not done: {STEP}"))
    assert (verdict.status, verdict.error) == ("differs", None)
    assert verdict.case.arguments["done"] and "skipped" in verdict.remark


def test_a_mistake_that_fits_only_some_answers_is_not_named(mark):
    verdict = mark(BACKUP, ("gamma * later", "(1 if gamma < 0.9 else 0.5) * later"))
    assert verdict.status == "differs" and not verdict.mistakes


def test_the_first_difference_comes_with_both_calculations(mark):
    verdict = mark(BACKUP, MISTAKES[BACKUP]["no-gamma"])
    assert verdict.trial.title == "sweep 2 from V = 0"
    assert verdict.difference == (("V", (0, 0)), pytest.approx(-0.2), pytest.approx(-0.185))
    assert verdict.case.working[-1].endswith("= -0.185")
    assert (10, "total += p * (reward + later)", "total = -0.16") in verdict.working
    assert verdict.working[-1] == (12, "return max(values)", "gives -0.2")


def test_a_helper_shows_its_result_and_not_each_of_its_terms(mark):
    verdict = mark(APPROXIMATE_Q, MISTAKES[APPROXIMATE_Q]["no-alpha"])
    from_helper = [shown for _, code, shown in verdict.working if "sum(" in code]
    assert from_helper == [f"gives {q}" for q in (2.75, 1.5, -0.75, 2, 2.75)]


def test_a_table_indexed_by_a_pair_is_explained(mark):
    verdict = mark(Q_LEARNING, ("Q[state][action] +=", "Q[state, action] +="))
    assert verdict.status == "error" and "Write Q[state][action]" in verdict.error.effect


def test_only_cells_that_differ_are_marked(mark):
    shown = compare(mark(BACKUP, MISTAKES[BACKUP]["past-terminal"]))
    cells = {tuple(shown.problem.layout.cell[state]) for state in shown.differing}
    assert {(2, 3), (3, 2)} <= cells <= {(2, 3), (3, 2), (2, 1), (3, 0)}
    assert (abs(shown.yours - shown.ours) > 1e-6).nonzero()[0].tolist() == shown.differing


@pytest.mark.parametrize(
    ("name", "change"),
    [
        (BACKUP, ("return max(values)", "V[state] = max(values)")),
        (BACKUP, ("return max(values)", "import numpy; return numpy.max(values)")),
        (BACKUP, ("return max(values)", "actions.clear(); print('é' * 9999); return max(values)")),
        (Q_LEARNING, (STEP, "return (1 - alpha) * Q[state][action] + alpha * target")),
        (Q_LEARNING, (STEP, f"{STEP}; return Q")),
        (Q_LEARNING, (STEP, f"error = target - Q[state][action]; {STEP}; return error")),
        (BACKUP, ("def bellman", "import sys; sys.stdout.reconfigure(encoding='utf-8')\ndef bellman")),
        (MONTE_CARLO, ("W /= b", "W /= b\n\nif __name__ == '__main__':\n    input()")),
    ],
)
def test_other_right_styles_pass(mark, name, change):
    assert mark(name, change).status == "pass"


def test_a_write_to_another_entry_differs(mark):
    verdict = mark(Q_LEARNING, (STEP, f"{STEP}; Q[0, 3]['up'] = 99"))
    assert verdict.difference[:2] == (("Q", (0, 3), "up"), 99)


@pytest.mark.parametrize(
    ("ending", "line", "told"),
    [
        ("return 1 / 0", 12, "ZeroDivisionError"),
        ("import statistics; statistics.mean([])", 12, "StatisticsError"),
        ("raise SystemExit(0)", 12, "sys.exit()"),
        ("input()", 12, "input()"),
        ("return (f := lambda: f())()", 12, "RecursionError"),
        ("while True: print('again')", 12, "never ends"),
        ("sum(range(10**15))", 12, "never ends"),
        ("import os; os._exit(0)", None, "quit"),
        ("raise NotImplementedError", 12, "NotImplementedError"),
        ("pass", 4, "return missing"),
        ("return values", 4, "type list"),
        ("return '1.0'", 4, "type str"),
        ("V[state] = values", 4, "list in V[(0, 0)]"),
    ],
)
def test_a_failure_is_a_message_with_its_line(mark, ending, line, told):
    verdict = mark(BACKUP, ("return max(values)", ending), seconds=1 if "never" in told else 20)
    assert verdict.status == "error"
    assert verdict.error.number == line and told in verdict.error.effect


def test_wrong_parameters_are_told_the_right_ones(mark):
    assert "(state, actions, V, gamma)" in mark(BACKUP, ("V, gamma):", "V):")).error.effect


@pytest.mark.parametrize(
    ("name", "change", "told"),
    [
        (BACKUP, ("max(values)", "float('nan')"), "not a finite number"),
        (BACKUP, ("max(values)", "__import__('random').random()"), "random numbers"),
        (MONTE_CARLO, ("G, W = 0, 1", "import copy; G, W, (Q, C) = 0, 1, copy.deepcopy((Q, C))"), "in place"),
    ],
)
def test_odd_answers_get_a_remark(mark, name, change, told):
    verdict = mark(name, change)
    assert verdict.status == "differs" and not verdict.mistakes and told in verdict.remark


@pytest.mark.parametrize(
    ("source", "told"),
    [
        (b"x = 1\ndef f(:\n", "line 2: SyntaxError"),
        (b"\xef\xbb\xbfx = 1\r\nimport no_such_thing\r\n", "line 2: ModuleNotFoundError"),
        (b"x = 1\nwhile x: x += 1", "line 2: It was stopped"),
        (b"\xff\xfex\x00", "UTF-8"),
        (b"x = 1\x00", "null bytes|not Python text"),
        (b"", "nothing to check"),
    ],
)
def test_a_file_that_cannot_be_checked_is_bad_input(tmp_path, source, told):
    (tmp_path / "mine.py").write_bytes(source)
    with pytest.raises(InputError, match=told):
        check_file(tmp_path / "mine.py", seconds=1 if b"while" in source else 20)


def test_a_file_may_import_its_neighbours(tmp_path):
    (tmp_path / "neighbour.py").write_text(RIGHT)
    (tmp_path / "random.py").write_text("from neighbour import bellman_backup")
    assert [each.status for each in check_file(tmp_path / "random.py")] == ["pass"] + ["missing"] * 5
