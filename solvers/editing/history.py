"""Undo and redo. Of a map, each step keeps only the cells that differ from the next."""

from dataclasses import fields
from typing import Any

import numpy as np

from solvers.worlds import BoardWorld, World


class _Step:
    """A world, told by how it differs from a neighbour in the history."""

    def __init__(self, world: World, neighbour: World) -> None:
        self._kind = type(world)
        self._fields: dict[str, Any] = {each.name: getattr(world, each.name) for each in fields(world)}
        self._patch = None
        if not (isinstance(world, BoardWorld) and isinstance(neighbour, BoardWorld)):
            return
        if world.cells.shape == neighbour.cells.shape and world.cells.dtype == neighbour.cells.dtype:
            changed = np.flatnonzero(world.cells != neighbour.cells).astype(np.uint32)
            if changed.nbytes < world.cells.nbytes:
                self._patch = changed, self._fields.pop("cells").flat[changed]

    def restore(self, neighbour: World) -> World:
        if self._patch is None or not isinstance(neighbour, BoardWorld):
            return self._kind(**self._fields)
        changed, values = self._patch
        cells = neighbour.cells.copy()
        cells.flat[changed] = values
        restored: dict[str, Any] = {**self._fields, "cells": cells}
        return self._kind(**restored)


class History:
    def __init__(self, world: World) -> None:
        self.world = world
        self._past: list[_Step] = []
        self._future: list[_Step] = []
        self._gesture: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def record(self, world: World, gesture: object = None) -> None:
        """Note an edit. Edits in a row that share a gesture, such as one drag, are undone together."""
        if world != self.world:
            goes_on = gesture is not None and gesture == self._gesture
            before = self._past.pop().restore(self.world) if goes_on else self.world
            # A drag that ends where it began leaves nothing to undo.
            self._gesture = None if world == before else gesture
            if world != before:
                self._past.append(_Step(before, world))
            self._future.clear()
        self.world = world

    def undo(self) -> World:
        return self._travel(self._past, self._future)

    def redo(self) -> World:
        return self._travel(self._future, self._past)

    def _travel(self, ahead: list[_Step], behind: list[_Step]) -> World:
        if ahead:
            arrived = ahead.pop().restore(self.world)
            behind.append(_Step(self.world, arrived))
            self.world, self._gesture = arrived, None
        return self.world
