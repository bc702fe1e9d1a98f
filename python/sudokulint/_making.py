"""`generate`, `construct` and `classify`."""

import math
import os
import secrets
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import Error
from ._keywords import GenerateOptions, GridOptions, StrPath
from ._options import encode, whole_number


@overload
def generate(
    count: int,
    seed: int | None = None,
    *,
    with_solutions: Literal[False] = False,
    output: None = None,
    **options: Unpack[GenerateOptions],
) -> list[str]: ...
@overload
def generate(
    count: int,
    seed: int | None = None,
    *,
    with_solutions: Literal[True],
    output: None = None,
    **options: Unpack[GenerateOptions],
) -> dict[str, list[str]]: ...
@overload
def generate(
    count: int,
    seed: int | None = None,
    *,
    with_solutions: bool = False,
    output: StrPath,
    **options: Unpack[GenerateOptions],
) -> None: ...
def generate(
    count: int,
    seed: int | None = None,
    *,
    with_solutions: bool = False,
    output: StrPath | None = None,
    **options: Unpack[GenerateOptions],
) -> list[str] | dict[str, list[str]] | None:
    """Return the lines that `sudokulint generate` writes for this seed, or write them to `output`.

    `with_solutions` gives the columns `puzzle` and `solution` instead, as a dict of lists.
    """
    seed = secrets.randbits(64) if seed is None else whole_number("seed", seed)
    named = encode(options, GenerateOptions, with_solutions=with_solutions, output=output)
    text = _native.generate(whole_number("count", count), seed, named)
    if output is not None:
        return None
    fields = text.replace(",", "\n").split("\n")[:-1]
    return {"puzzle": fields[2::2], "solution": fields[3::2]} if with_solutions else fields


def construct(
    matrix: Any = None,
    *,
    box: str | tuple[int, int] | None = None,
    magic: bool = False,
    seed: int | None = None,
) -> NDArray[Any]:
    """Return the grid that the block construction makes of a matrix with distinct entries.

    `matrix` is rows of numbers, text such as "3 1 5; 4 2 6; 7 9 8", or a `Path`. Or give `box`
    for the numbers from 1: in order, as a `magic` square, or arranged by a `seed`. The array holds
    int64 where that is exact, and else Python's integers and fractions.
    """
    text = None if matrix is None else _text(matrix)
    seed = None if seed is None else whole_number("seed", seed)
    written = _native.construct(text, magic, seed, encode({"box": box}, GridOptions))
    entries = [_exact(entry) for entry in written]
    fits = all(isinstance(entry, int) and abs(entry) < 2**63 for entry in entries)
    return np.array(entries, np.int64 if fits else object).reshape(-1, math.isqrt(len(entries)))


def classify(matrix: Any) -> dict[str, Any]:
    """Return a square matrix's `order`, `classes`, and common `sum` or None.

    `matrix` is as for `construct`. Entries are compared exactly, a float as the decimal it prints.
    """
    order, classes, total = _native.classify(_text(matrix))
    return {"order": order, "classes": classes, "sum": None if total is None else _exact(total)}


def _text(matrix: Any) -> str:
    if isinstance(matrix, str):
        return matrix
    if isinstance(matrix, os.PathLike):
        return Path(matrix).read_text(encoding="utf-8-sig", errors="replace")
    rows = np.asarray(matrix, object)
    if rows.ndim != 2:
        raise Error(f"expected a matrix: rows of equal length, not the shape {rows.shape}")
    return "\n".join(" ".join(map(str, row)) for row in rows)


def _exact(text: str) -> int | Fraction:
    number = Fraction(text)
    return number.numerator if number.denominator == 1 else number
