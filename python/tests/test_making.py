from fractions import Fraction

import numpy as np
import pytest

import sudokulint
from support import command


def test_generate_gives_the_commands_bytes(tmp_path):
    arguments = ["generate", "--count=30", "--seed=5", "--box=2x3", "--clues=12..14"]
    options = {"box": (2, 3), "clues": (12, 14)}
    assert sudokulint.generate(30, 5, **options) == command(*arguments).stdout.splitlines()
    pairs = command(*arguments, "--with-solutions", "--corrupt=0.5").stdout
    options |= {"with_solutions": True, "corrupt": 0.5}
    columns = sudokulint.generate(30, 5, **options)
    assert list(map(",".join, zip(*columns.values(), strict=True))) == pairs.splitlines()[1:]
    sudokulint.generate(30, 5, output=tmp_path / "pairs.csv", **options)
    assert (tmp_path / "pairs.csv").read_text() == pairs


def test_generate_draws_a_seed():
    assert sudokulint.generate(1) != sudokulint.generate(1)
    assert sudokulint.generate(0) == []


def test_construct_takes_rows_text_and_a_box():
    rows = [[3, 1, 5], [4, 2, 6], [7, 9, 8]]
    printed = command("construct", "--matrix=3 1 5; 4 2 6; 7 9 8").stdout
    for matrix in (rows, np.array(rows), "3 1 5; 4 2 6; 7 9 8"):
        assert np.array_equal(sudokulint.construct(matrix), np.loadtxt(printed.splitlines()))
    magic = command("construct", "--box=4x4", "--magic", "--seed=2").stdout.splitlines()
    assert np.array_equal(sudokulint.construct(box="4x4", magic=True, seed=2), np.loadtxt(magic))
    assert sudokulint.construct([[10**30, 0.5]]).tolist() == [[10**30, 0.5], [0.5, 10**30]]


def test_classify_is_exact():
    square = np.array([[8, 1, 6], [3, 5, 7], [4, 9, 2]])
    assert "normal-magic" in sudokulint.classify(square)["classes"]
    assert sudokulint.classify(square / 10)["sum"] == Fraction(3, 2)
    assert sudokulint.classify(square * Fraction(1, 7))["sum"] == Fraction(15, 7)
    assert sudokulint.classify([[1, 1], [1, 1]]) == {"order": 2, "classes": [], "sum": None}


@pytest.mark.parametrize(
    "call",
    [
        lambda: sudokulint.construct(),
        lambda: sudokulint.construct([[1, 2]], box="2x2"),
        lambda: sudokulint.construct([[1, 1]]),
        lambda: sudokulint.construct(box="2x3", magic=True),
        lambda: sudokulint.classify([[1, 2], [3]]),
        lambda: sudokulint.classify([[1, 2]]),
        lambda: sudokulint.generate(1, corrupt=2),
    ],
)
def test_impossible_requests_are_errors(call):
    with pytest.raises(sudokulint.Error):
        call()
