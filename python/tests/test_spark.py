"""Real Spark, in one process and with executors of their own, against the command."""

import pyarrow as pa
import pyarrow.csv
import pytest

import sudokulint
import sudokulint.spark
from support import CONFLICT, GOOD, codes_by_row, command_report

pytestmark = pytest.mark.spark


@pytest.fixture(scope="session")
def table(corpus):
    return pa.table(corpus.columns | {"record": range(1, len(corpus.columns["puzzle"]) + 1)})


@pytest.fixture
def frame(spark, table):
    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", 200)
    return spark.createDataFrame(table)


def records(frame):
    return sorted(row.record for row in frame.collect())


def matched_records(*arguments):
    findings = command_report(*arguments)["findings"]
    matched = [finding["record"] for finding in findings if "other" in finding]
    assert matched
    return matched


def test_check_gives_the_commands_codes_however_rows_are_batched(spark, frame, corpus):
    checked = sudokulint.spark.check(frame, unique_solution=True)
    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", 1)
    rows, expected = sorted(checked.collect(), key=lambda row: row.record), corpus.report
    assert checked.columns == [*frame.columns, "valid", "codes"]
    assert [row.codes for row in rows] == codes_by_row(expected)
    assert sum(row.valid for row in rows) == expected["totals"]["valid"]


def test_check_adds_the_ratings(spark):
    puzzles = [*sudokulint.generate(30, seed=1, mode="minimal"), "." * 81]
    frame = spark.createDataFrame(enumerate(puzzles), "id int, puzzle string")
    rows = sudokulint.spark.check(frame, rate=True).orderBy("id").collect()
    assert [row.rating for row in rows] == [*sudokulint.rate(puzzles[:-1]).tolist(), None]
    assert rows[-1].codes == ["multiple-solutions"]


@pytest.mark.parametrize("match", ["exact", "isomorphic", "solution"])
def test_duplicates_are_the_commands(frame, corpus, match):
    expected = matched_records("--duplicates", f"--match={match}", corpus.path)
    if match == "isomorphic":
        repeats = sudokulint.spark.duplicates(frame.repartition(5), order_by="record")
    else:
        repeats = sudokulint.spark.duplicates(frame, column="puzzle", match=match)
    assert records(repeats) == expected


def test_overlap_is_the_commands(frame, table, tmp_path):
    pyarrow.csv.write_csv(table[:500], tmp_path / "train.csv")
    pyarrow.csv.write_csv(table[500:], tmp_path / "test.csv")
    ignore = "bad-length,bad-symbol"
    expected = matched_records(
        "--against", tmp_path / "train.csv", f"--ignore={ignore}", tmp_path / "test.csv"
    )
    train = frame.where("record <= 500").withColumnRenamed("puzzle", "quiz")
    test = frame.where("record > 500")
    leaked = sudokulint.spark.overlap(test, train, column="puzzle", ignore=ignore)
    assert leaked.columns == [*frame.columns, "canonical"]
    assert [record - 500 for record in records(leaked)] == expected
    with pytest.raises(Exception, match="a row of `against` is bad-"):
        sudokulint.spark.overlap(test, train).collect()


@pytest.mark.parametrize(("other", "cause"), [(CONFLICT, "no row"), ("." * 81, "81 cells")])
def test_overlap_needs_something_to_compare(spark, other, cause):
    ours, theirs = (spark.createDataFrame(pa.table({"puzzle": [grid]})) for grid in (GOOD, other))
    with pytest.raises(sudokulint.Error, match=cause):
        sudokulint.spark.overlap(ours, theirs)
    assert sudokulint.spark.overlap(ours, theirs, allow_empty=True).count() == 0


def test_lists_nulls_and_other_columns_pass_through(spark):
    cells = [int(mark) for mark in GOOD.replace(".", "0")]
    frame = spark.createDataFrame(pa.table({"board": [cells, None, cells[1:]]}))
    frame = frame.selectExpr("*", "timestamp'2020-01-01' as made", "map('a', 1.5) as tags")
    rows = sudokulint.spark.check(frame).collect()
    assert [row.codes for row in rows] == [[], ["bad-record"], ["bad-length"]]
    assert [row[:3] for row in rows] == [row[:] for row in frame.collect()]


def test_latin_squares_match_or_fail_for_their_budget(spark):
    squares = ["1234214334124321", "1234234134124123", "2143123434124321"]
    frame = spark.createDataFrame(pa.table({"puzzle": squares, "record": [1, 2, 3]}))
    assert records(sudokulint.spark.duplicates(frame, kind="latin", match="main-class")) == [3]
    with pytest.raises(Exception, match="a row is undecided"):
        sudokulint.spark.duplicates(frame, kind="latin", budget=1).collect()


def test_mistakes_fail_on_the_driver(frame):
    with pytest.raises(sudokulint.Error, match="no such column"):
        sudokulint.spark.check(frame, column="absent")
    with pytest.raises(sudokulint.Error, match="no canonical form"):
        sudokulint.spark.duplicates(frame, kind="row-latin")
    with pytest.raises(TypeError, match="for Spark"):
        sudokulint.check(frame)
