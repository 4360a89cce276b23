"""Maps, policies and graphs as pandas, R, NumPy, Python and people write them."""

import subprocess
import sys
from pathlib import Path

import pytest

import solvers
from solvers.errors import InputError
from solvers.formats.ambiguity import Ambiguous
from solvers.formats.decoding import decode
from solvers.formats.policy import policy_text, read_policy
from solvers.problem import build
from solvers.worlds import TrackWorld

MAP = [[0, 3, 1], [0, 0, 2]]
HEADINGS = "state;action;next;probability;reward\n"
SPELLINGS = {
    "pandas": ",0,1,2\n0,0,3,1\n1,0,0,2\n",
    "pandas, read and saved again": "Unnamed: 0,0,1,2\n0,0,3,1\n1,0,0,2\n",
    "pandas, printed": "   0  1  2\n0  0  3  1\n1  0  0  2\n",
    "pandas, printed with a named index": "   0  1  2\ny\n0  0  3  1\n1  0  0  2\n",
    "named columns": "west,middle,east\n0,3,1\n0,0,2\n",
    "named rows": "top,0,3,1\nbottom,0,0,2\n",
    "a chessboard": ";A;B;C\n2;0;3;1\n1;0;0;2\n",
    "title, margins and labels": "Maze,,,,,\n,,,,,\n,,0,1,2,\n,0,0,3,1,\n,1,0,0,2,\n,,,,,\n",
    "write.csv": '"","V1","V2","V3"\n"1",0,3,1\n"2",0,0,2\n',
    "write.table": '"V1" "V2" "V3"\n"1" 0 3 1\n"2" 0 0 2\n',
    "an R matrix": "     [,1] [,2] [,3]\n[1,]    0    3    1\n[2,]    0    0    2\n",
    "markdown": "|   | 0 | 1 | 2 |\n|--:|--:|--:|--:|\n| 0 | 0 | 3 | 1 |\n| 1 | 0 | 0 | 2 |\n",
    "numpy, wrapped": "[[0. 3.\n  1.]\n [0. 0.\n  2.]]",
    "numpy's repr": "array([[0, 3, 1],\n       [0, 0, 2]], dtype=int8)",
    "python": "Maze\ngrid = [\n    [0, 3, 1],  # top\n    # [3, 3, 3],\n    [0, 0, np.int64(2)],\n]\n",
    "python, on one line": "[[0, 3, 1], [0, 0, 2]]",
    "a code fence": "```text\n0 3 1\n0 0 2\n```\n",
    "labels with a gap": ",V1,V2,V3\n1,0,3,1\n,0,0,2\n",
    "matlab": "[0 3 1; 0 0 2]",
    "a banner": "########\n# A 2 x 3 maze\n########\n0,3,1\n0,0,2\n",
    "our symbols": ".#G\nS.X\n",
    "our symbols, spaced": ". # G\nS . X\n",
    "our symbols, as strings": '[".#G", "S.X"]',
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_only_the_map_is_read(read, spelling):
    world = read(SPELLINGS[spelling])
    assert world.cells.tolist() == MAP
    assert world.tile_rewards()[:3] == [-0.1, 10, -10]


def paid(world):
    """What each cell pays, with None for a wall."""
    rewards = world.tile_rewards()
    return [[None if tile == 3 else rewards[tile] for tile in row] for row in world.cells.tolist()]


@pytest.mark.parametrize(
    ("text", "rewards"),
    [
        ("0 0 +1\n0 0 2\n", [[0, 0, 1], [0, 0, 2]]),
        ("_ # 3\nS . 5\n", [[0, None, 3], [0, 0, 5]]),
        ("0,0,1\n0,0.5,-1\n", [[0, 0, 1], [0, 0.5, -1]]),
        (",0,7\n0,0,\n0,-2,0\n", [[None, 0, 7], [0, 0, None], [0, -2, 0]]),
        ("-0,5;-0,5;1\n-0,5;0;-0,5\n", [[-0.5, -0.5, 1], [-0.5, -0.5, -0.5]]),
        ("0,0,9\n,,\n0,0,-9\n", [[0, 0, 9], [None] * 3, [0, 0, -9]]),
        ("# # #\n0 0 4\n", [[None] * 3, [0, 0, 4]]),
        ("[[-2, -2, 1], [-2, None, -2]]", [[-2, -2, 1], [-2, None, -2]]),
        ("0\t0\t1,000\n0\t0\t-0.5\n", [[0, 0, 1000], [0, 0, -0.5]]),
        ("0.000\n0.500\n0.000\n", [[0], [0.5], [0]]),
    ],
)
def test_rewards_in_the_cells(read, text, rewards):
    assert paid(read(text)) == rewards


def test_every_reward_is_an_exit(read):
    problem = build(read("3 S . . 20 50\n", gamma=0.5, rules={"slip": 0}))
    assert problem.optimum.values.tolist() == pytest.approx([3, 2.5, 5, 10, 20, 50])
    assert problem.model.starts.tolist() == [1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S . X\n0 0 1\n0 3 2\n", "line 1: unknown symbol 'X'"),
        ("W,W,W\n0,0,1\n0,3,2\n", "line 1: unknown symbol 'W'"),
        ("WWWW\nS..G\n.#..\n", "line 1: unknown symbol 'W'"),
        ("0,1,2\n0,0,0,1\n0,3,0,2\n0,0,0,0\n", "line 1: this row has 3 cells"),
        ("0,0,1,\n0,3,\n0,0,2,\n", "line 2: this row has 2 cells"),
        ("0,0,9\n0,0,-1\n", "line 1: unknown symbol '9'.*--legend rewards"),
        ("S;0;0\n0;0;1.000\n", "line 2: 1.000 may be"),
        ("[[0, 0, 1],\n [0, 3],\n [0, 0, 0]]", "line 2: this row has 2 cells"),
        ("[[0 0 ... 0 1]\n ...\n [0 0 ... 0 2]]", "line 3: the table was cut short"),
        ("0,0,1\n(2),(2),(2)\n0,0,0\n", r"line 2: unknown symbol '\(2\)'"),
        ("0,1\n(2),(2)\n", r"line 2: unknown symbol '\(2\)'"),
        ("Dear all,\nthe maze is due on Friday.\n", "this is text, .* What opens"),
        ("states: 2\nactions: 1\nT: 0 : 0 : 1 1.0\n", "Cassandra's format.* What opens"),
        (b"\x89PNG\r\n\x1a\n\0\0", "a picture.* What opens"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "a picture"),
        (HEADINGS + "a;go;b;1;5\nb;go;c;1;2,000\n", "line 3: 2,000 may be"),
        ("numStates 2\nnumActions 1\ntransition 0 0 1 1,000 1\n", "line 3: 1,000 may be"),
        ("state,action,next,prob,reward,done\na,go,b,1,0,maybe\n", "line 2: .* true or false"),
    ],
)
def test_what_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("1,2,3\n0,3,1\n0,0,2\n", {"first-row=labels": MAP, "first-row=map": [[1, 2, 3], *MAP]}),
        (
            "0,0\n1,3\n2,0\n",
            {"first-column=labels": [[0], [3], [0]], "first-column=map": [[0, 0], [1, 3], [2, 0]]},
        ),
        (
            "0 0 2\n1 0 -1\n",
            {"rewards": [[0, 0, 1], [4, 0, 2]], "wall=-1,road=0,start=1,finish=2": [[0, 0, 2], [1, 0, -1]]},
        ),
    ],
)
def test_each_reading_of_an_ambiguous_grid_can_be_chosen(read, text, readings):
    with pytest.raises(Ambiguous, match="ambiguous") as caught:
        read(text)
    assert {each.choices.text(): each.world.cells.tolist() for each in caught.value.readings} == readings
    for legend, cells in readings.items():
        assert f"--legend {legend} " in str(caught.value)
        assert read(text, legend=legend).cells.tolist() == cells


