"""Every container gives the verdicts that the command gives on the same records."""

import datetime
import io
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import sudokulint
from support import CONFLICT, GOOD, SOLUTION, as_array, codes_by_row

TABLES = {
    "dict": dict,
    "rows": lambda columns: pa.table(columns).to_pylist(),
    "pandas": pd.DataFrame,
    "pandas-objects": lambda columns: pd.DataFrame(columns, dtype=object),
    "polars": pl.DataFrame,
    "arrow": pa.table,
    "batch": pa.record_batch,
    "chunks": lambda columns: pa.Table.from_batches(pa.table(columns).to_batches(7)),
    "reader": lambda columns: pa.table(columns).to_reader(100),
    "nested": lambda columns: pa.table({"game": pa.table(columns).to_struct_array()}),
    "nested-dicts": lambda columns: pd.DataFrame({"game": pa.table(columns).to_pylist()}),
    "structured": lambda columns: pd.DataFrame(columns).to_records(index=False),
}


@pytest.mark.parametrize("form", TABLES)
def test_tables(form, corpus):
    table = TABLES[form](corpus.columns)
    report = sudokulint.check(table, unique_solution=True, max_findings="all").to_dict()
    assert codes_by_row(report) == codes_by_row(corpus.report)
    assert report["clues"] == corpus.report["clues"]


LINES = [CONFLICT, None, GOOD, GOOD, None, CONFLICT, "12", GOOD, SOLUTION, None, GOOD]
CODES = {GOOD: [], SOLUTION: [], CONFLICT: ["row-conflict"], None: ["bad-record"]}
CODES["12"] = ["bad-length"]


def cells(line):
    return line and [int(mark) for mark in line.replace(".", "0")]


def rows(line):
    return line and [cells(line[start : start + 4]) for start in range(0, len(line), 4)]


def arrow(kind, convert=lambda line: line):
    return lambda lines: pa.array(list(map(convert, lines)), kind)


def with_null_blanks(line):
    return line and [cell or None for cell in cells(line)]


COLUMNS = {
    "list": list,
    "tuple": tuple,
    "bytes": lambda lines: [line and line.encode() for line in lines],
    "nan": lambda lines: [line or float("nan") for line in lines],
    "lists": lambda lines: list(map(cells, lines)),
    "arrays": lambda lines: [line and np.array(cells(line)) for line in lines],
    "squares": lambda lines: list(map(rows, lines)),
    "numpy-objects": lambda lines: np.array(lines, object),
    "pandas": pd.Series,
    "pandas-python": lambda lines: pd.Series(lines, dtype="string[python]"),
    "pandas-na": lambda lines: pd.Series([line or pd.NA for line in lines], dtype=object),
    "pandas-category": lambda lines: pd.Series(lines, dtype="category"),
    "pandas-array": pd.array,
    "polars": pl.Series,
    "polars-category": lambda lines: pl.Series(lines, dtype=pl.Categorical),
    "polars-lists": lambda lines: pl.Series(list(map(cells, lines))),
    "string": arrow(pa.string()),
    "large-string": arrow(pa.large_string()),
    "string-view": arrow(pa.string_view()),
    "binary": arrow(pa.binary()),
    "large-binary": arrow(pa.large_binary()),
    "binary-view": arrow(pa.binary_view()),
    "dictionary": arrow(pa.dictionary(pa.int8(), pa.string())),
    "chunked": lambda lines: pa.chunked_array([lines[:3], [], lines[3:]], pa.string()),
    "list-u8": arrow(pa.list_(pa.uint8()), cells),
    "list-i16": arrow(pa.list_(pa.int16()), cells),
    "large-list-u64": arrow(pa.large_list(pa.uint64()), cells),
    "list-float": arrow(pa.list_(pa.float32()), cells),
    "list-nulls": arrow(pa.list_(pa.int32()), with_null_blanks),
    "list-list": arrow(pa.list_(pa.list_(pa.int64())), rows),
    "list-string": arrow(pa.list_(pa.string()), lambda line: line and list(line)),
    "struct": arrow(pa.struct({"puzzle": pa.string()}), lambda line: line and {"puzzle": line}),
}
FIXED_COLUMNS = {
    "fixed-binary": arrow(pa.binary(16)),
    "fixed-list": arrow(pa.list_(pa.int8(), 16), cells),
    "fixed-square": arrow(pa.list_(pa.list_(pa.uint16(), 4), 4), rows),
    "polars-array": lambda lines: pl.Series(list(map(cells, lines)), dtype=pl.Array(pl.UInt8, 16)),
}


@pytest.mark.parametrize("start", [0, 1, 3, 8])
@pytest.mark.parametrize("form", COLUMNS | FIXED_COLUMNS)
def test_columns_and_their_slices(form, start):
    lines = [line for line in LINES * 2 if line != "12" or form in COLUMNS]
    column = (COLUMNS | FIXED_COLUMNS)[form](lines)[start:-1]
    report = sudokulint.check(column).to_dict()
    assert codes_by_row(report) == [CODES[line] for line in lines[start:-1]]


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", ">i2", ">u8"])
@pytest.mark.parametrize("shape", [(-1, 16), (-1, 4, 4)])
def test_arrays_of_any_width_and_order(dtype, shape):
    boards = as_array([GOOD, CONFLICT, SOLUTION, GOOD, GOOD]).astype(dtype)
    # The low byte of this would be a good cell.
    boards[3, 0] = 65 if boards.itemsize == 1 else 257
    boards, expected = boards.reshape(shape), [True, False, True, False, True]
    assert sudokulint.is_valid(boards).tolist() == expected
    assert sudokulint.is_valid(np.asfortranarray(boards)).tolist() == expected
    assert sudokulint.is_valid(boards[::-2]).tolist() == expected[::-2]


