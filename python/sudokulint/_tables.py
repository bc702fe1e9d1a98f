"""`export` and `split`: a corpus to other files."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._check import run
from ._keywords import Added, ExportOptions, SplitOptions, StrPath
from ._options import whole_number
from ._results import Report


def export(
    source: Any,
    output: StrPath,
    *,
    add: Added | Iterable[Added] | None = None,
    **options: Unpack[ExportOptions],
) -> Report:
    """Write every record to `output`, in the form that its name gives, as `sudokulint export` does.

    `source` and the options are those of `check`, whose report this returns. `add` names computed
    columns. Values that the form has no place for earn an `InputWarning`.
    """
    return run(_native.export, source, {**options}, ExportOptions, output=output, add=add)


def split(
    source: Any,
    parts: Mapping[str, float] | str,
    *,
    seed: int = 0,
    output: StrPath | None = None,
    **options: Unpack[SplitOptions],
) -> NDArray[np.object_]:
    """Return the name of each record's part, or None where it cannot be matched.

    `parts` gives their shares, as `{"train": 0.8, "test": 0.2}`. Records that `match` get the same
    part, which follows from the seed and the record alone. With `output`, such as
    `"out/{part}.parquet"`, the parts are also written, as by `sudokulint split`.
    """
    if not isinstance(parts, str):
        parts = ",".join(f"{name}={share}" for name, share in parts.items())
    more = {"parts": parts, "seed": whole_number("seed", seed), "output": output}
    report = run(_native.split, source, {**options}, SplitOptions, **more)
    names = np.array([*(part["name"] for part in report._figures["parts"]), None], object)
    return names[np.frombuffer(report._checked.parts(), np.uint8)]
