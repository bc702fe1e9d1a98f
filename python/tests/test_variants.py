"""Variant rules, from keywords and from the columns of each kind of table."""

import json

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sudokulint

SOLVED = "1234341221434321"
CELLS = [[0, 1], [2, 3], [4, 8], [5, 6], [7, 11], [9, 10], [12, 13], [14, 15]]
JIGSAW, REGIONS = "..........34..42", "ABBBAABCADCCDDDC"


def killer(first_sum, cell=lambda index: index):
    sums = [first_sum, 7, 5, 5, 5, 5, 7, 3]
    cages = [
        {"sum": total, "cells": [cell(index) for index in cells]}
        for total, cells in zip(sums, CELLS, strict=True)
    ]
    return {"cages": cages, "solution": SOLVED}


def tables(records, tmp_path):
    table, path = pa.Table.from_pylist(records), tmp_path / "table.parquet"
    pq.write_table(table, path)
    pd.DataFrame(records).to_csv(tmp_path / "table.csv", index=False)
    frames = [pd.DataFrame(records), pd.read_parquet(path), pl.from_arrow(table)]
    return [records, table, *frames, path, tmp_path / "table.csv"]


@pytest.mark.parametrize(
    "cell",
    [
        lambda index: index,
        lambda index: [index // 4 + 1, index % 4 + 1],
        lambda index: {"row": index // 4, "col": index % 4},
    ],
)
def test_cages_are_read_from_every_table(cell, tmp_path):
    for table in tables([killer(3, cell), killer(4, cell), killer(3, cell)], tmp_path):
        report = sudokulint.check(table, solvable=True, strict=True)
        found = [(finding["record"], finding["code"]) for finding in report.findings]
        assert found == [(2, "solution-conflict"), (2, "no-solution")], type(table)


@pytest.mark.parametrize(
    "regions",
    [
        REGIONS,
        [ord(label) for label in REGIONS],
        [[ord(label) for label in REGIONS[row : row + 4]] for row in range(0, 16, 4)],
        [[index for index in range(16) if REGIONS[index] == label] for label in "ABCD"],
    ],
)
def test_regions_are_read_from_every_table(regions, tmp_path):
    records = [{"puzzle": JIGSAW, "regions": regions}, {"puzzle": JIGSAW, "regions": None}]
    for table in tables(records, tmp_path):
        assert sudokulint.is_valid(table, unique_solution=True).tolist() == [True, False]


def test_keywords_give_the_rules_of_all_records():
    empty = ["." * 16]
    assert sudokulint.count_solutions(empty, 1000, rules="diagonal").tolist() == [48]
    assert sudokulint.count_solutions(empty, 1000, rules=["diagonal", "anti-king"]).tolist() == [0]
    assert sudokulint.count_solutions([JIGSAW], regions=REGIONS).tolist() == [1]
    made = sudokulint.generate(3, seed=1, rules="anti-knight", mode="minimal")
    assert sudokulint.is_valid(made, rules="anti-knight", minimal=True).all()
    assert not sudokulint.is_valid(made, unique_solution=True).any()


def test_a_rule_that_is_not_checked_is_undecided():
    records = [{"puzzle": SOLVED, "variant": "thermo"}]
    assert sudokulint.count_solutions(records).tolist() == [sudokulint.UNDECIDED]


def test_grade_obeys_the_keywords_and_a_game_id():
    assert sudokulint.grade("." * 16, SOLVED).solved
    wrong = sudokulint.grade("." * 16, SOLVED, rules="diagonal")
    assert (wrong.code, wrong.right_blanks) == ("solution-conflict", 8)
    assert sudokulint.grade("2x2x:p", SOLVED).code == "solution-conflict"


def test_the_key_of_a_variant_has_its_rules():
    clues = "1" + "." * 15
    table = pa.table({"puzzle": [clues] * 3, "variant": ["diagonal", "X", "classic"]})
    keys = sudokulint.check_batch(table, canonical=True, match="exact")["canonical"].to_pylist()
    assert keys == [f"{clues}|85e981f4cd20aeceaf336f4d8172f92a"] * 2 + [clues]


@pytest.mark.spark
def test_spark_settles_the_rules_on_the_driver(spark):
    import sudokulint.spark

    # By itself, this cage might count from 0 or from 1.
    doubtful = {"cages": [{"sum": 5, "cells": [5, 6]}], "solution": SOLVED}
    records = [killer(3), killer(4), doubtful, killer(3)]
    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", 1)
    lines = spark.sparkContext.parallelize([json.dumps(record) for record in records], 1)
    frame = spark.read.json(lines)
    codes = [row.codes for row in sudokulint.spark.check(frame).collect()]
    assert codes == [[], ["solution-conflict"], [], []]
    assert sudokulint.spark.duplicates(frame, match="exact").count() == 1
