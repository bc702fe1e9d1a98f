"""Makes large corpora in every format from fixed seeds, for the other scripts in this folder."""

import json
import math
import re
import shlex
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from timing import in_child, run

Rewrite = Callable[[int, bytes], bytes]

CELL_NAMES = b",".join(b"c%d" % cell for cell in range(81))


def odd_line(number: int, line: bytes) -> bytes:
    """Every 100th line is odd in one of five ways."""
    if number % 100 != 99:
        return line
    cells = line.rstrip()
    ways = [b"# note", cells + b" remark", cells[:-1], b"x" + cells[1:], b"11" + cells[2:]]
    return ways[number // 100 % len(ways)] + b"\n"


def rated_row(number: int, line: bytes) -> bytes:
    return b"%d,%s,%d,%.1f\n" % (number * 7, line.rstrip(), 17 + number % 60, number % 127 / 10)


def json_object(number: int, line: bytes) -> bytes:
    return b'{"id": %d, "puzzle": "%s", "solution": "%s"}\n' % (number, *line.rstrip().split(b","))


def json_item(number: int, line: bytes) -> bytes:
    return (b"," if number else b"") + json_object(number, line)


def indented_item(number: int, line: bytes) -> bytes:
    puzzle, solution = line.decode().rstrip().split(",")
    level = ["easy", "medium", "hard"][number * number % 7 % 3]
    item = {"id": number, "puzzle": puzzle, "solution": solution, "level": level}
    return b"," * (number > 0) + json.dumps([item], indent=2).encode()[1:-2]


def cells_of(text: bytes) -> list[bytes]:
    return [text[at : at + 1] for at in range(len(text))]


def rows_of(line: bytes) -> list[bytes]:
    return [line[at : at + 9] for at in range(0, 81, 9)]


def grid_rows(number: int, line: bytes) -> bytes:
    return b"Grid %d\n%s\n" % (number, b"\n".join(rows_of(line)))


def spaced_grid(_: int, line: bytes) -> bytes:
    return b"".join(b" ".join(cells_of(row)) + b"\n" for row in rows_of(line)) + b"\n"


def framed_grid(_: int, line: bytes) -> bytes:
    rule, row = b"+-------+-------+-------+\n", b"| %c %c %c " * 3 + b"|\n"
    return ((rule + row * 3) * 3 + rule + b"\n") % tuple(line[:81])


def nested_lists(number: int, line: bytes) -> bytes:
    cells = [int(cell, 36) for cell in cells_of(line.rstrip().replace(b".", b"0"))]
    order = math.isqrt(len(cells))
    rows = [cells[at : at + order] for at in range(0, len(cells), order)]
    return b'{"id": %d, "puzzle": %a}\n' % (number, rows)


def cell_columns(_: int, line: bytes) -> bytes:
    return b",".join(cells_of(line.rstrip().replace(b".", b"0"))) + b"\n"


def keyed_item(number: int, line: bytes) -> bytes:
    """A new level starts every 10,000 ids."""
    start = b"," if number % 10_000 else b'}, "level %d": {' % number if number else b""
    return b'%s"%d": %s' % (start, number, json_object(number, line))


def pack(number: int, line: bytes) -> bytes:
    return b'{"pack": %d, "games": [%s]}\n' % (number, json_object(number, line).rstrip())


def json_in_string(number: int, line: bytes) -> bytes:
    return json.dumps({"game": json_object(number, line).decode().rstrip()}).encode() + b"\n"


def cell_objects(_: int, line: bytes) -> bytes:
    cells = (b'{"value":%c}' % cell if cell > ord("0") else b"{}" for cell in line.rstrip())
    return b'{"board": [%s]}\n' % b",".join(cells)


def game_id(_: int, line: bytes) -> bytes:
    """Letters stand for runs of blanks, and `_` parts two digits."""
    cells = re.sub(rb"(?<=[1-9])(?=[1-9])", b"_", line)
    return b"3x3:" + re.sub(rb"[.0]{1,26}", lambda run: b"%c" % (96 + len(run[0])), cells)


def mixed_line(number: int, line: bytes) -> bytes:
    return line if number % 2 else b"12..34..21..43..\n"


# Each is a source, how to rewrite its records, and what goes before and after them.
REWRITTEN: dict[str, tuple[str, Rewrite, bytes, bytes]] = {
    "crlf.txt": ("lines.txt", lambda _, line: line[:-1] + b"\r\n", b"", b""),
    "odd.txt": ("lines.txt", odd_line, b"", b""),
    "short.txt": ("lines.txt", lambda _, line: line[1:], b"", b""),
    "grids.txt": ("lines.txt", grid_rows, b"", b""),
    "spaced-grids.txt": ("lines.txt", spaced_grid, b"", b""),
    "framed-grids.txt": ("lines.txt", framed_grid, b"", b""),
    "nested.jsonl": ("lines.txt", nested_lists, b"", b""),
    "nested-16.jsonl": ("order-16.txt", nested_lists, b"", b""),
    "cells.csv": ("lines.txt", cell_columns, CELL_NAMES + b"\n", b""),
    "indented.json": ("pairs.csv", indented_item, b"[", b"\n]\n"),
    "rated.csv": ("pairs.csv", rated_row, b"id,puzzle,solution,clues,difficulty\n", b""),
    "pairs.jsonl": ("pairs.csv", json_object, b"", b""),
    "pairs.json": ("pairs.csv", json_item, b"[\n", b"]\n"),
    "keyed.json": ("pairs.csv", keyed_item, b'{"easy": {', b"}}\n"),
    "packs.jsonl": ("pairs.csv", pack, b"", b""),
    "in-strings.jsonl": ("pairs.csv", json_in_string, b"", b""),
    "cell-objects.jsonl": ("lines.txt", cell_objects, b"", b""),
    "links.txt": ("lines.txt", lambda _, line: b"https://example.org/?bd=" + line, b"", b""),
    "game-ids.txt": ("lines.txt", game_id, b"", b""),
    "hodoku.txt": ("lines.txt", lambda _, line: b":0000:x:%s:::\n" % line.rstrip(), b"", b""),
    "mixed.txt": ("lines.txt", mixed_line, b"", b""),
}
GENERATED = {
    "lines.txt": "",
    "sparse.txt": "--clues 22..30",
    "solved.txt": "--clues 81",
    "invalid.txt": "--corrupt 1",
    "pairs.csv": "--with-solutions",
    "order-4.txt": "--size 4",
    "order-6.txt": "--size 6",
    "order-16.txt": "--size 16",
    "order-25.txt": "--size 25",
    "order-100.txt": "--size 100",
}
PACKED = {".gz": "gzip -1", ".zst": "zstd -q"}

# Orders other than 9 are slow to generate, so so many records are repeated.
DISTINCT = {f"order-{order}.txt": 20_000 if order <= 16 else 20 for order in [4, 6, 16, 25, 100]}

# One record in so many is a repeat, at the end of `repeats.txt`.
REPEAT_EVERY = 1000


class Corpora:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary, self.folder = binary, folder
        folder.mkdir(parents=True, exist_ok=True)

    def quoted(self, name: str, records: int) -> str:
        return shlex.quote(str(self.path(name, records)))

    def path(self, name: str, records: int) -> Path:
        """Make the corpus unless it is there already."""
        path = self.folder / f"{records}-{name}"
        if not path.exists():
            unfinished = self.folder / f"{path.name}.part"
            in_child(self._make, name, records, unfinished)
            unfinished.rename(path)
        return path

    def _make(self, name: str, records: int, path: Path) -> None:
        target, suffix = shlex.quote(str(path)), Path(name).suffix
        if name in GENERATED:
            count = min(records, DISTINCT.get(name, records))
            options = f"--mode partial --seed 1 --count {count} {GENERATED[name]}"
            run(f"{self.binary} generate {options} > {target}", (0,))
            if count < records:
                path.write_bytes(path.read_bytes() * (records // count))
        elif name in REWRITTEN:
            source, rewrite, header, footer = REWRITTEN[name]
            with path.open("wb") as out:
                out.write(header)
                out.writelines(rewrite(*item) for item in enumerate(self._lines(source, records)))
                out.write(footer)
        elif name == "repeats.txt":
            self._make("sparse.txt", records - records // REPEAT_EVERY, path)
            with path.open("rb") as lines:
                repeated = list(islice(lines, 0, None, REPEAT_EVERY - 1))[: records // REPEAT_EVERY]
            with path.open("ab") as out:
                out.writelines(repeated)
        elif suffix in PACKED:
            source = self.quoted(name.removesuffix(suffix), records)
            run(f"{PACKED[suffix]} < {source} > {target}", (0,))
        elif suffix == ".parquet":
            self._make_parquet(records, path)
        else:
            self._make_npy(records, path)

    def _lines(self, name: str, records: int) -> Iterator[bytes]:
        with self.path(name, records).open("rb") as lines:
            yield from (line for line in lines if not line.startswith(b"puzzle"))

    def _make_parquet(self, records: int, path: Path) -> None:
        import pyarrow.csv
        import pyarrow.parquet

        text = pyarrow.csv.ConvertOptions(column_types={"puzzle": "string", "solution": "string"})
        table = pyarrow.csv.read_csv(self.path("pairs.csv", records), convert_options=text)
        pyarrow.parquet.write_table(table, path, row_group_size=100_000)

    def _make_npy(self, records: int, path: Path) -> None:
        import numpy

        text = numpy.fromfile(self.path("lines.txt", records), "uint8").reshape(-1, 82)[:, :81]
        with path.open("wb") as out:
            numpy.save(out, numpy.maximum(text, ord("0")) - ord("0"))
