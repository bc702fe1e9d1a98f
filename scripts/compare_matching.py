#!/usr/bin/env python3
"""Time matching and `canon` beside other tools, and print a Markdown table of medians.

The corpora are generated from fixed seeds and take about 1 GB. The two commands of a row take
turns, after one run each that is not timed. A peer that is not given is left out.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from corpora import REPEAT_EVERY, Corpora
from timing import in_turn, output_of, print_row, run


@dataclass(frozen=True)
class Case:
    """Two shell commands, and the least that the other's time divided by ours should be."""

    name: str
    ours: str
    other_name: str
    other: str
    target: float


def findings(command: str) -> list[object]:
    _, report = output_of(f"{command} --format json --max-findings all")
    return json.loads(report)["findings"]


def cases(options: argparse.Namespace, corpora: Corpora) -> Iterator[Case]:
    binary, count = options.sudokulint, options.records
    check = f"{binary} check --duplicates"

    if {"exact", "spill"} & set(options.cases):
        repeats = count // REPEAT_EVERY
        path = corpora.quoted("repeats.txt", count)
    if "exact" in options.cases:
        ours = f"{check} --match exact --threads 2 {path}"
        if len(findings(ours)) != repeats:
            sys.exit(f"not {repeats} findings from: {ours}")
        other = f"LC_ALL=C sort {path} | LC_ALL=C uniq -d"
        yield Case(f"exact, {count:,} puzzles, 2 threads", ours, "sort, uniq -d", other, 4)
    if "spill" in options.cases:
        for level in ("exact", "isomorphic"):
            roomy = f"{check} --match {level} --threads 2 {path}"
            tight = f"{roomy} --memory 64M"
            if findings(tight) != findings(roomy):
                sys.exit(f"--memory changes the findings of: {roomy}")
            name = f"{level}, {count:,} puzzles, 2 threads, 64M"
            yield Case(name, tight, "default memory", roomy, 0.5)
    if "isomorphic" in options.cases and options.pattern_minlex:
        path = corpora.quoted("sparse.txt", count // 10)
        name = f"isomorphic, {count // 10:,} puzzles, 1 thread"
        other = f"{options.pattern_minlex} < {path}"
        run(other, (0,))
        yield Case(name, f"{check} --threads 1 {path}", "sudoku-minlexing-tool", other, 2)
    if "canon" in options.cases and options.minlex:
        for corpus, what in (("sparse.txt", "puzzles"), ("solved.txt", "solved grids")):
            path = corpora.quoted(corpus, count // 50)
            name = f"canon, {count // 50:,} {what}, 1 thread"
            ours = f"{binary} canon --threads 1 {path}"
            other = f"{options.minlex} {path}"
            run(other, (0,))
            yield Case(name, ours, "MinLex9X9SR1", other, 1)


def main() -> None:
    names = ["exact", "spill", "isomorphic", "canon"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sudokulint", help="the command of a release build")
    parser.add_argument("--pattern-minlex", help="sudoku-minlexing-tool; reads standard input")
    parser.add_argument("--minlex", help="MinLex9X9SR1; takes a file as its last argument")
    parser.add_argument("--cases", nargs="+", choices=names, default=names)
    parser.add_argument("--records", type=int, default=10_000_000, help="of the largest corpus")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--folder", type=Path, help="keep the corpora here for the next time")
    options = parser.parse_args()
    if options.runs < 1 or options.records < REPEAT_EVERY:
        parser.error(f"give at least one run and {REPEAT_EVERY} records")

    print_row("Case", "Seconds", "Compared with", "Seconds", "Speed ratio", "Target")
    print_row("---", "--:", "---", *["--:"] * 3)
    with tempfile.TemporaryDirectory() as temporary:
        for case in cases(options, Corpora(options.sudokulint, options.folder or Path(temporary))):
            ours, other = (one.seconds for one in in_turn([case.ours, case.other], options.runs))
            figures = [f"{ours:.3f}", case.other_name, f"{other:.3f}", f"{other / ours:.2f}"]
            print_row(case.name, *figures, case.target)


if __name__ == "__main__":
    main()
