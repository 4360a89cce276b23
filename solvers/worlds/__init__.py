"""Worlds: descriptions that people edit and save, and the builders that compile them to a model."""

from solvers.worlds.graph import GraphWorld
from solvers.worlds.grid import GridWorld
from solvers.worlds.racetrack import TrackWorld

World = GridWorld | TrackWorld | GraphWorld

__all__ = ["GraphWorld", "GridWorld", "TrackWorld", "World"]
