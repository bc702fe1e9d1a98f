"""Tells what plain lists and dicts stand for, which their types do not say.

{"puzzle": [...], "solution": [...]}            a table of columns
[(7, "1...34..2.4....1"), ...]                  a table of rows
{"easy": [...], "hard": [...]}                  a bank, as `json.load` returns it
[{"level": "easy", "puzzles": [...]}, ...]      likewise
{"x_train": array, "x_test": array}             arrays, as an .npz holds them
"""

import json
import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from . import _native

_SAMPLED = 20
# Fewer cells than this are no grid, unless an option says so.
_MIN_CELLS = 16
_CELLS = re.compile(r"[0-9A-Za-z._*?-]+")
_BLANKS = {".", "0", "_", "*", "?", "-", 0, -1, None}


def is_bank(data: Mapping[Any, Any]) -> bool:
    """Return whether a dict is parsed JSON rather than a table of columns.

    It is if a value is no list, or holds nested records. Failing that, a key such as `puzzle` makes
    it a table, and else lists of several lengths, of one board each or of puzzles make it a bank.
    """
    values = list(data.values())
    if any(isinstance(value, str | int | float | Mapping | None) for value in values):
        return True
    if not values or not all(isinstance(value, list) for value in values):
        return False
    if any(map(has_nested_records, values)):
        return True
    if any(_native.is_role_name(str(key)) for key in data):
        return False
    if len(set(map(len, values))) > 1 or _are_boards(values) or _are_levels(values):
        return True
    # As a table, it would have several puzzles in each row.
    first_row = {str(key): value[0] for key, value in data.items() if value}
    return has_nested_records([first_row])


def has_nested_records(items: Sequence[Any]) -> bool:
    """Return whether the items of a list hold their grids as only JSON does.

    That is several puzzles each, in lists or in strings of JSON, or with an object for each cell.
    """
    first = items[:_SAMPLED]
    # An iterator would be spent before it is read.
    return _most(first, _has_objects) and _native.has_nested_records(
        to_json(first, reads_iterators=False)
    )


def to_json(data: Any, reads_iterators: bool = True) -> bytes:
    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        if hasattr(value, "__array__"):
            return np.asarray(value).tolist()
        is_list = isinstance(value, Iterable if reads_iterators else Collection)
        return list(value) if is_list else str(value)

    return json.dumps(data, default=plain, ensure_ascii=False).encode(errors="replace")


def are_rows(items: Sequence[Any]) -> bool:
    """Return whether each item is a row of fields, rather than one grid."""
    return _most(items, _is_row)


def are_samples(data: Any) -> bool:
    """Return whether each item is a list of answers, and no row such as `[id, answer]`."""
    if not isinstance(data, list) or not _most(data, _is_list_of_texts):
        return False
    firsts = [item[0] for item in data[:_SAMPLED] if _is_list_of_texts(item)]
    are_ids = all(len(first) < _MIN_CELLS and " " not in first for first in firsts)
    return not are_ids and not all(map(_is_puzzle, firsts))


def are_arrays(data: Mapping[Any, Any]) -> bool:
    """Return whether a dict holds arrays that make no table: splits, pairs or one-hot grids."""
    if not data or not all(hasattr(value, "__array__") for value in data.values()):
        return False
    shapes = [np.shape(value) for value in data.values()]
    if all(len(shape) == 1 for shape in shapes):
        lengths = {shape[0] for shape in shapes}
        return len(lengths) > 1 and all(isinstance(value, np.ndarray) for value in data.values())
    return len({shape[:1] for shape in shapes}) > 1 or any(map(is_encoded, data.values()))


def is_encoded(array: Any) -> bool:
    """Return whether the entries of an array are more than a number for each cell."""
    shape = np.shape(array)[1:]
    if len(shape) > 2 or (len(shape) == 2 and shape[0] != shape[1]):
        return True
    # Flat one-hot grids have at least the 64 marks of order 4.
    first = np.asarray(array)[:_SAMPLED] if len(shape) == 1 and shape[0] >= 64 else np.zeros(0)
    is_marks = first.dtype.kind in "biuf" and first.any() and np.isin(first, (0, 1)).all()
    return bool(is_marks)


def _most(items: Iterable[Any], test: Callable[[Any], bool]) -> bool:
    present = [item for item in islice(items, _SAMPLED) if item is not None]
    return 2 * sum(map(test, present)) > len(present)


def _is_list_of_texts(item: Any) -> bool:
    return isinstance(item, list) and bool(item) and isinstance(item[0], str)


def _has_objects(item: Any, depth: int = 2) -> bool:
    """Return whether this is a dict, or a board of them."""
    if isinstance(item, list) and item and depth:
        return _has_objects(item[0], depth - 1)
    return isinstance(item, Mapping) and all(isinstance(key, str | int) for key in item)


def _is_cell_count(count: int) -> bool:
    return count >= _MIN_CELLS and math.isqrt(count) ** 2 == count


def _cells(value: Any) -> list[Any]:
    """Return the cells of a string or a list that has the size of a grid, or else none."""
    cells = []
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str):
        cells = list(value) if _CELLS.fullmatch(value) else []
    elif isinstance(value, list | tuple):
        is_square = all(isinstance(row, list | str) and len(row) == len(value) for row in value)
        cells = [cell for row in value for cell in row] if is_square else list(value)
    are_scalars = all(isinstance(cell, str | int | float | None) for cell in cells)
    return cells if are_scalars and _is_cell_count(len(cells)) else []


def _is_puzzle(value: Any) -> bool:
    return not _BLANKS.isdisjoint(_cells(value))


def _are_boards(values: list[list[Any]]) -> bool:
    """Return whether each list is one board, rather than the column of one cell."""
    cells = [cell for value in values[:_SAMPLED] for cell in _cells(value)]
    order = max((cell for cell in cells if isinstance(cell, int)), default=0)
    if not cells or not _most(values, _is_puzzle):
        return False
    if isinstance(values[0][0], list | str):
        return len(_cells(values[0])) > len(values[0])
    has_cell_columns = order in (math.isqrt(len(values)), math.isqrt(len(values) // 2))
    return len(values[0]) == order * order and not has_cell_columns


def _are_levels(values: list[list[Any]]) -> bool:
    """Return whether several lists hold puzzles, or records with the same keys."""
    if len(values) < 2 or not values[0]:
        return False
    if isinstance(first := values[0][0], Mapping):
        return all(isinstance(own[0], Mapping) and own[0].keys() == first.keys() for own in values)
    return all(_most(value, _is_puzzle) for value in values)


def _is_row(item: Any) -> bool:
    if not isinstance(item, list | tuple):
        return False
    if len(item) == 2 and all(hasattr(field, "__len__") and len(field) >= 4 for field in item):
        return True
    # The 16 rows of a large grid look like 16 small grids.
    is_text = (isinstance(field, str | bytes) and len(field) != len(item) for field in item)
    return any(wanted and _cells(field) for wanted, field in zip(is_text, item, strict=True))
