#!/usr/bin/env python3
"""Time `check` beside `wc -l` and other plain tools, and print a Markdown table of medians.

The corpora take about 14 GB and must fit the page cache one at a time. The Parquet case needs
pyarrow.
"""

import argparse
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from corpora import Corpora
from timing import in_turn, print_row

MILLION = 1_000_000
PYARROW = (
    "import sys, pyarrow, pyarrow.parquet as pq; pyarrow.set_cpu_count(2); "
    "pq.read_table(sys.argv[1], columns=['puzzle', 'solution']) if sys.argv[2:] else None"
)


@dataclass(frozen=True)
class Case:
    name: str
    corpus: str
    records: int
    options: str
    # `{}` is the corpus, `{check}` our command, `{clean}` the plain lines.
    other: str = "wc -l {}"
    # What the other command spends before it starts on the file.
    other_start: str = "true"


def cases() -> list[Case]:
    lines, pairs, one, two = 10 * MILLION, 4 * MILLION, "--threads 1", "--threads 2"
    clean, python = "{check} {clean}", f"{sys.executable} -c {shlex.quote(PYARROW)} {{}}"
    reports = " ".join(f"--report {{out}}.{kind}" for kind in ["json", "xml", "html"])
    listing = "--max-findings all --format csv"
    return [
        Case("lines, one thread", "lines.txt", lines, one),
        Case("lines, two threads", "lines.txt", lines, two),
        *[
            Case(f"`--kind {kind}`, one thread", "lines.txt", lines, f"{one} --kind {kind}")
            for kind in ["latin", "row-latin", "column-latin"]
        ],
        Case("CRLF, one thread", "crlf.txt", lines, one, f"{clean} {one}"),
        Case("1% odd lines, one thread", "odd.txt", lines, one, f"{clean} {one}"),
        Case("every line a conflict", "invalid.txt", lines, two),
        Case("every line too short", "short.txt", lines, two),
        Case("order 4", "order-4.txt", 30 * MILLION, two),
        Case("order 6", "order-6.txt", 14 * MILLION, two),
        Case("order 16", "order-16.txt", 2 * MILLION, two),
        Case("`puzzle,solution`", "pairs.csv", pairs, two),
        Case("CSV with ids and ratings", "rated.csv", pairs, two),
        Case("JSON Lines", "pairs.jsonl", pairs, two),
        Case("grids under titles", "grids.txt", 3 * MILLION, two),
        Case("grids with spaces", "spaced-grids.txt", 2 * MILLION, two),
        Case("grids in frames", "framed-grids.txt", MILLION, two),
        Case("a JSON array of records", "pairs.json", 1_600_000, two),
        Case("the same, indented", "indented.json", 1_600_000, two),
        Case("JSON Lines of nested lists", "nested.jsonl", 1_200_000, two),
        Case("the same at order 16", "nested-16.jsonl", 400_000, two),
        Case("CSV with one cell a column", "cells.csv", 2 * MILLION, two),
        Case(
            "every finding of a million lines, as CSV", "invalid.txt", MILLION, f"{two} {listing}"
        ),
        Case("gzip", "pairs.csv.gz", pairs, two, "gzip -dc {}"),
        Case("zstd", "pairs.csv.zst", pairs, two, "zstd -dc {}"),
        Case("Parquet", "pairs.parquet", pairs, two, f"{python} read", python),
        Case("three more reports", "lines.txt", lines, f"{two} {reports}", f"{clean} {two}"),
        Case("`--keep`", "lines.txt", lines, f"{two} --keep {{out}}", "cp {} {out}"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sudokulint", help="the command of a release build")
    parser.add_argument("folder", type=Path, help="where the corpora are kept")
    parser.add_argument("--only", nargs="+", default=[""], help="words in the cases' names")
    parser.add_argument("--runs", type=int, default=9, help="0 only makes the corpora")
    options = parser.parse_args()
    corpora, check = Corpora(options.sudokulint, options.folder), f"{options.sudokulint} check"
    out = shlex.quote(str(options.folder / "out"))

    print_row("Case", "Seconds", "Compared with", "Seconds", "Ratio", "Peak MiB")
    print_row("---", "--:", "---", *["--:"] * 3)
    for case in (case for case in cases() if any(word in case.name for word in options.only)):
        path, clean = (corpora.quoted(case.corpus, case.records), "")
        if "{clean}" in case.other:
            clean = corpora.quoted("lines.txt", case.records)
        if options.runs == 0:
            continue
        # Replacing a large file would time the file system, so each command starts without one.
        templates = [f"{{check}} {case.options} {{}}", case.other, case.other_start]
        commands = [text.format(path, check=check, clean=clean, out=out) for text in templates]
        remove = f"rm -f {out}"
        ours, _, other, _, start = in_turn(
            [commands[0], remove, commands[1], remove, commands[2]], options.runs
        )
        theirs = other.seconds - (start.seconds if case.other_start != "true" else 0)
        name = {"{check}": "the clean file", sys.executable: "pyarrow"}.get(
            case.other.split()[0], f"`{case.other.split(' {')[0]}`"
        )
        figures = [f"{ours.seconds:.3f}", name, f"{theirs:.3f}", f"{ours.seconds / theirs:.2f}"]
        print_row(case.name, *figures, f"{ours.peak_mib:.0f}")


if __name__ == "__main__":
    main()
