"""Validate Sudoku and Latin-square corpora as fast as they can be read.

`check` gives a report on files or on data in memory. `is_valid`, `count_solutions`, `solve`,
`rate`, `canonical`, `score` and `check_batch` give a result for each record, and `grade` for one
answer. `export` and `split` write a corpus to other files. Spark is in `sudokulint.spark`.
"""

import importlib
from typing import TYPE_CHECKING

from ._native import MALFORMED, UNDECIDED, VERSION

if TYPE_CHECKING:
    from ._batches import check_batch, settle
    from ._check import check
    from ._errors import Error, InputWarning
    from ._grading import grade, score
    from ._making import classify, construct, generate
    from ._native import Grade
    from ._records import canonical, count_solutions, is_valid, rate, solve
    from ._results import Report, Score
    from ._tables import export, split
else:
    # Importing NumPy takes longer than most runs of the command, which does not need it.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        for part in (
            "_batches",
            "_check",
            "_errors",
            "_grading",
            "_making",
            "_records",
            "_results",
            "_tables",
        ):
            names = vars(importlib.import_module(f".{part}", __name__))
            globals().update({public: names[public] for public in __all__ if public in names})
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = VERSION

__all__ = [
    "MALFORMED",
    "UNDECIDED",
    "Error",
    "Grade",
    "InputWarning",
    "Report",
    "Score",
    "canonical",
    "check",
    "check_batch",
    "classify",
    "construct",
    "count_solutions",
    "export",
    "generate",
    "grade",
    "is_valid",
    "rate",
    "score",
    "settle",
    "solve",
    "split",
]
