//! The library's way to check corpora.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use bumpalo::Bump;

use super::{Shown, check};
use crate::analysis::{Analyzer, Explained, Request, Results};
use crate::engine::Watcher;
use crate::finding::{Code, Finding, WarningCode};
use crate::grid::{Alphabet, Grid, Kind, Rule, Symmetry};
use crate::input::{Batch, BatchSpec, Input, Notation, Origin, Record};
use crate::output::Report;
use crate::settings::values::{Bytes, Limit};
use crate::settings::{InputFormat, Job, Match, Proof, Settings, Size};
use crate::simd::Backend;
use crate::support::error::Result;

/// Checks grids, buffers, streams and files. Without options it checks the rules, and any
/// solutions that come with the puzzles; format, order and symbols are detected.
///
/// ```
/// use sudokulint::{Checker, Code, Proof};
///
/// let corpus = "puzzle,level\n1...34..2.4....1,easy\n1..134..2.4.....,easy\n";
/// let report = Checker::new().proof(Proof::Solvable).check_bytes(corpus.as_bytes())?;
///
/// assert!(!report.passed());
/// assert_eq!(report.count(Code::RowConflict), 1);
/// for finding in report.findings() {
///     assert_eq!(finding?.line(), Some(3));
/// }
/// # Ok::<(), sudokulint::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Checker {
    pub(crate) settings: Settings,
    pub(crate) piece_size: Option<usize>,
}

impl Default for Checker {
    fn default() -> Self {
        Self {
            settings: Settings {
                no_mmap: true,
                ..Settings::new()
            },
            piece_size: None,
        }
    }
}

