#!/usr/bin/env python3
"""Run `check` on folders and archives at two sizes ten times apart, as growth.py does for files.

Prints a Markdown table. Needs NumPy, pyarrow and datasets.
"""

import argparse
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from corpora import Corpora
from growth import show
from timing import in_child, print_row, run

# The libraries are imported only by the process that writes, to keep them out of the peaks.
if TYPE_CHECKING:
    import numpy
    import pyarrow

ROWS_IN_A_PART = 10_000


def arrays(pairs: Path) -> list["numpy.ndarray"]:
    import numpy

    rows = numpy.fromfile(pairs, "uint8", offset=len("puzzle,solution\n")).reshape(-1, 2, 82)
    return [numpy.maximum(rows[:, side, :81], ord("0")) - ord("0") for side in (0, 1)]


def table(pairs: Path) -> "pyarrow.Table":
    import pyarrow.csv

    text = pyarrow.csv.ConvertOptions(column_types={"puzzle": "string", "solution": "string"})
    return pyarrow.csv.read_csv(pairs, convert_options=text)


def write_csv(pairs: Path, folder: Path) -> None:
    shutil.copy(pairs, folder)


def write_padded_gzip(pairs: Path, folder: Path) -> None:
    source, target = shlex.quote(str(pairs)), shlex.quote(str(folder / "pairs.csv.gz"))
    run(f"(gzip -1 < {source}; head -c {pairs.stat().st_size // 100} /dev/zero) > {target}", (0,))


def write_npz(pairs: Path, folder: Path) -> None:
    import numpy

    numpy.savez(folder / "pairs.npz", *arrays(pairs))


def write_compressed_npz(pairs: Path, folder: Path) -> None:
    import numpy

    numpy.savez_compressed(folder / "pairs.npz", *arrays(pairs))


def write_inputs_and_labels(pairs: Path, folder: Path) -> None:
    import numpy

    for name, array in zip(["inputs", "labels"], arrays(pairs), strict=True):
        numpy.save(folder / f"all__{name}.npy", array + 1)
    numpy.save(folder / "all__puzzle_indices.npy", numpy.arange(len(array) + 1))


def write_saved(pairs: Path, folder: Path) -> None:
    import datasets

    datasets.disable_progress_bars()
    dataset = datasets.Dataset(table(pairs), fingerprint="0")
    datasets.DatasetDict(train=dataset).save_to_disk(folder)


def write_parts(pairs: Path, folder: Path) -> None:
    import pyarrow.parquet

    rows = table(pairs)
    for number, start in enumerate(range(0, len(rows), ROWS_IN_A_PART)):
        partition = folder / f"level={number % 5}"
        partition.mkdir(exist_ok=True)
        for part, count in enumerate([ROWS_IN_A_PART, 0], 2 * number):
            path = partition / f"part-{part:05}.parquet"
            pyarrow.parquet.write_table(rows.slice(start, count), path)


CASES: list[tuple[str, Callable[[Path, Path], None], str]] = [
    ("CSV, for comparison", write_csv, ""),
    ("CSV in gzip, with padding", write_padded_gzip, ""),
    ("`numpy.savez`", write_npz, ""),
    ("`numpy.savez_compressed`", write_compressed_npz, ""),
    ("`*inputs.npy` and `*labels.npy`", write_inputs_and_labels, ""),
    ("`save_to_disk`", write_saved, ""),
    ("Parquet parts, half of them empty, grouped by folder", write_parts, "--group-by level"),
]


def written(corpora: Corpora, write: Callable[[Path, Path], None], records: int) -> str:
    """Make the folder unless it is there already."""
    folder = corpora.folder / f"{records}-{write.__name__.removeprefix('write_')}"
    if not folder.exists():
        unfinished = folder.with_suffix(".part")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        in_child(write, corpora.path("pairs.csv", records), unfinished)
        unfinished.rename(folder)
    return shlex.quote(str(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sudokulint", help="the command of a release build")
    parser.add_argument("folder", type=Path, help="where the corpora are kept")
    parser.add_argument("--records", type=int, default=200_000, help="the smaller size")
    parser.add_argument("--runs", type=int, default=3, help="0 only makes the corpora")
    options = parser.parse_args()
    corpora, check = Corpora(options.sudokulint, options.folder), f"{options.sudokulint} check"

    print_row("Folder", "Million records", "Seconds", "Peak MiB")
    print_row(*["---"] * 4)
    for name, write, flags in CASES:
        sizes = [options.records, 10 * options.records]
        commands = {size: f"{check} {flags} {written(corpora, write, size)}" for size in sizes}
        show(name, commands, options.runs)


if __name__ == "__main__":
    main()
