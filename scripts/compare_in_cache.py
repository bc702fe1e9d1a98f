#!/usr/bin/env python3
"""Run `benches/rules.rs` in two checkouts in turn, and print a Markdown table of medians.

scripts/compare_in_cache.py . ../released --backends avx2 avx512
"""

import argparse
import re
import shlex
import statistics
import sys
from pathlib import Path

from timing import output_of, print_row

# As in the benchmark.
PUZZLES = 200_000
QUICKLY = "--output-format bencher --warm-up-time 0.2 --measurement-time 1.2"


def nanoseconds(checkout: Path, backend: str) -> float:
    """For each puzzle. The first call builds the benchmark."""
    bench = f"cargo bench --quiet --no-default-features --bench rules -- rules/{backend} {QUICKLY}"
    _, output = output_of(f"cd {shlex.quote(str(checkout))} && {bench}", (0,))
    figure = re.search(r"([0-9,]+) ns/iter", output)
    if not figure:
        sys.exit(f"this CPU has no back end {backend}")
    return int(figure[1].replace(",", "")) / PUZZLES


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("new", type=Path, help="a checkout")
    parser.add_argument("old", type=Path, help="the one to compare it with")
    parser.add_argument("--backends", nargs="+", required=True)
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()

    print_row("Back end", "New, ns a puzzle", "Old, ns a puzzle", "Speed ratio")
    print_row("---", *["--:"] * 3)
    for backend in options.backends:
        checkouts = [options.new, options.old]
        rounds = [[nanoseconds(path, backend) for path in checkouts] for _ in range(options.runs)]
        new, old = (statistics.median(times) for times in zip(*rounds, strict=True))
        print_row(f"`{backend}`", f"{new:.1f}", f"{old:.1f}", f"{old / new:.2f}")


if __name__ == "__main__":
    main()
