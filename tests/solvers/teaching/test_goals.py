"""Each kind of goal, against numbers worked out by hand."""

import re

import pytest

from solvers.errors import InputError
from solvers.formats.native import world_from_table
from solvers.learning.q_learning import QLearning
from solvers.problem import build
from solvers.runs.timeline import Timeline
from solvers.teaching.goals.goal import GOALS, read_goal
from solvers.teaching.goals.judges import JUDGES, judge_for
from solvers.teaching.goals.training import share
from solvers.worlds.compass import ACTIONS

FLAG = {"symbol": "F", "name": "flag", "reward": 5, "terminal": True}


def judge(kind, rows, *, gamma=1, rules=None, world=None, **keys):
    rules = {"slip": 0, "step_reward": -1, "reward_on": "entry"} | (rules or {})
    table = {"format": 1, "gamma": gamma, "rules": rules, "tiles": [FLAG], "map": rows.replace(" ", "\n")}
    goal = read_goal({"kind": kind, "title": "Test", **keys})
    return judge_for(goal, build(world_from_table(table | (world or {}))))


def test_every_kind_has_a_judge_and_declares_its_keys():
    assert JUDGES.keys() == GOALS.keys()
    assert GOALS["build"].catalogue()["pieces"].shape == "count"
    assert GOALS["update"].catalogue()["rule"].choices == ("q-learning", "sarsa")


@pytest.mark.parametrize(
    ("moves", "lost", "stars"), [(">>", 0, 3), ("<>>", 1, 2), ("<<<>>", 3, 1), ("v", 19, 0), (">", 0, 0)]
)
def test_steering_loses_what_each_move_gives_away(moves, lost, stars):
    steer = judge("steer", "S.G X##")
    score = steer.score(steer.read(moves))
    assert (score.yours, score.stars) == (lost, stars)


def test_luck_changes_the_ending_but_not_the_stars():
    endings = set()
    for seed in range(12):
        steer = judge("steer", "#X# S.G #X#", rules={"slip": 0.3}, seed=seed)
        moves = steer.search()
        endings.add(steer.episode(moves).steps(len(moves))["reward"][-1])
        assert steer.stars(moves) == 3
    assert endings == {10, -10}


def test_an_unpainted_cell_moves_at_random():
    paint = judge("paint", "S.G")
    # From the start, one move in four goes right: 4 moves on average, and then the cherries.
    assert paint.value({(0, 1): "right"}) == pytest.approx(6)
    assert paint.score({(0, 0): "right", (0, 1): "right"})[:3] == (3, 9, 9)
    assert paint.score({(0, 0): "left"})[:2] == (0, -float("inf"))


def test_only_so_many_arrows_can_be_turned():
    paint = judge("paint", "S.G ...", world={"policies": {"P": "v>G\n>>^"}}, policy="P", changes=1)
    assert paint.with_arrow({(0, 0): "up"}, (1, 1), "up") == {(1, 1): "up"}
    assert paint.with_arrow({(0, 0): "up"}, (0, 0), "down") == {}


def test_a_backup_offers_the_usual_mistakes():
    backup = judge("backup", "S.G", gamma=0.5, sweeps=1, states=[[0, 0]])
    (question,) = backup.questions
    assert question.right == -1 + 0.5 * 10
    assert "forgets to discount" in question.mistakes[9]
    assert "forgets the reward" in question.mistakes[5]
    assert [backup.stars(picks) for picks in ((4,), (9, 4), (9, 5, 4), (9,))] == [3, 2, 1, 0]


def test_updates_are_those_of_the_real_learner():
    update = judge("update", "S.G", gamma=0.8, moves=">> >> >>", alpha=0.5)
    learner = QLearning(update.problem, alpha=0.5, textbook=True)
    timeline = Timeline(learner)
    for question in update.questions:
        timeline.steer(ACTIONS.index("right"))
        assert question.after == pytest.approx(learner.action_values(), abs=0.011)


@pytest.mark.parametrize(("rule", "new"), [("q-learning", 3), ("sarsa", -2)])
def test_sarsa_and_q_learning_part_over_a_blunder(rule, new):
    update = judge("update", "S.G #X#", gamma=0.8, rules={"step_reward": 0}, moves=">> >v >v", rule=rule)
    assert update.questions[4].right == new


