"""The package's exception and its warning."""

from __future__ import annotations

import inspect
import re
import warnings
from typing import TYPE_CHECKING

from ._keywords import CheckOptions, GenerateOptions, ScoreOptions

if TYPE_CHECKING:
    from ._results import Report

_OPTION = re.compile(r"(?<![^ (])--([a-z]+(?:[-_][a-z]+)*)")
_NAMES = {"add", "magic", "output", "parts", "predictions", "seed"}.union(
    *(options.__annotations__ for options in (CheckOptions, GenerateOptions, ScoreOptions))
)


class Error(ValueError):
    """The job could not be done: the cases in which the command exits with 2.

    A faulty record is a finding, never an error. Where `check` read some of its input, `report`
    holds what it found there.
    """

    __module__ = "sudokulint"
    report: Report | None = None


class InputWarning(UserWarning):
    """Something that looks like puzzle data was not checked, or values were not written.

    It changes no verdict.
    """

    __module__ = "sudokulint"
    #: As `ignore` names it.
    code: str


def from_engine(message: str) -> Error:
    return Error(_with_keywords(message))


def warn(path: str, line: int | None, code: str, message: str) -> None:
    """Issue a warning of the engine, from the line that called into this package."""
    place = path if line is None else f"{path}:{line}"
    warning = InputWarning(f"{place}: {code}: {_with_keywords(message)}")
    warning.code = code
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)


def _with_keywords(message: str) -> str:
    """Return the message with the command's options spelled as keywords."""

    def keyword(option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        return f"`{name}`" if name in _NAMES else option[0]

    return _OPTION.sub(keyword, message)
