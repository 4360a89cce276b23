"""NumPy's `.npy` files. The header is checked before any memory is taken, and pickles are never loaded."""

import io
import math
from collections.abc import Callable
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from solvers.errors import InputError, check_size
from solvers.mdp import Ints
from solvers.text.symbols import MAX_SYMBOLS, SymbolGrid

MAGIC = b"\x93NUMPY"


def read_array(content: bytes, check: Callable[[tuple[int, ...]], object] = len) -> NDArray[Any]:
    """An array of numbers. `check` may refuse its shape before it is read."""
    file = io.BytesIO(content)
    try:
        major, _ = npy_format.read_magic(file)
        # Later versions state the header's length in four bytes, so the header is read from a bounded copy.
        read_header = npy_format.read_array_header_1_0 if major == 1 else npy_format.read_array_header_2_0
        shape, _, dtype = read_header(io.BytesIO(file.read(1 << 16)))
        check(shape)
        if dtype.kind not in "biuf":
            raise InputError(f"The array holds {dtype.name} values; a world holds numbers.")
        if math.prod(shape) * dtype.itemsize > len(content):
            raise ValueError("it is shorter than its header says.")
        file.seek(0)
        return np.asarray(np.load(file, allow_pickle=False))
    except InputError:
        raise
    except (ValueError, EOFError, SyntaxError, TypeError, TokenError) as error:
        raise InputError(f"This .npy file is damaged: {error}") from None


def read_npy(content: bytes) -> SymbolGrid:
    array = read_array(content, _check_map)
    values, cells = np.unique(array.astype(np.uint8) if array.dtype == bool else array, return_inverse=True)
    if len(values) > MAX_SYMBOLS:
        raise InputError(f"The array holds {len(values):,} different values, which is not a map.")
    return SymbolGrid(tuple(map(str, values)), cells.reshape(array.shape).astype(np.uint8))


def _check_map(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        advice = " Save transitions with their rewards: numpy.savez(file, P=P, R=R)." * (len(shape) == 3)
        raise InputError(f"The array has {len(shape)} dimensions; a map has 2.{advice}")
    check_size(*shape)


def npy_bytes(cells: Ints) -> bytes:
    file = io.BytesIO()
    np.save(file, cells, allow_pickle=False)
    return file.getvalue()
