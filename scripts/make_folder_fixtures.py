#!/usr/bin/env python3
"""Write tests/fixtures/folders with NumPy, pyarrow, datasets, PyTorch and openpyxl.

Each holds the first 12 pairs of data/pairs.csv, and the fifth puzzle has the sixth's solution.
Where there are two splits, the first 8 are `train`.
"""

import json
import shutil

import datasets
import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import torch
from make_fixtures import ROOT, numbers

OUT = ROOT / "tests" / "fixtures" / "folders"
SPLITS = {"train": slice(8), "test": slice(8, 12)}


def write_npz(puzzles: np.ndarray, solutions: np.ndarray) -> None:
    np.savez(OUT / "stored.npz", puzzles=puzzles, solutions=solutions)
    np.savez_compressed(
        OUT / "splits.npz",
        allow_pickle=False,
        **{f"x_{name}": puzzles[rows].reshape(-1, 9, 9) for name, rows in SPLITS.items()},
        **{f"y_{name}": solutions[rows].astype("int64") for name, rows in SPLITS.items()},
        seed=np.array(7),
        rating=np.linspace(1, 9, 12),
    )
    np.savez_compressed(OUT / "weights.npz", kernel=np.linspace(-1, 1, 21).reshape(3, 7))


def write_arrays(puzzles: np.ndarray, solutions: np.ndarray) -> None:
    """The layout of the Hierarchical Reasoning Model's data, which stores value + 1."""
    for name, rows in SPLITS.items():
        folder, count = OUT / "arrays" / name, len(puzzles[rows])
        folder.mkdir(parents=True)
        arrays = {
            "inputs": puzzles[rows] + 1,
            "labels": solutions[rows] + 1,
            "group_indices": np.arange(count + 1, dtype="int32"),
            "puzzle_indices": np.arange(count + 1, dtype="int32"),
            "puzzle_identifiers": np.zeros(count, "int32"),
        }
        for part, array in arrays.items():
            np.save(folder / f"all__{part}.npy", array)
        metadata = {"pad_id": 0, "vocab_size": 11, "seq_len": 81, "sets": ["all"]}
        (folder / "dataset.json").write_text(json.dumps(metadata))
    (OUT / "arrays" / "identifiers.json").write_text(json.dumps(["<blank>"]))


def write_saved(table: pa.Table) -> None:
    splits = {name: datasets.Dataset(table[rows]) for name, rows in SPLITS.items()}
    datasets.DatasetDict(splits).save_to_disk(OUT / "saved", num_shards={"train": 2, "test": 1})
    datasets.load_from_disk(OUT / "saved" / "test").map(lambda row: row, new_fingerprint="0a1b")


def write_partitioned(table: pa.Table) -> None:
    levels = pa.array(["easy"] * 8 + ["very hard"] * 3 + [None])
    pq.write_to_dataset(
        table.append_column("level", levels),
        OUT / "partitioned",
        partition_cols=["level"],
        basename_template="part-{i}.parquet",
        write_statistics=False,
    )
    # Without rows or usual names, nothing tells which column has the puzzles.
    empty = table[:0].rename_columns(["a", "b"])
    pq.write_table(empty, OUT / "partitioned" / "level=easy" / "part-1.parquet")


def write_unread(puzzles: list[str]) -> None:
    tensors = {"puzzles": torch.tensor(numbers(puzzles), dtype=torch.uint8)}
    torch.save(tensors, OUT / "tensors.pt")
    torch.save(tensors, OUT / "legacy.pt", _use_new_zipfile_serialization=False)
    book = openpyxl.Workbook()
    for value in ["puzzle", *puzzles]:
        book.worksheets[0].append([value])
    book.save(OUT / "sheet.xlsx")


def main() -> None:
    rows = (ROOT / "data" / "pairs.csv").read_text().splitlines()[1:13]
    puzzles, solutions = ([row.split(",")[side] for row in rows] for side in (0, 1))
    solutions[4] = solutions[5]
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    arrays = [numbers(grids).astype("uint8") for grids in (puzzles, solutions)]
    write_npz(*arrays)
    write_arrays(*arrays)
    table = pa.table({"question": puzzles, "answer": solutions})
    write_saved(table)
    write_partitioned(table)
    write_unread(puzzles)


if __name__ == "__main__":
    main()
