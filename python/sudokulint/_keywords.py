"""The keywords of each function. The test in `src/settings/keywords.rs` writes this file."""

import os
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias, TypedDict

StrPath: TypeAlias = str | os.PathLike[str]
Match: TypeAlias = Literal[
    "exact",
    "isomorphic",
    "isotopic",
    "solution",
    "exact-solution",
    "main-class",
]
Added: TypeAlias = Literal["clues", "codes", "solution", "solutions", "canonical", "rating"]


class GridOptions(TypedDict, total=False):
    kind: Literal["sudoku", "latin", "row-latin", "column-latin"] | None
    size: int | Literal["mixed"] | None
    box: str | tuple[int, int] | None
    symbols: str | range | None
    blank: str | int | None
    rules: str | Iterable[str] | None
    regions: str | None


class ReadOptions(GridOptions, total=False):
    input_format: str | None
    column: str | int | None
    regions_column: str | int | None
    cages_column: str | int | None
    sums_column: str | int | None
    rules_column: str | int | None
    extract: bool
    restore_zeros: bool
    style: Literal["plain", "separated", "wrapped", "marks"] | None
    first_index: int | None
    strict: bool
    ignore: str | Iterable[str] | None
    threads: int | None
    backend: str | None
    no_mmap: bool


class SolveOptions(ReadOptions, total=False):
    budget: int | None


class RecordOptions(SolveOptions, total=False):
    solution_column: str | int | None
    extract_pattern: str | None
    solution_style: Literal["plain", "separated", "wrapped", "marks"] | None
    complete: bool
    solvable: bool
    unique_solution: bool
    minimal: bool
    rate: bool
    rating: float | str | tuple[float | None, float | None] | None
    symmetry: Literal["rotational", "quarter", "mirror", "diagonal", "any"] | None
    clues: int | str | range | tuple[int | None, int | None] | None


class ExportOptions(RecordOptions, total=False):
    solutions: Any
    glob: str | Iterable[str] | None
    allow_empty: bool
    duplicates: bool
    against: Any
    match: Match | None
    expect_records: int | None
    fingerprint: bool
    expect_fingerprint: str | None
    report: StrPath | Iterable[StrPath] | None
    max_findings: int | Literal["all"] | None
    group_by: str | int | None
    memory: str | int | None


class CheckOptions(ExportOptions, total=False):
    keep: StrPath | None
    reject: StrPath | None
    fail_fast: bool
    all: bool
    config: StrPath | None


class SplitOptions(SolveOptions, total=False):
    solution_column: str | int | None
    solutions: Any
    extract_pattern: str | None
    glob: str | Iterable[str] | None
    allow_empty: bool
    solution_style: Literal["plain", "separated", "wrapped", "marks"] | None
    match: Match | None
    report: StrPath | Iterable[StrPath] | None
    max_findings: int | Literal["all"] | None
    reject: StrPath | None


class ScoreOptions(ReadOptions, total=False):
    prediction_column: str | int | None
    id_column: str | int | None
    extract_pattern: str | None
    glob: str | Iterable[str] | None
    allow_empty: bool
    results: StrPath | None
    group_by: str | int | None


class GradeOptions(GridOptions, total=False):
    extract_pattern: str | None


class GenerateOptions(GridOptions, total=False):
    rating: float | str | tuple[float | None, float | None] | None
    symmetry: Literal["rotational", "quarter", "mirror", "diagonal", "any"] | None
    clues: int | str | range | tuple[int | None, int | None] | None
    mode: Literal["grid", "partial", "unique", "minimal"] | None
    corrupt: float | None
    threads: int | None


SWITCHES = {
    "extract",
    "restore_zeros",
    "allow_empty",
    "complete",
    "solvable",
    "unique_solution",
    "minimal",
    "rate",
    "duplicates",
    "fingerprint",
    "strict",
    "fail_fast",
    "with_solutions",
    "all",
    "no_mmap",
}

REPEATABLE = {
    "rules",
    "glob",
    "against",
    "ignore",
    "report",
    "add",
}
