#!/usr/bin/env python3
"""Hold `sudokulint rate` against files of puzzles with published ratings.

Each line has a puzzle, and then its rating or ER/EP/ED. This prints the agreement in each band. It
fails if a step contradicts the solution, if a puzzle is not rated, or if the steps, an isomorph, a
back end or a number of threads gives another result.

    scripts/check_rating.py target/release/sudokulint rated.txt
"""

import argparse
import random
import re
import subprocess
import sys
from pathlib import Path

from compare_solver import isomorph, line_order
from timing import print_row

BANDS = [(0, 23), (24, 44), (45, 61), (62, 74), (75, 93), (94, 250)]
FACT = re.compile(r"r(\d)c(\d)([=≠])(\d)")


def tenths(rating: str) -> int:
    return round(10 * float(rating.split("/")[0]))


def read_rated(path: Path) -> list[tuple[str, int]]:
    rows = (line.split() for line in path.read_text().splitlines() if not line.startswith("#"))
    return [(row[0], tenths(row[1])) for row in rows]


def ask(program: str, puzzles: list[str], *arguments: str) -> str:
    done = subprocess.run(
        [program, *arguments], input="\n".join(puzzles), stdout=subprocess.PIPE, encoding="utf-8"
    )
    if done.returncode:
        sys.exit(f"exit {done.returncode} from {' '.join(arguments)}")
    return done.stdout


def check_steps(program: str, puzzles: list[str], ratings: list[str]) -> int:
    """Return the number of steps, after making sure of each."""
    paths = re.split(r"\n(?! )", ask(program, puzzles, "rate", "--steps").strip())
    solutions, count = ask(program, puzzles, "solve").split(), 0
    for puzzle, rating, path, solution in zip(puzzles, ratings, paths, solutions, strict=True):
        head, *steps = path.splitlines()
        if head != rating:
            sys.exit(f"{puzzle}: {rating}, but with its steps {head}")
        for step in steps:
            for row, column, sign, digit in FACT.findall(step.split(". If ")[0]):
                if (solution[9 * int(row) + int(column) - 10] == digit) != (sign == "="):
                    sys.exit(f"{puzzle}: the solution contradicts {step}")
        count += len(steps)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("program")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    rng = random.Random(1)
    print_row("File", "Published rating", "Puzzles", "Equal", "Within 0.2")
    for path in options.files:
        rated = read_rated(path)
        puzzles = [puzzle for puzzle, _ in rated]
        ratings = ask(options.program, puzzles, "rate", "--full").splitlines()
        orders = [line_order(rng) for _ in range(4096)]
        turned = [isomorph(puzzle, orders, rng) for puzzle in puzzles]
        again = ask(options.program, turned, "rate", "--full", "--backend=scalar", "--threads=3")
        if again.splitlines() != ratings:
            sys.exit(f"{path}: isomorphs on another back end are rated differently")
        steps = check_steps(options.program, puzzles, ratings)
        pairs = [(theirs, tenths(ours)) for (_, theirs), ours in zip(rated, ratings, strict=True)]
        for least, most in BANDS:
            if gaps := [abs(theirs - ours) for theirs, ours in pairs if least <= theirs <= most]:
                shares = (f"{sum(gap <= near for gap in gaps) / len(gaps):.2%}" for near in (0, 2))
                print_row(path.name, f"{least / 10} to {most / 10}", f"{len(gaps):,}", *shares)
        print(f"{path.name}: all {steps:,} steps agree with the solutions", file=sys.stderr)


if __name__ == "__main__":
    main()
