"""A grid world as homework: each student's is mirrored, and pays other rewards."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from solvers.errors import InputError
from solvers.mdp import NOWHERE
from solvers.policies import state_at
from solvers.problem import Problem
from solvers.teaching.homework.masters import INSTEAD_OF_ZERO, Master, scale_for, varied_reward
from solvers.teaching.homework.page import Picture, Square, written
from solvers.teaching.numbers import number
from solvers.worlds import GridWorld
from solvers.worlds.description import Cell
from solvers.worlds.grid import ACTIONS, EMPTY, GOAL, PIT, WALL
from solvers.worlds.grid.description import Tile

LONGEST_SIDE = 12
_ARROWS = dict(zip(ACTIONS, "←↑→↓", strict=True))
_EXITS_INSTEAD_OF_ZERO = {GOAL: 10.0, PIT: -10.0}


class GridMaster(Master[GridWorld]):
    def __init__(self, world: GridWorld) -> None:
        super().__init__(world)
        self._kinds: list[int] = np.unique(world.cells).tolist()
        self._paying_kinds = sorted({EMPTY, *self._kinds} - {WALL})
        if world.rules.mode == "chase":
            raise InputError("A chase has too many states for a sheet. Set mode=static.")
        if max(world.shape) > LONGEST_SIDE:
            raise InputError(
                f"This map is {world.size}. A sheet has room for {LONGEST_SIDE} × {LONGEST_SIDE} cells."
            )
        if any(world.tiles[kind].pickup for kind in self._kinds):
            raise InputError("With pickups a cell is several states, which a sheet cannot show. Remove them.")

    @property
    def has_zero_reward(self) -> bool:
        return not all(self.world.tile_rewards()[kind] for kind in self._paying_kinds)

    def varied(self, rng: Generator, spread: int) -> "GridMaster":
        world, rewards = self._mirrored(*(rng.random(2) < 0.5)), self.world.tile_rewards()
        scale = scale_for([world.rules.edge_reward, *(rewards[kind] for kind in self._paying_kinds)])
        for kind in self._paying_kinds:
            rewards[kind] = varied_reward(
                scale * rewards[kind] or _EXITS_INSTEAD_OF_ZERO.get(kind, INSTEAD_OF_ZERO), rng, spread
            )
        tiles = tuple(
            tile if tile.reward is None else replace(tile, reward=reward)
            for tile, reward in zip(world.tiles, rewards, strict=True)
        )
        rules = replace(
            world.rules,
            step_reward=rewards[EMPTY],
            goal_reward=rewards[GOAL],
            pit_reward=rewards[PIT],
            edge_reward=world.rules.edge_reward
            and varied_reward(scale * world.rules.edge_reward, rng, spread),
        )
        return GridMaster(replace(world, tiles=tiles, rules=rules))

    def _mirrored(self, upside_down: bool, backward: bool) -> GridWorld:
        world, (rows, columns) = self.world, self.world.shape
        down, across = -1 if upside_down else 1, -1 if backward else 1

        def follow(cell: Cell) -> Cell:
            row, column = cell
            return (rows - 1 - row if upside_down else row), (columns - 1 - column if backward else column)

        return replace(
            world,
            cells=world.cells[::down, ::across].copy(),
            wind=tuple(down * push for push in world.wind[::across]),
            start=world.start_cell(),
            policies={},
        ).relocated(follow)

    def picture(self) -> Picture:
        world, rewards = self.world, self.world.tile_rewards()

        def square(cell: Cell) -> Square:
            tile = world.tiles[kind := int(world.cells[cell])]
            start = "start" if cell == world.start_cell() else ""
            note = "jump" if tile.jump else "reset" if tile.restart else start
            return self._square(cell, ("+" if rewards[kind] > 0 else "") + number(rewards[kind]), note)

        return {"board": [[square(cell) for cell in row] for row in self._rows()]}

    def labelled(self, problem: Problem, columns: Mapping[str, Mapping[int, str]]) -> Picture:
        def square(cell: Cell) -> Square:
            if (state := state_at(problem, cell)) == NOWHERE:
                return self._square(cell, "", "reset")
            *notes, text = (texts.get(state, "") for texts in columns.values())
            return self._square(cell, text, "".join(_ARROWS.get(note, note) for note in notes))

        return {"board": [[square(cell) for cell in row] for row in self._rows()]}

    def _rows(self) -> list[list[Cell]]:
        rows, columns = self.world.shape
        return [[(row, column) for column in range(columns)] for row in range(rows)]

    def _square(self, cell: Cell, text: str, note: str) -> Square:
        if (kind := self.world.cells[cell]) == WALL:
            return {"text": "", "note": "", "kind": "wall"}
        return {"text": text, "note": note, "kind": "terminal" if self.world.tiles[kind].terminal else "open"}

    def conventions(self) -> list[str]:
        return [*self._moving(), self._paying(), *self._ending(), *self._special_tiles()]

    def _moving(self) -> Iterator[str]:
        slip, wind = self.world.rules.slip, self.world.wind
        meant, aside = written(1 - slip, "1 − slip"), written(slip / 2, "Half the slip")
        goes = f"as meant with probability {meant}, and to either side of that with {aside} each"
        yield "A state is a cell (row, column). The actions are left, up, right and down."
        yield (
            f"A move goes {goes if slip else 'as meant: there is no slip'}. "
            f"One that would go {'into a dark wall or ' * (WALL in self._kinds)}off the map stays put."
        )
        if any(wind):
            yield (
                "Wind then pushes the agent up (down if negative), as far as the edge or a wall, by the "
                f"strength of the column that it left: from column 0, {', '.join(map(number, wind))}. "
                "A move off the map against the wind takes 1 off that push."
            )

    def _paying(self) -> str:
        rules = self.world.rules
        edge = f" A move that would go off the map pays {number(rules.edge_reward)} more."
        paid = "in which it begins" if rules.reward_on == "state" else "in which it ends, even after a bump"
        return (
            f"The numbers are rewards. A move pays that of the cell {paid}.{edge * bool(rules.edge_reward)}"
        )

    def _ending(self) -> Iterator[str]:
        rules = self.world.rules
        if not any(tile.terminal for tile in self._tiles()):
            yield "No cell ends the episode."
        elif rules.terminal == "exit":
            entering = f" Entering it pays {number(rules.step_reward)}." if rules.reward_on == "entry" else ""
            yield (
                "A boxed cell has one action, exit, which pays its number and leads to “end”, worth 0. "
                f"Its values are learned and swept like any others.{entering}"
            )
        elif rules.terminal == "repeat":
            yield "A boxed cell is terminal: it is never left, and pays its number on every step for ever."
        elif rules.reward_on == "state":
            yield (
                "A boxed cell is terminal: it pays its number once, and nothing follows. "
                "So its value is its number, from the first sweep on."
            )
        else:
            yield "A boxed cell is terminal: entering it pays its number, and its value is always 0."

    def _special_tiles(self) -> Iterator[str]:
        world, on_entry = self.world, self.world.rules.reward_on == "entry"
        if any(tile.restart for tile in self._tiles()):
            pays = "only that cell's number" if on_entry else "that cell's number as well"
            yield f"A move onto a “reset” cell pays {pays}, and puts the agent on the start."
        for row, column in np.argwhere(
            [[world.tiles[kind].jump is not None for kind in row] for row in world.cells]
        ):
            target = world.tiles[world.cells[row, column]].jump
            assert target is not None
            prize = on_entry and world.rules.terminal != "exit" and world.tiles[world.cells[target]].terminal
            yield (
                f"Every action in ({row},{column}) jumps to ({target[0]},{target[1]}) for certain, and pays "
                f"{'the numbers of both' if prize else f'only the number of ({row},{column})'}."
                + (f" Entering it pays {number(world.rules.step_reward)}." if on_entry else "")
            )

    def _tiles(self) -> list[Tile]:
        return [self.world.tiles[kind] for kind in self._kinds]
