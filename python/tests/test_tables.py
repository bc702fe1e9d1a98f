"""`export`, `split` and fingerprints, read back by the libraries that people use."""

import csv
import datetime
import decimal
import gzip
import json
import re
import uuid

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xxhash

import sudokulint
from support import CONFLICT, GOOD, ROOT, SOLUTION, as_array, command, transposed

PAIRS = pd.read_csv(ROOT / "data" / "pairs.csv", dtype=str)
PUZZLES = list(PAIRS["puzzle"])
PARTS = {"train": 0.7, "valid": 0.1, "test": 0.2}
TEXTS = ["007", "=1+1", ' a, "b" ', "two\nlines", "é\t#", "1.50"]


def export(source, output, *options):
    run = command("export", source, "--output", output, *options)
    assert run.returncode in (0, 1), run.stderr
    return run


def read_arrow(path):
    return pa.ipc.open_file(path).read_all()


def typed_table():
    moment = datetime.datetime(2024, 2, 29, 12, 30, 1, 123456)
    columns = {
        "level": pa.array(["easy", None, "hard"]).dictionary_encode(),
        "puzzle": pa.array([GOOD, CONFLICT, None], pa.large_string()),
        "small": pa.array([-1, None, 3], pa.int8()),
        "seed": pa.array([2**64 - 1, 0, None], pa.uint64()),
        "half": pa.array(np.array([0.5, -0.0, 3], np.float16)),
        "score": [float("inf"), 0.1, None],
        "price": pa.array([decimal.Decimal("-1.50"), None, 3], pa.decimal128(22, 2)),
        "cents": pa.array([None, decimal.Decimal("1.25"), None], pa.decimal64(12, 2)),
        "at": pa.array([moment, None, moment], pa.timestamp("us", "Europe/Paris")),
        "took": pa.array([1, None, 3], pa.duration("ms")),
        "day": [moment.date(), None, moment.date()],
        "key": pa.array([uuid.UUID(int=7).bytes, None, bytes(16)], pa.uuid()),
        "image": [b"\xff\x00", None, b""],
        "pair": pa.array([[1, 2], [3, None], [5, 6]], pa.list_(pa.int16(), 2)),
        "tags": pa.array([[("a", 1)], [], None], pa.map_(pa.string(), pa.int32())),
        "meta": [{"note": "a\nb", "steps": [[1], []]}, None, {"note": None, "steps": None}],
        "nothing": [None, None, None],
    }
    return pa.table(columns, metadata={"origin": "a test"})


@pytest.mark.parametrize("name", ["types", "rich", "infinity", "interval"])
def test_parquet_keeps_its_own_types_and_values(name, tmp_path):
    source, out = (
        ROOT / "tests" / "fixtures" / "typed" / f"{name}.parquet",
        tmp_path / "out.parquet",
    )
    export(source, out, "--add", "clues")
    ours, theirs = pq.ParquetFile(out), pq.ParquetFile(source)
    assert ours.read().drop_columns("clues").equals(theirs.read())
    assert all(leaf.equals(ours.schema.column(at)) for at, leaf in enumerate(theirs.schema))
    rows = "select columns(* exclude (clues))::text from '{}'", "select columns(*)::text from '{}'"
    assert duckdb.sql(rows[0].format(out)).fetchall() == (
        duckdb.sql(rows[1].format(source)).fetchall()
    )


def write_typed(origin, folder):
    table, path = typed_table(), folder / f"in.{origin}"
    if origin == "parquet":
        pq.write_table(table, path)
        return path, pq.read_table(path)
    if origin == "arrow":
        with pa.ipc.new_file(path, table.schema) as writer:
            writer.write_table(table, max_chunksize=2)
        return path, table
    return table, table


