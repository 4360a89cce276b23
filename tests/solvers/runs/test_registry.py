import pytest

from solvers.runs.registry import algorithms_in


def test_a_file_gives_its_own_algorithm_and_not_those_it_imports():
    assert list(algorithms_in("solvers.learning", "dyna_q", "sarsa")) == ["dyna-q", "sarsa"]


def test_a_copy_that_kept_its_name_does_not_replace_the_original():
    with pytest.raises(ValueError, match="name of its own"):
        algorithms_in("solvers.learning", "sarsa", "sarsa")
