import pickle
import warnings

import pytest

import sudokulint
from support import GOOD, SOLUTION

pytestmark = pytest.mark.filterwarnings("error::sudokulint.InputWarning")

CALLS = {
    "check": sudokulint.check,
    "solutions": lambda path, **options: sudokulint.check([GOOD] * 2, solutions=path, **options),
    "against": lambda path, **options: sudokulint.check([GOOD], against=path, **options),
    "is_valid": sudokulint.is_valid,
    "count_solutions": sudokulint.count_solutions,
    "solve": sudokulint.solve,
    "canonical": sudokulint.canonical,
    "score": lambda path, **options: sudokulint.score(path, [SOLUTION] * 2, **options),
}


@pytest.fixture
def joined(tmp_path):
    """A file that lost a line end, which left a grid in a remark."""
    path = tmp_path / "joined.txt"
    path.write_text(f"{SOLUTION}\n{SOLUTION} #easy{GOOD}\n")
    return path


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_every_function_warns_once_from_the_callers_line(call, joined):
    with pytest.warns(sudokulint.InputWarning, match="joined.txt") as issued:
        call(joined)
    assert [(w.message.code, w.filename) for w in issued] == [("unchecked-grids", __file__)]

    call(joined, strict=True, ignore="unchecked-grids")
    with (
        warnings.catch_warnings(action="ignore"),
        pytest.raises(sudokulint.Error, match="`strict` fails on the warning unchecked-grids"),
    ):
        call(joined, strict=True)


def test_results_hold_their_warnings(joined):
    with pytest.warns(sudokulint.InputWarning):
        report = sudokulint.check(joined)
    assert report.passed
    assert [warning["code"] for warning in pickle.loads(pickle.dumps(report)).warnings] == [
        "unchecked-grids"
    ]
    with pytest.warns(sudokulint.InputWarning, match="unread-puzzles"):
        score = sudokulint.score([GOOD, GOOD, GOOD[1:]], [SOLUTION] * 3)
    assert [warning["code"] for warning in score.warnings] == ["unread-puzzles"]


def test_a_strict_check_raises_with_its_report_and_keeps_nothing(joined, tmp_path):
    with pytest.warns(sudokulint.InputWarning), pytest.raises(sudokulint.Error) as raised:
        sudokulint.check(joined, strict=True, keep=tmp_path / "kept.txt")
    assert (raised.value.report.totals["valid"], len(raised.value.report.warnings)) == (2, 1)
    assert list(tmp_path.iterdir()) == [joined]


def test_references_in_memory_must_leave_something_to_compare():
    with pytest.raises(sudokulint.Error, match="`against` has nothing to compare"):
        sudokulint.check([GOOD], against=["." * 81])
    assert sudokulint.check([GOOD], against=["." * 81], allow_empty=True).passed
