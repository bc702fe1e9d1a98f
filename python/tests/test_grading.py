"""`grade`, and `score` on what models write."""

import concurrent.futures
import json
import multiprocessing
import pickle
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sudokulint
from sudokulint import grade

CORPUS = sudokulint.generate(12, seed=15, mode="unique", with_solutions=True, threads=1)
PUZZLES, SOLUTIONS = CORPUS["puzzle"], CORPUS["solution"]
PUZZLE, RIGHT = PUZZLES[0], SOLUTIONS[0]
# Every third answer has two cells exchanged.
ANSWERS = [it if n % 3 else it[1] + it[0] + it[2:] for n, it in enumerate(SOLUTIONS)]
EXPECTED = [n % 3 > 0 for n in range(12)]


def rows(grid):
    return "\n".join(" ".join(grid[start : start + 9]) for start in range(0, 81, 9))


def board(grid):
    return np.array([int(cell) for cell in grid.replace(".", "0")]).reshape(9, 9)


PROMPTS = [f"Solve this Sudoku:\n{rows(puzzle)}\nUse tags." for puzzle in PUZZLES]
REPLIES = [f"Maybe\n{rows(RIGHT)}\nNo: <answer>{rows(answer)}</answer>" for answer in ANSWERS]
CHATS = [
    [{"role": "user", "content": prompt}, {"role": "assistant", "content": reply}]
    for prompt, reply in zip(PROMPTS, REPLIES, strict=True)
]


def fields(result):
    return result.solved, result.blanks, result.right_blanks, result.code


@pytest.mark.parametrize("size", [4, 6, 9, 16])
def test_grade_agrees_with_score(size, tmp_path):
    corpus = sudokulint.generate(40, seed=size, mode="partial", size=size, with_solutions=True)
    dice, answers = random.Random(size), []
    for puzzle, solution in zip(corpus["puzzle"], corpus["solution"], strict=True):
        place = dice.randrange(len(solution))
        changed = solution[:place] + dice.choice(["", "1", ".", "!", "12"]) + solution[place + 1 :]
        answers.append(dice.choice([solution, changed, changed, puzzle, corpus["solution"][0]]))
    sudokulint.score(corpus["puzzle"], answers, results=tmp_path / "rows.jsonl")
    written = map(json.loads, (tmp_path / "rows.jsonl").read_text().splitlines())
    expected = [(it["solved"], it["blanks"], it["right_blanks"], it["code"]) for it in written]
    assert list(map(fields, map(grade, corpus["puzzle"], answers))) == expected
    assert len({code for *_, code in expected}) > 3


@pytest.mark.parametrize(
    "form",
    [
        str,
        str.encode,
        rows,
        board,
        lambda grid: board(grid).tolist(),
        lambda grid: board(grid).ravel().astype(np.float32),
        lambda grid: tuple(rows(grid).split("\n")),
    ],
)
@pytest.mark.parametrize("extract", [False, True])
def test_grade_takes_grids_as_programs_hold_them(form, extract):
    blanks = PUZZLE.count(".")
    assert fields(grade(form(PUZZLE), form(RIGHT), extract)) == (True, blanks, blanks, None)
    assert grade(form(PUZZLE), form(PUZZLE), extract).code == "solution-incomplete"


def test_prose_needs_extract():
    assert grade(PUZZLES[1], REPLIES[1]).code == "solution-malformed"
    assert [
        grade(*it, extract=True).solved for it in zip(PROMPTS, REPLIES, strict=True)
    ] == EXPECTED
    assert [grade(chat, chat, extract=True).solved for chat in CHATS] == EXPECTED
    assert grade(PUZZLE, {"role": "assistant", "content": f"It is {RIGHT}."}, extract=True)
    assert grade(PUZZLE, f"A={RIGHT}; B={PUZZLE}", extract_pattern=r"A=(\d+)")
    assert not grade(PUZZLE, RIGHT, extract_pattern=r"A=(\d+)")
    assert fields(grade("Solve the usual one.", RIGHT, extract=True)) == (False, 0, 0, "bad-length")


def test_an_answer_has_no_say_in_the_symbols():
    from_zero = "".join(str(int(cell) - 1) for cell in RIGHT)
    assert not grade(PUZZLE, from_zero)
    assert grade("0...23..1.3....0", "0123230110323210", symbols="0123")


