#!/usr/bin/env python3
"""Time the matching of Latin squares on one thread, and print Markdown tables of medians.

The first table is of random squares, beside a peer that canonicalises them. It gets `{order}` and
`{file}`, a square on each line in the symbols 1-9 and A-Z, and prints the seconds of its work.
The second is of `canon` on single squares that have many symmetries.
"""

import argparse
import shlex
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import in_turn, output_of, print_row, run

SQUARES = {8: 200_000, 10: 100_000, 16: 20_000}
SYMBOLS = ".123456789ABCDEFGHIJKLMNOPQRSTUVW"
MAIN_CLASS = "--kind latin --match main-class"
# The order, the options, and the value at each row and column.
SYMMETRIC: dict[str, tuple[int, str, Callable[[int, int], int]]] = {
    "The cyclic group of order 32": (32, MAIN_CLASS, lambda r, c: (r + c) % 32 + 1),
    "The cyclic group of order 31": (31, MAIN_CLASS, lambda r, c: (r + c) % 31 + 1),
    "The elementary abelian group of order 32": (32, MAIN_CLASS, lambda r, c: (r ^ c) + 1),
    "An empty square of order 32": (32, MAIN_CLASS, lambda r, c: 0),
    "The block grid of order 25": (
        25,
        "",
        lambda r, c: (r + c // 5) % 5 * 5 + (c + r // 5) % 5 + 1,
    ),
    "An empty Sudoku of order 25": (25, "", lambda r, c: 0),
}


def compare_random(binary: str, peer: str, file: Path, runs: int) -> None:
    print_row("Order", "`--duplicates`", "By main class", "`canon`", "Peer", "Ratio")
    print_row(*["--:"] * 6)
    for order, count in SQUARES.items():
        shape = f"--kind latin --size {order}"
        run(f"{binary} generate {shape} --mode grid --count {count} --seed 1 --output {file}")
        jobs = ["check --duplicates", "check --duplicates --match main-class", "canon"]
        rounds = []
        for _ in range(runs):
            ours = [run(f"{binary} {job} {shape} --threads 1 {file}").seconds for job in jobs]
            rounds.append([*ours, float(output_of(peer.format(order=order, file=file))[1])])
        rates = [f"{count / statistics.median(times):,.0f}" for times in zip(*rounds, strict=True)]
        ratio = statistics.median(times[-1] / times[0] for times in rounds)
        print_row(order, *rates, f"{ratio:.1f}")


def time_symmetric(binary: str, file: Path, runs: int) -> None:
    print_row("Square", "Seconds")
    print_row("---", "--:")
    for name, (order, options, value) in SYMMETRIC.items():
        cells = (value(row, column) for row in range(order) for column in range(order))
        file.write_text("".join(SYMBOLS[cell] for cell in cells) + "\n")
        command = f"{binary} canon {options} --threads 1 {file}"
        run(command, statuses=(0,))
        print_row(name, f"{in_turn([command], runs)[0].seconds:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=shlex.quote)
    parser.add_argument("--peer", metavar="COMMAND")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "squares.txt")
        if options.peer:
            compare_random(options.binary, options.peer, file, options.runs)
            print()
        time_symmetric(options.binary, file, options.runs)


if __name__ == "__main__":
    main()
