#!/usr/bin/env python3
"""Time `check` on each form of array at two sizes, beside `wc -l`, and print a Markdown table.

A form streams if ten times the records take ten times as long, in the same memory. Needs NumPy.

    scripts/compare_arrays.py target/release/sudokulint
"""

import argparse
import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from timing import in_child, in_turn, output_of, print_row

DISTINCT = 20_000
GROWTH = 10


def one_hot(boards: Any, first: int = 1) -> Any:
    return (boards[..., None] == range(first, 10)).astype("uint8")


def strings(boards: Any) -> Any:
    return (boards + ord("0")).view("S81")[..., 0]


# Each makes its array from puzzles beside their solutions, in the shape (N, 2, 81).
FORMS: dict[str, Callable[[Any], Any]] = {
    "uint8 (N, 81)": lambda pairs: pairs[:, 0],
    "value + 1 (N, 81)": lambda pairs: pairs[:, 0] + 1,
    "float32 (N, 81)": lambda pairs: pairs[:, 0].astype("float32"),
    "pairs (N, 2, 81)": lambda pairs: pairs,
    "one-hot bytes (N, 81, 9)": lambda pairs: one_hot(pairs[:, 0]),
    "one-hot bytes (N, 810)": lambda pairs: one_hot(pairs[:, 0], 0).reshape(-1, 810),
    "one-hot bytes (N, 9, 81)": lambda pairs: one_hot(pairs[:, 0]).swapaxes(1, 2),
    "one-hot float32 (N, 81, 9)": lambda pairs: one_hot(pairs[:, 0]).astype("float32"),
    "S81 (N,)": lambda pairs: strings(pairs)[:, 0],
    "U81 (N,)": lambda pairs: strings(pairs)[:, 0].astype("U81"),
}


def write(form: str, rows: list[str], megabytes: int, small: Path, large: Path) -> int:
    """Write a form at both sizes, and return the records of the larger."""
    # Imported here, since every timed command inherits the parent's peak memory.
    import numpy as np

    digits = "".join(rows).replace(",", "").encode()
    array = FORMS[form](np.frombuffer(digits, np.uint8).reshape(-1, 2, 81) - ord("0"))
    count = megabytes * 10**6 // array[:1].nbytes // GROWTH
    for path, records in [(small, count), (large, count * GROWTH)]:
        np.save(path, np.resize(array, (records, *array.shape[1:])))
    return count * GROWTH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("binary")
    parser.add_argument("--megabytes", type=int, default=500, help="the larger size")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", default="", help="the forms whose names have this")
    arguments = parser.parse_args()

    binary = shlex.quote(arguments.binary)
    generate = f"{binary} generate --mode partial --with-solutions --blank 0 --seed 1"
    rows = output_of(f"{generate} --count {DISTINCT}")[1].splitlines()[1:]
    header = ["Form", "Records", "A tenth", "All", "Peak, a tenth", "Peak, all", "Over `wc -l`"]
    print_row(*header)
    print_row(*["---"] * len(header))
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "small.npy"), Path(folder, "large.npy")]
        names = [shlex.quote(str(path)) for path in paths]
        commands = [f"{binary} check --threads 1 {name}" for name in names]
        for form in (form for form in FORMS if arguments.only in form):
            records = in_child(write, form, rows, arguments.megabytes, *paths)
            # Findings would time another path, so the file must pass.
            output_of(commands[1], statuses=(0,))
            small, large, lines = in_turn([*commands, f"wc -l {names[1]}"], arguments.runs)
            print_row(
                form,
                f"{records:,}",
                *(f"{usage.seconds * 1000:.0f} ms" for usage in (small, large)),
                *(f"{usage.peak_mib:.0f} MiB" for usage in (small, large)),
                f"{large.seconds / lines.seconds:.2f}",
            )


if __name__ == "__main__":
    main()
