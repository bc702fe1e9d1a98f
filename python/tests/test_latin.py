import numpy as np
import pyarrow as pa
import pytest

import sudokulint

KLEIN, CYCLIC = "1234214334124321", "1234234134124123"
# Transposing these two full rows gives two full columns, which no isotopy does.
ROWS, COLUMNS = "12342143........", "12..21..34..43.."


def test_forms_are_equal_within_a_class():
    squares = [KLEIN, "2143123434124321", CYCLIC, ROWS, COLUMNS]
    for match, firsts in [("isotopic", [0, 0, 2, 3, 4]), ("main-class", [0, 0, 2, 3, 3])]:
        forms = sudokulint.canonical(squares, kind="latin", match=match)
        assert [forms.index(form) for form in forms] == firsts
        table = pa.table({"puzzle": squares})
        checked = sudokulint.check_batch(table, kind="latin", canonical=True, match=match)
        assert checked["canonical"].to_pylist() == forms


def test_an_array_of_order_32_has_its_isotopes_found():
    square = np.add.outer(np.arange(32), np.arange(32)) % 32 + 1
    random = np.random.default_rng(1)
    isotope = square[random.permutation(32)][:, random.permutation(32)]
    other = np.bitwise_xor.outer(np.arange(32), np.arange(32)) + 1
    report = sudokulint.check(np.stack([square, other, isotope]), kind="latin", duplicates=True)
    assert [(one["record"], one["code"]) for one in report.findings] == [(3, "isomorph")]


def test_a_spent_budget_gives_no_form():
    assert sudokulint.canonical([KLEIN], kind="latin", budget=1) == [None]
    table = pa.table({"puzzle": [KLEIN]})
    checked = sudokulint.check_batch(table, kind="latin", canonical=True, budget=1)
    assert checked["codes"].to_pylist() == [["undecided"]]


def test_only_a_level_of_forms_has_one():
    with pytest.raises(sudokulint.Error, match="no canonical form"):
        sudokulint.canonical([KLEIN], kind="latin", match="exact")
