import csv
import html
import json
import pickle

import numpy as np
import pandas as pd
import pytest

import sudokulint
from sudokulint._keywords import CheckOptions
from support import CASES, CONFLICT, GOOD, SOLUTION, as_array, codes_by_row, command, command_report

with (CASES / "expected.tsv").open() as table:
    COMMAND_LINES = [row["arguments"] for row in csv.DictReader(table, delimiter="\t")]


def keywords(words):
    options, paths, words = {}, [], iter(words)
    for word in words:
        name = word.removeprefix("--").replace("-", "_")
        if word.startswith("--"):
            options[name] = CheckOptions.__annotations__[name] is bool or next(words)
        else:
            paths.append(CASES / word)
    return paths, options


@pytest.mark.parametrize("line", COMMAND_LINES)
def test_files_get_the_commands_report(line, monkeypatch):
    monkeypatch.chdir(CASES)
    paths, options = keywords(line.split())
    expected = command_report(*line.split())
    try:
        report = sudokulint.check([path.relative_to(CASES) for path in paths], **options)
        assert not expected["errors"]
    except sudokulint.Error as error:
        report = error.report
        assert expected["errors"]
    assert report.to_dict() | {"run": None} == expected | {"run": None}


def test_every_option_of_the_command_is_a_keyword():
    words = command("check", "--help").stdout.replace("[=", " ").split()
    options = {word[2:].replace("-", "_") for word in words if word.startswith("--")}
    options = {name for name in options if name.isidentifier()}
    assert options - CheckOptions.__annotations__.keys() == {"format", "quiet", "color", "help"}


def test_a_list_of_strings_is_paths_only_if_it_names_files():
    paths = [str(CASES / "clean.txt"), str(CASES / "row-only.txt")]
    assert [file["path"] for file in sudokulint.check(paths).to_dict()["files"]] == paths
    assert sudokulint.check([".", GOOD, "..", GOOD, GOOD]).counts == {"bad-length": 2}
    with pytest.raises(sudokulint.Error, match="absent") as raised:
        sudokulint.check(["absent.txt", *paths])
    assert raised.value.report.totals["records"] > 2


def test_a_report_shows_itself_and_travels():
    report = sudokulint.check([GOOD, CONFLICT, "<script>" * 2, GOOD])
    assert not report
    assert "row-conflict: 1 twice in row 1" in str(report)
    assert html.escape(report.to_html()) in report._repr_html_()
    assert "<script>" not in report.to_html()
    assert pickle.loads(pickle.dumps(report)).to_dict() == report.to_dict()


