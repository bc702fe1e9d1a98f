"""Checks Spark data frames, with the same engine on every executor.

The driver reads a frame's first 1,000 rows, and settles its columns, shape, symbols and style from
them. So no verdict depends on which rows share a partition. Nothing else is collected.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

try:
    import pyarrow
    from pyspark.sql import DataFrame, Window
    from pyspark.sql import functions as sql
    from pyspark.sql.types import ArrayType, BooleanType, StringType, StructField, StructType
except ImportError as missing:
    raise ImportError(f'{missing}; install it with pip install "sudokulint[spark]"') from missing

from ._batches import added_columns, check_batch, refuse_taken, settle
from ._options import Match, RecordOptions, SolveOptions, refuse_unknown

__all__ = ["check", "duplicates", "overlap"]

_SAMPLE_ROWS = 1000
_TYPES = {"valid": BooleanType(), "codes": ArrayType(StringType()), "canonical": StringType()}
_UNCOMPARED = ["bad-record", "bad-length", "bad-symbol", "undecided"]


def check(
    frame: DataFrame,
    *,
    canonical: bool = False,
    match: Match | None = None,
    **options: Unpack[RecordOptions],
) -> DataFrame:
    """Return the frame with the columns that `sudokulint.check_batch` adds."""
    if not hasattr(frame, "mapInArrow"):
        raise TypeError(f"expected a Spark DataFrame, not {type(frame).__name__}")
    added = added_columns(canonical, match)
    refuse_taken(frame.columns, added)
    sample = frame.limit(_SAMPLE_ROWS).toArrow()
    settled = settle(sample, **options)
    settled.update(canonical=canonical, match=match)
    # Spark runs a task on each core already.
    settled["threads"] = options.get("threads") or 1
    # Options that do not suit the shape fail here, rather than in every task.
    check_batch(sample[:1], **settled)

    def check_batches(batches: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        return (check_batch(batch, **settled) for batch in batches)

    fields = [*frame.schema.fields, *(StructField(name, _TYPES[name]) for name in added)]
    return frame.mapInArrow(check_batches, StructType(fields))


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
    keyed = _keyed(frame, match, options).withColumn(position, sql.monotonically_increasing_id())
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
    ignore: Iterable[str] = (),
    **options: Unpack[SolveOptions],
) -> DataFrame:
    """Return the rows of `frame` that match a row of `against`, with the column `canonical`.

    The puzzles of `against` are in `against_column`, or in `column` if it has that, or are
    detected. A row of it that cannot be compared might hide an overlap, so it fails the job unless
    `ignore` has its code.
    """
    refuse_unknown(options, SolveOptions)
    keyed, column = _keyed(frame, match, options), options.get("column")
    column = against_column or (column if column in against.columns else None)
    ignored = ignore if isinstance(ignore, str) else list(ignore)
    checked = _with_keys(against, match, {**options, "column": column, "ignore": ignored})

    faults = sql.array_intersect("codes", sql.lit(_UNCOMPARED))
    failure = sql.format_string(
        "a row of `against` is %s; add that code to `ignore` to leave such rows out",
        sql.array_join(faults, ", "),
    )
    key = sql.when(sql.size(faults) > 0, sql.raise_error(failure)).otherwise(sql.col("canonical"))
    keys = checked.select(key.alias("_sudokulint_key"))
    return keyed.join(keys, sql.col("canonical") == sql.col("_sudokulint_key"), "left_semi")


def _with_keys(frame: DataFrame, match: Match, options: Mapping[str, Any]) -> DataFrame:
    if {"valid", "codes"} <= set(frame.columns):
        # These are from an earlier check.
        frame = frame.drop(*_TYPES)
    return check(frame, canonical=True, match=match, solution_column="none", **options)


def _keyed(frame: DataFrame, match: Match, options: SolveOptions) -> DataFrame:
    """Return the rows that have a key, with it."""
    keyed = _with_keys(frame, match, options).drop("valid", "codes")
    return keyed.where(sql.col("canonical").isNotNull())
