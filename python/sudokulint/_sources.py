"""Sorts a caller's data into the forms that the engine reads.

No library but NumPy is imported for this: data can only be of one that is loaded already.
"""

import contextlib
import io
import math
import os
import re
import sys
import zipfile
from collections.abc import Iterable, Mapping, Set, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._containers import are_arrays, are_rows, has_nested_records, is_bank, is_encoded, to_json
from ._errors import Error
from ._forms import Array, Column, File, Paths, Source, Splits, Table

_EXPECTED = "a path, a list, a dict, an array, a cursor, or a table or column"
_GRID = re.compile(r"[0-9.]{16,}")
_PATHS_TRIED = 10
_LABELS_TRIED = 1000
# Polars exports these types in forms of its own, which are no part of Arrow.
_POLARS_ONLY = re.compile(r"\b(U?Int128|Null|Object)\b")


def corpus_of(data: Any) -> Source:
    """Like `source_of`, but a list can name files or be a bank, and a Series brings its index."""
    is_lazy = isinstance(data, Iterable) and not isinstance(data, Sized)
    if is_lazy and not _is_arrow(data) and not _is_cursor(data) and not hasattr(data, "__array__"):
        data = list(data)
    if _is_instance(data, "pandas", "Series") and _is_indexed_by_grids(data):
        data = data.to_frame()
    if isinstance(data, list | tuple) and any(map(_names_file, data[:_PATHS_TRIED])):
        return Paths([os.fsdecode(path) for path in data])
    if isinstance(data, list) and has_nested_records(data):
        return File(to_json(data))
    return source_of(data)


def records_of(data: Any, options: Mapping[str, Any]) -> Source:
    """Like `source_of`, but an array always has a record for each entry of its first axis."""
    source = source_of(data)
    if not isinstance(source, Array):
        return source
    shape = source.values.shape
    is_sudoku = options.get("kind") in (None, "sudoku")
    order = math.isqrt(shape[0])
    has_grid_rows = order * order == shape[0] and (order >= 4 or not is_sudoku)
    is_board = len(shape) == 1 or (shape == (shape[0], shape[0]) and not has_grid_rows)
    if is_board and source.values.dtype.kind not in "SU":
        raise Error(
            f"the array has the shape {shape}, expected (N, n*n) or (N, n, n); "
            "for one board, give board[None]"
        )
    return Array(source.values, is_batch=True)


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
    if _is_instance(data, "pyarrow.dataset", "Dataset"):
        data = data.scanner().to_reader()
    if _is_instance(data, "datasets", "Dataset") and data.format["type"] != "custom":
        # Unlike `data.data`, this has only the rows that a filter or a split has left.
        data = data.with_format(
            "arrow", None if data.format["output_all_columns"] else data.format["columns"]
        )[:]
    if _is_instance(data, "duckdb", "DuckDBPyRelation"):
        # Its `shape` and its length would each run the query again.
        return Table([("", _native.Chunks(data))])
    if _is_cursor(data):
        return _cursor(data)
    is_pandas = _is_instance(data, "pandas", "DataFrame")
    index = _index_columns(data) if is_pandas else []
    if _has_cell_columns(data) and not _may_hold_grids(index, data.shape[1]):
        return _array(np.asarray(data))
    if is_pandas:
        return _table([*data.items(), *index])
    if _is_instance(data, "polars", "DataFrame"):
        return _table((column.name, column) for column in data.get_columns())
    if isinstance(data, Mapping):
        return _mapping(data)
    if _is_pandas_column(data) or _is_arrow(data):
        return Table(_leaves("", _column(data)))
    if hasattr(data, "__array__"):
        return _array(data if np.ma.isMaskedArray(data) else np.asarray(data))
    return _records(_list(data))


def _names_file(item: Any) -> bool:
    if isinstance(item, str):
        # A damaged record can be "." or "..".
        return item.strip("./") != "" and os.path.exists(item)
    return isinstance(item, os.PathLike)


def _is_instance(data: Any, module: str, name: str) -> bool:
    return isinstance(data, getattr(sys.modules.get(module), name, ()))


def _is_arrow(data: Any) -> bool:
    return hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__")


def _is_cursor(data: Any) -> bool:
    return hasattr(type(data), "fetchall") and hasattr(data, "description") and not _is_arrow(data)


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