def test_a_table_is_sorted_grouped_and_reported_like_its_file(corpus, tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    report = sudokulint.check(
        pd.DataFrame(corpus.columns),
        duplicates=True,
        group_by="level",
        keep=ours,
        reject=ours.with_suffix(".bad"),
        report=[tmp_path / "report.json", tmp_path / "report.html"],
    ).to_dict()
    outputs = ["--keep", theirs, "--reject", theirs.with_suffix(".bad")]
    expected = command_report("--duplicates", "--group-by=level", *outputs, corpus.path)
    assert (report["groups"], report["counts"]) == (expected["groups"], expected["counts"])
    assert ours.read_text() == theirs.read_text()
    assert ours.with_suffix(".bad").read_text() == theirs.with_suffix(".bad").read_text()
    assert json.loads((tmp_path / "report.json").read_text()) == report
    assert (tmp_path / "report.html").read_text().startswith("<!DOCTYPE html>")


def test_solutions_may_be_in_memory():
    puzzles, solutions = [GOOD, GOOD], [SOLUTION, SOLUTION[::-1].replace("1", ".", 1)]
    for first, second in [(as_array, as_array), (list, as_array), (as_array, list)]:
        report = sudokulint.check(first(puzzles), solutions=second(solutions))
        assert (report.totals["valid"], report.counts["solution-incomplete"]) == (1, 1)
    assert sudokulint.check([GOOD], solutions=[SOLUTION] * 2).counts == {"record-count": 1}


def test_an_output_never_replaces_an_input(tmp_path):
    path = tmp_path / "grids.txt"
    path.write_text(SOLUTION)
    for puzzles, solutions in [(path, None), (path, [SOLUTION]), ([GOOD], path)]:
        with pytest.raises(sudokulint.Error, match="grids"):
            sudokulint.check(puzzles, solutions=solutions, reject=path)
    assert path.read_text() == SOLUTION


@pytest.mark.parametrize("form", [list, as_array, lambda lines: {"id": [1, 2], "quiz": lines}])
def test_references_may_be_in_memory(form):
    report = sudokulint.check(
        {"mine": [SOLUTION, GOOD]}, column="mine", against=form([CONFLICT, GOOD])
    )
    [finding] = report.findings
    assert (finding["code"], finding["record"]) == ("overlap-duplicate", 2)
    assert finding["other"]["record"] == 2


@pytest.mark.parametrize("fault", [None, "", "# remark", "123"])
def test_a_malformed_reference_is_an_error(fault):
    with pytest.raises(sudokulint.Error, match="against"):
        sudokulint.check([GOOD], against=[fault, SOLUTION, SOLUTION])


def test_an_array_is_read_like_its_npy_file(corpus, tmp_path):
    boards = as_array(corpus.columns["solution"])
    boards[[3, 1400], 80] = 10, 200
    np.save(tmp_path / "boards.npy", boards)
    expected = command_report("--complete", "--duplicates", tmp_path / "boards.npy")
    report = sudokulint.check(boards, complete=True, duplicates=True)
    assert codes_by_row(report.to_dict()) == codes_by_row(expected)
    assert report.counts.keys() == {"bad-symbol", "incomplete", "duplicate"}


def test_no_records_is_an_error_unless_allowed():
    for empty in ([], np.zeros((0, 81), np.uint8)):
        with pytest.raises(sudokulint.Error, match="`allow_empty`"):
            sudokulint.check(empty)
        assert sudokulint.check(empty, allow_empty=True).passed


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"uniqe_solution": True}, TypeError, "unique_solution"),
        ({"complete": "no"}, TypeError, "True or False"),
        ({"size": True}, TypeError, "`size`"),
        ({"clues": range(1, 9, 7)}, TypeError, "`clues`"),
        ({"threads": -1}, sudokulint.Error, "`threads`: expected a whole number"),
        ({"kind": "magic"}, sudokulint.Error, "row-latin"),
        ({"ignore": ["typo"]}, sudokulint.Error, "`ignore`"),
        ({"match": "exact"}, sudokulint.Error, "`match` needs `duplicates`"),
        ({"size": 4, "box": (3, 3)}, sudokulint.Error, "`box` means order 9"),
        ({"column": "absent"}, sudokulint.Error, "no such column"),
    ],
)
def test_wrong_options_are_named(options, error, message):
    with pytest.raises(error, match=message):
        sudokulint.check([GOOD], **options)


def test_a_range_of_clues_leaves_out_its_end_and_a_pair_does_not():
    assert sudokulint.check([GOOD], clues=(2, 6)).passed
    assert not sudokulint.check([GOOD], clues=range(2, 6)).passed


def test_a_file_of_settings_gets_the_commands_report(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(f"{GOOD}\n{GOOD}\n")
    (tmp_path / "sudokulint.toml").write_text("duplicates = true\n[[corpus]]\npaths = ['a.txt']\n")
    monkeypatch.chdir(tmp_path)
    expected = command_report("--all") | {"run": None}
    assert expected["counts"] == {"duplicate": 1}
    for options in ({"all": True}, {"config": "sudokulint.toml"}):
        assert sudokulint.check(**options).to_dict() | {"run": None} == expected
    assert sudokulint.check([GOOD] * 3, config="sudokulint.toml").counts == {"duplicate": 2}
