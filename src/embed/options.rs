//! The options of all jobs, read from names and text.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::str::FromStr;

use crate::check::Proof;

use crate::engine::Checker;
use crate::finding::Code;
use crate::generate::GenerateMode;
use crate::grid::parse_box;
use crate::input::Style;
use crate::settings::values::{parse_clues, parse_max_findings, parse_size};
use crate::support::error::{Error, Result};

pub(super) const STYLES: [(&str, Style); 2] =
    [("plain", Style::Plain), ("separated", Style::Separated)];

/// The options of a job. Each job reads those that concern it.
#[derive(Default)]
pub struct Options {
    pub(super) checker: Checker,
    pub(super) solutions: Option<PathBuf>,
    pub(super) max_findings: Option<u64>,
    pub(super) reports: Vec<PathBuf>,
    /// Of a table's puzzles and solutions.
    pub(super) styles: [Option<Style>; 2],
    pub(super) prediction_column: Option<String>,
    pub(super) mode: GenerateMode,
    pub(super) corrupt: f64,
    pub(super) with_solutions: bool,
    pub(super) output: Option<PathBuf>,
}

impl Options {
    /// The command's defaults, changed by these options in turn. A switch is on if it is named.
    pub fn new<'a>(named: impl IntoIterator<Item = (&'a str, &'a OsStr)>) -> Result<Self> {
        let mut options = Self::default();
        options.checker.corpus.read.map_files = true;
        for (name, value) in named {
            let blame = |error| Error::invalid(format!("--{name}: {error}"));
            options.set(name, value).map_err(blame)?;
        }
        Ok(options)
    }

    fn set(&mut self, name: &str, value: &OsStr) -> Result<()> {
        let (checker, text) = (&mut self.checker, &*value.to_string_lossy());
        let (checks, read) = (&mut checker.checks, &mut checker.corpus.read);
        match name {
            "kind" => read.grid.kind = text.parse()?,
            "size" => read.grid.size = Some(whole_number(text)?),
            "box" => read.grid.box_size = Some(parse_box(text)?),
            "symbols" => read.grid.symbols = Some(text.into()),
            "blank" => read.grid.blank = Some(text.into()),

            "input_format" => read.format = text.parse()?,
            "column" => read.column = Some(text.into()),
            "solution_column" => read.solution_column = text.into(),
            "prediction_column" => self.prediction_column = Some(text.into()),
            "style" => self.styles[0] = Some(style(text)?),
            "solution_style" => self.styles[1] = Some(style(text)?),
            "solutions" => self.solutions = Some(value.into()),
            "glob" => checker.corpus.globs.push(text.into()),
            "allow_empty" => checker.corpus.allow_empty = true,

            "complete" => checks.complete = true,
            "solvable" => checks.proof = checks.proof.max(Some(Proof::Solvable)),
            "unique_solution" => checks.proof = checks.proof.max(Some(Proof::UniqueSolution)),
            "minimal" => checks.proof = Some(Proof::Minimal),
            "budget" => checks.budget = whole_number(text)?,
            "clues" => checks.clues = Some(parse_clues(text)?),
            "ignore" => checks.ignored |= text.parse::<Code>()?.into(),
            "duplicates" => checker.duplicates = true,
            "against" => checker.against.push(value.into()),
            "match" => checker.match_level = Some(text.parse()?),
            "expect_records" => checker.expected_records = Some(whole_number(text)?),

            "report" => self.reports.push(value.into()),
            "max_findings" => self.max_findings = Some(parse_max_findings(text)?),
            "keep" => checker.keep = Some(value.into()),
            "reject" => checker.reject = Some(value.into()),
            "fail_fast" => checker.fail_fast = true,
            "group_by" => read.group_by = Some(text.into()),

            "threads" => checker.corpus.threads = whole_number(text)?,
            "backend" => read.backend = text.parse()?,
            "no_mmap" => read.map_files = false,
            "memory" => checker.memory = parse_size(text)?,

            "mode" => self.mode = text.parse()?,
            "corrupt" => self.corrupt = parsed(text, "a number from 0 to 1")?,
            "with_solutions" => self.with_solutions = true,
            "output" => self.output = Some(value.into()),
            _ => return Err(Error::invalid("there is no such option")),
        }
        Ok(())
    }
}

fn parsed<T: FromStr>(text: &str, expected: &str) -> Result<T> {
    (text.parse()).map_err(|_| Error::invalid(format!("expected {expected}, not {text:?}")))
}

fn whole_number<T: FromStr>(text: &str) -> Result<T> {
    parsed(text, "a whole number from 0")
}

fn style(text: &str) -> Result<Style> {
    let found = STYLES.into_iter().find(|&(name, _)| name == text);
    (found.map(|(_, style)| style))
        .ok_or_else(|| Error::invalid(format!("{text:?} is not one of plain, separated")))
}
