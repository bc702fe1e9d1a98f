#!/usr/bin/env python3
"""Time `export`, `split` and `--fingerprint` beside cp, Polars, `canon` and sha256sum.

All have two threads, and write to FOLDER, which needs 5 GB. Polars must be installed.

    scripts/compare_tables.py target/release/sudokulint FOLDER
"""

import argparse
import sys
from pathlib import Path

from timing import in_turn, print_row, run

POLARS = (
    "import sys, polars as pl; source, out, codec = sys.argv[1:]; "
    "scan = {'csv': lambda: pl.scan_csv(source, infer_schema=False), "
    "'txt': lambda: pl.scan_csv(source, has_header=False, infer_schema=False), "
    "'jsonl': lambda: pl.scan_ndjson(source), 'parquet': lambda: pl.scan_parquet(source)}; "
    "scan[source.rsplit('.')[-1]]().sink_parquet(out, compression=codec)"
)


def make_inputs(program: str, folder: Path, count: int) -> dict[str, Path]:
    names = ("lines.txt", "pairs.csv", "pairs.jsonl", "pairs.parquet")
    files = {name: folder / f"{count}-{name}" for name in names}
    for name, path in files.items():
        if path.exists():
            continue
        if name == "pairs.csv":
            run(f"{program} generate --count {count} --seed 1 --with-solutions --output {path}")
        elif name == "lines.txt":
            run(f"{program} generate --count {count} --seed 1 --output {path}")
        else:
            run(f"{program} export {files['pairs.csv']} --output {path}")
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", default="", help="the cases with this in their names")
    options = parser.parse_args()
    program, out = options.program, options.folder / "out"
    files = make_inputs(program, options.folder, options.count)
    polars = f'POLARS_MAX_THREADS=2 {sys.executable} -c "{POLARS}"'
    split = f"--parts train=0.8,test=0.2 --seed 1 --output '{out}/{{part}}.txt'"

    cases = [
        (name, "to CSV", f"export --output {out}/a.csv", "cp", f"cp {{}} {out}/b")
        for name in ("lines.txt", "pairs.csv")
    ]
    cases += [
        (
            name,
            "to Parquet",
            f"export --output {out}/a.parquet",
            f"Polars, {codec}",
            f"{polars} {{}} {out}/b {codec}",
        )
        for name in files
        for codec in ("zstd", "snappy")
    ]
    canon = f"{program} canon --threads 2 {{}} > {out}/b"
    cases += [
        ("lines.txt", "split", f"split {split}", "canon", canon),
        ("lines.txt", "fingerprint", "check --fingerprint", "sha256sum", "sha256sum {}"),
        ("pairs.csv", "fingerprint", "check --fingerprint", "sha256sum", "sha256sum {}"),
    ]
    for name, job, arguments, peer, command in cases:
        if options.only not in f"{name} {job} {peer}":
            continue
        path = str(files[name])
        commands = [f"{program} {arguments} --threads 2 {path}", command.replace("{}", path)]
        before = f"rm -rf {out}; mkdir {out}; sync"
        ours, theirs = in_turn(commands, options.runs, before=before)
        times = f"{ours.seconds:.2f}", peer, f"{theirs.seconds:.2f}"
        print_row(name, job, *times, f"{ours.seconds / theirs.seconds:.2f}", f"{ours.peak_mib:.0f}")


if __name__ == "__main__":
    main()