def test_the_shortest_order_runs_back_from_the_reward():
    order = judge("order", "S..G", gamma=0.9, rules={"step_reward": 0})
    assert (order.search(), order.best) == ((2, 1, 0), 3)
    assert [order.stars(each) for each in ((0, 2, 1, 0), (0, 1, 2) * 3, (2, 1))] == [2, 1, 0]


def test_tuning_finds_the_tipping_point():
    dials = {"gamma": {"from": 0.5, "to": 1, "by": 0.05}}
    tune = judge("tune", "FS..G", gamma=0.5, rules={"step_reward": 0}, dials=dials, ends=[0, 4], least=True)
    assert tune.search() == (5,)  # 10 γ² > 5 from γ = 0.71
    assert [tune.stars((notch,)) for notch in (4, 5, 7, 8)] == [0, 3, 2, 1]
    told = "He goes to the flag instead. His way is worth 5 to him, and yours is worth 4.9."
    assert tune.verdict((4,)) == told  # 10 × 0.7²


def test_his_next_move_is_told_only_where_it_could_matter():
    def told(rule):
        updates = judge("update", "S.G #X#", moves=">> >v", rule=rule)
        return ["Next he will move" in question.text for question in updates.questions]

    assert told("sarsa") == [True, False, True, False]
    assert told("q-learning") == [False, False, True, False]


def test_building_counts_its_pieces():
    walls = judge("build", "G.S.F .....", rules={"goal_reward": 6}, ends=[0, 4], pieces=2)
    assert walls.search() == {(0, 1)}
    assert [walls.stars(frozenset(cells)) for cells in ([(0, 1), (1, 0)], [(1, 0)])] == [2, 0]


def test_learners_are_scored_on_fixed_seeds():
    keys = {"dials": {"epsilon": [0, 1]}, "settings": {"alpha": 0.5}, "episodes": 60, "seeds": 8}
    one, other = (judge("learn", "FS...G", gamma=0.95, rules={"step_reward": 0}, **keys) for _ in range(2))
    assert (one.alternatives == other.alternatives).all()
    assert one.value((1,)) == pytest.approx(10 * 0.95**3)
    assert one.film((1,))[-1].episode == 60


@pytest.mark.parametrize(
    ("kind", "keys", "complaint"),
    [
        ("juggle", {}, "no kind of goal called 'juggle'"),
        ("steer", {"par": 3}, "Unknown key"),
        ("steer", {"seed": -1}, "cannot be negative"),
        ("steer", {"solution": "<"}, "Its solution earns 1"),
        ("steer", {"solution": "> hop"}, "Move 2 cannot be 'hop'"),
        ("drive", {}, "needs a track, not a grid"),
        ("paint", {"policy": "Mine"}, "no policy 'Mine'"),
        ("paint", {"changes": 1}, "needs a policy"),
        ("backup", {}, "states is missing"),
        ("backup", {"states": []}, "nothing to work out"),
        ("backup", {"states": [[7, 7]]}, "no state at [7, 7]"),
        ("backup", {"states": [[0, 3]]}, "The episode ends at [0, 3]"),
        ("update", {"moves": ">>", "alpha": 2}, "at most 1"),
        ("update", {"moves": ">>", "rule": "td"}, "no rule called 'td'"),
        ("tune", {"dials": {"slip": [0, 0.1]}}, "Say what he must do"),
        ("tune", {"dials": {"wind": [0, 1]}, "ends": [0, 0]}, "no dial 'wind'"),
        ("tune", {"dials": {"slip": [0.1, 0.2]}, "ends": [0, 0]}, "no stop at 0"),
        ("tune", {"dials": {"slip": {"from": 0, "to": 1, "by": 0}}, "ends": [0, 0]}, "must rise"),
        ("tune", {"dials": {"slip": [0, 0.1]}, "ends": [0, 0]}, "None of the 2 possible attempts"),
        ("tune", {"dials": {"slip": [0, 0.1]}, "ends": [0, 3]}, "Doing nothing already"),
        ("tune", {"dials": {"slip": [0, 0.1]}, "ends": [0, 2]}, "where episodes end"),
        ("build", {"tile": "?"}, "no tile '?'"),
        ("build", {"pieces": 0}, "at least 1"),
        ("learn", {"dials": {"epsilon": [0, 1]}, "settings": {"kappa": 1}}, "no setting 'kappa'"),
        ("learn", {"dials": {"epsilon": [0, 1]}, "episodes": 10**9}, "must be at most"),
        ("learn", {"dials": {"epsilon": [0, 1]}, "settings": {"max_steps": 10**7}}, "Lower max_steps"),
        ("update", {"moves": ""}, "nothing to work out"),
    ],
)
def test_a_goal_that_is_ill_set_is_refused_with_its_cause(kind, keys, complaint):
    with pytest.raises(InputError, match=re.escape(complaint)):
        judge(kind, "FS.G", **keys)


