"""The functions that give one result for each record, in order."""

import itertools
import math
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._forms import Array
from ._keywords import Match, RecordOptions, SolveOptions
from ._options import encode, whole_number
from ._sources import records_of


def is_valid(boards: Any, **options: Unpack[RecordOptions]) -> NDArray[np.bool_]:
    """Return, for each record, whether `check` would find nothing in it.

    `boards` is an array with a record for each entry of its first axis, a column of strings or of
    lists, a table, or the path of a file. Valid does not mean solvable, unless that is asked for.
    """
    flags = None if options else _native.are_valid_classic(boards)
    if flags is None:
        flags = _native.is_valid(records_of(boards, options), encode(options, RecordOptions))
    return np.frombuffer(flags, np.bool_)


def count_solutions(
    boards: Any, limit: int = 2, **options: Unpack[SolveOptions]
) -> NDArray[np.int64]:
    """Return each record's number of solutions, counting up to `limit`.

    A grid with a conflict has 0. A record that is no grid gets `MALFORMED` (-1), and one whose
    search ran out of `budget` gets `UNDECIDED` (-2).
    """
    named = encode(options, SolveOptions)
    limit = whole_number("limit", limit, least=1)
    counts = _native.count_solutions(records_of(boards, options), limit, named)
    return np.frombuffer(counts, np.int64)


def solve(boards: Any, **options: Unpack[SolveOptions]) -> Any:
    """Return a solution for each record, in its own symbols. Of several, any one.

    An array of numbers gives an array of its shape, or (N, n, n) for one-hot grids and for pairs.
    It has a blank board where there is no solution: all 0, or all -1 where 0 is a symbol. Anything
    else gives a list of strings, with None there.
    """
    source = records_of(boards, options)
    cells, lengths, symbols = _native.solve(source, encode(options, SolveOptions))
    if not isinstance(source, Array) or source.values.dtype.kind in "SU":
        return _lines(cells, lengths)

    shape, dtype, order = source.values.shape, source.values.dtype, len(symbols)
    if math.prod(shape[1:]) != order * order:
        shape, dtype = (shape[0], order, order), np.dtype(np.uint8)
    numbers = _numbers(symbols, dtype)
    is_solved = np.frombuffer(lengths, np.uint32) > 0
    values = np.zeros(shape, np.uint8)
    values[is_solved] = np.frombuffer(cells, np.uint8).reshape(-1, *values.shape[1:])
    is_plain = np.array_equal(numbers, np.arange(len(numbers)))
    return values.astype(numbers.dtype, copy=False) if is_plain else numbers[values]


def rate(
    boards: Any, *, full: bool = False, **options: Unpack[SolveOptions]
) -> NDArray[np.float64]:
    """Return how hard each 9x9 Sudoku is, on the scale of Sudoku Explainer.

    With `full`, each record has a row of ER, EP and ED. A record without exactly one solution, or
    one that ran out of `budget`, gets NaN; `check_batch` with `rate=True` also gives its code.
    """
    packed = _native.rate(records_of(boards, options), encode(options, SolveOptions))
    ratings = np.frombuffer(packed, np.float64).reshape(-1, 3)
    return ratings if full else ratings[:, 0].copy()


def canonical(
    boards: Any, *, match: Match = "isomorphic", **options: Unpack[SolveOptions]
) -> list[str | None]:
    """Return each record's canonical form, which for a 9x9 Sudoku is its minlex form.

    Two grids are isomorphic or isotopic exactly when their forms are equal; with
    `match="main-class"`, two Latin squares are then of one main class. A form is written in the
    default symbols and `.`, whatever the input's type and symbols. It is None for a record that is
    malformed, has a conflict or ran out of `budget`.
    """
    named = encode(options, SolveOptions, match=match)
    text, lengths, _ = _native.canonical(records_of(boards, options), named)
    return _lines(text, lengths)


def _lines(text: bytes, lengths: bytearray) -> list[str | None]:
    ends = itertools.accumulate(memoryview(lengths).cast("I"), initial=0)
    return [text[start:end].decode() or None for start, end in itertools.pairwise(ends)]


def _numbers(symbols: list[str], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Return the number for each cell value, in `dtype` if they fit."""
    if not all(symbol.removeprefix("-").isdecimal() for symbol in symbols):
        raise ValueError(f"an array's symbols must be numbers, not {''.join(symbols)}")
    numbers = [int(symbol) for symbol in symbols]
    numbers.insert(0, min(-1, min(numbers) - 1) if 0 in numbers else 0)
    wide = np.array(numbers, np.int64)
    narrow = wide.astype(dtype)
    return narrow if np.array_equal(narrow, wide) else wide
