"""Sorts a caller's data into the forms that the engine reads.

No library but NumPy is imported for this: data can only be of one that is loaded already.
"""

import contextlib
import math
import os
import re
import sys
from collections.abc import Iterable, Mapping, Set, Sized
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import Error

_EXPECTED = (
    "a path, a list of strings, an array of integers, or an Arrow, pandas or Polars table or column"
)
_SHAPES = "(N, n*n) or (N, n, n)"
_GRID = re.compile(r"[0-9.]{16,}")
_PATHS_TRIED = 10
_LABELS_TRIED = 1000
# Polars exports these types in forms of its own, which are no part of Arrow.
_POLARS_ONLY = re.compile(r"\b(U?Int128|Null|Object)\b")


@dataclass(frozen=True)
class Paths:
    paths: list[str]


@dataclass(frozen=True)
class Table:
    """Each column is a list, or an object that exports Arrow. A struct is several columns."""

    columns: list[tuple[str, Any]]


@dataclass(frozen=True)
class Array:
    numbers: NDArray[Any]

    def layout(self) -> tuple[NDArray[np.uint8], str, tuple[int, ...], bool]:
        """Return the bytes in row order, their type, the shape, and whether it must be a batch."""
        flat = np.ascontiguousarray(self.numbers).reshape(-1)
        return flat.view(np.uint8), flat.dtype.str, self.numbers.shape, False

    def as_records(self, kind: str | None) -> "Array":
        """Return the array as (N, n, n), a shape that cannot be taken for one grid."""
        shape = self.numbers.shape
        order = math.isqrt(shape[1]) if len(shape) == 2 else shape[-1]
        is_one_board = len(shape) == 1 or (len(shape) == 2 and shape[0] == shape[1])
        is_too_small = order < 4 and is_one_board and kind in (None, "sudoku")
        if shape[1:] not in ((order * order,), (order, order)) or is_too_small:
            hint = "; for one board, give board[None]" if is_one_board else ""
            raise Error(f"the array has the shape {shape}, expected {_SHAPES}{hint}")
        return Array(self.numbers.reshape(shape[0], order, order))


@dataclass(frozen=True)
class Splits:
    """Several inputs, with their names."""

    splits: list[tuple[str, "Source"]]


Source: TypeAlias = Paths | Table | Array | Splits


def corpus_of(data: Any) -> Source:
    """Like `source_of`, but a list of strings can name files, and a Series brings its index."""
    if isinstance(data, Iterable) and not isinstance(data, Sized) and not _is_arrow(data):
        data = list(data)
    if _is_instance(data, "pandas", "Series") and _is_indexed_by_grids(data):
        data = data.to_frame()
    if isinstance(data, list | tuple) and any(map(_names_file, data[:_PATHS_TRIED])):
        return Paths([os.fsdecode(path) for path in data])
    return source_of(data)


def records_of(data: Any, options: Mapping[str, Any]) -> Source:
    """Like `source_of`, but an array always has a record for each entry of its first axis."""
    source = source_of(data)
    return source.as_records(options.get("kind")) if isinstance(source, Array) else source


def source_of(data: Any) -> Source:
    if isinstance(data, str) and _GRID.fullmatch(data) and not os.path.exists(data):
        raise TypeError("a string is taken as a path; for one grid, give [grid]")
    if isinstance(data, str | os.PathLike):
        return Paths([os.fsdecode(data)])
    if type(data).__module__.startswith("pyspark."):
        raise TypeError(f"expected {_EXPECTED}; for Spark, use sudokulint.spark")
    if _is_instance(data, "polars", "LazyFrame"):
        raise TypeError(f"expected {_EXPECTED}; call .collect() on a LazyFrame")
    if _is_instance(data, "pyarrow.dataset", "Scanner"):
        data = data.to_reader()
    is_pandas = _is_instance(data, "pandas", "DataFrame")
    index = _index_columns(data) if is_pandas else []
    if _has_cell_columns(data) and not _may_hold_grids(index, data.shape[1]):
        return _array(np.asarray(data))
    if is_pandas:
        return _table([*data.items(), *index])
    if _is_instance(data, "polars", "DataFrame"):
        return _table((column.name, column) for column in data.get_columns())
    if isinstance(data, Mapping):
        if data and all(map(_is_dataset, data.values())):
            return Splits([(f"({name})", source_of(split)) for name, split in data.items()])
        return _table(data.items())
    if _is_pandas_column(data) or _is_arrow(data):
        return Table(_leaves("", _column(data)))
    if hasattr(data, "__array__"):
        return _array(data if np.ma.isMaskedArray(data) else np.asarray(data))
    return Table(_leaves("", _list(data)))


def _names_file(item: Any) -> bool:
    if isinstance(item, str):
        # A damaged record can be "." or "..".
        return item.strip("./") != "" and os.path.exists(item)
    return isinstance(item, os.PathLike)


def _is_instance(data: Any, module: str, name: str) -> bool:
    return isinstance(data, getattr(sys.modules.get(module), name, ()))


def _is_arrow(data: Any) -> bool:
    return hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__")


def _is_dataset(data: Any) -> bool:
    return any(_is_instance(data, "datasets", name) for name in ("Dataset", "IterableDataset"))


def _is_pandas_column(data: Any) -> bool:
    return (
        _is_instance(data, "pandas", "Series")
        or _is_instance(data, "pandas", "Index")
        or _is_instance(data, "pandas.api.extensions", "ExtensionArray")
    )


