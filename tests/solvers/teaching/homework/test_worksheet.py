"""Every answer is worked out again in plain Python, from the student's saved world and what is given."""

import csv
import math
import re
import tomllib
from pathlib import Path

import pytest

import solvers
from solvers.teaching.homework import worksheet as module
from solvers.teaching.homework.kinds import KINDS

MOVES = {"left": (0, -1), "up": (-1, 0), "right": (0, 1), "down": (1, 0)}
GRID = (
    'format = 1\ntitle = "Week 2"\ngamma = 0.9\nmap = """\nG...\n.#..\n.X.S\n"""\n[rules]\nstep_reward = -1\n'
)


class Plain:
    """A saved world as `outcomes[state][action]`: a list of (probability, reward, next state)."""

    def __init__(self, path):
        file = tomllib.loads(Path(path).read_text(encoding="utf-8"))
        self.gamma, self.outcomes, self.ends = file["gamma"], {}, {}  # an end has a reward, and may repeat
        self.repeats = file.get("rules", {}).get("terminal") == "repeat"
        (self.read_grid if "map" in file else self.read_graph)(file)

    def read_graph(self, file):
        for each in file["transitions"]:
            outcome = each["probability"], each["reward"], each["next"]
            self.outcomes.setdefault(each["state"], {}).setdefault(each["action"], []).append(outcome)
        self.ends = {each["next"]: 0 for each in file["transitions"] if each["next"] not in self.outcomes}

    def read_grid(self, file):
        rules = file["rules"]
        slip, entry, exits = rules["slip"], rules["reward_on"] == "entry", rules["terminal"] == "exit"
        rows = file["map"].split()
        cells = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != "#"}
        pays = {"G": rules["goal_reward"], "X": rules["pit_reward"]}
        for cell, mark in cells.items():
            if mark in pays and exits:
                self.outcomes[cell], self.ends["end"] = {"exit": [(1, pays[mark], "end")]}, 0
            elif mark in pays:
                self.ends[cell] = 0 if entry and not self.repeats else pays[mark]
            else:
                self.outcomes[cell] = {action: [] for action in MOVES}
                for action, (r, c) in MOVES.items():
                    for p, (down, right) in ((1 - slip, (r, c)), (slip / 2, (c, r)), (slip / 2, (-c, -r))):
                        to = to if (to := (cell[0] + down, cell[1] + right)) in cells else cell
                        prize = cells[to] in pays and entry and not exits
                        reward = pays[cells[to]] if prize else rules["step_reward"]
                        self.outcomes[cell][action].append((p, reward, to))

    def q(self, values, state):
        return {
            action: sum(p * (r + self.gamma * values[to]) for p, r, to in outcomes)
            for action, outcomes in self.outcomes[state].items()
        }

    def swept(self, sweeps):
        values = dict.fromkeys([*self.outcomes, *self.ends], 0)
        for _ in range(sweeps):
            ends = {end: r + self.repeats * self.gamma * values[end] for end, r in self.ends.items()}
            values = ends | {state: max(self.q(values, state).values()) for state in self.outcomes}
        return values

    def worth(self, end):
        return self.ends[end] / (1 - self.gamma * self.repeats)

    def steps(self, given):
        steps = [(place(s), a, r, place(to)) for s, a, r, to in given["experiences"]]
        for s, a, r, to in steps:
            assert any(p and (r, to) == (pay, reached) for p, pay, reached in self.outcomes[s][a])
        return steps


def place(state):
    return tuple(state) if isinstance(state, list) else state


def greedy(world, values, state):
    *_, second, best = sorted((q, action) for action, q in world.q(values, state).items())
    assert best[0] - second[0] > 0.04
    return best


def sweeps(world, given, answers):
    return [(world.swept(each["sweeps"])[place(each["state"])], None) for each in answers]


def policy(world, given, answers):
    values = {place(state): value for state, value in given["values"]}
    return [greedy(world, values, place(each["state"])) for each in answers]


def policy_iteration(world, given, answers):
    state, followed = place(answers[0]["state"]), {place(s): a for s, a in given["policy"]}
    values = {place(s): value for s, value in given["values"]} | {state: 0}
    for _ in range(1000):
        values[state] = world.q(values, state)[followed[state]]
    for other, action in followed.items():
        assert values[other] == pytest.approx(world.q(values, other)[action], abs=1)  # they are π's, rounded
    rounded = round(answers[0]["value"], 2)
    return [(values[state], None), greedy(world, values | {state: rounded}, state)]


