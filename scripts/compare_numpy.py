#!/usr/bin/env python3
"""Time the Python package against NumPy and against the command, side by side.

`is_valid` runs on one thread against the faster of two vectorised NumPy checks, which must agree
with it, and on one record against plain Python. `check(path)` runs against the whole command, on
one thread and on all.

    scripts/compare_numpy.py target/release/sudokulint
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import sudokulint

Boards = NDArray[np.uint8]
Flags = NDArray[np.bool_]

# So many boards keep NumPy's temporary arrays in the cache.
BLOCK = 4096
DISTINCT_BOARDS = 50_000
CELLS = np.arange(81).reshape(9, 9)
UNITS = np.vstack([CELLS, CELLS.T, CELLS.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)]).tolist()


def make_boards(count: int) -> Boards:
    """Return 9x9 boards, of which one in a hundred has a conflict."""
    lines = sudokulint.generate(DISTINCT_BOARDS, seed=1, mode="partial", corrupt=0.01, blank="0")
    boards = np.frombuffer("".join(lines).encode(), np.uint8).reshape(-1, 81) - ord("0")
    return boards[np.random.default_rng(1).integers(DISTINCT_BOARDS, size=count)]


def by_sorting(boards: Boards) -> Flags:
    """The usual check: sort each unit, and compare neighbours."""
    grids = boards.reshape(-1, 9, 9)
    boxes = grids.reshape(-1, 3, 3, 3, 3).swapaxes(2, 3).reshape(-1, 9, 9)
    units = np.sort(np.concatenate([grids, grids.swapaxes(1, 2), boxes], axis=1), axis=2)
    repeats = (units[..., 1:] == units[..., :-1]) & (units[..., 1:] != 0)
    return ~repeats.any(axis=(1, 2)) & (boards.max(axis=1) <= 9)


def by_masks(boards: Boards) -> Flags:
    """A tuned check: a unit's bits add up to their union, with the boards along the fast axis."""
    cells = np.ascontiguousarray(boards.T)
    bits = (np.uint16(1) << cells.astype(np.uint16)) >> 1
    grids = bits.reshape(9, 9, -1)
    boxes = bits.reshape(3, 3, 3, 3, -1)
    valid = cells.max(axis=0) <= 9
    for units, axis in [(grids, 0), (grids, 1), (boxes, (1, 3))]:
        same = units.sum(axis=axis, dtype=np.uint16) == np.bitwise_or.reduce(units, axis=axis)
        valid &= same.reshape(9, -1).all(axis=0)
    return valid


def by_sets(line: str) -> bool:
    """The plain Python check of one record."""
    for unit in UNITS:
        clues = [line[cell] for cell in unit if line[cell] != "0"]
        if len(set(clues)) != len(clues):
            return False
    return True


def in_blocks(check: Callable[[Boards], Flags], boards: Boards) -> Flags:
    return np.concatenate([check(boards[at : at + BLOCK]) for at in range(0, len(boards), BLOCK)])


def medians(runs: int, *jobs: Callable[[], object]) -> list[float]:
    """Return each job's median time. The jobs take turns, so that noise hits all alike."""

    def seconds(job: Callable[[], object]) -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    rounds = [[seconds(job) for job in jobs] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def compare_arrays(boards: Boards, runs: int) -> None:
    sample = boards[:DISTINCT_BOARDS]
    checks = [by_sorting, by_masks]
    for check in checks:
        if not np.array_equal(in_blocks(check, sample), sudokulint.is_valid(sample)):
            sys.exit(f"{check.__name__} and is_valid disagree")
    trials = medians(3, *(partial(in_blocks, check, sample) for check in checks))
    for check, seconds in zip(checks, trials, strict=True):
        print(f"NumPy {check.__name__}: {seconds / len(sample) * 1e9:.0f} ns a board, on a sample")

    best = checks[trials.index(min(trials))]
    theirs, ours = medians(
        runs, partial(in_blocks, best, boards), partial(sudokulint.is_valid, boards, threads=1)
    )
    print(f"is_valid {ours:.4f} s, NumPy {best.__name__} {theirs:.4f} s: {theirs / ours:.1f} x")


def compare_one_record(boards: Boards, runs: int) -> None:
    sample = boards[:1000]
    lines = ["".join(map(str, board)) for board in sample]
    if [by_sets(line) for line in lines] != [sudokulint.is_valid([line])[0] for line in lines]:
        sys.exit("by_sets and is_valid disagree")
    nested = sample.reshape(-1, 9, 9).tolist()
    calls: dict[str, Callable[[], object]] = {
        "plain Python": lambda: [by_sets(line) for line in lines],
        "is_valid([line])": lambda: [sudokulint.is_valid([line]) for line in lines],
        "is_valid([rows])": lambda: [sudokulint.is_valid([rows]) for rows in nested],
        "is_valid(board[None])": lambda: [sudokulint.is_valid(board[None]) for board in sample],
        "with an option": lambda: [sudokulint.is_valid([line], size=9) for line in lines],
    }
    times = medians(runs, *calls.values())
    for name, seconds in zip(calls, times, strict=True):
        print(f"{name}: {seconds / len(lines) * 1e6:.1f} us a call, {seconds / times[0]:.2f}")


def compare_command(boards: Boards, command: str, runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "boards.txt")
        lines = np.full((len(boards), 82), ord("\n"), np.uint8)
        lines[:, :81] = boards + ord("0")
        lines.tofile(path)
        for threads in (1, 0):
            # With the same limit, both explain as many findings.
            arguments = [command, "check", f"--threads={threads}", "--max-findings=20", str(path)]
            theirs, ours, default = medians(
                runs,
                partial(subprocess.run, arguments, stdout=subprocess.DEVNULL, check=False),
                partial(sudokulint.check, path, threads=threads, max_findings=20),
                partial(sudokulint.check, path, threads=threads),
            )
            print(
                f"threads={threads or 'all'}: command {theirs:.4f} s, check(path) {ours:.4f} s: "
                f"{ours / theirs:.2f} of its time; {default / theirs:.2f} with 1,000 findings"
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", help="the sudokulint command, built from the same source")
    parser.add_argument("--boards", type=int, default=5_000_000)
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    boards = make_boards(arguments.boards)
    compare_arrays(boards, arguments.runs)
    compare_one_record(boards, arguments.runs)
    compare_command(boards, arguments.command, arguments.runs)


if __name__ == "__main__":
    main()
