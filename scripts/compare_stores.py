#!/usr/bin/env python3
"""Time `check` on Arrow IPC, SQLite and XML: beside other ways, and at sizes ten times apart.

Prints two Markdown tables of medians. It needs pyarrow and the sqlite3 shell.
"""

import argparse
import sqlite3
from contextlib import closing
from pathlib import Path

from corpora import Corpora
from growth import MILLION, show
from timing import in_turn, print_row

SELECT = "sqlite3 -readonly {} 'SELECT puzzle, solution FROM games'"
FORMS = ["lines.arrows", "lines.arrow", "pairs.feather", "pairs.db", "lines.xml", "pairs.xml"]


class Stores(Corpora):
    def _make(self, name: str, records: int, path: Path) -> None:
        stem, suffix = name.split(".", 1)
        source = {"lines": "lines.txt", "pairs": "pairs.csv"}[stem]
        rows = (line.decode().rstrip().split(",") for line in self._lines(source, records))
        if suffix == "db":
            with closing(sqlite3.connect(path)) as database, database:
                database.execute("CREATE TABLE games (id INTEGER PRIMARY KEY, puzzle, solution)")
                database.executemany("INSERT INTO games VALUES (NULL, ?, ?)", rows)
        elif suffix == "xml":
            element = {
                "lines": '<game data="{}"/>\n',
                "pairs": "<game><puzzle>{}</puzzle><solution>{}</solution></game>\n",
            }[stem]
            with path.open("w") as out:
                out.write("<games>\n")
                out.writelines(element.format(*row) for row in rows)
                out.write("</games>\n")
        elif suffix in ("arrows", "arrow", "feather"):
            self._make_ipc(self.path(source, records), suffix, path)
        else:
            super()._make(name, records, path)

    def _make_ipc(self, source: Path, suffix: str, path: Path) -> None:
        import pyarrow.csv
        import pyarrow.feather

        names = pyarrow.csv.ReadOptions(column_names=["puzzle"] if source.suffix == ".txt" else [])
        text = pyarrow.csv.ConvertOptions(column_types={"puzzle": "string", "solution": "string"})
        table = pyarrow.csv.read_csv(source, names, convert_options=text).combine_chunks()
        if suffix == "feather":
            pyarrow.feather.write_feather(table, path)
            return
        # A stream in batches of 1,000, as Hugging Face writes it, or a file of one batch.
        new, rows = (
            (pyarrow.ipc.new_stream, 1000) if suffix == "arrows" else (pyarrow.ipc.new_file, None)
        )
        with new(path, table.schema) as writer:
            writer.write_table(table, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sudokulint", help="the command of a release build")
    parser.add_argument("folder", type=Path, help="where the corpora are kept")
    parser.add_argument("--records", type=int, default=4 * MILLION, help="in the larger files")
    parser.add_argument("--runs", type=int, default=5, help="0 only makes the corpora")
    options = parser.parse_args()
    stores, check = Stores(options.sudokulint, options.folder), f"{options.sudokulint} check"
    sizes = [options.records // 10, options.records]
    paths = {name: {size: stores.quoted(name, size) for size in sizes} for name in FORMS}
    if options.runs == 0:
        return

    print_row("Input", "Threads", "Seconds", "Compared with", "Seconds", "Ratio")
    print_row("---", "--:", "--:", "---", "--:", "--:")
    lines = stores.quoted("lines.txt", options.records)
    for name in ["lines.arrows", "lines.arrow", "pairs.db"]:
        for threads in [1, 2]:
            path, command = paths[name][options.records], f"{check} --threads {threads}"
            label, other = "the same as lines", f"{command} {lines}"
            if name.endswith(".db"):
                label, other = "the `sqlite3` shell", SELECT.format(path)
            ours, theirs = (
                it.seconds for it in in_turn([f"{command} {path}", other], options.runs)
            )
            print_row(
                f"`{name}`", threads, f"{ours:.3f}", label, f"{theirs:.3f}", f"{ours / theirs:.2f}"
            )

    print()
    print_row("Input", "Million records", "Seconds", "Peak MiB")
    print_row(*["---"] * 4)
    for name, by_size in paths.items():
        show(f"`{name}`", {size: f"{check} {path}" for size, path in by_size.items()}, options.runs)


if __name__ == "__main__":
    main()