/// Defines a builder method for each `fn name(arguments) { statement on settings }`.
macro_rules! setters {
    ($settings:ident; $($(#[$doc:meta])+ fn $name:ident($($argument:ident: $type:ty),*) $body:block)+) => {$(
        $(#[$doc])+
        pub fn $name(mut self $(, $argument: $type)*) -> Self {
            let $settings = &mut self.settings;
            $body;
            self
        }
    )+};
}

impl Checker {
    /// A checker with the command's defaults, except that it reads files rather than map them: a
    /// mapped file that shrinks raises a signal, which a library must not handle.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { settings;
        /// Which units are judged. The default is Sudoku.
        fn kind(kind: Kind) { settings.kind = kind }
        /// The order, instead of detecting it.
        fn size(order: usize) { settings.size = Some(Size::Order(order)) }
        /// Lets each record have its own order, in place of `size`.
        fn mixed_sizes() { settings.size = Some(Size::Mixed) }
        /// Whether a puzzle that is too short is filled up with zeros at its start.
        fn restore_zeros(restore: bool) { settings.restore_zeros = restore }
        /// The box, instead of the squarest one.
        fn box_size(rows: usize, columns: usize) { settings.box_size = Some((rows, columns)) }
        /// The symbols, as a string (`0123456789ABCDEF`) or a range (`2..10`).
        fn symbols(symbols: &str) { settings.symbols = Some(symbols.into()) }
        /// The mark of a blank cell.
        fn blank(mark: &str) { settings.blank = Some(mark.into()) }
        /// Adds a variant's rule for all records.
        fn rule(rule: Rule) { settings.rules.insert(rule) }
        /// Jigsaw regions for all records, as one label a cell.
        fn regions(map: &str) { settings.regions = Some(map.into()) }
        /// The format, instead of detecting it.
        fn input_format(format: InputFormat) { settings.input_format = format }
        /// The puzzles' column: a name, a dotted JSON path or a position from 1.
        fn column(column: &str) { settings.column = Some(column.into()) }
        /// The solutions' column, or `none` to leave solutions unchecked.
        fn solution_column(column: &str) { settings.solution_column = column.into() }
        /// The column of each record's regions, instead of detecting it, or `none`.
        fn regions_column(column: &str) { settings.regions_column = column.into() }
        /// The same for its cages.
        fn cages_column(column: &str) { settings.cages_column = column.into() }
        /// The same for their sums.
        fn sums_column(column: &str) { settings.sums_column = column.into() }
        /// The same for the names of its rules.
        fn rules_column(column: &str) { settings.rules_column = column.into() }
        /// Whether a field of text, or of chat turns, stands for the grid within it.
        fn extract(extract: bool) { settings.extract = extract }
        /// Takes a solution from the first group of this regular expression's last match, and
        /// turns `extract` on.
        fn extract_pattern(pattern: &str) { settings.extract_pattern = Some(pattern.into()) }
        /// Whether a blank cell is a finding.
        fn complete(complete: bool) { settings.complete = complete }
        /// The numbers of clues that pass.
        fn clues(range: RangeInclusive<usize>) { settings.clues = Some(range) }
        /// The symmetry that the pattern of clues must have.
        fn symmetry(symmetry: Symmetry) { settings.symmetry = Some(symmetry) }
        /// Whether reports count the puzzles of each rating. Only one solution passes then.
        fn rate(rate: bool) { settings.rate = rate }
        /// The ratings that pass, as [`Grid::rate`] gives them. It includes `rate`.
        fn rating(range: RangeInclusive<f64>) { settings.rating = Some(range.into()) }
        /// What the solver must prove of each puzzle.
        fn proof(proof: Proof) {
            settings.solvable = true;
            settings.unique_solution = proof >= Proof::UniqueSolution;
            settings.minimal = proof >= Proof::Minimal;
        }
        /// The search steps for each record, after which it is [`Code::Undecided`].
        fn budget(steps: u64) { settings.budget = steps }
        /// Whether a record that matches an earlier one is a finding.
        fn duplicates(duplicates: bool) { settings.duplicates = duplicates }
        /// Adds a collection that no record may match.
        fn against(path: impl Into<PathBuf>) { settings.against.push(path.into()) }
        /// What counts as a match, for `duplicates` and `against`. The default is [`Match::Isomorphic`].
        fn match_level(level: Match) { settings.match_level = Some(level) }
        /// The bytes that matching may hold before it spills to temporary files. The default is 1 GiB.
        fn memory(bytes: usize) { settings.memory = Bytes(bytes) }
        /// Whether the report has a [fingerprint](Report::fingerprint).
        fn fingerprint(fingerprint: bool) { settings.fingerprint = fingerprint }
        /// The fingerprint that the corpus must have, or else [`Code::Fingerprint`].
        fn expect_fingerprint(hex: &str) { settings.expect_fingerprint = Some(hex.into()) }
        /// Adds a code that is neither counted nor a failure.
        fn ignore(code: Code) { settings.ignore.findings |= code.into() }
        /// Adds a code of warnings that are left out.
        fn ignore_warning(code: WarningCode) { settings.ignore.warnings.push(code) }
        /// Whether a [`Warning`](crate::Warning) is an error, like an input that cannot be read.
        fn strict(strict: bool) { settings.strict = strict }
        /// Whether an input without records passes, and `against` with nothing to compare.
        fn allow_empty(allow: bool) { settings.allow_empty = allow }
        /// How many findings are listed; 1,000 by default. All are counted.
        fn max_findings(count: u64) { settings.max_findings = Some(Limit(count)) }
        /// Whether to stop after the first record that fails.
        fn fail_fast(stop: bool) { settings.fail_fast = stop }
        /// The number of threads. The default, 0, is one for each core.
        fn threads(count: usize) { settings.threads = count }
        /// The instruction set, instead of the fastest one.
        fn backend(backend: Backend) { settings.backend = backend }
    }

    /// Lets the fuzzers show that the size of the pieces changes no result.
    #[cfg(fuzzing)]
    pub fn piece_size(mut self, bytes: usize) -> Self {
        self.piece_size = Some(bytes);
        self
    }

    /// Lets the fuzzers export a corpus. Returns the number of its records.
    #[cfg(fuzzing)]
    pub fn export_bytes(mut self, bytes: &[u8], output: &Path) -> Option<u64> {
        self.settings.output = Some(output.into());
        let input = Input {
            name: "(bytes)".into(),
            origin: Origin::Bytes(bytes),
        };
        let report = self.run_as(Job::Export, vec![input]).ok()?;
        report.errors.is_empty().then_some(report.totals().records)
    }

    /// The findings of one grid. It brings its own shape, and is matched with nothing.
    ///
    /// ```
    /// use sudokulint::{Checker, Grid};
    ///
    /// let grid: Grid = "1..134..2.4.....".parse()?;
    /// let findings = Checker::new().check_grid(&grid)?;
    /// assert_eq!(findings[0].message(), "1 twice in row 1, at r1c1 and r1c4");
    /// # Ok::<(), sudokulint::Error>(())
    /// ```
    ///
    /// # Errors
    /// When a proof is asked for above order 64, or a rating of anything but a classic 9×9 Sudoku;
    /// and when the rules do not fit the grid.
    pub fn check_grid(&self, grid: &Grid) -> Result<Vec<Finding>> {
        let alphabet = Alphabet::from_options(grid.shape().order(), None, None)?;
        let notation =
            Notation::new(grid.shape(), alphabet, self.settings.backend, Vec::new()).for_numbers();
        let (arena, record) = (Bump::new(), Record::new(0, &[], Ok(grid.cells())));
        let mut batch = Batch::new(
            &notation,
            &arena,
            BatchSpec {
                capacity: 1,
                raw: false,
            },
        );
        batch.push(record);
        let request = Request {
            unlisted: self.settings.ignore.findings,
            has_stated_box: true,
            ..Request::checks(&self.settings)
        };
        let mut results = Results::default();
        Analyzer::new(request, &self.settings.common_rules()?, &notation)?.analyze(
            &batch,
            usize::MAX,
            &mut results,
        );
        let place = |Explained { mut entry, .. }| {
            (entry.place.path, entry.place.record) = ("(grid)".into(), Some(1));
            Finding(entry)
        };
        Ok(results.findings.into_iter().map(place).collect())
    }

    /// Checks a corpus in memory, in any format.
    ///
    /// # Errors
    /// When the options are wrong, or the corpus is empty, cut off or in no format that is read;
    /// and with [`Self::strict`], when there is a warning.
    pub fn check_bytes(&self, bytes: &[u8]) -> Result<Report> {
        self.check_one(Input {
            name: "(bytes)".into(),
            origin: Origin::Bytes(bytes),
        })
    }

    /// Checks a stream, in any format, in bounded memory.
    ///
    /// ```
    /// let stream = std::io::Cursor::new("1...34..2.4....1\n");
    /// assert!(sudokulint::Checker::new().check_reader(stream)?.passed());
    /// # Ok::<(), sudokulint::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::check_bytes`], and when reading fails.
    pub fn check_reader(&self, reader: impl Read + Send) -> Result<Report> {
        self.check_one(Input {
            name: "(reader)".into(),
            origin: Origin::Reader(Box::new(reader)),
        })
    }

    /// Checks a file or a folder. `-` is standard input.
    ///
    /// ```
    /// let report = sudokulint::Checker::new().check_path("data/puzzles.txt")?;
    /// assert_eq!(report.totals().valid, 1000);
    /// # Ok::<(), sudokulint::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::check_reader`].
    pub fn check_path(&self, path: impl AsRef<Path>) -> Result<Report> {
        self.check_one(Input::path(path.as_ref()))
    }

    /// Checks files and folders as one corpus. One that cannot be read goes into
    /// [`Report::errors`] and fails the report, and the others are still checked.
    ///
    /// # Errors
    /// When the options are wrong, or there is no path.
    pub fn check_paths(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Report> {
        let inputs: Vec<_> = paths
            .into_iter()
            .map(|path| Input::path(path.as_ref()))
            .collect();
        if inputs.is_empty() && !self.settings.allow_empty {
            return Err(crate::Error::invalid("there is no path to check"));
        }
        self.run(inputs)
    }

    pub(crate) fn run(&self, inputs: Vec<Input<'_>>) -> Result<Report> {
        self.run_as(Job::Check, inputs)
    }

    pub(crate) fn run_as(&self, job: Job, inputs: Vec<Input<'_>>) -> Result<Report> {
        let mut plan = self.settings.clone().resolve(job)?;
        plan.piece_size = self.piece_size;
        let checked = check(&plan, inputs, None, Shown::ANY_WAY, Watcher::default())?;
        Ok(checked.publish(|_| Ok(())))
    }

    fn check_one(&self, input: Input<'_>) -> Result<Report> {
        let mut report = self.run(vec![input])?;
        if report.errors.is_empty() {
            Ok(report)
        } else {
            Err(report.errors.swap_remove(0))
        }
    }
}
