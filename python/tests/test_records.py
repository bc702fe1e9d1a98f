import json

import numpy as np
import pyarrow as pa
import pytest

import sudokulint
from support import CASES, CONFLICT, GOOD, SOLUTION, as_array, codes_by_row, command, command_report


def printed(*arguments):
    """Return the command's lines, with None for a finding's code."""
    return [None if "-" in line else line for line in command(*arguments).stdout.splitlines()]


@pytest.mark.parametrize("threads", [1, 3])
def test_each_function_agrees_with_its_command(corpus, threads):
    columns, path = corpus.columns, corpus.path
    valid = sudokulint.is_valid(columns, unique_solution=True, threads=threads)
    assert valid.tolist() == [not codes for codes in codes_by_row(corpus.report)]
    assert sudokulint.solve(columns, threads=threads) == printed("solve", path)
    assert sudokulint.canonical(columns, threads=threads) == printed("canon", path)
    counts = [int(line or sudokulint.MALFORMED) for line in printed("solve", "--count=5", path)]
    assert sudokulint.count_solutions(columns, 5, threads=threads).tolist() == counts
    assert sudokulint.count_solutions(path, 5).tolist() == counts


def test_many_pieces_stay_in_order():
    faulty = np.random.default_rng(1).random(300_000) < 0.3
    lines = pa.array([GOOD, CONFLICT]).take(faulty.astype(int))
    assert np.array_equal(sudokulint.is_valid(lines, threads=4), ~faulty)
    boards = as_array([GOOD, CONFLICT])[faulty.astype(int)]
    assert np.array_equal(sudokulint.is_valid(boards, threads=4), ~faulty)


def test_a_spent_budget_is_no_count():
    assert sudokulint.count_solutions(["." * 81], 10**9, budget=10) == [sudokulint.UNDECIDED]
    with pytest.raises(ValueError, match="`limit`"):
        sudokulint.count_solutions([GOOD], 0)


def test_an_array_is_solved_in_its_own_shape_type_and_symbols():
    puzzles, expected = as_array([GOOD, CONFLICT]), as_array([SOLUTION, "0" * 16])
    solved = sudokulint.solve(puzzles.astype(np.int32).reshape(2, 4, 4))
    assert (solved.dtype, solved.shape) == (np.int32, (2, 4, 4))
    assert np.array_equal(solved.reshape(2, 16), expected)
    from_zero = sudokulint.solve(puzzles.astype(np.int8) - 1, symbols=range(4))
    assert np.array_equal(from_zero, expected.astype(np.int8) - 1)
    shifted = sudokulint.solve(puzzles + 1, symbols="2..5", blank=1)
    assert np.array_equal(shifted, np.where(expected, expected + 1, 0))


def test_no_records_give_no_results():
    for empty in ([], np.zeros((0, 9, 9), int), pa.array([], pa.string())):
        for function in (sudokulint.is_valid, sudokulint.solve, sudokulint.count_solutions):
            assert len(function(empty)) == 0


def test_a_file_that_is_cut_off_gives_no_results():
    with pytest.raises(sudokulint.Error, match="cut-short"):
        sudokulint.is_valid(CASES / "cut-short.txt.gz")


def test_score_agrees_with_the_command_and_with_itself(corpus):
    run = command(
        "score", corpus.path, "--prediction-column=solution", "--group-by=level", "--format=json"
    )
    expected = json.loads(run.stdout) | {"notes": None}
    expected["warnings"][0] |= {"path": "(data)", "line": None}
    with pytest.warns(sudokulint.InputWarning, match="unread-puzzles"):
        by_column = sudokulint.score(corpus.columns, prediction_column="solution", group_by="level")
    with pytest.warns(sudokulint.InputWarning, match="unread-puzzles"):
        paired = sudokulint.score(corpus.columns, corpus.columns["solution"], group_by="level")
    for score in (by_column, paired):
        assert score.to_dict() | {"notes": None} == expected
        assert 0 < score.is_solved.sum() == score.solved < score.records == len(score.is_solved)
        assert score.right_blanks.sum() / score.blanks.sum() == score.blank_accuracy


def test_score_needs_one_answer_a_puzzle():
    score = sudokulint.score(as_array([GOOD] * 3), [SOLUTION, None, "no idea"])
    assert score.is_solved.tolist() == [True, False, False]
    for answers in ([SOLUTION], [SOLUTION] * 3):
        with pytest.raises(sudokulint.Error, match=f"2 puzzles, but {len(answers)} answers"):
            sudokulint.score([GOOD] * 2, answers)
    with pytest.raises(sudokulint.Error, match="`predictions` or `prediction_column`"):
        sudokulint.score([GOOD])