def _has_cell_columns(data: Any) -> bool:
    """Return whether this is a table with an integer column for each cell, and nothing else."""
    match getattr(data, "shape", None):
        case (_, int(width)) if hasattr(data, "columns") and width >= 16:
            is_square = math.isqrt(width) ** 2 == width
            is_plain = is_square and not _is_shuffled(getattr(data, "column_names", data.columns))
            return is_plain and np.asarray(data[:1]).dtype.kind in "iu"
    return False


def _is_shuffled(names: Iterable[Any]) -> bool:
    """Return whether the names differ only in numbers that are out of order, as in c1, c10, c2."""
    texts = [str(name) for name in names]
    numbers = [[int(digits) for digits in re.findall(r"[0-9]+", text)] for text in texts]
    return len({re.sub(r"[0-9]+", "0", text) for text in texts}) == 1 and numbers != sorted(numbers)


def _is_indexed_by_grids(series: Any) -> bool:
    labels = (label for _, values in _index_columns(series.to_frame()) for label in values[:1])
    return any(isinstance(label, str) and _GRID.fullmatch(label) for label in labels)


def _index_columns(frame: Any) -> list[tuple[Any, Any]]:
    """Return the levels of a pandas index, but for row numbers and copies of a column."""
    columns = []
    for number, name in enumerate(frame.index.names):
        labels = frame.index.get_level_values(number)
        if name is None:
            # A filter or a shuffle leaves the old row numbers. A larger number may be a grid.
            if labels.empty or (labels.dtype.kind in "iu" and not (labels >= 2**32).any()):
                continue
            name = "index" if frame.index.nlevels == 1 else f"level_{number}"
        namesakes = (values for other, values in frame.items() if other == name)
        if not any(labels.equals(sys.modules["pandas"].Index(values)) for values in namesakes):
            columns.append((name, labels))
    return columns


def _may_hold_grids(columns: list[tuple[Any, Any]], cells: int) -> bool:
    return any(len(str(item)) >= cells for _, values in columns for item in values[:_LABELS_TRIED])


def _list(data: Any) -> list[Any]:
    # A set has no order for the results to follow.
    if isinstance(data, str | bytes | bytearray | Set | Mapping) or not isinstance(data, Iterable):
        raise TypeError(f"expected {_EXPECTED}, not {type(data).__name__}")
    return data if isinstance(data, list) else list(data)


def _table(columns: Iterable[tuple[Any, Any]]) -> Table:
    converted = [(str(name), _column(values)) for name, values in columns]
    if len({len(values) for _, values in converted}) > 1:
        lengths = {name: len(values) for name, values in converted}
        raise Error(f"expected columns of one length, not {lengths}")
    return Table([leaf for name, values in converted for leaf in _leaves(name, values)])


def _leaves(name: str, values: Any) -> list[tuple[str, Any]]:
    """Return the column, or if it holds dicts, a column with a dotted name for each key."""
    present = (value for value in values if value is not None) if isinstance(values, list) else None
    if present is None or not isinstance(next(present, None), Mapping):
        return [(name, values)]
    rows = [row if isinstance(row, Mapping) else {} for row in values]
    prefix = f"{name}." if name else ""
    leaves = [
        leaf
        for key in dict.fromkeys(key for row in rows for key in row)
        for leaf in _leaves(f"{prefix}{key}", [row.get(key) for row in rows])
    ]
    # What is no dict stays under the column's own name, as in [{"error": "timeout"}, grid].
    others = [None if isinstance(row, Mapping) else row for row in values]
    return leaves if leaves and all(map(_is_missing, others)) else [*leaves, (name, others)]


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _column(values: Any) -> Any:
    if _is_pandas_column(values):
        if values.dtype != object:
            # Without pyarrow, or for a type that it lacks, the values are copied.
            with contextlib.suppress(ImportError, NotImplementedError, TypeError, ValueError):
                import pyarrow

                return pyarrow.array(values)
        objects = np.array(values, dtype=object)
        objects[sys.modules["pandas"].isna(objects)] = None
        return objects.tolist()
    if _is_instance(values, "polars", "Series") and _POLARS_ONLY.search(str(values.dtype)):
        return values.to_list()
    if _is_arrow(values):
        return values
    return _list(np.asanyarray(values).tolist() if hasattr(values, "__array__") else values)


def _array(array: NDArray[Any]) -> Source:
    kind = array.dtype.kind
    if array.dtype.names and array.ndim == 1:
        return _table((name, array[name]) for name in array.dtype.names)
    if array.ndim == 0:
        raise TypeError(f"expected {_EXPECTED}, not one {array.dtype}")
    if kind in "OSTU":
        return Table(_leaves("", array.tolist()))
    if array.ndim == 1 and (kind == "f" or (kind in "iu" and array.max(initial=0) > 2**16)):
        # These were strings once, and the engine says so.
        return Table([("", array.tolist())])
    if kind not in "iu":
        raise TypeError(
            f"the array holds {array.dtype}, expected integers in the shape {_SHAPES}; "
            'convert it with .astype("uint8")'
        )
    if np.ma.isMaskedArray(array):
        array = np.ma.filled(array.astype(np.promote_types(array.dtype, np.int8)), -1)
        return _array(array)
    return Array(array)
