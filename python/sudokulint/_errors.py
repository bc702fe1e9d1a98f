"""The package's one exception."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ._options import CheckOptions, GenerateOptions, ScoreOptions

if TYPE_CHECKING:
    from ._results import Report

_OPTION = re.compile(r"(?<![^ (])--([a-z]+(?:[-_][a-z]+)*)")
_NAMES = {"magic", "predictions", "seed"}.union(
    *(options.__annotations__ for options in (CheckOptions, GenerateOptions, ScoreOptions))
)


class Error(ValueError):
    """The job could not be done: the cases in which the command exits with 2.

    A faulty record is a finding, never an error. Where `check` read some of its input, `report`
    holds what it found there.
    """

    __module__ = "sudokulint"
    report: Report | None = None


def from_engine(message: str) -> Error:
    """Return the error for a message, with the command's options spelled as keywords."""

    def keyword(option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        return f"`{name}`" if name in _NAMES else option[0]

    return Error(_OPTION.sub(keyword, message))