def temporal_difference(world, given, answers, sarsa=False):
    q, steps, found = (
        {s: dict.fromkeys(actions, 0) for s, actions in world.outcomes.items()},
        world.steps(given),
        [],
    )
    for (s, a, r, to), following in zip(steps, [*steps[1:], None], strict=True):
        if to in world.ends:
            later = world.worth(to)
        elif sarsa and following is None:
            break
        else:
            later = q[to][following[1]] if sarsa else max(q[to].values())
        q[s][a] += 0.5 * (r + world.gamma * later - q[s][a])
        found.append((q[s][a], a))
    return found


def monte_carlo(world, given, answers):
    steps = world.steps(given)
    rewards = [*(step[2] for step in steps), world.worth(steps[-1][3])]

    def figure(step, measure):
        if measure == "weight":
            return 1 / math.prod(given["behaviour"][step:])
        return sum(world.gamma**delay * reward for delay, reward in enumerate(rewards[step - 1 :]))

    return [(figure(each["step"], each["measure"]), None) for each in answers]


def prediction(world, given, answers):
    td, mc = ({end: world.worth(end) for end in world.ends} | dict.fromkeys(world.outcomes, 0) for _ in "12")
    by_td, by_returns, episode = [], [], []
    for s, _, r, to in world.steps(given):
        td[s] += 0.5 * (r + world.gamma * td[to] - td[s])
        by_td.append((td[s], None))
        episode.append((s, r))
        if to in world.ends:
            later, returns = mc[to], {}
            for state, reward in reversed(episode):
                later = returns[state] = reward + world.gamma * later
            for state in dict(episode):
                mc[state] += 0.5 * (returns[state] - mc[state])
                by_returns.append((mc[state], None))
            episode = []
    return by_td + by_returns


def features(world, given, answers):
    x, w, found = {(place(s), a): each for s, a, each in given["features"]}, given["weights"], []
    assert all(action in world.outcomes[state] for state, action in x)

    def q(state, action):
        return w[0] * x[state, action][0] + w[1] * x[state, action][1]

    for s, a, r, to in world.steps(given):
        later = world.worth(to) if to in world.ends else max(q(to, action) for action in world.outcomes[to])
        error = r + world.gamma * later - q(s, a)
        w = [weight + 0.1 * error * feature for weight, feature in zip(w, x[s, a], strict=True)]
        found += [(value, None) for value in (error, *w)]
    return found


WORKED = {
    "features": features,
    "prediction": prediction,
    "sweeps": sweeps,
    "policy": policy,
    "policy-iteration": policy_iteration,
    "q-learning": temporal_difference,
    "sarsa": lambda *arguments: temporal_difference(*arguments, sarsa=True),
    "monte-carlo": monte_carlo,
}


@pytest.fixture
def grid(tmp_path):
    (tmp_path / "week.toml").write_text(GRID)
    return tmp_path / "week.toml"


@pytest.fixture
def typeset(monkeypatch):
    """The data of each PDF, which is not really made."""
    documents = {}

    def keep(template, data):
        documents["key" if data["key"] else "sheets"] = data
        return repr(data).encode()

    monkeypatch.setattr(module, "compile_pdf", keep)
    return documents


def files_in(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("world", "rules"),
    [
        (None, {}),
        (None, {"reward_on": "entry"}),
        (None, {"terminal": "exit"}),
        (None, {"terminal": "exit", "reward_on": "entry", "slip": 0}),
        (None, {"terminal": "repeat", "gamma": 0.5}),
        ("russell-norvig", {}),
        ("frozen-lake-4x4", {}),
        ("exam-week", {}),
        ("three-states", {}),
        ("random-walk", {}),
    ],
)
def test_every_answer_is_found_again_by_plain_arithmetic(world, rules, grid, tmp_path, typeset):
    suited = {
        "three-states": [kind for kind in KINDS if kind not in ("monte-carlo", "prediction")],
        "random-walk": ["sweeps", "sarsa", "prediction", "features"],
    }
    ask = suited.get(world, list(KINDS))
    made = solvers.worksheet(solvers.load(world or grid, **rules), tmp_path / "out", students=8, ask=ask)
    for variant in made.variants:
        plain = Plain(variant["world"])
        for kind in ask:
            answers = [each for each in variant["answers"] if each["kind"] == kind]
            values, actions = zip(*WORKED[kind](plain, variant["given"][kind], answers), strict=True)
            assert [each["value"] for each in answers] == pytest.approx(values)
            assert tuple(each.get("action") for each in answers) == actions
            assert min(map(abs, values)) >= 0.049


def test_the_random_walk_asks_for_prediction_with_a_blank_for_each_answer(tmp_path, typeset):
    made = solvers.worksheet(solvers.load("random-walk"), tmp_path, students=6)
    assert made.kinds == ["sweeps", "prediction"]
    for sheet in typeset["sheets"]["sheets"]:
        question = sheet["questions"][1]
        assert sum(row.count(None) for row in question["table"]) == len(question["answers"])


