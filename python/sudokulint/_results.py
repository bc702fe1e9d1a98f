"""What `check` and `score` return."""

import html
import json
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Checked

# The forms for people keep to their usual number of findings, however many are listed.
_LIMITS = {"json": 2**64 - 1, "text": None, "html": None}


class Report:
    """What a check found. It is true if it passed, prints as text, and can be pickled."""

    __module__ = "sudokulint"

    def __init__(self, checked: Checked) -> None:
        self._checked = checked
        self._rendered: dict[str, str] = {}
        self._figures = fields = json.loads(checked.render("json", 0))
        #: Whether every record was read and there is no finding.
        self.passed: bool = fields["passed"]
        #: `records`, which is the sum of `valid`, `invalid`, `malformed` and `undecided`.
        self.totals: dict[str, int] = fields["totals"]
        #: The records that earned each code, listed or not.
        self.counts: dict[str, int] = fields["counts"]
        #: What was not checked, each with its `path`, `line`, `code` and `message`.
        self.warnings: list[dict[str, Any]] = fields["warnings"]
        #: With `fingerprint=True`, a hash of the puzzles, whatever their order and notation.
        self.fingerprint: str | None = fields.get("fingerprint")
        self._errors = [
            ": ".join(filter(None, (error["path"], error["message"]))) for error in fields["errors"]
        ]

    @cached_property
    def findings(self) -> list[dict[str, Any]]:
        """The first `max_findings`, as in the JSON report. `record` counts from 1."""
        return list(self.to_dict()["findings"])

    def to_dict(self) -> dict[str, Any]:
        """Return the command's JSON report."""
        fields: dict[str, Any] = json.loads(self._as("json"))
        return fields

    def to_html(self) -> str:
        """Return the command's HTML report, a whole page."""
        return self._as("html")

    def _as(self, form: str) -> str:
        if form not in self._rendered:
            self._rendered[form] = self._checked.render(form, _LIMITS[form])
        return self._rendered[form]

    def __getstate__(self) -> dict[str, Any]:
        rendered = {form: self._as(form) for form in _LIMITS}
        return self.__dict__ | {"_checked": None, "_rendered": rendered}

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self._as("text").rstrip("\n")

    def __repr__(self) -> str:
        return f"<Report passed={self.passed} totals={self.totals} counts={self.counts}>"

    def _repr_html_(self) -> str:
        # The frame keeps the page's style sheet away from the notebook.
        return (
            '<iframe sandbox title="sudokulint report" '
            'style="width:100%;height:640px;border:0;resize:vertical" '
            f'srcdoc="{html.escape(self.to_html())}"></iframe>'
        )


class Score:
    """How a solver's or a model's answers were graded, in all and answer by answer."""

    __module__ = "sudokulint"

    def __init__(self, json_text: str, grades: NDArray[np.uint16]) -> None:
        self._json = json_text
        fields = self.to_dict()
        self.records: int = fields["records"]
        self.solved: int = fields["solved"]
        #: The 95% Wilson interval of the share that is solved.
        self.solved_interval: tuple[float, float] = tuple(fields["solved_interval"])
        #: The number of answers, and pass@k for each k that all puzzles allow.
        self.samples: int = fields["samples"]
        self.pass_at: dict[int, float] = dict(
            sorted((int(k), share) for k, share in fields["pass_at"].items())
        )
        #: The share of all blank cells that were filled in correctly.
        self.blank_accuracy: float = fields["blank_accuracy"]
        #: The records that earned each code.
        self.counts: dict[str, int] = fields["counts"]
        #: As in a `Report`.
        self.warnings: list[dict[str, Any]] = fields["warnings"]
        #: For each answer: whether it is solved, its blanks, and how many of those are right.
        self.is_solved: NDArray[np.bool_] = grades[:, 0].astype(np.bool_)
        self.blanks: NDArray[np.int64] = grades[:, 1].astype(np.int64)
        self.right_blanks: NDArray[np.int64] = grades[:, 2].astype(np.int64)

    def to_dict(self) -> dict[str, Any]:
        """Return the command's JSON, which has the `groups` of `group_by`."""
        fields: dict[str, Any] = json.loads(self._json)
        return fields

    def __repr__(self) -> str:
        return (
            f"<Score records={self.records} solved={self.solved} "
            f"blank_accuracy={self.blank_accuracy:.4f} counts={self.counts}>"
        )
