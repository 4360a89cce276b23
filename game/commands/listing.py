"""`list`: the built-in worlds."""

from argparse import ArgumentParser, Namespace

from game.commands.output import Report


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def run(arguments: Namespace) -> Report:
    from solvers.catalogue import builtin_names

    names = builtin_names()
    return Report(data=lambda: {"worlds": names}, text=lambda console: names)