def test_options_reach_the_rules():
    assert grade("1..2.....", "132213321", kind="latin")
    assert not grade("1" + "." * 15, "1234234134124123")
    assert grade("1" + "." * 15, "1234234134124123", kind="latin")
    with pytest.raises(sudokulint.Error, match="unclosed group"):
        grade(PUZZLE, RIGHT, extract_pattern="(")
    for name in ("column", "threads"):
        with pytest.raises(TypeError, match=f"unexpected keyword argument '{name}'"):
            grade(PUZZLE, RIGHT, **{name: 1})


@pytest.mark.parametrize(
    "piece",
    [
        "",
        "\ud800",
        "\0",
        "1",
        "1 ",
        "1\n",
        "[",
        "[[1,",
        "<answer>",
        "\\boxed{",
        '[{"role":',
        "| ",
        "é",
    ],
)
def test_no_text_raises(piece):
    for text in [piece, piece * 5000, (piece * 2**19)[: 2**19], piece * (2**20 + 1)]:
        for extract in [False, True]:
            assert fields(grade(PUZZLE, text, extract))[::2] == (False, 0)
    assert grade(PUZZLE, None).code == grade(PUZZLE, float("nan")).code == "solution-malformed"


def graded(index):
    return grade(PROMPTS[index], REPLIES[index], extract=True)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_grades_cross_threads_and_forked_workers():
    expected = list(map(graded, range(12)))
    with concurrent.futures.ThreadPoolExecutor(4) as threads:
        assert list(threads.map(graded, range(12))) == expected
    with multiprocessing.get_context("fork").Pool(2) as workers:
        assert workers.map(graded, range(12)) == expected
    assert fields(pickle.loads(pickle.dumps(expected[0]))) == fields(expected[0])
    assert expected[0] != expected[1]


@pytest.mark.parametrize("form", [list, pd.DataFrame, pa.Table.from_pylist, "parquet"])
def test_chats_are_read_from_tables(form, tmp_path):
    records = [{"messages": chat} for chat in CHATS]
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "chats.parquet")
    table = tmp_path / "chats.parquet" if form == "parquet" else form(records)
    score = sudokulint.score(table, prediction_column="messages", extract=True, strict=True)
    assert score.is_solved.tolist() == EXPECTED
    assert sudokulint.is_valid(table, extract=True).tolist() == EXPECTED
    assert sudokulint.check(PUZZLES, against=table, extract=True).counts == {
        "overlap-duplicate": 12
    }


def test_settled_options_extract_in_every_batch():
    table = pa.Table.from_pylist([{"messages": chat} for chat in CHATS])
    options = sudokulint.settle(table, extract=True)
    batches = [sudokulint.check_batch(it, **options) for it in table.to_batches(max_chunksize=5)]
    assert [valid for batch in batches for valid in batch["valid"].to_pylist()] == EXPECTED


@pytest.mark.parametrize("count", [2, 3])
def test_lists_of_answers_are_samples(count):
    samples = [[reply, *["I give up now."] * (count - 1)] for reply in REPLIES]
    for predictions in [samples, pd.DataFrame({"responses": samples}), pa.array(samples)]:
        score = sudokulint.score(PROMPTS, predictions, extract=True)
        assert (score.records, score.solved, score.samples) == (12, 8, 12 * count)
        assert score.is_solved.reshape(12, count)[:, 0].tolist() == EXPECTED
        assert score.pass_at == pytest.approx({k: 2 / 3 * k / count for k in range(1, count + 1)})


def test_tables_are_joined_by_id():
    puzzles = pd.DataFrame({"id": range(12), "puzzle": PUZZLES})
    answers = pd.DataFrame({"id": np.arange(12.0), "prediction": ANSWERS})[::-1]
    assert sudokulint.score(puzzles, answers).is_solved.tolist() == EXPECTED
    assert sudokulint.score(puzzles, answers, id_column="none").solved == 0


@pytest.mark.parametrize(("channels", "first"), [(9, -1), (10, 0), (11, 1)])
@pytest.mark.parametrize("dtype", [np.float16, np.float64, np.int8])
def test_logits_are_read_by_argmax(channels, first, dtype):
    marks = np.eye(channels)[np.stack([board(answer) for answer in ANSWERS]) + first]
    logits = (marks * 9 + np.random.default_rng(1).normal(size=marks.shape)).astype(dtype)
    for array in [logits, logits.reshape(12, 81, channels), np.moveaxis(logits, -1, 1)]:
        assert sudokulint.score(PUZZLES, array).is_solved.tolist() == EXPECTED
