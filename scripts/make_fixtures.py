#!/usr/bin/env python3
"""Write the Parquet and .npy files in tests/fixtures with pyarrow and NumPy.

Each holds the first 12 pairs of data/pairs.csv. The third puzzle has a row conflict, and the
fifth has the sixth's solution.
"""

from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

ROOT = Path(__file__).resolve().parent.parent
OUT = ROOT / "tests" / "fixtures"


def numbers(grids: list[str]) -> np.ndarray:
    return np.array([[int(mark) for mark in grid.replace(".", "0")] for grid in grids])


def write_parquet(puzzles: list[str], solutions: list[str]) -> None:
    levels = ["easy", "hard, very"] * 6
    strings = pa.table({"id": range(12), "level": levels, "solution": solutions, "puzzle": puzzles})
    for codec in ["snappy", "zstd", "gzip", "lz4", "brotli"]:
        pq.write_table(
            strings,
            OUT / f"{codec}.parquet",
            compression=codec,
            row_group_size=5,
            use_dictionary=codec != "zstd",
            data_page_version="2.0" if codec == "gzip" else "1.0",
            write_page_checksum=True,
        )
    as_bytes = [[grid.encode() for grid in grids] for grids in (puzzles, solutions)]
    tables = {
        "binary": {
            "quizzes": pa.array(as_bytes[0], pa.binary(81)),
            "solutions": pa.array(as_bytes[1], pa.binary()),
        },
        "lists": {
            "puzzle": numbers(puzzles).reshape(-1, 9, 9).tolist(),
            "solution": pa.array(numbers(solutions).tolist(), pa.list_(pa.uint8(), 81)),
        },
        "floats": {"puzzle": numbers(puzzles).astype("float32").tolist()},
        "struct": {
            "meta": [
                {"puzzle": puzzle, "solution": solution}
                for puzzle, solution in zip(puzzles, solutions, strict=True)
            ]
        },
        "nulls": {
            "puzzle": [puzzles[0], None, puzzles[1], puzzles[3]],
            "solution": [solutions[0], solutions[1], None, solutions[3]],
        },
    }
    boards = numbers(puzzles[:2]).reshape(-1, 9, 9).tolist()
    ragged = [boards[1][0][:8], boards[1][0][8:] + boards[1][1], *boards[1][2:]]
    holes = [[cell or None for cell in row] for row in boards[0]]
    tables["ragged"] = {"puzzle": [boards[0], ragged, None, holes, boards[1]]}
    for name, columns in tables.items():
        pq.write_table(pa.table(columns), OUT / f"{name}.parquet")


def write_types(puzzle: str) -> None:
    """Write one row with a value of each type, and one with nulls."""
    values = {
        "day": pa.array([18263], pa.date32()),
        "never": pa.array([2**31 - 1], pa.date32()),
        "time": pa.array([3_723_004], pa.time32("ms")),
        "local": pa.array([1_500], pa.timestamp("ms")),
        "instant": pa.array([1], pa.timestamp("ns", "Europe/Paris")),
        "price": pa.array([Decimal("-0.05")], pa.decimal128(9, 2)),
        "large": pa.array([2**64 - 1], pa.uint64()),
        "half": pa.array(np.array([1.5], "float16")),
        "flag": pa.array([True]),
        "uuid": pa.array([bytes(range(16))], pa.uuid()),
        "tags": pa.array([["a,b", None]]),
        "turns": pa.array([[{"role": "user", "n": 1}]]),
        "map": pa.array([[("k", 2)]], pa.map_(pa.string(), pa.int8())),
    }
    columns = {name: pa.concat_arrays([it, pa.nulls(1, it.type)]) for name, it in values.items()}
    pq.write_table(pa.table({"puzzle": [puzzle] * 2, **columns}), OUT / "types.parquet")


def write_npy(puzzles: list[str], solutions: list[str]) -> None:
    flat = numbers(puzzles)
    square = flat.reshape(-1, 9, 9)
    one_hot = square[..., None] == np.arange(10)
    pairs = np.stack([square, numbers(solutions).reshape(-1, 9, 9)], axis=1).astype("uint8")
    arrays = {
        "uint8": flat.astype("uint8"),
        "int64": square.astype("int64"),
        "big-endian": np.where(flat == 0, -1, flat).astype(">i2"),
        "fortran": np.asfortranarray(square.astype("int32")),
        "plus-one": (flat + 1).astype("uint8"),
        "one-board": square[2].astype("int8"),
        "float": np.where(flat == 0, np.nan, flat).astype("float32"),
        "half": square[:, None].astype(">f2"),
        "normalised": (flat[:2] / 9).astype("float32"),
        "one-hot": one_hot[..., 1:],
        "channels-first": np.asfortranarray(one_hot[:4].transpose(0, 3, 1, 2), "float16"),
        "pairs": pairs,
        "strings": np.array(puzzles[:5]),
        "string-pairs": np.array([puzzles, solutions], "S").T,
        "characters": np.array([list(puzzle) for puzzle in puzzles[:5]], ">U1"),
        "objects": np.array(puzzles[:2], object),
    }
    for name, array in arrays.items():
        np.save(OUT / f"{name}.npy", array)


def pairs() -> tuple[list[str], list[str]]:
    rows = (ROOT / "data" / "pairs.csv").read_text().splitlines()[1:13]
    puzzles, solutions = ([row.split(",")[side] for row in rows] for side in (0, 1))
    puzzles[2] = solutions[2][0] + "." * 7 + solutions[2][0] + "." * 72
    solutions[4] = solutions[5]
    return puzzles, solutions


def main() -> None:
    puzzles, solutions = pairs()
    write_parquet(puzzles, solutions)
    write_types(puzzles[0])
    write_npy(puzzles, solutions)


if __name__ == "__main__":
    main()
