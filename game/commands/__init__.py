"""The commands, one to a module. To add one, write its module and list it here.

A module has `add_arguments(parser)` and `run(arguments) -> Report`. It is imported only when its command
is given, so it may import what it likes, but pygame only to open the window or draw a picture.
"""

from typing import NamedTuple


class Command(NamedTuple):
    module: str
    summary: str


WINDOW = Command("window", "Watch Markov decision processes being solved. With no command, open the window.")

COMMANDS: dict[str, Command] = {
    "list": Command("listing", "List the built-in worlds, algorithms and experiments."),
    "solve": Command("solve", "Find a world's optimal values and actions."),
    "evaluate": Command("evaluate", "Find what a policy is worth, exactly and by rollouts."),
    "train": Command("train", "Run a learner, and compare its policy with the optimum."),
    "compare": Command("compare", "Race planners, or study learners over many seeds."),
    "experiment": Command("experiment", "Run one of the book's experiments, or a file of your own."),
    "render": Command("render", "Draw a scene to a PNG, GIF or MP4, or write its tables to CSV."),
    "convert": Command("convert", "Write a world in another format."),
    "worksheet": Command("worksheet", "Write a different homework sheet for each student, and its key."),
    "check": Command("check", "Run a Python file of your own update rules beside ours."),
    "starter": Command("starter", "Write a Python file that plays Pac-Man, for you to improve."),
}
