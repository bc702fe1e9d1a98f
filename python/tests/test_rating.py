import numpy as np
import pyarrow as pa
import pytest

import sudokulint
from support import CASES

LINES = (CASES.parent / "fixtures/rated.txt").read_text().splitlines()[1:]
PUZZLES = [line[:81] for line in LINES]
FULL = [[float(number) for number in line.split()[1].split("/")] for line in LINES]
RATINGS = [rating for rating, _, _ in FULL]


def test_rate_takes_text_arrays_and_arrow_and_gives_nan_where_there_is_no_rating():
    cells = np.array([[int(mark) for mark in text.replace(".", "0")] for text in PUZZLES])
    for source in (PUZZLES, cells.reshape(-1, 9, 9), pa.record_batch({"puzzle": PUZZLES})):
        assert sudokulint.rate(source).tolist() == RATINGS
    assert sudokulint.rate(PUZZLES, full=True, threads=1).tolist() == FULL
    ratings = sudokulint.rate([PUZZLES[0], "." * 81, None, PUZZLES[-1]], budget=300)
    assert np.isnan(ratings).tolist() == [False, True, True, True]
    assert sudokulint.rate([]).shape == (0,)
    with pytest.raises(sudokulint.Error, match="Sudoku is rated"):
        sudokulint.rate(["1...34..2.4....1"])


def test_a_batch_gets_a_column_of_ratings_and_the_codes():
    batch = pa.record_batch({"puzzle": [*PUZZLES, "." * 81]})
    checked = sudokulint.check_batch(batch, rate=True, rating=(1, 9))
    assert checked["rating"].to_pylist() == [*RATINGS, None]
    codes = [["rating"] if rating > 9 else [] for rating in RATINGS]
    assert checked["codes"].to_pylist() == [*codes, ["multiple-solutions"]]

    labelled = batch.append_column("rating", pa.array(["easy"] * len(batch)))
    assert sudokulint.check_batch(labelled, rating="1..").num_columns == 4
    with pytest.raises(sudokulint.Error, match="a column rating already"):
        sudokulint.check_batch(labelled, rate=True)


def test_generate_and_check_take_a_range_and_a_symmetry():
    wanted = {"rating": (4.2, 4.4), "symmetry": "rotational"}
    puzzles = sudokulint.generate(5, seed=1, **wanted)
    assert sum(sudokulint.check(puzzles, **wanted).to_dict()["ratings"].values()) == 5
    assert sudokulint.is_valid(puzzles, **wanted).all()
    assert sudokulint.is_valid(puzzles, rating=(None, np.float32(4.4))).all()
    assert not sudokulint.is_valid(puzzles, rating=(7.2, None)).any()
