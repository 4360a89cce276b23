"""A cached property for work that takes long."""

import functools
import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING

__all__ = ["cached_property"]

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property
else:

    class cached_property(functools.cached_property):
        """Python 3.11's has one lock for all instances, so a slow one would hold up every other thread's."""

        def __init__(self, func):
            super().__init__(func)
            self.lock = nullcontext()