def test_other_arrays():
    boards = as_array([GOOD, CONFLICT])
    masked = np.ma.masked_equal(np.where(boards == 0, 99, boards), 99)
    strings = np.array([GOOD, CONFLICT])
    for data in (masked, strings, strings.astype("S"), pd.DataFrame(boards), pl.DataFrame(boards)):
        assert sudokulint.is_valid(data).tolist() == [True, False]


@pytest.mark.parametrize(("order", "count"), [(4, 16), (9, 81), (4, 4), (9, 9)])
def test_a_square_array_is_still_a_board_a_row(order, count):
    boards = np.zeros((count, order * order), np.uint8)
    boards[0, 0] = order * order
    assert sudokulint.is_valid(boards).tolist() == [False] + [True] * (count - 1)


def test_bytes_and_arrow_strings_are_not_copied():
    count = 200_000
    for data in (np.zeros((count, 81), np.uint8), pd.Series(["." * 81] * count, dtype="str")):
        pool = pa.proxy_memory_pool(pa.default_memory_pool())
        previous = pa.default_memory_pool()
        pa.set_memory_pool(pool)
        tracemalloc.start()
        try:
            assert sudokulint.is_valid(data).all()
            peak = tracemalloc.get_traced_memory()[1] + pool.max_memory()
        finally:
            tracemalloc.stop()
            pa.set_memory_pool(previous)
        assert peak < count * 4


def test_arrow_data_is_released():
    before = pa.total_allocated_bytes()
    sudokulint.is_valid(pa.table({"puzzle": [GOOD] * 1000}))
    sudokulint.is_valid(pa.array([GOOD] * 1000))
    assert pa.total_allocated_bytes() == before


def test_a_stream_that_fails_is_an_error():
    batch = pa.record_batch({"puzzle": [GOOD]})

    def batches():
        yield batch
        raise OSError("the disk is gone")

    with pytest.raises(ValueError, match="the disk is gone"):
        sudokulint.check(pa.RecordBatchReader.from_batches(batch.schema, batches()))


def test_a_type_that_is_not_read_matters_only_when_it_is_used(tmp_path):
    table = pa.table({"day": [datetime.date(2020, 1, 1)], "puzzle": [GOOD]})
    assert sudokulint.check(table).passed
    for options in ({"group_by": "day"}, {"column": "day"}, {"keep": tmp_path / "kept.csv"}):
        with pytest.raises(sudokulint.Error, match="the column day has the Arrow format"):
            sudokulint.check(table, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("size", [4, 9])
@pytest.mark.parametrize("header", ["puzzle,solution", "a,b"])
def test_numbers_from_pandas_name_the_cure(size, header):
    made = sudokulint.generate(20, seed=1, size=size, blank="0", with_solutions=True)
    text = "\n".join([header, *map(",".join, zip(*made.values(), strict=True))])
    frame = pd.read_csv(io.StringIO(text), converters=dict.fromkeys(range(2), int))
    floats = frame.astype(float)
    for data in (frame, floats, frame.iloc[:, 0], floats.iloc[:, 0], frame.iloc[:, 0].to_numpy()):
        with pytest.raises(sudokulint.Error, match="dtype=str"):
            sudokulint.is_valid(data)
    assert sudokulint.check(pd.read_csv(io.StringIO(text), dtype=str)).passed


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        (np.zeros((5, 80), int), sudokulint.Error, r"\(5, 80\), expected \(N, n\*n\)"),
        (np.zeros((5, 9, 8), int), sudokulint.Error, r"\(N, n, n\)"),
        (np.zeros((2, 3, 9, 9), int), sudokulint.Error, r"\(N, n, n\)"),
        (np.zeros((5, 0), int), sudokulint.Error, r"\(N, n, n\)"),
        (np.zeros((9, 9), int), sudokulint.Error, r"board\[None\]"),
        (np.zeros(81, int), sudokulint.Error, r"board\[None\]"),
        (np.zeros((5, 81)), TypeError, "float64, expected integers"),
        (np.zeros((5, 81), bool), TypeError, "expected integers"),
        (GOOD, TypeError, r"\[grid\]"),
        (None, TypeError, "expected a path"),
        ({GOOD}, TypeError, "not set"),
        (pl.LazyFrame({"puzzle": [GOOD]}), TypeError, "collect"),
        ({"puzzle": [GOOD], "solution": []}, sudokulint.Error, "one length"),
        ({}, sudokulint.Error, "no columns"),
    ],
)
def test_wrong_data_is_told_what_is_expected(data, error, message):
    with pytest.raises(error, match=message):
        sudokulint.is_valid(data)


def test_a_list_that_holds_itself_is_an_error():
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="nested"):
        sudokulint.is_valid(endless)


def test_pandas_and_polars_need_no_pyarrow():
    script = f"""
import sys
sys.modules["pyarrow"] = None
import pandas, polars, sudokulint
for library in (pandas, polars):
    frame = library.DataFrame({{"id": [1, 2, 3], "puzzle": ["{GOOD}", None, "{CONFLICT}"]}})
    assert sudokulint.check(frame).counts == {{"bad-record": 1, "row-conflict": 1}}
"""
    subprocess.run([sys.executable, "-c", script], check=True)
