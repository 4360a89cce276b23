"""NumPy's `.npy` files. The header is checked before any memory is taken, and pickles are never loaded."""

import io
from tokenize import TokenError
from typing import BinaryIO

import numpy as np
from numpy.lib import format as npy_format

from solvers.errors import InputError, check_size
from solvers.formats.loose import standard_spelling
from solvers.formats.symbols import MAX_SYMBOLS, SymbolGrid
from solvers.mdp import Ints

MAGIC = b"\x93NUMPY"


def read_npy(file: BinaryIO) -> SymbolGrid:
    try:
        major, _ = npy_format.read_magic(file)
        # Later versions state the header's length in four bytes, so the header is read from a bounded copy.
        read_header = npy_format.read_array_header_1_0 if major == 1 else npy_format.read_array_header_2_0
        shape, _, dtype = read_header(io.BytesIO(file.read(1 << 16)))
        if len(shape) != 2:
            raise InputError(f"The array has {len(shape)} dimensions; a map has 2.")
        check_size(*shape)
        if dtype.kind not in "biuf":
            raise InputError(f"The array holds {dtype.name} values; a map holds numbers.")
        file.seek(0)
        array = np.load(file, allow_pickle=False)
    except InputError:
        raise
    except (ValueError, EOFError, SyntaxError, TypeError, TokenError) as error:
        raise InputError(f"This .npy file is damaged: {error}") from None
    values, cells = np.unique(array.astype(np.uint8) if dtype.kind == "b" else array, return_inverse=True)
    if len(values) > MAX_SYMBOLS:
        raise InputError(f"The array holds {len(values):,} different values, which is not a map.")
    symbols = tuple(standard_spelling(str(value)) for value in values)
    return SymbolGrid(symbols, cells.reshape(shape).astype(np.uint8))


def npy_bytes(cells: Ints) -> bytes:
    file = io.BytesIO()
    np.save(file, cells, allow_pickle=False)
    return file.getvalue()