@pytest.mark.parametrize("origin", ["parquet", "arrow", "memory"])
def test_every_arrow_type_comes_through(origin, tmp_path):
    source, table = write_typed(origin, tmp_path)
    # Matching holds the rows back in its journal.
    sudokulint.export(source, tmp_path / "out.parquet", duplicates=True)
    found = pq.read_table(tmp_path / "out.parquet")
    assert found.to_pylist() == table.to_pylist()
    assert found.schema.types == table.schema.types

    report = sudokulint.export(source, tmp_path / "out.arrow")
    found = read_arrow(tmp_path / "out.arrow")
    assert found.to_pylist() == table.to_pylist()
    assert found.schema.types == [pa.string(), *table.schema.types[1:]]
    assert 'the column "level"' in str(report)
    assert found.schema.metadata == table.schema.metadata


def test_typed_values_as_text(tmp_path):
    source, _ = write_typed("parquet", tmp_path)
    assert "base64" in export(source, tmp_path / "out.jsonl").stdout
    first = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])
    assert {key: first[key] for key in ("seed", "score", "image", "meta", "at", "key")} == {
        "seed": 2**64 - 1,
        "score": float("inf"),
        "image": "/wA=",
        "meta": {"note": "a\nb", "steps": [[1], []]},
        "at": "2024-02-29T12:30:01.123456Z",
        "key": str(uuid.UUID(int=7)),
    }
    export(source, tmp_path / "out.csv")
    row = pd.read_csv(tmp_path / "out.csv", dtype=str).iloc[0]
    assert list(row[["price", "meta.note", "meta.steps"]]) == ["-1.50", "a\nb", "[[1], []]"]


def test_an_endless_time_is_named(tmp_path):
    export(ROOT / "tests" / "fixtures" / "typed" / "infinity.parquet", tmp_path / "out.csv")
    assert ",infinity\n" in (tmp_path / "out.csv").read_text()


def test_the_timestamps_of_spark_stay_exact(tmp_path):
    moments = pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns"))
    table, source = pa.table({"puzzle": [GOOD, GOOD], "at": moments}), tmp_path / "in.parquet"
    pq.write_table(table, source, use_deprecated_int96_timestamps=True, store_schema=False)
    export(source, tmp_path / "out.parquet")
    assert pq.ParquetFile(tmp_path / "out.parquet").schema.column(1).physical_type == "INT96"
    assert pq.read_table(tmp_path / "out.parquet").equals(table)
    export(source, tmp_path / "out.csv")
    assert "2023-11-14T22:13:20.123456789\n" in (tmp_path / "out.csv").read_text()


@pytest.mark.parametrize("origin", ["parquet", "feather", "memory"])
def test_categories_keep_their_order_in_every_part(origin, tmp_path):
    names = ["easy", "unused", *(f"level {number}" for number in range(300)), "hard"]
    frame = pd.DataFrame({"puzzle": PUZZLES})
    frame["level"] = pd.Categorical(["hard"] * 98 + [None, "easy"] * 51, names, ordered=True)
    frame["source"] = pd.Categorical(["b", "a"] * 100)
    source = frame if origin == "memory" else tmp_path / f"in.{origin}"
    if origin != "memory":
        getattr(frame, f"to_{origin}")(source)
    for form, columns in {"parquet": ["level", "source"], "feather": ["level"]}.items():
        parts = sudokulint.split(source, PARTS, output=tmp_path / f"{{part}}.{form}")
        for part in PARTS:
            found = getattr(pd, f"read_{form}")(tmp_path / f"{part}.{form}")
            expected = frame[parts == part].reset_index(drop=True)
            pd.testing.assert_frame_equal(found[columns], expected[columns])
    levels = list(frame["level"][parts == "test"].astype(object).replace({np.nan: None}))
    assert pl.read_parquet(tmp_path / "test.parquet")["level"].to_list() == levels
    assert duckdb.read_parquet(str(tmp_path / "test.parquet")).pl()["level"].to_list() == levels


