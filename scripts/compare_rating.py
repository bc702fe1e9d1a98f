#!/usr/bin/env python3
"""Time `sudokulint rate` against another rater on one band of published ratings.

Both times are of the whole process, on one thread. In the peer's command, {file} stands for a file
of the band's puzzles, one a line, and {stem} for that without its extension.

    scripts/compare_rating.py target/release/sudokulint rated.txt 2.5 6.1 --peer './rater {file}'
"""

import argparse
import tempfile
from pathlib import Path

from check_rating import read_rated, tenths
from timing import in_turn, print_row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("program")
    parser.add_argument("file", type=Path)
    parser.add_argument("least", type=tenths)
    parser.add_argument("most", type=tenths)
    parser.add_argument("--peer", required=True)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    rated = read_rated(options.file)
    puzzles = [puzzle for puzzle, rating in rated if options.least <= rating <= options.most]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "band.txt")
        path.write_text("".join(f"{puzzle}\n" for puzzle in puzzles))
        peer = options.peer.format(file=path, stem=path.with_suffix(""))
        ours, theirs = in_turn([f"{options.program} rate --threads 1 {path}", peer], options.runs)
    rates = (f"{len(puzzles) / usage.seconds:,.1f}" for usage in (ours, theirs))
    band = f"{options.least / 10} to {options.most / 10}"
    print_row(band, f"{len(puzzles):,}", *rates, f"{theirs.seconds / ours.seconds:.1f}")


if __name__ == "__main__":
    main()
