"""Arrow record batches in, and the same with their verdicts out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from . import _native
from ._errors import Error
from ._forms import Table
from ._keywords import SWITCHES, Match, RecordOptions
from ._options import encode
from ._sources import source_of

if TYPE_CHECKING:
    import pyarrow


def settle(sample: Any, **options: Unpack[RecordOptions]) -> dict[str, Any]:
    """Return `options`, completed with all that is detected in a table or column.

    Under the result, every part of a corpus is read in the same way, however small it is.
    What is settled earns no later warning, so the sample's warnings are issued here.
    """
    if isinstance(ignore := options.get("ignore"), Iterator):
        options["ignore"] = list(ignore)
    settled = _native.settle(source_of(sample), encode(options, RecordOptions))
    return {**options, **{name: False if name in SWITCHES else text for name, text in settled}}


def check_batch(
    batch: pyarrow.RecordBatch | pyarrow.Table,
    *,
    canonical: bool = False,
    match: Match | None = None,
    **options: Unpack[RecordOptions],
) -> pyarrow.RecordBatch | pyarrow.Table:
    """Return an Arrow record batch or table with the columns `valid` and `codes` added.

    With `canonical`, a column of that name holds a key that two records share exactly when they
    `match`; by default that is the canonical form. It is null for a malformed record, a conflict
    or a form that ran out of `budget`.
    A variant's key is its cells, and a digest of its rules after a `|`.
    With `rate=True`, a column `rating` holds what `sudokulint.rate` gives, with null for NaN.
    For many batches of one corpus, pass the options that `settle` gives.
    """
    import pyarrow

    if not isinstance(batch, pyarrow.RecordBatch | pyarrow.Table):
        raise TypeError(f"expected a pyarrow RecordBatch or Table, not {type(batch).__name__}")
    refuse_taken(batch.schema.names, added_columns(canonical, match, options))
    level = (match or "isomorphic") if canonical else None
    named = encode(options, RecordOptions, match=level)
    source = Table([("", _native.Chunks(batch))])
    packed, (keys, lengths, _), ratings = _native.judge(source, named)

    bits = np.frombuffer(packed, np.uint64)
    batch = batch.append_column("valid", pyarrow.array(bits == 0))
    batch = batch.append_column("codes", _code_lists(bits))
    if options.get("rate"):
        highest = np.frombuffer(ratings, np.float64)[::3]
        batch = batch.append_column("rating", pyarrow.array(highest, mask=np.isnan(highest)))
    return batch.append_column("canonical", _strings(keys, lengths)) if canonical else batch


def added_columns(canonical: bool, match: Match | None, options: Mapping[str, Any]) -> list[str]:
    if match and not canonical:
        raise Error("`match` needs `canonical`")
    wanted = {"valid": True, "codes": True, "rating": options.get("rate"), "canonical": canonical}
    return [name for name, is_wanted in wanted.items() if is_wanted]


def refuse_taken(columns: list[str], added: list[str]) -> None:
    for name in columns:
        if name.lower() in added:
            raise Error(f"there is a column {name} already; drop or rename it")


def _code_lists(bits: np.ndarray[Any, Any]) -> pyarrow.Array:
    import pyarrow

    names = list(enumerate(_native.code_names()))
    encoded = pyarrow.array(bits).dictionary_encode()
    lists = [
        [name for bit, name in names if codes >> bit & 1]
        for codes in encoded.dictionary.to_pylist()
    ]
    return pyarrow.array(lists, pyarrow.list_(pyarrow.string())).take(encoded.indices)


def _strings(text: bytes, packed_lengths: bytearray) -> pyarrow.Array:
    import pyarrow

    lengths = np.frombuffer(packed_lengths, np.uint32)
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    validity = np.packbits(lengths > 0, bitorder="little")
    buffers = [pyarrow.py_buffer(buffer) for buffer in (validity, offsets, text)]
    strings = pyarrow.Array.from_buffers(pyarrow.large_string(), len(lengths), buffers)
    return strings.cast(pyarrow.string()) if len(text) < 2**31 else strings