def test_the_types_of_polars_come_back(tmp_path):
    columns = {
        "puzzle": [GOOD, GOOD],
        "level": pl.Series(["hard", None], dtype=pl.Enum(["easy", "hard"])),
        "source": pl.Series(["b", "a"], dtype=pl.Categorical),
    }
    for frame in (pl.DataFrame(columns), pl.DataFrame(columns).with_columns(n=pl.lit(2**100))):
        frame.write_parquet(tmp_path / "in.parquet")
        export(tmp_path / "in.parquet", tmp_path / "out.parquet")
        found = pl.read_parquet(tmp_path / "out.parquet")
        assert (found.schema, found.rows()) == (frame.schema, frame.rows())


def test_a_decimal_in_more_bytes_than_it_needs(tmp_path):
    source, out = tmp_path / "in.parquet", tmp_path / "out.parquet"
    duckdb.sql(f"copy (select '{GOOD}' puzzle, -12.5::decimal(20, 3) x) to '{source}'")
    export(source, out)
    assert pq.read_table(out).equals(pq.read_table(source))


@pytest.mark.parametrize("form", ["csv", "tsv.gz", "jsonl", "jsonl.zst", "parquet", "arrow"])
def test_text_comes_back_from_every_form(form, tmp_path):
    rows = [
        ["note", "puzzle"],
        *([text, puzzle] for text, puzzle in zip(TEXTS, PUZZLES, strict=False)),
    ]
    rows[2][1] = "12"
    with open(tmp_path / "in.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    between = tmp_path / f"between.{form}"
    assert export(tmp_path / "in.csv", between).returncode == 1
    read = {
        "csv": lambda: pd.read_csv(between, dtype=str),
        "tsv.gz": lambda: pd.read_csv(between, dtype=str, sep="\t"),
        "jsonl": lambda: pd.read_json(between, dtype=False, lines=True),
        "jsonl.zst": lambda: pl.read_ndjson(between).to_pandas(),
        "parquet": lambda: pd.read_parquet(between),
        "arrow": lambda: pd.read_feather(between),
    }
    frame = read[form]()
    assert [list(frame.columns), *frame.to_numpy().tolist()] == rows
    export(between, tmp_path / "back.csv")
    with open(tmp_path / "back.csv", newline="", encoding="utf-8") as file:
        assert list(csv.reader(file)) == rows


def test_json_gets_types_from_all_of_its_records(tmp_path):
    records = [{"id": at, "puzzle": GOOD, "meta": {"tags": []}} for at in range(30_000)]
    records[-1] |= {"id": 0.5, "meta": {"tags": ["x"], "hard": True}, "late": "yes"}
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    export(tmp_path / "in.jsonl", tmp_path / "out.parquet", "--add", "codes")
    table = pq.read_table(tmp_path / "out.parquet")
    assert table.column_names == ["id", "puzzle", "meta", "late", "codes"]
    assert table["id"].to_pylist() == [record["id"] for record in records]
    assert table[-1:].to_pylist() == [records[-1] | {"codes": []}]


def test_a_frame_keeps_its_columns(tmp_path):
    frame = pd.DataFrame({"puzzle": [GOOD, CONFLICT], "n": [1, 2], "lists": [[1.5], []]})
    frame["at"] = pd.to_datetime(["2024-01-01", None]).as_unit("s")
    frame["objects"] = pd.Series([3, None], dtype=object)
    added = "clues,codes,solution,solutions,canonical"
    assert not sudokulint.export(frame, tmp_path / "out.parquet", add=added)
    rows = pq.read_table(tmp_path / "out.parquet").to_pylist()
    assert rows[0] == {
        **{"puzzle": GOOD, "n": 1, "lists": [1.5], "at": datetime.datetime(2024, 1, 1)},
        **{"objects": 3, "clues": 6, "codes": [], "solution": SOLUTION, "solutions": 1},
        "canonical": sudokulint.canonical([GOOD])[0],
    }
    assert list(rows[1].values())[3:] == [None, None, 6, ["row-conflict"], None, 0, None]


def test_arrays_keep_their_labels(tmp_path):
    puzzles, solutions = as_array(PUZZLES), as_array(PAIRS["solution"])
    export(ROOT / "data" / "pairs.csv", tmp_path / "pairs.npy.gz")
    with gzip.open(tmp_path / "pairs.npy.gz") as file:
        expected = np.stack([puzzles, solutions], 1).reshape(-1, 2, 9, 9)
        assert np.array_equal(np.load(file), expected)

    puzzles, solutions = puzzles.astype(">i8"), solutions.astype(">i8")
    puzzles[3, 0] = 77
    files = {"keep": tmp_path / "keep.npy", "reject": tmp_path / "reject.npy"}
    sudokulint.check(puzzles, solutions=solutions, **files)
    pairs, kept = np.stack([puzzles, solutions], 1), np.load(files["keep"])
    assert np.array_equal(kept, np.delete(pairs, 3, 0))
    assert kept.dtype == puzzles.dtype
    assert np.array_equal(np.load(files["reject"]), pairs[3:4])


def test_lost_values_warn(tmp_path):
    table = {"id": [1], "puzzle": [GOOD]}
    with pytest.warns(sudokulint.InputWarning, match=r'lost-values: .* the column "id"'):
        sudokulint.export(table, tmp_path / "out.txt")
    with pytest.raises(sudokulint.Error, match="cannot hold record 2"):
        sudokulint.export([GOOD, "12"], tmp_path / "out.npy")
    assert [path.name for path in tmp_path.iterdir()] == ["out.txt"]


def test_the_fingerprint_is_as_the_manual_defines_it():
    manual, defined = (ROOT / "docs" / "tables.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], defined)
    puzzles = PUZZLES * 3 + [PUZZLES[0].replace(".", "1")]
    for source in (puzzles, as_array(puzzles[::-1])):
        report = sudokulint.check(source, fingerprint=True)
        assert report.fingerprint == defined["fingerprint"](puzzles)


def test_parts_are_as_the_manual_defines_them():
    def part(key):
        text = b"sudoku 3x3\n" + as_array([key]).tobytes()
        fraction = (xxhash.xxh3_64_intdigest(text, seed=5) >> 11) / 2**53
        return "train" if fraction < 0.7 else "valid" if fraction < 0.7 + 0.1 else "test"

    for match, keys in {
        "exact": PUZZLES,
        "isomorphic": sudokulint.canonical(PUZZLES),
        "exact-solution": PAIRS["solution"],
        "solution": sudokulint.canonical(PAIRS["solution"]),
    }.items():
        assert list(sudokulint.split(PUZZLES, PARTS, seed=5, match=match)) == list(map(part, keys))


def test_split_writes_the_parts_that_it_returns(tmp_path):
    frame = pd.DataFrame({"puzzle": [*PUZZLES, *map(transposed, PUZZLES), "12"]})
    frame["id"] = range(len(frame))
    with pytest.warns(sudokulint.InputWarning, match="1 of the records cannot be matched"):
        parts = sudokulint.split(frame, PARTS, output=tmp_path / "out" / "{part}.parquet")
    assert list(parts) == [*parts[:200], *parts[:200], None]
    for name in PARTS:
        found = pd.read_parquet(tmp_path / "out" / f"{name}.parquet")
        assert list(found["id"]) == list(frame["id"][parts == name])
    with pytest.raises(sudokulint.Error, match=r"`parts`: the shares add up to 0\.5"):
        sudokulint.split(frame, {"train": 0.5})


@pytest.mark.spark
def test_spark_gets_the_same_parts(spark):
    import sudokulint.spark

    frame = spark.createDataFrame(list(enumerate([*PUZZLES, "12"])), "id int, puzzle string")
    rows = sudokulint.spark.split(frame.repartition(3), PARTS, seed=2).orderBy("id").collect()
    assert [row.part for row in rows] == [*sudokulint.split(PUZZLES, PARTS, seed=2), None]