def test_the_key_shows_that_an_untried_action_is_the_maximum(tmp_path, typeset):
    solvers.worksheet(solvers.load("cliff"), tmp_path, students=3, ask="q-learning")
    for sheet in typeset["key"]["sheets"]:
        lines = [line for each in sheet["questions"][0]["answers"] for line in each["working"]]
        assert any(re.fullmatch(r"max Q.* = max\(.*−.*\) = 0", line) for line in lines)


def test_a_large_class_has_no_two_sets_of_answers_alike(tmp_path, typeset):
    made = solvers.worksheet(solvers.load("berkeley-book"), tmp_path, students=120, ask="sweeps")
    values = {tuple(round(each["value"], 2) for each in variant["answers"]) for variant in made.variants}
    assert len(values) == 120
    exact = [each["value"] for variant in made.variants for each in variant["answers"]]
    assert exact == pytest.approx([round(value, 4) for value in exact], abs=1e-9)


def test_a_problem_follows_from_the_seed_and_the_name(grid, tmp_path, typeset):
    def answers(names, seed):
        made = solvers.worksheet(solvers.load(grid), tmp_path / "out", students=names, seed=seed)
        return {variant["name"]: variant["answers"] for variant in made.variants}

    before, after = answers(["Ann", "Bo", "Cy"], 1), answers(["Al", "Cy", "Ann", "Bo"], 1)
    assert before == {name: after[name] for name in before}
    assert answers(["Ann"], 2)["Ann"] != before["Ann"]


def test_the_sheet_shows_the_world_and_no_answer(grid, tmp_path, typeset):
    variant = solvers.worksheet(solvers.load(grid), tmp_path / "out", students=1).variants[0]
    sheet, key, plain = typeset["sheets"]["sheets"][0], typeset["key"]["sheets"][0], Plain(variant["world"])
    for (row, column), reward in plain.ends.items():
        assert float(sheet["picture"]["board"][row][column]["text"].replace("−", "-")) == reward
    assert re.search(
        "0.8.*0.1.*in which it begins.*terminal.*γ is 0.9.*2 decimals", " ".join(sheet["conventions"])
    )
    assert all(set(each) == {"label", "action"} for part in sheet["questions"] for each in part["answers"])
    printed = [each for part in key["questions"] for each in part["answers"]]
    shown = [float(each["shown"].split()[-1].replace("−", "-")) for each in printed]
    assert shown == pytest.approx([each["value"] for each in variant["answers"]], abs=1e-4)
    assert all(each["working"] for each in printed)