def _leaves(name: str, values: Column) -> list[tuple[str, Column]]:
    """Return the column, or if it holds dicts, a column with a dotted name for each key."""
    if not isinstance(values, list):
        return [(name, values)]
    if not isinstance(next((value for value in values if value is not None), None), Mapping):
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


def _column(values: Any) -> Column:
    if _is_pandas_column(values):
        if values.dtype != object:
            # Without pyarrow, or for a type that it lacks, the values are copied.
            with contextlib.suppress(ImportError, NotImplementedError, TypeError, ValueError):
                import pyarrow

                return _native.Chunks(pyarrow.array(values))
        return _objects(np.asarray(values, dtype=object))
    if _is_instance(values, "polars", "Series") and _POLARS_ONLY.search(str(values.dtype)):
        return _list(values.to_list())
    if _is_arrow(values):
        return _native.Chunks(values)
    return _list(np.asanyarray(values).tolist() if hasattr(values, "__array__") else values)


def _objects(array: NDArray[Any]) -> list[Any]:
    """Return the array as lists, with None for whatever pandas counts as missing."""
    if array.dtype == object and (pandas := sys.modules.get("pandas")):
        array = array.copy()
        array[pandas.isna(array)] = None
    return _list(array.tolist())


def _array(array: NDArray[Any]) -> Source:
    kind = array.dtype.kind
    if array.dtype.names and array.ndim == 1:
        return _table((name, array[name]) for name in array.dtype.names)
    if array.ndim == 0:
        raise TypeError(f"expected {_EXPECTED}, not one {array.dtype}")
    if kind in "OT" or (kind in "SU" and (array.ndim == 1 or np.ma.isMaskedArray(array))):
        return _records(_objects(array))
    if kind not in "biufSU":
        raise TypeError(f"the array holds {array.dtype}, expected numbers or strings")
    if array.ndim == 1 and (array > np.uint32(2**16)).any():
        # These were strings once, and the engine says so.
        return Table([("", array.tolist())])
    if np.ma.isMaskedArray(array):
        array = np.ma.filled(array.astype(np.promote_types(array.dtype, np.int8)), -1)
    return Array(array)


def _records(items: list[Any]) -> Source:
    """Return the source for a list that has an item for each record."""
    if are_rows(items):
        return _rows([row if isinstance(row, list | tuple) else [row] for row in items])
    first = np.asarray(items[0]) if items and hasattr(items[0], "__array__") else np.zeros(0)
    is_stack = is_encoded(first[None]) or (first.dtype.kind in "SU" and are_rows([first.tolist()]))
    if is_stack and len({np.shape(item) for item in items}) == 1:
        return Array(np.stack(items), is_batch=True)
    return Table(_leaves("", items))


def _rows(rows: list[Any], names: list[str] | None = None) -> Table:
    """Return rows as columns. Without names, those are called by their positions from 1."""
    names = names or [str(index + 1) for index in range(max(map(len, rows)))]
    return _table(
        (name, [row[index] if index < len(row) else None for row in rows])
        for index, name in enumerate(names)
    )


def _cursor(cursor: Any) -> Source:
    if cursor.description is None:
        raise Error("the cursor has no result; execute a SELECT first")
    rows = cursor.fetchall()
    if rows and isinstance(rows[0], Mapping):
        return _records(rows)
    return _rows(rows, [column[0] for column in cursor.description])


def _mapping(data: Mapping[Any, Any]) -> Source:
    if isinstance(data, np.lib.npyio.NpzFile):
        path = data.zip and data.zip.filename
        return Paths([path]) if isinstance(path, str) and os.path.isfile(path) else _npz(data)
    if data and all(map(_is_dataset, data.values())):
        return Splits([(f"({name})", source_of(split)) for name, split in data.items()])
    if not any(map(_is_arrow, data.values())) and are_arrays(data):
        return _npz(data)
    return File(to_json(data)) if is_bank(data) else _table(data.items())


def _npz(arrays: Mapping[Any, Any]) -> File:
    content = io.BytesIO()
    # numpy.savez would take an array called `file` for its own argument.
    with zipfile.ZipFile(content, "w") as archive:
        for name, values in arrays.items():
            array = np.asarray(values)
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array.astype(str) if array.dtype.kind in "OT" else array)
    return File(content.getvalue())