def test_a_second_question_keeps_the_first_answer(read):
    with pytest.raises(Ambiguous, match="--legend first-row=labels,rewards "):
        read("0,1,2\n0,0,1\n0,0,-1\n", legend="first-row=labels")


def test_a_choice_that_cannot_be_kept_is_not_ignored(read):
    with pytest.raises(InputError, match="blank corner"):
        read(SPELLINGS["pandas"], legend="first-row=map")


def test_what_is_not_ambiguous(read):
    assert read("0,1,2,3,4\n0,0,3,0,1\n").cells.tolist() == [[0, 0, 3, 0, 1]]  # no map holds a 4
    assert read("0,1,2\n").cells.tolist() == [[0, 1, 2]]
    assert isinstance(read("1" + ",0" * 34 + ",-1,2\n"), TrackWorld)  # 37 cells
    assert isinstance(read("1,-1,-1\n0,-1,2\n"), TrackWorld)


def test_the_largest_map_may_have_labels(read):
    labels = "".join(f",{column}" for column in range(1024))
    text = labels + "".join(f"\n{row}" + ",0" * 1024 for row in range(1024))
    assert read(text).cells.shape == (1024, 1024)


@pytest.mark.parametrize("text", ["####  \n#S #\n# G# \n", "####  \n#S #  \n# G#  \n"])
def test_spaces_past_the_map_mean_nothing(read, text):
    world = read(text, legend="wall=#,empty=space,start=S,goal=G")
    assert world.cells.tolist() == [[3, 3, 3, 3], [3, 0, 0, 3], [3, 0, 1, 3]]