@pytest.mark.parametrize("kind", ["order", "build", "paint"])
def test_a_world_too_large_to_search_is_refused(kind):
    with pytest.raises(InputError, match="600 states; the limit"):
        judge(kind, "S" + "." * 598 + "G")


def test_a_par_that_arrows_cannot_reach_is_refused():
    """Going into an alley for a coin and coming back takes two different arrows on one cell."""
    coin = {"symbol": "c", "name": "coin", "reward": 9, "pickup": True}
    with pytest.raises(InputError, match="Three stars are out of reach"):
        judge("paint", "S.G #c#", world={"tiles": [coin]})


def test_a_quiz_states_its_discount_step_size_and_rewards_as_they_are():
    backup = judge("backup", "S.G", gamma=0.999, rules={"step_reward": -0.125}, states=[[0, 0]], sweeps=1)
    assert "0.999 × " in backup.rule and "−0.125 + 0.999 × 10 = " in backup.questions[0].working
    assert "0.995 × the next cell's best Q. New Q = old Q + 0.125 ×" in (
        judge("update", "S.G", gamma=0.995, moves=">>", alpha=0.125).rule
    )


def test_a_verdict_calls_the_food_what_the_board_shows():
    tune = judge("tune", "FS...G", rules={"step_reward": 0}, dials={"gamma": [0.5, 1]}, ends=[0, 0])
    assert tune.verdict(tune.blank).startswith("He goes to the cherries instead.")


def test_a_sweep_that_was_cut_short_is_not_given_as_the_count():
    order = judge("order", f"S{'.' * 24}G", gamma=0.9, rules={"step_reward": 0})
    assert order.verdict(order.search()) == "You took 25 backups. Sweeping row by row takes over 400."


def test_endings_are_counted_over_more_steps_than_a_learner_keeps():
    keys = {"dials": {"epsilon": [1, 0.1]}, "episodes": 2000, "seeds": 2, "measure": "returns"}
    level = judge("learn", "X.S.G", gamma=1, rules={"step_reward": 0}, **keys)
    for score, observed in level.trials[0]:
        lost, won = observed["endings"][observed["endings"] > 0]
        assert lost + won == pytest.approx(1)
        assert score == pytest.approx(10 * won - 10 * lost)


def test_an_ending_in_a_chase_is_not_named_after_its_tile():
    keys = {"dials": {"epsilon": [1, 0.1]}, "episodes": 200, "seeds": 2, "measure": "returns"}
    level = judge("learn", "S.. .X. ..G", gamma=0.95, rules={"mode": "chase"}, **keys)
    assert "100% came to an end" in level.verdict(level.blank)


def test_a_share_is_never_rounded_to_none_or_all():
    assert [share(part) for part in (0, 0.001, 0.5, 0.999, 1)] == [
        "0%",
        "under 1%",
        "50%",
        "over 99%",
        "100%",
    ]


def maze_judge(*offered):
    rows = "########### #....G....# #.###.###.# #.........# #.###.###.# #....P....# ###########"
    maze = world_from_table({"format": 1, "kind": "maze", "gamma": 1, "map": rows.replace(" ", "\n")})
    goal = {"kind": "features", "title": "Test", "offered": list(offered), "episodes": 30, "seeds": 5}
    return judge_for(read_goal(goal), build(maze))


def test_a_pac_man_who_loses_points_earns_no_star_where_another_gains_them():
    greedy, wary = frozenset({"eats-pellet"}), frozenset({"trapped"})
    both = maze_judge("eats-pellet", "trapped")
    assert both.value(both.blank) < both.value(greedy) < 0 < both.value(wary)
    assert (both.stars(greedy), both.stars(wary)) == (0, 3)
    assert maze_judge("eats-pellet").stars(greedy) == 3
