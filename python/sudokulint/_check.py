"""`check`: a whole corpus to one report."""

import contextlib
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias, Unpack

from . import _native
from ._errors import Error, from_engine
from ._forms import File, Paths, Source, Table
from ._keywords import CheckOptions, GridOptions
from ._options import encode
from ._results import Report
from ._sources import corpus_of

Job: TypeAlias = Callable[[Source, Source | None, list[tuple[str, str]]], _native.Checked]


def check(source: Any = None, **options: Unpack[CheckOptions]) -> Report:
    """Check a corpus, as `sudokulint check` does.

    `source` is a path or a list of them, a list of grids, an array, a dict of arrays, parsed
    JSON, a database's cursor, or a table or column of Arrow, pandas, Polars, DuckDB or `datasets`.
    The options are the command's, with underscores. `solutions` and `against` take what `source`
    takes. Without a source, `all=True` or `config` checks the corpora of `sudokulint.toml`.

    Raises `Error` where the command would exit with 2.
    """
    if source is None and (options.get("all") or options.get("config")):
        source = Paths([])
    return run(_native.check, source, {**options}, CheckOptions)


def run(job: Job, source: Any, options: dict[str, Any], known: type, **more: Any) -> Report:
    """Run a job that reports as `check` does. `more` are options besides the `known` keywords."""
    corpus = source if isinstance(source, Paths) else corpus_of(source)
    given = options.pop("solutions", None)
    solutions = None if given is None else corpus_of(given)
    with contextlib.ExitStack() as stack:
        if options.get("against") is not None:
            reference = corpus_of(options["against"])
            if isinstance(reference, Paths):
                options["against"] = reference.paths
            else:
                folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="sudokulint-"))
                options["against"] = _spool(reference, Path(folder, "against"), options)
        return _report(job(corpus, solutions, encode(options, known, **more)))


def _report(checked: _native.Checked) -> Report:
    report = Report(checked)
    if causes := report._errors:
        error = from_engine("\n".join(causes))
        error.report = report
        raise error
    return report


def _spool(reference: Source, path: Path, options: Mapping[str, Any]) -> Path:
    """Write every record to a file, since the engine reads references only from files."""
    if isinstance(reference, File):
        path.write_bytes(reference.content)
        return path
    if isinstance(reference, Table) and [name for name, _ in reference.columns] == [""]:
        # Under a header, no record can pass for a title or a comment.
        reference = Table([("puzzle", reference.columns[0][1])])
    ignored = [code for _, code in encode({"ignore": options.get("ignore")}, CheckOptions)]
    # The copy has all the columns, so it is the check itself that warns about them.
    ignored += [code for code in _native.code_names() if not code.startswith("bad-")]
    names = [*GridOptions.__annotations__, "allow_empty", "restore_zeros"]
    names += ["extract", "extract_pattern", "threads"]
    copying = {name: options[name] for name in names if name in options}
    copying |= {"keep": path, "ignore": ignored, "solution_column": "none", "max_findings": 1}

    def copy(**more: Any) -> Report:
        return _report(_native.check(reference, None, encode(copying, CheckOptions, **more)))

    try:
        report = copy(column=options.get("column"))
    except Error:
        # A reference need not have the corpus's column.
        report = copy()
    for fault in report.findings:
        raise Error(
            f"record {fault['record']} of `against` is malformed: {fault['message']}; "
            f"to leave such records out, add {fault['code']} to `ignore`"
        )
    return path
