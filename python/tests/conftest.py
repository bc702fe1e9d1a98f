import csv
import os
import sys
from types import SimpleNamespace

import pytest

import sudokulint
from support import command_report, transposed


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Columns with every kind of fault, the same as a file, and the command's report on that."""
    columns = sudokulint.generate(1500, seed=8, with_solutions=True, corrupt=0.05, clues=(30, 40))
    puzzles, solutions = columns["puzzle"], columns["solution"]
    # Alone in a batch, each of these would be detected as a good grid.
    for row in range(1100, 1500, 100):
        puzzles[row] = puzzles[row].replace(".", "_")
        puzzles[row + 1] = "1...34..2.4....1"
        puzzles[row + 2] = " ".join(puzzles[row + 2])
    for row in range(10, 1500, 100):
        puzzles[row] = puzzles[row][1:]
        puzzles[row + 1] = "?" + puzzles[row + 1][1:]
        solutions[row + 2] = solutions[row + 3]
        solutions[row + 4] = "." + solutions[row + 4][1:]
        puzzles[row + 5] = "." * 60 + puzzles[row + 5][60:]
        puzzles[row + 30], solutions[row + 30] = puzzles[row // 3], solutions[row // 3]
        puzzles[row + 31] = transposed(puzzles[row // 3 + 1])
        puzzles[row + 32] = solutions[row + 32] = solutions[row // 3 + 2]
    columns["level"] = [row % 3 for row in range(len(puzzles))]

    path = tmp_path_factory.mktemp("corpus") / "corpus.csv"
    with path.open("w", newline="") as file:
        rows = [columns, *zip(*columns.values(), strict=True)]
        csv.writer(file, lineterminator="\n").writerows(rows)
    report = command_report("--unique-solution", path)
    assert len(report["counts"]) >= 8
    return SimpleNamespace(columns=columns, path=path, report=report)


@pytest.fixture(scope="session", params=["local[2]", "local-cluster[2,1,1024]"])
def spark(request, tmp_path_factory):
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.mktemp("spark")
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="localhost",
        PYSPARK_PYTHON=sys.executable,
    )
    # These runs are too short for the optimising compiler to pay.
    java_options = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": java_options,
        "spark.executor.extraJavaOptions": java_options,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "3",
        "spark.sql.warehouse.dir": str(folder),
        "spark.task.maxFailures": "1",
    }
    session = SparkSession.builder.master(request.param).config(map=settings).getOrCreate()
    assert session.sparkContext.master == request.param
    yield session
    session.stop()
