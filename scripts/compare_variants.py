#!/usr/bin/env python3
"""Time variants on one thread: the rule check, and the proof of uniqueness against another solver.

    scripts/compare_variants.py target/release/sudokulint --peer ./other killer.csv x.txt:diagonal

A bank is a file with a record a line, and after a colon the rule that all of them have. It is
repeated until our command takes about a second. The peer is any command that takes the file and
that rule, counts each puzzle's solutions up to two, and prints its puzzles a second.
"""

import argparse
import json
import math
import shlex
import statistics
import tempfile
from pathlib import Path

from timing import in_turn, output_of, print_row

RULES = ["diagonal", "windoku", "percent", "disjoint", "anti-knight", "anti-king"]
RULES += ["non-consecutive"]


def compare_rule_checks(options: argparse.Namespace, scratch: Path) -> None:
    """Check the same five million lines with each rule and without."""
    print("| Rule check | Seconds | Without the rule | Ratio |\n|---|--:|--:|--:|")
    check = f"{options.binary} check --threads 1 {scratch}"
    for rule in RULES:
        generate = f"{options.binary} generate --mode partial --count 1000 --seed 1 --rules {rule}"
        scratch.write_text(output_of(generate)[1] * 5000)
        ruled, plain = in_turn([f"{check} --rules {rule}", check], options.rounds)
        figures = (f"{ruled.seconds:.3f}", f"{plain.seconds:.3f}")
        print_row(f"`{rule}`", *figures, f"{ruled.seconds / plain.seconds:.2f}")


def prove(binary: str, path: Path, rule: str) -> tuple[int, float]:
    """The number of puzzles and the time. Each must have one solution."""
    command = [binary, "check", "--unique-solution", "--threads", "1", "--format", "json"]
    command += ["--rules", rule] if rule else []
    seconds, report = output_of(shlex.join([*command, str(path)]), (0,))
    return json.loads(report)["totals"]["valid"], seconds


def compare_proofs(options: argparse.Namespace, bank: str, folder: Path) -> None:
    name, _, rule = bank.partition(":")
    path, scratch = Path(name), folder / Path(name).name
    lines = path.read_text().splitlines(keepends=True)
    header = [lines.pop(0)] if path.suffix == ".csv" else []
    copies = 1
    for _ in range(3):
        scratch.write_text("".join(header + lines * copies))
        copies = math.ceil(copies / prove(options.binary, scratch, rule)[1])
    rounds = []
    for _ in range(options.rounds):
        count, seconds = prove(options.binary, scratch, rule)
        peer_output = output_of(f"{options.peer} {shlex.join([name, rule])}", (0,))[1]
        rounds.append((count / seconds, float(peer_output)))
    rates = (f"{statistics.median(each):,.0f}" for each in zip(*rounds, strict=True))
    ratio = statistics.median(ours / peer for ours, peer in rounds)
    print_row(f"`{path.stem}`", f"`{rule}`" if rule else "", *rates, f"{ratio:.1f}")


def main() -> None:
    """Print the tables in Markdown."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", help="the sudokulint command")
    parser.add_argument("banks", nargs="+", metavar="FILE[:RULE]")
    parser.add_argument("--peer", required=True, help="the other solver's command")
    parser.add_argument("--rounds", type=int, default=5, help="runs to take the median of")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        print("| Bank | Rule | Ours, a second | Peer, a second | Ratio |\n|---|---|--:|--:|--:|")
        for bank in options.banks:
            compare_proofs(options, bank, Path(folder))
        print()
        compare_rule_checks(options, Path(folder, "lines.txt"))


if __name__ == "__main__":
    main()
