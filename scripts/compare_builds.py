#!/usr/bin/env python3
"""Time two builds side by side on the other scripts' cases, and print a Markdown table of medians.

A ratio above 1 means that the new build is slower. The old build makes the corpora, which take
about 4 GB and are kept for the next time. The Parquet and .npy cases need pyarrow and NumPy.

    scripts/compare_builds.py NEW OLD FOLDER --collections top1465.txt 17-clue.txt
    scripts/compare_builds.py NEW OLD FOLDER --scale 1 --runs 21 --only Parquet matching:
"""

import argparse
import math
import random
import shlex
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import compare_matching
import compare_reading
import growth
from compare_solver import isomorphs, read_puzzles
from corpora import Corpora
from timing import in_child, in_turn, print_row, run

SLOW_TO_DECIDE = Path(__file__).resolve().parent.parent / "tests/cases/slow-to-decide.txt"
# So many isomorphs of a collection are repeated until solving takes about so long, at full scale.
ISOMORPHS, SOLVING_SECONDS = 2200, 1.0
MINIMAL_PUZZLES = 10_000
# Quick cases are the noisiest, so without --runs each build repeats one for about so long.
CASE_SECONDS, FEWEST_RUNS, MOST_RUNS = 0.8, 5, 41

# Makes a case's corpus if need be, and returns the case's shell command for a build.
Command = Callable[[str], str]


def isomorphs_of(collection: Path) -> str:
    return isomorphs(read_puzzles(collection), ISOMORPHS, random.Random(1))


class Cases:
    def __init__(self, corpora: Corpora, scale: float) -> None:
        self.corpora, self.scale = corpora, scale
        self.out = shlex.quote(str(corpora.folder / "out"))

    def named(self, collections: list[Path]) -> Iterator[tuple[str, Command]]:
        for read in compare_reading.cases():
            arguments = f"check {read.options.format(out=self.out)}"
            records = self.scaled(read.records)
            yield f"reading: {read.name}", partial(self.on, arguments, read.corpus, records)
        for case in compare_matching.cases(self.scaled(compare_matching.RECORDS)):
            command = partial(self.on, case.arguments, case.corpus, case.records)
            yield f"matching: {case.name}", command
        for copies in growth.PIPED_COPIES:
            records = copies * self.scaled(growth.MILLION)
            yield f"growth: `lines.txt`, piped, {records:,}", partial(self.piped, copies)
        for corpus, flags, sizes in growth.CASES:
            for size in map(self.scaled, sizes):
                name = f"growth: `{f'{corpus} {flags}'.strip()}`, {size:,}"
                yield name, partial(self.on, f"check {flags}", corpus, size)
        generate = f"generate --mode minimal --seed 1 --count {self.scaled(MINIMAL_PUZZLES)}"
        yield "solving: `generate`, 1 thread", lambda build: f"{build} {generate} --threads 1"
        for path in [*collections, SLOW_TO_DECIDE]:
            for threads, words in [(1, "1 thread"), (2, "2 threads")]:
                yield f"solving: `{path.stem}`, {words}", partial(self.solving, path, threads)

    def scaled(self, records: int) -> int:
        return max(1, round(records * self.scale))

    def on(self, arguments: str, corpus: str, records: int, build: str) -> str:
        return f"{build} {arguments} {self.corpora.quoted(corpus, records)}"

    def piped(self, copies: int, build: str) -> str:
        path = self.corpora.quoted("lines.txt", self.scaled(growth.MILLION))
        return growth.piped(path, copies, f"{build} check")

    def solving(self, collection: Path, threads: int, build: str) -> str:
        path = self.corpora.folder / f"isomorphs-{self.scale}-{collection.stem}.txt"
        arguments = f"check --unique-solution {shlex.quote(str(path))} --threads"
        if not path.exists():
            text, copies = in_child(isomorphs_of, collection), 1
            # The first rounds may time little but the command's start.
            for _ in range(3):
                with path.open("w") as out:
                    out.writelines([text] * copies)
                seconds = run(f"{self.corpora.binary} {arguments} 1").seconds
                copies = math.ceil(copies * SOLVING_SECONDS * self.scale / seconds)
        return f"{build} {arguments} {threads}"


def runs_for(command: str) -> int:
    return min(max(round(CASE_SECONDS / run(command).seconds), FEWEST_RUNS), MOST_RUNS)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("new", help="the command of a release build")
    parser.add_argument("old", help="the one to compare it with")
    parser.add_argument("folder", type=Path, help="where the corpora are kept")
    parser.add_argument("--collections", nargs="+", type=Path, default=[], help="to be solved")
    parser.add_argument("--only", nargs="+", default=[""], help="words in the cases' names")
    parser.add_argument("--runs", type=int, help="of each case; 0 only makes the corpora")
    parser.add_argument("--scale", type=float, default=0.25, help="1 gives the full corpora")
    options = parser.parse_args()
    if (options.runs or 0) < 0 or options.scale < 0.001:
        parser.error("--runs must be 0 or more, and --scale 0.001 or more")
    cases = Cases(Corpora(options.old, options.folder), options.scale)
    named = cases.named(options.collections)
    chosen = [(name, make) for name, make in named if any(word in name for word in options.only)]
    if not chosen:
        parser.error("no case has any of the words after --only")

    print_row("Case", "New, seconds", "Old, seconds", "Ratio", "New, peak MiB", "Old, peak MiB")
    print_row("---", *["--:"] * 5)
    # Replacing a large file would time the file system, so each command starts without one.
    remove = f"rm -f {cases.out}"
    for name, command in chosen:
        commands = [command(options.new), remove, command(options.old), remove]
        if options.runs != 0:
            new, _, old, _ = in_turn(commands, options.runs or runs_for(command(options.old)))
            times = [f"{new.seconds:.3f}", f"{old.seconds:.3f}", f"{new.seconds / old.seconds:.2f}"]
            print_row(name, *times, f"{new.peak_mib:.0f}", f"{old.peak_mib:.0f}")


if __name__ == "__main__":
    main()