def test_names_stay_text(grid, tmp_path):
    names = [
        "=1+1",
        "#let x = [",
        "../../up",
        "a/b\\c",
        "..",
        "CON",
        "Ann",
        "Ann",
        "Юлія",
        "Nguyễn",
        "Ζωή",
        "கமலா",
        "สมชาย",
    ]
    made = solvers.worksheet(solvers.load(grid), out := tmp_path / "out", students=names, ask="sweeps")
    assert [variant["name"] for variant in made.variants] == names
    assert {Path(variant["world"]) for variant in made.variants} == set((out / "worlds").iterdir())
    assert solvers.load(made.variants[1]["world"]).world.title == "Week 2: #let x = ["
    assert made.variants[6]["answers"] != made.variants[7]["answers"]
    with (out / "key.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert list({row["sheet"]: row["name"] for row in rows}.values()) == ["'=1+1", *names[1:]]
    assert len(re.findall(rb"/Type\s*/Page\b", (out / "sheets.pdf").read_bytes())) == len(names)
    assert "Ann" in made.notes[0] and "boxes: கமலா (sheet 12)." in made.notes[1]


def test_an_earlier_set_and_other_files_are_kept(grid, tmp_path, typeset):
    problem, out = solvers.load(grid), tmp_path / "out"
    solvers.worksheet(problem, out, students=2)
    for name in ("notes.txt", "worlds/mine.toml"):
        (out / name).write_text("mine")
    first = files_in(out)
    assert not solvers.worksheet(problem, out, students=2).notes and files_in(out) == first
    assert "earlier-1" in solvers.worksheet(problem, out, students=1, seed=5).notes[0]
    assert files_in(out / "earlier-1") == {name: data for name, data in first.items() if data != b"mine"}
    assert sorted(path.name for path in (out / "worlds").iterdir()) == ["001-student-1.toml", "mine.toml"]


@pytest.mark.parametrize("name", ["key.csv", "sheets.pdf", "worlds/002-student-2.toml"])
def test_someone_elses_file_is_never_replaced(name, grid, tmp_path, typeset):
    (tmp_path / "worlds").mkdir()
    (tmp_path / name).write_text("mine")
    before = files_in(tmp_path)
    with pytest.raises(solvers.InputError, match="already exists"):
        solvers.worksheet(solvers.load(grid), tmp_path, students=2)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("folder", ["out", "new/deeper"])
def test_a_failure_leaves_the_folder_as_it_was(folder, grid, tmp_path, typeset, monkeypatch):
    solvers.worksheet(solvers.load(grid), tmp_path / "out", students=2)
    before, rename = files_in(tmp_path), Path.rename

    def fail(source, target):
        if source.suffix == ".tmp" and target.name == "key.csv":
            raise OSError(28, "No space left on device")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", fail)
    with pytest.raises(solvers.InputError, match="No space"):
        solvers.worksheet(solvers.load(grid), tmp_path / folder, students=3)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("world", "rules", "options", "cause"),
    [
        ("mountain-car", {}, {}, "cannot be worked by hand"),
        ("gambler", {}, {}, "transitions"),
        ("maximization-bias", {}, {}, "Gaussian"),
        ("berkeley-book", {"slip": 0.1234}, {}, "slip"),
        ("three-states", {}, {"ask": "monte-carlo"}, "never end"),
        ("three-states", {}, {"ask": "prediction"}, "never end"),
        ("random-walk", {}, {"ask": "policy"}, "no state offers a choice"),
        ("berkeley-book", {}, {"ask": "sweep"}, "no kind of question called 'sweep'"),
        ("berkeley-book", {}, {"students": 0}, "students must be"),
        ("berkeley-book", {}, {"students": 2, "roster": "class.csv"}, "not both"),
    ],
)
def test_what_cannot_make_a_sheet_is_refused(world, rules, options, cause, tmp_path):
    with pytest.raises(solvers.InputError, match=cause):
        solvers.worksheet(solvers.load(world, **rules), tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def printed_numbers(text):
    return [float(each.replace("−", "-").replace(",", "")) for each in re.findall(r"−?\d[\d,]*\.?\d*", text)]


def test_large_given_values_are_printed_as_the_key_uses_them(grid, tmp_path, typeset):
    problem = solvers.load(grid, goal_reward=2000, pit_reward=-2000)
    made = solvers.worksheet(problem, tmp_path / "out", students=3, ask="policy-iteration")
    given = []
    for variant, sheet in zip(made.variants, typeset["sheets"]["sheets"], strict=True):
        board = sheet["questions"][0]["given"]["board"]
        for (row, column), value in variant["given"]["policy-iteration"]["values"]:
            assert printed_numbers(board[row][column]["text"]) == [value]
            given.append(value)
    assert any(abs(value) > 1000 and value % 1 for value in given)


@pytest.mark.parametrize("kind", ["q-learning", "monte-carlo"])
def test_a_terminals_value_is_printed_finely_enough_to_reach_the_key(kind, grid, tmp_path, typeset):
    problem = solvers.load(grid, terminal="repeat", gamma=0.7, goal_reward=40)
    made = solvers.worksheet(problem, tmp_path / "out", students=4, ask=kind)
    for variant, sheet in zip(made.variants, typeset["sheets"]["sheets"], strict=True):
        plain = Plain(variant["world"])
        end = plain.steps(variant["given"][kind])[-1][3]
        assert pytest.approx(plain.worth(end), abs=1e-4) in printed_numbers(sheet["questions"][0]["text"])


@pytest.mark.parametrize(("step_reward", "notes"), [(0, 1), (-1, 0)])
def test_the_teacher_is_told_if_a_reward_of_0_is_replaced(step_reward, notes, grid, tmp_path, typeset):
    made = solvers.worksheet(solvers.load(grid, step_reward=step_reward), tmp_path / "out", students=1)
    assert solvers.load(made.variants[0]["world"]).world.rules.step_reward < 0
    assert sum("pays 0" in note for note in made.notes) == notes


def test_an_absorbing_state_stays_worth_nothing(tmp_path, typeset):
    rows = "a,go,b,1,-1 a,quit,end,1,2 b,go,end,1,10 b,back,a,1,-1 end,stay,end,1,0".replace(" ", "\n")
    (tmp_path / "a.csv").write_text(f"state,action,next,probability,reward\n{rows}")
    made = solvers.worksheet(solvers.load(tmp_path / "a.csv"), tmp_path / "out", students=2)
    assert "monte-carlo" in made.kinds
    assert all(Plain(variant["world"]).ends == {"end": 0} for variant in made.variants)
