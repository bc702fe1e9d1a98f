"""Parsed JSON is read as its file is, and the options for uneven records hold in memory."""

import io
import json
import textwrap

import pandas as pd
import pyarrow as pa
import pytest

import sudokulint
from support import CONFLICT, GOOD, SOLUTION, as_array, command_report

LINES = sudokulint.generate(6, seed=5, blank="0")
LINES[4] = "77" + LINES[4][2:]
BOARDS = as_array(LINES).reshape(-1, 9, 9).tolist()
RECORDS = [{"id": index, "puzzle": line} for index, line in enumerate(LINES)]

BANKS = {
    "levels": {"easy": LINES[:2], "hard": LINES[2:]},
    "even-levels": {"easy": LINES[:3], "hard": LINES[3:]},
    "levels-of-boards": {"easy": BOARDS[:3], "hard": BOARDS[3:]},
    "levels-of-records": {"easy": RECORDS[:3], "hard": RECORDS[3:]},
    "ids": dict(enumerate(LINES)),
    "ids-of-boards": dict(enumerate(BOARDS)),
    "ids-of-flat-boards": dict(enumerate(as_array(LINES).tolist())),
    "ids-of-records": dict(enumerate(RECORDS)),
    "both": {"easy": {"a": LINES[0]}, "hard": dict(enumerate(LINES[1:]))},
    "wrapped": {"version": 2, "puzzles": RECORDS},
    "lists-in-records": [
        {"level": "easy", "puzzles": LINES[:3]},
        {"level": "hard", "puzzles": LINES[3:]},
    ],
    "several-to-a-record": [
        {"date": "2030-01-01", "easy": easy, "hard": hard}
        for easy, hard in zip(LINES[::2], LINES[1::2], strict=True)
    ],
    "json-in-strings": [{"game": json.dumps(record)} for record in RECORDS],
    "levels-with-size-lines": {
        level: ["\n".join(["9", *textwrap.wrap(line, 9)]) for line in lines]
        for level, lines in [("easy", LINES[:3]), ("hard", LINES[3:])]
    },
    "cell-objects": [
        {"board": [[{"value": cell} for cell in row] for row in board]} for board in BOARDS
    ],
}


@pytest.mark.parametrize("form", BANKS)
def test_a_bank_has_the_findings_of_its_file(form, tmp_path):
    (tmp_path / "bank.json").write_text(json.dumps(BANKS[form]))
    expected, report = command_report(tmp_path / "bank.json"), sudokulint.check(BANKS[form])
    assert (report.totals, report.counts) == (expected["totals"], expected["counts"])
    assert (report.totals["valid"], report.totals["invalid"], report.warnings) == (5, 1, [])


def test_a_bank_is_grouped_by_its_keys():
    groups = sudokulint.check(BANKS["levels"], group_by="@key").to_dict()["groups"]
    assert "easy" in str(groups)
    assert sudokulint.is_valid(BANKS["levels"]).tolist() == [row != 4 for row in range(6)]


def test_a_level_may_be_an_iterator():
    bank = {"version": 1, "easy": [GOOD], "hard": iter([CONFLICT])}
    assert sudokulint.is_valid(bank).tolist() == [True, False]


def test_ids_of_pairs_are_a_bank():
    bank = {"p1": [GOOD, SOLUTION], "p2": [CONFLICT, SOLUTION], "p3": [GOOD, SOLUTION]}
    assert sudokulint.is_valid(bank).tolist() == [True, False, True]


def test_each_item_of_a_list_may_have_an_array():
    class Tensor:
        def __init__(self, array):
            self.array = array

        def __array__(self, dtype=None, copy=None):
            return self.array

    boards = [Tensor(board) for board in as_array([GOOD, CONFLICT])]
    assert sudokulint.is_valid(boards).tolist() == [True, False]


def test_columns_without_known_names_are_no_bank():
    columns = {"a": [GOOD, CONFLICT], "b": [SOLUTION] * 2}
    assert sudokulint.is_valid(columns).tolist() == [True, False]
    cells = as_array([GOOD] * 15 + [CONFLICT]).T.tolist()
    columns = {f"c{index}": column for index, column in enumerate(cells)}
    assert sudokulint.is_valid(columns).tolist() == [True] * 15 + [False]


def mixed():
    lines = [line for size in (4, 6, 9) for line in sudokulint.generate(3, seed=1, size=size)]
    return [*lines, CONFLICT, GOOD[1:]], [[]] * 9 + [["row-conflict"], ["bad-length"]]


def test_each_record_has_its_own_order():
    lines, codes = mixed()
    for data in (lines, pa.array(lines), pd.DataFrame({"id": range(11), "puzzle": lines})):
        assert sudokulint.is_valid(data, size="mixed").tolist() == [not own for own in codes]
    solved = sudokulint.solve(lines, size="mixed")
    assert [len(line or "") for line in solved] == [16] * 3 + [36] * 3 + [81] * 3 + [0] * 2
    report = sudokulint.check(lines[:5], size="mixed", against=lines[4:9])
    assert report.counts == {"overlap-duplicate": 1}
    assert sudokulint.is_valid(as_array([GOOD, CONFLICT]), size="mixed").tolist() == [True, False]


@pytest.mark.parametrize("rows", [1, 2, 11])
def test_settled_options_hold_for_batches_of_any_order(rows):
    lines, codes = mixed()
    table = pa.table({"puzzle": lines})
    options = sudokulint.settle(table, size="mixed")
    batches = [sudokulint.check_batch(batch, **options) for batch in table.to_batches(rows)]
    assert pa.Table.from_batches(batches)["codes"].to_pylist() == codes


@pytest.mark.parametrize("size", [4, 9])
def test_zeros_are_restored_to_integers_but_not_to_floats(size):
    made = sudokulint.generate(20, seed=1, size=size, blank="0", with_solutions=True)
    assert any(line.startswith("0") for line in made["puzzle"])
    text = pd.DataFrame(made).to_csv(index=False)
    frame = pd.read_csv(io.StringIO(text), converters=dict.fromkeys(range(2), int))
    column = frame["puzzle"]
    nullable = column.astype("Int64" if size == 4 else object)
    for data in (frame, frame.astype(str), column, nullable, column.to_numpy(), column.tolist()):
        assert sudokulint.canonical(data, restore_zeros=True) == sudokulint.canonical(made)
    overlap = sudokulint.check(made, against=frame, restore_zeros=True, match="exact")
    assert overlap.counts == {"overlap-duplicate": 20}
    with pytest.raises(sudokulint.Error, match="dtype=str"):
        sudokulint.check(frame.astype(float), restore_zeros=True)


@pytest.mark.parametrize(("blank", "codes"), [("0", []), (".", ["bad-length"])])
def test_a_batch_has_its_zeros_restored_only_if_the_whole_has(blank, codes):
    table = pa.table({"puzzle": [GOOD.replace(".", blank)] * 5 + [SOLUTION[1:]]})
    options = sudokulint.settle(table, restore_zeros=True)
    assert sudokulint.check_batch(table[5:], **options)["codes"].to_pylist() == [codes]
