import solvers


def test_a_stale_average_is_pointed_out_and_the_floor_cures_it():
    world = solvers.load("mine-robot")
    stuck, cured = (solvers.train(world, "off-policy-mc", 100_000, step_floor=floor) for floor in (0, 0.1))
    assert stuck.policy_value < 0 < cured.policy_value
    assert [any("step floor" in note for note in each.notes) for each in (stuck, cured)] == [True, False]
