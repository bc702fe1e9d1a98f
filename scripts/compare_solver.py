#!/usr/bin/env python3
"""Time `sudokulint check --unique-solution` against another solver, side by side.

Both get the same random isomorphs of each collection, one 9x9 puzzle a line, or with --as-it-is
the file itself, of any order. Our time is that of the whole command on one thread. The peer is any
command that takes the file as its last argument and counts each puzzle's solutions up to two.

    scripts/compare_solver.py target/release/sudokulint --peer ./other-solver top1465.txt
"""

import argparse
import json
import math
import random
import re
import shlex
import statistics
import sys
import tempfile
from operator import itemgetter
from pathlib import Path

from timing import output_of

PUZZLE = re.compile(r"(?<![0-9.])[0-9.]{81}(?![0-9.])")
DIGITS = "123456789"
PROBE_SIZE = 1000


def read_puzzles(path: Path) -> list[str]:
    """Return the first 81-cell field of each line that has one."""
    lines = path.read_text(errors="replace").splitlines()
    matches = (PUZZLE.search(line) for line in lines if not line.startswith("#"))
    puzzles = [match[0].replace("0", ".") for match in matches if match]
    if not puzzles:
        sys.exit(f"{path}: no 9x9 puzzles")
    return puzzles


def line_order(rng: random.Random) -> list[int]:
    """Return an order of the rows or columns that keeps boxes together."""
    return [3 * band + line for band in rng.sample(range(3), 3) for line in rng.sample(range(3), 3)]


def isomorph(puzzle: str, orders: list[list[int]], rng: random.Random) -> str:
    """Return the puzzle transformed at random, with two of these orders of lines."""
    down, across = rng.choice([(9, 1), (1, 9)])
    rows, columns = rng.choice(orders), rng.choice(orders)
    arrange = itemgetter(*[row * down + column * across for row in rows for column in columns])
    labels = str.maketrans(DIGITS, "".join(rng.sample(DIGITS, 9)))
    return "".join(arrange(puzzle)).translate(labels)


def isomorphs(puzzles: list[str], count: int, rng: random.Random) -> str:
    """Return `count` lines that draw evenly on `puzzles`, each transformed at random."""
    orders = [line_order(rng) for _ in range(4096)]
    shuffled = rng.sample(puzzles, len(puzzles))
    lines = (isomorph(shuffled[index % len(shuffled)], orders, rng) for index in range(count))
    return "\n".join(lines) + "\n"


def time_ours(options: argparse.Namespace, path: Path, count: int) -> float:
    """Time our command, and make sure that it decided every puzzle."""
    command = [options.binary, "check", "--unique-solution", "--threads", "1"]
    command += ["--backend", options.backend, "--format", "json", "--max-findings", "20"]
    seconds, report = output_of(shlex.join([*command, str(path)]))
    totals = json.loads(report)["totals"]
    if totals["valid"] + totals["invalid"] != count:
        sys.exit(f"{count} puzzles, but the totals are {totals}")
    return seconds


def time_peer(options: argparse.Namespace, path: Path) -> float:
    """Time the peer, or take its word."""
    seconds, output = output_of(f"{options.peer} {shlex.quote(str(path))}", (0,))
    if not options.peer_prints_seconds:
        return seconds
    try:
        return float(output.split()[-1])
    except (IndexError, ValueError):
        sys.exit(f"the peer's output does not end in its seconds: {output[-80:]!r}")


def write_puzzles(options: argparse.Namespace, collection: Path, scratch: Path) -> int:
    """Fill `scratch` with the puzzles to be timed, and return their number."""
    if options.as_it_is:
        scratch.write_bytes(collection.read_bytes())
        return len(scratch.read_bytes().split())
    puzzles, rng = read_puzzles(collection), random.Random(options.seed)
    scratch.write_text(isomorphs(puzzles, PROBE_SIZE, rng))
    count = math.ceil(PROBE_SIZE * options.seconds / time_peer(options, scratch))
    scratch.write_text(isomorphs(puzzles, count, rng))
    return count


def compare(options: argparse.Namespace, collection: Path, scratch: Path) -> str:
    """Return one row of the table."""
    count = write_puzzles(options, collection, scratch)
    rounds = [
        (time_ours(options, scratch, count), time_peer(options, scratch))
        for _ in range(options.rounds)
    ]
    ours, peer = (count / statistics.median(times) for times in zip(*rounds, strict=True))
    ratio = statistics.median(theirs / own for own, theirs in rounds)
    return f"| `{collection.stem}` | {count:,} | {ours:,.0f} | {peer:,.0f} | {ratio:.2f} |"


def main() -> None:
    """Print the table in Markdown."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", help="the sudokulint command")
    parser.add_argument("collections", nargs="+", type=Path, help="files of 9x9 puzzles")
    parser.add_argument("--peer", required=True, help="the other solver's command")
    parser.add_argument(
        "--peer-prints-seconds",
        action="store_true",
        help="take the peer's time from the last word it prints, to leave out its reading",
    )
    parser.add_argument("--as-it-is", action="store_true", help="for a file of bare lines")
    parser.add_argument("--backend", default="auto", help="our back end")
    parser.add_argument("--rounds", type=int, default=5, help="runs to take the median of")
    parser.add_argument("--seconds", type=float, default=0.5, help="length of a run of the peer")
    parser.add_argument("--seed", type=int, default=1, help="for the isomorphs")
    options = parser.parse_args()
    if options.rounds < 1 or options.seconds <= 0:
        parser.error("--rounds and --seconds must be positive")

    print("| Collection | Puzzles | Ours, a second | Peer, a second | Ratio |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for collection in options.collections:
            print(compare(options, collection, Path(folder, "puzzles.txt")), flush=True)


if __name__ == "__main__":
    main()