def test_a_row_of_spaces_is_a_row_where_a_space_is_a_cell(read):
    world = read("S  \n   \n  G\n", legend="empty=space,start=S,goal=G")
    assert world.cells.tolist() == [[0, 0, 0], [0, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "Größe ±½ µ\n0;1\n", "état;×;§§§\n#.#", "S.G", "# coding: cp1252\n€"])
def test_encodings(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text",
    [
        ",0,1,2\n0,v,#,G\n1,>,>,X\n",
        '"","V1","V2","V3"\n"1","v",NA,NA\n"2",">",">",NA\n',
        "0,1,2\nv,,\n>,>,\n",
        "My policy\n   0  1  2\n0  ↓  #  G\n1  →  →  X\n",
        "[['v' '#' 'G']\n ['>' '>' 'X']]",
        "[['v', None, None], ['>', '>', None]]",
        ";;v;;G\n;;>;>;\n",
        "v  \n>> \n",
    ],
)
def test_a_policy_in_a_table(read, text):
    problem = build(read("0,3,1\n0,0,2\n"))
    assert policy_text(problem, read_policy(text, problem)) == "v#G\n>>X\n"


@pytest.mark.parametrize(
    ("rewards", "read_as"),
    [
        (("1,000", "0,5"), [1, 0.5]),
        (("1,000", "0.5"), [1000, 0.5]),
        (("1.000", "0,5"), [1000, 0.5]),
        (("1.250", "0.5"), [1.25, 0.5]),
        (("-1,000", "2,000,000"), [-1000, 2e6]),
        (("1.234,5", "1 000"), [1234.5, 1000]),
    ],
)
def test_other_numbers_settle_a_thousand(read, rewards, read_as):
    world = read(HEADINGS + "a;x;b;1;{}\na;y;b;1;{}\n".format(*rewards))
    assert [each.reward for each in world.transitions] == read_as


@pytest.mark.parametrize(
    "text",
    [
        ",state,action,next_state,prob,reward,done\n0,0,0,1.0,1,2,False\n1,1,0,0.0,1,4,True\n",
        "state;action;next;prob;reward;terminated\n0;0;1,0;1;2;0\n1;0;0,0;1;4;1\n",
        "  state action next prob reward  done\n0     0      0    1    1      2 FALSE\n1 1 0 0 1 4 TRUE\n",
    ],
)
def test_a_done_column_ends_the_episode(read, text):
    world = read(text, gamma=0.5)
    assert world.states == ("0", "1", "end")
    assert build(world).optimum.values.tolist() == pytest.approx([2 + 0.5 * 4, 4, 0])


def test_names_that_are_places_stay_whole(read):
    assert read(HEADINGS + "1,0;go;1,1;1;0\n").states == ("1,0", "1,1")


@pytest.mark.parametrize(
    ("terrain", "start", "goal"), [("...@\n@@@.\n", (0, 0), [0, 2]), (".@..\n@@..\n", (0, 2), [1, 3])]
)
def test_a_movingai_goal_can_be_reached(read, terrain, start, goal):
    world = read("type octile\nheight 2\nwidth 4\nmap\n" + terrain)
    assert (world.start, [at.item() for at in (world.cells == 1).nonzero()]) == (start, goal)


def test_a_students_own_maps_module_does_not_hide_the_worlds(tmp_path):
    for name in ("maps", "assets", "game", "main"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('imported')")
    root = str(Path(solvers.__file__).parents[1])
    program = (
        f"import sys; sys.path.append({root!r}); import solvers; solvers.solve(solvers.load('cliff'));"
        "from solvers.experiments.files import find_experiment; find_experiment('cliff')"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
