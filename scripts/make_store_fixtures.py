#!/usr/bin/env python3
"""Write tests/fixtures/stores with pyarrow and Polars, and the starts of forms that are not read.

Each table holds the first 12 pairs of data/pairs.csv. The third puzzle has a row conflict, and the
fifth has the sixth's solution. The other forms need h5py, SciPy, safetensors, fastavro and DuckDB.
"""

import io
import pickle
import tempfile
from pathlib import Path

import duckdb
import fastavro
import h5py
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.orc
import pyarrow.parquet as pq
import safetensors.numpy
import scipy.io
from make_fixtures import ROOT, numbers, pairs

OUT = ROOT / "tests" / "fixtures" / "stores"

# Enough for any signature.
START_BYTES = 32


def write_ipc(name: str, table: pa.Table, compression: str | None = None) -> None:
    new = pa.ipc.new_stream if name.endswith(".arrows") else pa.ipc.new_file
    options = pa.ipc.IpcWriteOptions(compression=compression)
    with new(OUT / name, table.schema, options=options) as writer:
        writer.write_table(table, max_chunksize=5)


def write_tables(puzzles: list[str], solutions: list[str]) -> None:
    strings = pa.table({"id": range(12), "solution": solutions, "puzzle": puzzles})
    lists = pa.table(
        {
            "puzzle": numbers(puzzles).reshape(-1, 9, 9).tolist(),
            "solution": pa.array(numbers(solutions).tolist(), pa.list_(pa.uint8(), 81)),
        }
    )
    coded = {name: strings[name].dictionary_encode() for name in ["puzzle", "solution"]}
    write_ipc("strings.arrows", strings)
    write_ipc("lists.arrow", lists, "zstd")
    write_ipc("dictionary.arrows", pa.table(coded))
    write_ipc("struct.arrow", pa.table({"meta": strings.to_struct_array()}))
    pyarrow.feather.write_feather(strings, OUT / "lz4.feather")
    pl.DataFrame(strings).write_ipc(OUT / "views.arrow")

    pq.write_table(lists, OUT / "item.parquet", use_compliant_nested_type=False)
    cells = {f"c{cell}": column for cell, column in enumerate(numbers(puzzles).astype("int8").T)}
    pq.write_table(
        pa.table({**cells, "solution": solutions}),
        OUT / "cells.parquet",
        store_schema=False,
        write_statistics=False,
        use_dictionary=False,
    )
    pq.write_table(pa.table({"a": [""], "b": [""]}).slice(0, 0), OUT / "empty.parquet")


def write_unread(puzzles: list[str], folder: Path) -> None:
    array, rows = numbers(puzzles), [{"puzzle": puzzle} for puzzle in puzzles]
    with h5py.File(folder / "HDF5", "w") as file:
        file["grids"] = array
    scipy.io.savemat(folder / "MATLAB", {"grids": array}, appendmat=False)
    (folder / "pickle").write_bytes(pickle.dumps(rows))
    safetensors.numpy.save_file({"grids": np.ascontiguousarray(array)}, folder / "safetensors")
    pyarrow.orc.write_table(pa.Table.from_pylist(rows), folder / "ORC")
    avro, fields = io.BytesIO(), [{"name": "puzzle", "type": "string"}]
    fastavro.writer(avro, {"type": "record", "name": "game", "fields": fields}, rows)
    (folder / "Avro").write_bytes(avro.getvalue())
    with duckdb.connect(folder / "DuckDB") as database:
        database.execute("CREATE TABLE games AS SELECT unnest(?) AS puzzle", [puzzles])


def main() -> None:
    (OUT / "unread").mkdir(parents=True, exist_ok=True)
    puzzles, solutions = pairs()
    write_tables(puzzles, solutions)
    with tempfile.TemporaryDirectory() as folder:
        write_unread(puzzles, Path(folder))
        for path in Path(folder).iterdir():
            (OUT / "unread" / path.name).write_bytes(path.read_bytes()[:START_BYTES])


if __name__ == "__main__":
    main()
