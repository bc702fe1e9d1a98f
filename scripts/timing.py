"""Times whole commands side by side, for the other scripts in this folder."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_mib: float


def run(command: str, statuses: tuple[int, ...] = (0, 1), out: int = subprocess.DEVNULL) -> Usage:
    """Run a shell command. The peak is that of its largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, shell=True, stdout=out)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        sys.exit(f"exit {process.returncode} from: {command}")
    return Usage(seconds, usage.ru_maxrss / 1024)


def output_of(command: str, statuses: tuple[int, ...] = (0, 1)) -> tuple[float, str]:
    """A shell command's time and output."""
    with tempfile.TemporaryFile("w+") as output:
        seconds = run(command, statuses, output.fileno()).seconds
        output.seek(0)
        return seconds, output.read()


def in_turn(commands: list[str], runs: int, before: str = "") -> list[Usage]:
    """Each command's median time and highest peak. They take turns, after one untimed round.

    `before` is run ahead of each, and is not timed.
    """

    def timed(command: str) -> Usage:
        if before:
            run(before)
        return run(command)

    rounds = [[timed(command) for command in commands] for _ in range(runs + 1)][1:]
    return [
        Usage(statistics.median(one.seconds for one in each), max(one.peak_mib for one in each))
        for each in zip(*rounds, strict=True)
    ]


def in_child(work: Callable[..., T], *arguments: object) -> T:
    """Do work in another process, since every command timed later inherits this one's peak."""
    with ProcessPoolExecutor(1) as child:
        return child.submit(work, *arguments).result()


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
