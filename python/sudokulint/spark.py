"""Checks Spark data frames, with the same engine on every executor.

The driver reads a frame's first 1,000 rows, and settles its columns, shape, symbols and style from
them. So no verdict depends on which rows share a partition. Nothing else is collected.
Warnings come from those rows too, once, on the driver.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Unpack

try:
    import pyarrow
    from pyspark.sql import DataFrame, Window
    from pyspark.sql import functions as sql
    from pyspark.sql.types import (
        ArrayType,
        BooleanType,
        DoubleType,
        StringType,
        StructField,
        StructType,
    )
except ImportError as missing:
    raise ImportError(f'{missing}; install it with pip install "sudokulint[spark]"') from missing

from ._batches import added_columns, check_batch, refuse_taken, settle
from ._errors import Error, InputWarning
from ._keywords import Match, RecordOptions, SolveOptions
from ._options import refuse_unknown
from ._tables import split as split_records

__all__ = ["check", "duplicates", "overlap", "split"]

_SAMPLE_ROWS = 1000
_TYPES = {
    "valid": BooleanType(),
    "codes": ArrayType(StringType()),
    "rating": DoubleType(),
    "canonical": StringType(),
    "part": StringType(),
}
_UNCOMPARED = [
    "bad-record",
    "bad-length",
    "bad-symbol",
    "bad-rules",
    "undecided",
    "unsupported-rule",
]


def check(
    frame: DataFrame,
    *,
    canonical: bool = False,
    match: Match | None = None,
    **options: Unpack[RecordOptions],
) -> DataFrame:
    """Return the frame with the columns that `sudokulint.check_batch` adds."""
    return _check(frame, canonical, match, options).frame


class _Checked(NamedTuple):
    frame: DataFrame
    sample: pyarrow.Table
    settled: dict[str, Any]


def _check(
    frame: DataFrame, canonical: bool, match: Match | None, options: Mapping[str, Any]
) -> _Checked:
    added = added_columns(canonical, match, options)
    return _extend(frame, added, check_batch, options, {"canonical": canonical, "match": match})


def _extend(
    frame: DataFrame,
    added: list[str],
    job: Callable[..., Any],
    options: Mapping[str, Any],
    more: Mapping[str, Any],
) -> _Checked:
    """Have `job` add columns to each batch, under the settled options and `more`."""
    if not hasattr(frame, "mapInArrow"):
        raise TypeError(f"expected a Spark DataFrame, not {type(frame).__name__}")
    refuse_taken(frame.columns, added)
    sample = frame.limit(_SAMPLE_ROWS).toArrow()
    # Spark runs a task on each core already.
    settled = {**settle(sample, **options), **more, "threads": options.get("threads") or 1}
    # Options that do not suit the shape fail here, rather than in every task.
    _quietly(job, sample[:1], settled)

    def extend(batches: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        return (_quietly(job, batch, settled) for batch in batches)

    fields = [*frame.schema.fields, *(StructField(name, _TYPES[name]) for name in added)]
    return _Checked(frame.mapInArrow(extend, StructType(fields)), sample, settled)


def _quietly(job: Callable[..., Any], batch: Any, settled: Mapping[str, Any]) -> Any:
    """Run a job on a batch without the warnings that `settle` has issued."""
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        return job(batch, **settled)


def split(
    frame: DataFrame,
    parts: Mapping[str, float] | str,
    *,
    seed: int = 0,
    match: Match = "isomorphic",
    **options: Unpack[SolveOptions],
) -> DataFrame:
    """Return the frame with the column `part`, as `sudokulint.split` gives it."""
    refuse_unknown(options, SolveOptions)
    more = {"parts": parts, "seed": seed, "match": match, "allow_empty": True}
    return _extend(
        frame, ["part"], _split_batch, {**options, "solution_column": "none"}, more
    ).frame


def _split_batch(batch: Any, **settled: Any) -> Any:
    names = split_records(batch, **settled)
    return batch.append_column("part", pyarrow.array(names, pyarrow.string()))


def duplicates(
    frame: DataFrame,
    *,
    match: Match = "isomorphic",
    order_by: str | None = None,
    **options: Unpack[SolveOptions],
) -> DataFrame:
    """Return the rows that match an earlier row, with their key in the column `canonical`.

    Earlier means by the column `order_by`, or else in the frame's own order. A row that is
    malformed or has a conflict matches nothing: `check` finds those.
    """
    refuse_unknown(options, SolveOptions)
    position, rank = "_sudokulint_position", "_sudokulint_rank"
    keyed = _keyed(_with_keys(frame, match, options))
    keyed = keyed.withColumn(position, sql.monotonically_increasing_id())
    order = [position] if order_by is None else [order_by, position]
    window = Window.partitionBy("canonical").orderBy(*order)
    ranked = keyed.withColumn(rank, sql.row_number().over(window))
    return ranked.where(sql.col(rank) > 1).drop(position, rank)


def overlap(
    frame: DataFrame,
    against: DataFrame,
    *,
    match: Match = "isomorphic",
    against_column: str | None = None,
    allow_empty: bool = False,
    **options: Unpack[SolveOptions],
) -> DataFrame:
    """Return the rows of `frame` that match a row of `against`, with the column `canonical`.

    The puzzles of `against` are in `against_column`, or in `column` if it has that, or are
    detected. A row of it that cannot be compared might hide an overlap, so it fails the job unless
    `ignore` has its code. Where the first rows show that there is nothing to compare, that is an
    error without `allow_empty`.
    """
    refuse_unknown(options, SolveOptions)
    if isinstance(ignore := options.get("ignore"), Iterator):
        options["ignore"] = list(ignore)
    ours, column = _with_keys(frame, match, options), options.get("column")
    column = against_column or (column if column in against.columns else None)
    theirs = _with_keys(against, match, {**options, "column": column})
    if not allow_empty:
        _refuse_incomparable(ours, theirs)

    faults = sql.array_intersect("codes", sql.lit(_UNCOMPARED))
    failure = sql.format_string(
        "a row of `against` is %s; add that code to `ignore` to leave such rows out",
        sql.array_join(faults, ", "),
    )
    key = sql.when(sql.size(faults) > 0, sql.raise_error(failure)).otherwise(sql.col("canonical"))
    keys = theirs.frame.select(key.alias("_sudokulint_key"))
    return _keyed(ours).join(keys, sql.col("canonical") == sql.col("_sudokulint_key"), "left_semi")


def _refuse_incomparable(ours: _Checked, theirs: _Checked) -> None:
    """Raise where no overlap could be found, whatever the puzzles are."""

    def refuse(cause: str) -> None:
        raise Error(f"`against` has nothing to compare: {cause}; `allow_empty` accepts that")

    cell_counts = []
    for name, side in (("frame", ours), ("against", theirs)):
        keys = _quietly(check_batch, side.sample, side.settled | {"match": "exact"})["canonical"]
        if key := next(filter(None, keys.to_pylist()), None):
            cells = key.partition("|")[0]
            cell_counts.append(len(cells.split() if " " in cells else cells))
        elif len(side.sample) < _SAMPLE_ROWS:
            refuse(f"`{name}` has no row that is well-formed and free of conflicts")
    if len(set(cell_counts)) > 1 and ours.settled.get("size") != "mixed":
        refuse("its grids have {1} cells, and those of `frame` have {0}".format(*cell_counts))


def _with_keys(frame: DataFrame, match: Match, options: Mapping[str, Any]) -> _Checked:
    if {"valid", "codes"} <= set(frame.columns):
        # These are from an earlier check.
        frame = frame.drop("valid", "codes", "canonical")
    return _check(frame, True, match, {**options, "solution_column": "none"})


def _keyed(checked: _Checked) -> DataFrame:
    """Return the rows that have a key, with it. One that ran out of budget fails the job."""
    key = sql.col("canonical")
    failure = sql.raise_error(sql.lit("a row is undecided; raise `budget`, or ignore that code"))
    is_undecided = key.isNull() & sql.array_contains("codes", "undecided")
    has_key = sql.when(is_undecided, failure).otherwise(key.isNotNull())
    return checked.frame.where(has_key).drop("valid", "codes")
