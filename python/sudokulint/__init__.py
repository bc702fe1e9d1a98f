"""Validate Sudoku and Latin-square corpora as fast as they can be read.

`check` gives a report on files or on data in memory. `is_valid`, `count_solutions`, `solve`,
`canonical`, `score` and `check_batch` give a result for each record. Spark is in
`sudokulint.spark`.
"""

from ._batches import check_batch, settle
from ._check import check
from ._errors import Error
from ._making import classify, construct, generate
from ._native import MALFORMED, UNDECIDED, VERSION
from ._records import canonical, count_solutions, is_valid, score, solve
from ._results import Report, Score

__version__ = VERSION

__all__ = [
    "MALFORMED",
    "UNDECIDED",
    "Error",
    "Report",
    "Score",
    "canonical",
    "check",
    "check_batch",
    "classify",
    "construct",
    "count_solutions",
    "generate",
    "is_valid",
    "score",
    "settle",
    "solve",
]
