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

RECORDS = 10_000_000


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    corpus: str
    records: int
    arguments: str
    other_name: str
    # `{}` is the corpus, `{sudokulint}` our command, and any other field a peer's option.
    other: str


def cases(count: int) -> Iterator[Case]:
    def matching(level: str) -> str:
        return f"check --duplicates --match {level} --threads 2"

    name, sort = f"{count:,} puzzles, 2 threads", "LC_ALL=C sort {} | LC_ALL=C uniq -d"
    repeats = ("repeats.txt", count)
    yield Case("exact", f"exact, {name}", *repeats, matching("exact"), "sort, uniq -d", sort)
    for level in ("exact", "isomorphic"):
        tight, roomy = f"{matching(level)} --memory 64M", f"{{sudokulint}} {matching(level)} {{}}"
        yield Case("spill", f"{level}, {name}, 64M", *repeats, tight, "default memory", roomy)

    name, ours = f"isomorphic, {count // 10:,} puzzles, 1 thread", "check --duplicates --threads 1"
    peer = ("sudoku-minlexing-tool", "{pattern_minlex} < {}")
    yield Case("isomorphic", name, "sparse.txt", count // 10, ours, *peer)
    for corpus, what in (("sparse.txt", "puzzles"), ("solved.txt", "solved grids")):
        name, peer = f"canon, {count // 50:,} {what}, 1 thread", ("MinLex9X9SR1", "{minlex} {}")
        yield Case("canon", name, corpus, count // 50, "canon --threads 1", *peer)


def findings(command: str) -> list[object]:
    _, report = output_of(f"{command} --format json --max-findings all")
    return json.loads(report)["findings"]


def verify(case: Case, ours: str, other: str) -> None:
    """Make sure that both commands do the job."""
    if case.group == "spill":
        if findings(ours) != findings(other):
            sys.exit(f"--memory changes the findings of: {other}")
        return
    if case.group == "exact" and len(findings(ours)) != case.records // REPEAT_EVERY:
        sys.exit(f"not {case.records // REPEAT_EVERY} findings from: {ours}")
    run(other, (0,))


def main() -> None:
    names = ["exact", "spill", "isomorphic", "canon"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sudokulint", help="the command of a release build")
    parser.add_argument("--pattern-minlex", help="sudoku-minlexing-tool; reads standard input")
    parser.add_argument("--minlex", help="MinLex9X9SR1; takes a file as its last argument")
    parser.add_argument("--cases", nargs="+", choices=names, default=names)
    parser.add_argument("--records", type=int, default=RECORDS, help="of the largest corpus")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--folder", type=Path, help="keep the corpora here for the next time")
    options = parser.parse_args()
    if options.runs < 1 or options.records < REPEAT_EVERY:
        parser.error(f"give at least one run and {REPEAT_EVERY} records")

    peers = {"isomorphic": options.pattern_minlex, "canon": options.minlex}
    groups = [group for group in options.cases if peers.get(group, True)]

    print_row("Case", "Seconds", "Compared with", "Seconds", "Speed ratio")
    print_row("---", "--:", "---", "--:", "--:")
    with tempfile.TemporaryDirectory() as temporary:
        corpora = Corpora(options.sudokulint, options.folder or Path(temporary))
        for case in (case for case in cases(options.records) if case.group in groups):
            path = corpora.quoted(case.corpus, case.records)
            commands = [
                f"{options.sudokulint} {case.arguments} {path}",
                case.other.format(path, **vars(options)),
            ]
            verify(case, *commands)
            ours, other = (one.seconds for one in in_turn(commands, options.runs))
            figures = [f"{ours:.3f}", case.other_name, f"{other:.3f}", f"{other / ours:.2f}"]
            print_row(case.name, *figures)


if __name__ == "__main__":
    main()
