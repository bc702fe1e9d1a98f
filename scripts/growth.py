#!/usr/bin/env python3
"""Show that time is linear and memory flat: run `check` at sizes ten times apart.

Prints a Markdown table. The Parquet and .npy cases need pyarrow and NumPy.
"""

import argparse
from pathlib import Path

from corpora import Corpora
from timing import in_turn, print_row

MILLION = 1_000_000
LINES, PAIRS, FEW = [MILLION, 10 * MILLION], [400_000, 4 * MILLION], [100_000, MILLION]
CASES = [
    ("lines.txt", "", LINES),
    ("invalid.txt", "", LINES),
    ("invalid.txt", "--max-findings all --format csv", FEW),
    ("lines.txt", "--duplicates --memory 64M", LINES),
    ("grids.txt", "", FEW),
    ("order-25.txt", "", [16_000, 160_000]),
    ("order-100.txt", "", [1000, 10_000]),
    ("lines.npy", "", LINES),
    *[(f"pairs.{form}", "", PAIRS) for form in ["csv", "jsonl", "json", "parquet"]],
    *[(f"pairs.csv.{wrapper}", "", PAIRS) for wrapper in ["gz", "zst"]],
]
# Release 0.1 reads none of these, so compare_builds.py leaves them out.
APP_CASES = [
    *[(name, "", FEW) for name in ["keyed.json", "packs.jsonl", "in-strings.jsonl"]],
    ("cell-objects.jsonl", "", [5000, 50_000]),
    *[(name, "", FEW) for name in ["links.txt", "game-ids.txt", "hodoku.txt"]],
    ("mixed.txt", "--size mixed", FEW),
    ("short.txt", "--size 9 --restore-zeros", FEW),
]
# How many times over a million lines are piped.
PIPED_COPIES = [1, 10, 100]


def piped(path: str, copies: int, command: str) -> str:
    return f"cat{f' {path}' * copies} | {command}"


def show(name: str, commands: dict[int, str], runs: int) -> None:
    if runs > 0:
        usages = in_turn(list(commands.values()), runs)
        print_row(
            name,
            " / ".join(f"{records / MILLION:g}" for records in commands),
            " / ".join(f"{usage.seconds:.3f}" for usage in usages),
            " / ".join(f"{usage.peak_mib:.0f}" for usage in usages),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sudokulint", help="the command of a release build")
    parser.add_argument("folder", type=Path, help="where the corpora are kept")
    parser.add_argument("--runs", type=int, default=3, help="0 only makes the corpora")
    options = parser.parse_args()
    corpora, check = Corpora(options.sudokulint, options.folder), f"{options.sudokulint} check"

    print_row("Input", "Million records", "Seconds", "Peak MiB")
    print_row(*["---"] * 4)
    million = corpora.quoted("lines.txt", MILLION)
    commands = {copies * MILLION: piped(million, copies, check) for copies in PIPED_COPIES}
    show("`lines.txt`, piped", commands, options.runs)
    for name, flags, sizes in CASES + APP_CASES:
        commands = {size: f"{check} {flags} {corpora.quoted(name, size)}" for size in sizes}
        show(f"`{f'{name} {flags}'.strip()}`", commands, options.runs)


if __name__ == "__main__":
    main()
