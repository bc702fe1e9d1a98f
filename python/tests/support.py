"""What the tests share: the command as their oracle, and a few grids."""

import json
import subprocess
import sysconfig
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"
COMMAND = Path(sysconfig.get_path("scripts"), "sudokulint")

GOOD, SOLUTION, CONFLICT = "1...34..2.4....1", "1234341221434321", "1..134..2.4....."


def command(*arguments, cwd=None):
    return subprocess.run(
        [COMMAND, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, check=False
    )


def command_report(*arguments, cwd=None):
    run = command("check", "--format=json", "--max-findings=all", *arguments, cwd=cwd)
    return json.loads(run.stdout)


def codes_by_row(report):
    """Return the codes of each record of a JSON report that lists all findings."""
    codes = [[] for _ in range(report["totals"]["records"])]
    for finding in report["findings"]:
        codes[finding["record"] - 1].append(finding["code"])
    return codes


def as_array(lines):
    text = "".join(lines).replace(".", "0").encode()
    return np.frombuffer(text, np.uint8).reshape(len(lines), -1) - ord("0")


def transposed(line):
    return "".join(line[column::9] for column in range(9))
