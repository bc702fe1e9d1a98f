#!/usr/bin/env python3
"""Time matching and `canon` beside other tools, and print a Markdown table of medians.

The corpora are generated from fixed seeds and take about 1 GB. The two commands of a row take
turns, after one run each that is not timed. A peer that is not given is left out.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

REPEAT_EVERY = 1000


@dataclass(frozen=True)
class Case:
    """Two shell commands, and the least that the other's time divided by ours should be."""

    name: str
    ours: str
    other_name: str
    other: str
    target: float


def run(command: str, output: int = subprocess.DEVNULL) -> bytes:
    """Run a shell command. Exit 1 passes in `check` alone, where it means findings."""
    result = subprocess.run(command, shell=True, stdout=output, check=False)
    if result.returncode not in ((0, 1) if " check " in command else (0,)):
        sys.exit(f"exit {result.returncode} from: {command}")
    return result.stdout


def seconds(command: str) -> float:
    start = time.perf_counter()
    run(command)
    return time.perf_counter() - start


def corpus(binary: str, folder: Path, mode: str, count: int, repeats: int = 0) -> str:
    """Generate a corpus unless it is there already, and return its quoted path."""
    path = folder / f"{mode}-{count}-{repeats}.txt"
    if not path.exists():
        unfinished = path.with_suffix(".part")
        clues = "--clues 22..30" if mode == "partial" else ""
        options = f"--mode {mode} {clues} --count {count - repeats} --seed 1"
        run(f"{binary} generate {options} > {shlex.quote(str(unfinished))}")
        with unfinished.open("rb") as lines:
            repeated = list(islice(lines, 0, repeats * (REPEAT_EVERY - 1), REPEAT_EVERY - 1))
        with unfinished.open("ab") as lines:
            lines.writelines(repeated)
        unfinished.rename(path)
    return shlex.quote(str(path))


def findings(command: str) -> list[object]:
    report = run(f"{command} --format json --max-findings all", subprocess.PIPE)
    return json.loads(report)["findings"]


def cases(options: argparse.Namespace, folder: Path) -> Iterator[Case]:
    binary, count = options.sudokulint, options.records
    check = f"{binary} check --duplicates"

    if {"exact", "spill"} & set(options.cases):
        repeats = count // REPEAT_EVERY
        path = corpus(binary, folder, "partial", count, repeats)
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
        path = corpus(binary, folder, "partial", count // 10)
        name = f"isomorphic, {count // 10:,} puzzles, 1 thread"
        other = f"{options.pattern_minlex} < {path}"
        yield Case(name, f"{check} --threads 1 {path}", "sudoku-minlexing-tool", other, 2)
    if "canon" in options.cases and options.minlex:
        for mode, what in (("partial", "puzzles"), ("grid", "solved grids")):
            path = corpus(binary, folder, mode, count // 50)
            name = f"canon, {count // 50:,} {what}, 1 thread"
            ours = f"{binary} canon --threads 1 {path}"
            yield Case(name, ours, "MinLex9X9SR1", f"{options.minlex} {path}", 1)


def table_row(case: Case, runs: int) -> str:
    times = [(seconds(case.ours), seconds(case.other)) for _ in range(runs + 1)][1:]
    ours, other = (statistics.median(column) for column in zip(*times, strict=True))
    cells = [
        case.name,
        f"{ours:.3f}",
        case.other_name,
        f"{other:.3f}",
        f"{other / ours:.2f}",
    ]
    return f"| {' | '.join(cells)} | {case.target:g} |"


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

    print("| Case | Seconds | Compared with | Seconds | Speed ratio | Target |")
    print("|---|--:|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.folder or Path(temporary)
        os.makedirs(folder, exist_ok=True)
        for case in cases(options, folder):
            print(table_row(case, options.runs), flush=True)


if __name__ == "__main__":
    main()
