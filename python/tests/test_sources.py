"""Every container gives the verdicts that the command gives on the same records."""

import csv
import datetime
import decimal
import io
import sqlite3
import subprocess
import sys
import tracemalloc

import datasets
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet
import pytest

import sudokulint
from support import CONFLICT, GOOD, SOLUTION, as_array, codes_by_row


def cursor(columns, row_factory=None):
    database = sqlite3.connect(":memory:")
    pd.DataFrame(columns).to_sql("games", database, index=False)
    database.row_factory = row_factory
    return database.execute("SELECT * FROM games")


def reordered(columns):
    backwards = datasets.Dataset.from_dict({name: own[::-1] for name, own in columns.items()})
    return backwards.select(reversed(range(len(backwards))))


TABLES = {
    "tuples": lambda columns: list(zip(*columns.values(), strict=True)),
    "numpy-objects": lambda columns: pd.DataFrame(columns).to_numpy(),
    "sqlite": cursor,
    "sqlite-rows": lambda columns: cursor(columns, sqlite3.Row),
    "duckdb": lambda columns: duckdb.from_arrow(pa.table(columns)),
    "dataset": datasets.Dataset.from_dict,
    "dataset-reordered": reordered,
    "dataset-numpy": lambda columns: datasets.Dataset.from_dict(columns).with_format("numpy"),
    "arrow-dataset": lambda columns: pyarrow.dataset.dataset(pa.table(columns)),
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


@pytest.mark.parametrize("ending", ["", "raise OSError('gone')"])
def test_a_stream_whose_producer_needs_the_gil(ending):
    # In a process of its own, since nothing can end a deadlock from within.
    script = f"""
import time, pyarrow as pa, pyarrow.dataset, sudokulint
batch = pa.record_batch({{"puzzle": ["{GOOD}", "{CONFLICT}"]}})
def batches():
    for _ in range(5):
        time.sleep(0.02)
        yield batch
    {ending}
scanner = pyarrow.dataset.Scanner.from_batches(batches(), schema=batch.schema)
try:
    print(sudokulint.check(scanner).counts)
except ValueError as error:
    print(error)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=300)
    assert (b"gone" if ending else b"{'row-conflict': 5}") in run.stdout, run.stderr


@pytest.mark.parametrize(
    ("column", "text"),
    [
        (pa.array([datetime.date(2020, 1, 2)]), "2020-01-02"),
        (pa.array([decimal.Decimal("-0.05")]), "-0.05"),
        (pa.array([0], pa.timestamp("s", "Asia/Tokyo")), "1970-01-01T00:00:00Z"),
        (pa.array([[{"role": "user"}]]), '[{"role": "user"}]'),
        (pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int8())), '[{"key": "k", "value": 1}]'),
        (pa.array([[1, 2]], pa.list_view(pa.int8())), "[1, 2]"),
        (pa.RunEndEncodedArray.from_arrays([1], ["easy"]), "easy"),
        (pa.nulls(1), ""),
        (pl.Series([None]), ""),
        (pl.Series([[]]), "[]"),
        (pl.Series([2**100], dtype=pl.Int128), str(2**100)),
        (pl.Series([range(2)], dtype=pl.Object), "range(0, 2)"),
        (pl.Series(["easy"], dtype=pl.Enum(["easy"])), "easy"),
    ],
)
def test_other_types_are_written_as_their_text(column, text, tmp_path):
    library = pl.DataFrame if isinstance(column, pl.Series) else pa.table
    assert sudokulint.check(library({"other": column, "puzzle": [GOOD]}), keep=tmp_path / "kept")
    with (tmp_path / "kept").open() as kept:
        assert list(csv.reader(kept)) == [["other", "puzzle"], [text, GOOD]]


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_time_is_not_taken_for_a_grid(is_stored, tmp_path):
    table = pa.table({"a": [datetime.datetime(2020, 1, 1)] * 2, "b": [GOOD] * 2})
    pyarrow.parquet.write_table(table, tmp_path / "table.parquet")
    assert sudokulint.is_valid(tmp_path / "table.parquet" if is_stored else table).all()


@pytest.mark.parametrize("is_streamed", [False, True])
@pytest.mark.parametrize("extra", [0, 1])
def test_every_split_is_checked(is_streamed, extra):
    def split(**columns):
        dataset = datasets.Dataset.from_dict(columns)
        return dataset.to_iterable_dataset() if is_streamed else dataset

    splits = {"train": split(puzzle=[GOOD] * (2 + extra)), "test": split(puzzle=[GOOD, CONFLICT])}
    report = sudokulint.check(splits)
    assert report.totals["records"] == 4 + extra
    assert [(found["path"], found["record"]) for found in report.findings] == [("(test)", 2)]
    with pytest.raises(sudokulint.Error, match="one file or split, not 2"):
        sudokulint.is_valid(splits)

    reference = {"train": split(puzzle=["1" + "." * 15]), "test": split(puzzle=[GOOD])}
    assert sudokulint.check([GOOD], against=reference).counts == {"overlap-duplicate": 1}


@pytest.mark.parametrize("levels", [["puzzle"], ["id", "puzzle"]])
@pytest.mark.parametrize("is_named", [True, False])
def test_puzzles_in_a_pandas_index(levels, is_named):
    columns = {"solution": [SOLUTION] * 2, "id": [7, 3], "puzzle": [GOOD, CONFLICT]}
    frame = pd.DataFrame(columns).set_index(levels)
    frame = frame if is_named else frame.rename_axis([None] * len(levels))
    assert sudokulint.is_valid(frame).tolist() == [True, False]
    assert sudokulint.is_valid(frame, column=1, solution_column="none").all()


def test_puzzles_in_the_index_of_a_series():
    series = pd.Series([SOLUTION] * 2, index=[GOOD, CONFLICT], name="solution")
    assert sudokulint.check(series).counts["row-conflict"] == 1


def test_cell_columns_that_were_sorted_by_name():
    frame = pd.DataFrame(as_array([SOLUTION] * 2)).add_prefix("c")
    assert sudokulint.is_valid(frame.sort_index(axis=1)).all()


def test_an_index_is_written_last_unless_it_only_numbers_the_rows(tmp_path):
    frame = pd.DataFrame({"id": ["a", "b", "c"], "puzzle": [GOOD] * 3})
    for data, header in [
        (frame.iloc[[2, 0, 1]], "id,puzzle"),
        (frame.set_axis(pd.Index([None] * 3, dtype="Int64")), "id,puzzle"),
        (frame.set_index("id", drop=False), "id,puzzle"),
        (frame.set_index("id"), "puzzle,id"),
        (frame.set_axis(["x", "y", "z"]), "id,puzzle,index"),
    ]:
        sudokulint.check(data, keep=tmp_path / "kept")
        assert (tmp_path / "kept").read_text().splitlines()[0] == header


def test_cell_columns_are_an_array_unless_their_index_holds_grids():
    solutions = pd.DataFrame(as_array([SOLUTION] * 2))
    assert sudokulint.solve(solutions.set_axis(["a", "b"])).shape == (2, 16)
    assert sudokulint.is_valid(solutions.set_axis([GOOD, CONFLICT])).tolist() == [True, False]


@pytest.mark.parametrize("first", [{}, {"error": "timeout"}])
def test_a_dict_does_not_hide_the_rest_of_its_column(first):
    columns = {"puzzle": [first, GOOD, CONFLICT], "solution": [SOLUTION] * 3}
    assert sudokulint.is_valid(columns).tolist() == [False, True, False]


def test_a_masked_value_of_a_column_is_missing():
    puzzles = np.ma.array([GOOD, GOOD], mask=[False, True])
    assert sudokulint.check({"puzzle": puzzles}).counts == {"bad-record": 1}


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
        (np.zeros((5, 81), complex), TypeError, "complex128, expected numbers"),
        (np.zeros((5, 81), bool), sudokulint.Error, "mask"),
        (np.full((5, 81, 9), 1 / 9), sudokulint.Error, "probabilities"),
        (np.ones((5, 81, 9), bool), sudokulint.Error, "candidate grids"),
        (sqlite3.connect(":memory:").cursor(), sudokulint.Error, "SELECT"),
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


@pytest.mark.parametrize("is_reference", [False, True])
@pytest.mark.parametrize("names", [["id"], [f"c{index}" for index in range(15)]])
def test_a_duckdb_relation_runs_once(is_reference, names):
    calls, database = [], duckdb.connect()

    def puzzle_of(row: int) -> str:
        calls.append(row)
        return GOOD

    database.create_function("puzzle_of", puzzle_of, side_effects=True)
    others = ", ".join(f"range + 100 AS {name}" for name in names)
    relation = database.sql(f"SELECT {others}, puzzle_of(range) AS puzzle FROM range(3)")
    if is_reference:
        # The reference lacks this column, so it is read a second time without it.
        report = sudokulint.check({"grid": [GOOD]}, column="grid", against=relation)
        assert report.counts == {"overlap-duplicate": 1}
    else:
        assert sudokulint.is_valid(relation).tolist() == [True] * 3
    assert calls == [0, 1, 2]


def test_a_dataset_is_read_through_its_transform():
    dataset = datasets.Dataset.from_dict({"puzzle": [GOOD]})
    changed = dataset.with_transform(lambda rows: {"puzzle": [CONFLICT] * len(rows["puzzle"])})
    assert sudokulint.is_valid(changed).tolist() == [False]


@pytest.mark.parametrize("first", [GOOD, SOLUTION])
def test_a_null_among_integer_cells_is_a_blank(first):
    cells = [with_null_blanks(line) for line in (first, CONFLICT, GOOD)]
    nullable = pd.DataFrame(cells, dtype="Int8")
    table = pa.Table.from_pandas(nullable.add_prefix("c")).replace_schema_metadata()
    for data in (
        nullable,
        nullable.to_numpy(),
        pd.DataFrame(cells),
        table,
        pl.DataFrame(table),
        duckdb.from_arrow(table),
        datasets.Dataset(table),
    ):
        assert sudokulint.is_valid(data).tolist() == [True, False, True], type(data)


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
