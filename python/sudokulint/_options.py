"""The keywords that each function takes, and their way to the engine as text."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np

StrPath: TypeAlias = str | os.PathLike[str]
Kind: TypeAlias = Literal["sudoku", "latin", "row-latin", "column-latin"]
Match: TypeAlias = Literal["exact", "isomorphic", "solution"]
Style: TypeAlias = Literal["plain", "separated"]
Clues: TypeAlias = int | str | range | tuple[int, int]


class GridOptions(TypedDict, total=False):
    kind: Kind | None
    size: int | None
    box: str | tuple[int, int] | None
    symbols: str | range | None
    blank: str | int | None
    threads: int | None


class ReadOptions(GridOptions, total=False):
    column: str | int | None
    style: Style | None
    input_format: str | None
    backend: str | None
    no_mmap: bool


class SolveOptions(ReadOptions, total=False):
    budget: int | None


class RecordOptions(SolveOptions, total=False):
    solution_column: str | int | None
    solution_style: Style | None
    complete: bool
    solvable: bool
    unique_solution: bool
    minimal: bool
    clues: Clues | None
    ignore: str | Iterable[str] | None


class CheckOptions(RecordOptions, total=False):
    solutions: Any
    glob: str | Iterable[str] | None
    allow_empty: bool
    duplicates: bool
    against: Any
    match: Match | None
    expect_records: int | None
    report: StrPath | Iterable[StrPath] | None
    max_findings: int | Literal["all"] | None
    keep: StrPath | None
    reject: StrPath | None
    fail_fast: bool
    group_by: str | int | None
    memory: int | str | None


class ScoreOptions(ReadOptions, total=False):
    prediction_column: str | int | None
    group_by: str | int | None


class GenerateOptions(GridOptions, total=False):
    mode: Literal["grid", "partial", "unique", "minimal"] | None
    clues: Clues | None
    corrupt: float | None


_SWITCHES = {
    name for name, annotation in CheckOptions.__annotations__.items() if annotation is bool
} | {"with_solutions"}
_REPEATABLE = {"against", "glob", "ignore", "report"}


def refuse_unknown(options: Mapping[str, Any], known: type) -> None:
    """Raise unless all options are fields of the TypedDict `known`."""
    for name in options.keys() - known.__annotations__.keys():
        names = ", ".join(sorted(known.__annotations__))
        raise TypeError(f"unexpected keyword argument {name!r}; the options are {names}")


def encode(options: Mapping[str, Any], known: type, **more: Any) -> list[tuple[str, str]]:
    """Return the options as the command spells their values. None leaves an option out."""
    refuse_unknown(options, known)
    given = {**options, **more}.items()
    return [
        (name, text) for name, value in given if value is not None for text in _texts(name, value)
    ]


def _texts(name: str, value: Any) -> list[str]:
    if name in _SWITCHES:
        if not isinstance(value, bool | np.bool_):
            raise TypeError(f"`{name}` must be True or False, not {value!r}")
        return [""] if value else []
    if name == "ignore" and isinstance(value, str):
        return value.split(",")
    if name in _REPEATABLE and isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_text(name, item) for item in value]
    return [_text(name, value)]


def _text(name: str, value: Any) -> str:
    match name, value:
        case _, bool():
            pass
        case _, str() | os.PathLike():
            return os.fsdecode(value)
        case _, int() | float() | np.number():
            return str(value)
        case "box", (rows, columns) if not isinstance(value, range):
            return f"{rows}x{columns}"
        case "clues" | "symbols", range(step=1):
            return f"{value.start}..{value.stop - 1}"
        case "clues", (fewest, most) if not isinstance(value, range):
            return f"{fewest}..{most}"
    raise TypeError(f"`{name}` cannot be {value!r}")


def whole_number(name: str, value: Any, least: int = 0) -> int:
    """Return an argument that has to fit the engine's 64 bits."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise TypeError(f"`{name}` must be an integer, not {value!r}")
    if not least <= int(value) < 2**64:
        raise ValueError(f"`{name}` must be from {least} to 2**64 - 1, not {value}")
    return int(value)
