"""The forms in which the engine takes data. `python/src/data.rs` knows each by its attributes."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

Column: TypeAlias = list[Any] | _native.Chunks


@dataclass(frozen=True)
class Paths:
    paths: list[str]


@dataclass(frozen=True)
class File:
    """Data that is read as a file with these bytes would be."""

    content: bytes


@dataclass(frozen=True)
class Table:
    """A column of structs is several columns."""

    columns: list[tuple[str, Column]]


@dataclass(frozen=True)
class Array:
    values: NDArray[Any]
    #: Whether the first axis counts records, even where the whole could be one grid.
    is_batch: bool = False

    def layout(self) -> tuple[NDArray[np.uint8], str, tuple[int, ...], bool]:
        """Return the bytes in row order, their type, the shape, and `is_batch`."""
        flat = np.ascontiguousarray(self.values).reshape(-1)
        return flat.view(np.uint8), flat.dtype.str, self.values.shape, self.is_batch


@dataclass(frozen=True)
class Splits:
    """Several inputs, with their names."""

    splits: list[tuple[str, "Source"]]


Source: TypeAlias = Paths | File | Table | Array | Splits
