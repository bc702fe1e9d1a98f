"""Arrays in memory are read as the same arrays in a file are."""

import io

import numpy as np
import pytest

import sudokulint
from support import as_array, codes_by_row, command_report

MADE = sudokulint.generate(30, seed=3, mode="minimal", with_solutions=True)
PUZZLES, SOLUTIONS = as_array(MADE["puzzle"]), as_array(MADE["solution"])
PUZZLES[4, :2] = 7
VALID = [row != 4 for row in range(30)]


def one_hot(boards, first=1):
    return boards[..., None] == np.arange(first, 10)


class Tensor:
    """Has nothing but NumPy's protocol."""

    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


ARRAYS = {
    "floats": PUZZLES.astype("float32"),
    "halves": PUZZLES.reshape(-1, 1, 9, 9).astype(">f2"),
    "nan": np.where(PUZZLES == 0, np.nan, PUZZLES),
    "plus-one": PUZZLES + 1,
    "one-hot": one_hot(PUZZLES),
    "flat": one_hot(PUZZLES).reshape(30, -1).astype("float32"),
    "channels-first": one_hot(PUZZLES.reshape(-1, 9, 9), 0).transpose(0, 3, 1, 2),
    "pairs": np.stack([PUZZLES, SOLUTIONS], axis=1),
    "plus-one-pairs": np.stack([PUZZLES, SOLUTIONS], axis=1) + 1,
    "one-hot-pairs": one_hot(np.stack([PUZZLES, SOLUTIONS], axis=1)),
    "characters": PUZZLES.astype("U1"),
    "string-pairs": np.stack([PUZZLES, SOLUTIONS], axis=1).astype("S1").view("S81")[..., 0],
}


@pytest.mark.parametrize("form", ARRAYS)
def test_an_array_has_the_findings_of_its_file(form, tmp_path):
    np.save(tmp_path / "array.npy", ARRAYS[form])
    expected = codes_by_row(command_report(tmp_path / "array.npy"))
    assert [not codes for codes in expected] == VALID
    for data in (ARRAYS[form], Tensor(ARRAYS[form]), list(ARRAYS[form])):
        assert codes_by_row(sudokulint.check(data).to_dict()) == expected
        assert sudokulint.is_valid(data).tolist() == VALID


@pytest.mark.parametrize(
    ("form", "shape", "dtype"),
    [
        ("floats", (30, 81), "float32"),
        ("halves", (30, 1, 9, 9), ">f2"),
        ("one-hot", (30, 9, 9), "uint8"),
        ("pairs", (30, 9, 9), "uint8"),
    ],
)
def test_solutions_are_a_number_for_each_cell(form, shape, dtype):
    solved = sudokulint.solve(ARRAYS[form])
    assert (solved.shape, solved.dtype) == (shape, np.dtype(dtype))
    assert np.array_equal(solved.reshape(30, 81), SOLUTIONS * np.array(VALID)[:, None])


def test_strings_are_solved_as_strings():
    assert sudokulint.solve(ARRAYS["string-pairs"])[:4] == MADE["solution"][:4]


def test_one_hot_answers_are_graded():
    assert sudokulint.score(PUZZLES, one_hot(SOLUTIONS)).is_solved.tolist() == VALID


NAMED = {
    "plain": {"puzzles": PUZZLES, "solutions": SOLUTIONS},
    "plus-one": {"inputs": PUZZLES + 1, "labels": SOLUTIONS + 1},
    "one-hot": {"x": one_hot(PUZZLES), "y": SOLUTIONS},
    "flat": {"x": ARRAYS["flat"], "y": SOLUTIONS},
    "splits": {
        "x_train": PUZZLES[:20],
        "y_train": SOLUTIONS[:20],
        "x_test": PUZZLES[20:],
        "y_test": SOLUTIONS[20:],
        "seed": np.array(3),
    },
}


@pytest.mark.parametrize("form", NAMED)
def test_named_arrays_are_paired_as_in_an_npz(form, tmp_path):
    arrays, content = NAMED[form], io.BytesIO()
    np.savez(content, **arrays)
    (tmp_path / "data.npz").write_bytes(content.getvalue())
    expected = command_report(tmp_path / "data.npz")
    assert expected["totals"]["valid"] == 29
    assert "solution" in expected["checks"]
    tensors = {name: Tensor(array) for name, array in arrays.items()}
    with np.load(tmp_path / "data.npz") as stored:
        for data in (arrays, tensors, stored, np.load(io.BytesIO(content.getvalue()))):
            report = sudokulint.check(data)
            assert (report.totals, report.counts) == (expected["totals"], expected["counts"])
    assert sudokulint.check(PUZZLES[25:], against=arrays).counts == {"overlap-duplicate": 5}
