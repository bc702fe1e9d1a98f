//! What the caller says about how to read.

use std::io;
use std::sync::Arc;

use super::extract::Extractor;
use super::limits::refusal;
use super::notation::Notation;
use super::variant::RuleColumns;
use crate::grid::GridOptions;
use crate::settings::{ColumnChoice, InputFormat};
use crate::simd::Backend;

/// What is left out is detected.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    pub grid: GridOptions,
    pub format: InputFormat,
    pub column: Option<String>,
    pub solution_column: ColumnChoice,
    pub group_by: Option<String>,
    /// Only `score` has a use for ids.
    pub id_column: ColumnChoice,
    pub rule_columns: RuleColumns,
    pub extractor: Option<Arc<Extractor>>,
    /// The fields whose prose was found to hold the puzzles and the solutions.
    pub extracted: Extracted,
    /// Whether the header of a catalogue was found, so that more may follow.
    pub is_catalogue: bool,
    pub purpose: Purpose,
    pub map_files: bool,
    pub backend: Backend,
}

/// Roles that no option has settled, but that content alone might miss.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extracted {
    pub puzzle: Option<usize>,
    pub solution: Option<usize>,
}

impl ReadOptions {
    /// For a look at what an input holds, whatever the options say of its format and columns.
    pub(super) fn plain(&self) -> Self {
        Self {
            grid: self.grid.clone(),
            extractor: self.extractor.clone(),
            map_files: self.map_files,
            backend: self.backend,
            ..Self::default()
        }
    }

    /// The options that name a column, with their values.
    pub(super) fn named_columns(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let is_reference = matches!(self.purpose, Purpose::References);
        let options = [
            (
                self.purpose.column_option(),
                self.column.as_deref().filter(|_| !is_reference),
            ),
            (self.purpose.solution_option(), self.solution_column.name()),
            ("--group-by", self.group_by.as_deref()),
        ];
        let of_rules = self
            .rule_columns
            .choices()
            .map(|(option, _, choice)| (option, choice.name()));
        let has_rules = !is_reference && self.purpose.notation().is_none();
        options
            .into_iter()
            .chain(of_rules.into_iter().filter(move |_| has_rules))
            .filter_map(|(option, name)| Some((option, name?)))
    }

    /// The column of the answers or solutions, if an option names it.
    pub(super) fn answer_column(&self) -> Option<&str> {
        match self.purpose.notation() {
            Some(_) => self.column.as_deref(),
            None => self.solution_column.name(),
        }
    }

    /// For the formats that have one grid a record and nothing else.
    pub(super) fn refuse_columns(&self, format: &str) -> io::Result<()> {
        self.named_columns()
            .next()
            .map_or(Ok(()), |(option, name)| {
                Err(refusal(format_args!(
                    "{option} {name}: the input is {format}, which has no columns"
                )))
            })
    }

    /// With `--size mixed`, the options for the records of one order.
    pub(super) fn at_order(&self, order: usize) -> Self {
        let own = |puzzles: &Arc<Notation>| Arc::clone(puzzles.of_order(order).unwrap_or(puzzles));
        Self {
            grid: self.grid.at_order(order),
            purpose: match &self.purpose {
                Purpose::Solutions(puzzles) => Purpose::Solutions(own(puzzles)),
                Purpose::Answers(puzzles) => Purpose::Answers(own(puzzles)),
                purpose => purpose.clone(),
            },
            ..self.clone()
        }
    }

    /// The order, where it is known before the input is seen.
    pub(super) fn order(&self) -> Option<usize> {
        let puzzles = self.purpose.notation().filter(|_| !self.grid.is_mixed);
        let shape = puzzles.map(|notation| notation.shape);
        shape
            .or_else(|| self.grid.shape().ok().flatten())
            .map(|shape| shape.order())
    }
}

/// What an input's grids are for.
#[derive(Clone, Debug, Default)]
pub(crate) enum Purpose {
    #[default]
    Puzzles,
    /// Puzzles, whose solution column holds a solver's answers in any notation.
    PuzzlesWithAnswers,
    /// Puzzles to compare others with. They need not have the others' `--column` or `--blank`.
    References,
    /// The solutions of puzzles that are written in this notation.
    Solutions(Arc<Notation>),
    /// Like solutions, but every line counts, so that an empty answer shifts no later one.
    Answers(Arc<Notation>),
}

impl Purpose {
    /// The notation that the puzzles' file has settled.
    pub(super) fn notation(&self) -> Option<&Notation> {
        match self {
            Self::Solutions(notation) | Self::Answers(notation) => Some(notation),
            Self::Puzzles | Self::PuzzlesWithAnswers | Self::References => None,
        }
    }

    /// What notes and errors call the grids of a record's first field.
    pub(super) fn role(&self) -> &'static str {
        match self {
            Self::Solutions(_) => "solution",
            Self::Answers(_) => "answer",
            Self::Puzzles | Self::PuzzlesWithAnswers | Self::References => "puzzle",
        }
    }

    /// The option behind [`ReadOptions::column`].
    pub(super) fn column_option(&self) -> &'static str {
        match self {
            Self::Answers(_) => "--prediction-column",
            _ => "--column",
        }
    }

    /// The option behind [`ReadOptions::solution_column`].
    pub(super) fn solution_option(&self) -> &'static str {
        match self {
            Self::PuzzlesWithAnswers => "--prediction-column",
            _ => "--solution-column",
        }
    }

    pub(super) fn is_for_score(&self) -> bool {
        matches!(self, Self::PuzzlesWithAnswers | Self::Answers(_))
    }

    pub(super) fn counts_every_line(&self) -> bool {
        matches!(self, Self::Answers(_))
    }
}