@pytest.mark.parametrize("rows", [1, 64, 1500])
def test_settled_batches_of_any_size_get_the_commands_codes(corpus, rows):
    table = pa.table(corpus.columns)
    options = sudokulint.settle(table, unique_solution=True, threads=1)
    start = 1000 if rows == 1 else 0
    batches = [sudokulint.check_batch(part, **options) for part in table[start:].to_batches(rows)]
    checked, expected = pa.Table.from_batches(batches), codes_by_row(corpus.report)[start:]
    assert checked.drop_columns(["valid", "codes"]) == table[start:]
    assert checked["codes"].to_pylist() == expected
    assert checked["valid"].to_pylist() == [not codes for codes in expected]


@pytest.mark.parametrize(
    "options",
    [{"size": 16}, {"size": 6, "box": "3x2"}, {"symbols": "ABCD", "blank": "_"}, {"size": 36}],
)
def test_what_is_settled_reads_the_same_records(options):
    table = pa.table({"puzzle": sudokulint.generate(4, seed=1, mode="partial", **options)})
    settled = sudokulint.settle(table, box=options.get("box"))
    assert sudokulint.check_batch(table[:1], **settled)["codes"].to_pylist() == [[]]


@pytest.mark.parametrize("match", ["exact", "isomorphic", "solution"])
def test_keys_repeat_where_the_command_finds_a_match(corpus, match):
    checked = sudokulint.check_batch(pa.table(corpus.columns), canonical=True, match=match)
    first, repeats = {}, {}
    for record, key in enumerate(checked["canonical"].to_pylist(), 1):
        if key is not None and first.setdefault(key, record) != record:
            repeats[record] = first[key]
    findings = command_report("--duplicates", f"--match={match}", corpus.path)["findings"]
    assert repeats.keys() == {finding["record"] for finding in findings if "other" in finding}
    assert repeats


def test_check_batch_guards_its_columns():
    batch = pa.record_batch({"puzzle": [GOOD, CONFLICT]})
    checked = sudokulint.check_batch(batch, canonical=True, ignore="row-conflict")
    assert checked["valid"].to_pylist() == [True, True]
    assert checked["canonical"].to_pylist() == [*sudokulint.canonical([GOOD]), None]
    assert sudokulint.check_batch(batch[:0], canonical=True).schema == checked.schema
    with pytest.raises(sudokulint.Error, match="column valid already"):
        sudokulint.check_batch(checked)
    with pytest.raises(TypeError, match="RecordBatch"):
        sudokulint.check_batch([GOOD])


@pytest.mark.parametrize("name", ["is_valid", "count_solutions", "solve", "rate", "canonical"])
def test_the_keywords_of_a_corpus_are_refused(name):
    for keyword, value in {"allow_empty": False, "glob": "*.txt"}.items():
        with pytest.raises(TypeError, match=f"unexpected keyword argument '{keyword}'"):
            getattr(sudokulint, name)([GOOD], **{keyword: value})


def test_a_few_plain_boards_get_the_engines_verdicts():
    def outcome(boards, **options):
        try:
            return sudokulint.is_valid(boards, **options).tolist()
        except (sudokulint.Error, sudokulint.InputWarning) as error:
            return str(error)

    random = np.random.default_rng(14)
    lines = sudokulint.generate(300, seed=1, mode="partial", clues=(0, 81), blank="0", corrupt=0.3)
    sound = np.array([list(map(int, line)) for line in lines])
    odd = [sound > 0, np.maximum(sound - 1, 0), sound + 1, sound % 3]
    for boards in [sound, *(array.astype(np.uint8) for array in odd)]:
        for start in range(0, len(boards), 3):
            few = boards[start : start + random.integers(1, 4)]
            texts = ["".join(map(str, board)) for board in few]
            dotted = [text.replace("0", ".", random.choice([2, 81])) for text in texts]
            rows = [[list(text[at : at + 9]) for at in range(0, 81, 9)] for text in dotted]
            square = few.reshape(-1, 9, 9)
            for form in [
                few,
                square,
                few.tolist(),
                square.tolist(),
                [*square],
                texts,
                dotted,
                rows,
            ]:
                # Any option leaves the boards to the engine.
                assert outcome(form) == outcome(form, threads=1), form
