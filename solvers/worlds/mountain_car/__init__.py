"""The mountain car (Sutton and Barto, example 10.1): a world with continuous states, and so no model."""

from solvers.worlds.mountain_car.world import MountainCar

__all__ = ["MountainCar"]
