"""The world that is being edited, as the tools and panels see it."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from game.scenes.rule_controls import RuleControls
from solvers.worlds import World

Kind = TypeVar("Kind", bound=World, covariant=True)
Result = TypeVar("Result")


class Draft(Generic[Kind]):
    """Worlds never change, so an edit hands a new one to `change`."""

    def __init__(
        self, current: Callable[[], Kind], change: Callable[[World], None], rules: RuleControls
    ) -> None:
        self._current, self.change, self.rules = current, change, rules
        self._derived: tuple[object, object, Any] = (None, None, None)

    @property
    def world(self) -> Kind:
        return self._current()

    def apply(self, operation: Callable[..., World], *arguments: Any, **changes: Any) -> None:
        """Edit by a function that takes the world first and returns the new one."""
        self.change(operation(self.world, *arguments, **changes))

    def derive(self, function: Callable[[Any, str], Result], name: str) -> Result:
        """`function(world, name)`, remembered for as long as the same is asked of the same world."""
        if self._derived[0] is not self.world or self._derived[1] != (function, name):
            self._derived = self.world, (function, name), function(self.world, name)
        result: Result = self._derived[2]
        return result
