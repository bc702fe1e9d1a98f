//! Weighs the columns that have no role: may one be what the caller meant, or look like puzzle data?

use std::io;

use bumpalo::Bump;

use super::cells::holds_cells;
use super::clues;
use super::column::{Column, Content};
use super::judge::{Leftover, Outcome, is_vacant, judge};
use super::names::{self, Rank};
use super::plan::{Plan, Watch};
use super::sample::{Fields, most};
use super::titles::is_cut_grid;
use crate::input::limits::refusal;
use crate::input::notation::{Notation, Traces, Value};
use crate::input::options::{Purpose, ReadOptions};

/// With fewer cells than this, an id is now and then a grid, so one value proves nothing.
const SMALL_GRID: usize = 36;

/// The numbers of one clue, as in `r1c2=8`.
const NUMBERS_IN_A_CLUE: usize = 3;

pub(super) struct Unused<'a> {
    pub fields: &'a Fields<'a>,
    pub columns: Vec<&'a Column<'a>>,
    pub chosen: &'a Column<'a>,
    pub notation: &'a Notation,
    /// The puzzle and the solution of each sampled record. Empty where there is none.
    pub checked: Vec<[&'a [u8]; 2]>,
}

/// What [`Unused::checked`] is.
pub(super) fn checked_grids<'a>(
    fields: &'a Fields<'a>,
    plan: &Plan,
    arena: &'a Bump,
) -> Vec<[&'a [u8]; 2]> {
    let value = |row: usize, field: usize| match fields.all[field].value(row) {
        Some(list @ [b'[', ..]) => Value::List(list),
        Some(text) => Value::Text(text),
        None => Value::Null,
    };
    let rows = 0..plan
        .fields()
        .map(|field| fields.all[field].values.len())
        .min()
        .unwrap_or(0);
    rows.map(|row| plan.record(|field| value(row, field), arena).grids())
        .collect()
}

impl Unused<'_> {
    fn order(&self) -> usize {
        self.notation.shape.order()
    }

    /// Whether most values pass a test, which sees the checked grids of their record too.
    fn most(&self, column: &Column<'_>, test: impl Fn(&[u8], &[&[u8]]) -> bool) -> bool {
        most(
            column.values.iter().zip(&self.checked),
            |(value, checked)| value.as_deref().is_some_and(|text| test(text, checked)),
        )
    }

    fn repeats(&self, column: &Column<'_>) -> bool {
        self.most(column, |text, checked| {
            clues::repeats(text, checked, self.notation)
        })
    }

    /// Solutions pass for puzzles where the real ones are in a form that is not read.
    pub fn refuse_hidden_puzzles(&self) -> io::Result<()> {
        let is_cell = |column: &&&Column<'_>| {
            let field = &self.fields.all[column.fields.start];
            column.name.contains(|mark: char| mark.is_ascii_digit())
                && holds_cells(field, self.fields.all.len())
                && column.texts().next().is_some()
        };
        let is_nested = self
            .columns
            .iter()
            .filter(is_cell)
            .any(|column| column.name.contains('.'));
        let min_cells = if is_nested {
            clues::min_clues(self.order())
        } else {
            self.notation.shape.cell_count().max(16)
        };
        let place = match self
            .columns
            .iter()
            .find_map(|column| self.place_of_puzzles(column))
        {
            Some(place) => place,
            None if self.columns.iter().filter(is_cell).count() >= min_cells => {
                format!("in {}s of one cell each", self.fields.noun())
            }
            None => return Ok(()),
        };
        let chosen = self.fields.label(self.chosen.fields.start);
        Err(refusal(format_args!(
            "{chosen} seems to hold solutions, and the puzzles to stand {place}, where they are not read; give them \
             a column of their own, or check the solutions alone with --column {chosen}"
        )))
    }

    fn place_of_puzzles(&self, column: &Column<'_>) -> Option<String> {
        let (notation, order, name) = (self.notation, self.order(), column.name);
        let (label, whole) = (
            self.fields.label(column.fields.start),
            names::grid_field(name),
        );
        let is_solution = |name| names::as_prediction(name) != Rank::Unknown;
        let is_own_part = |whole: &str| self.chosen.name.starts_with(&format!("{whole}."));
        let has_clues = |count| {
            !column.is_constant()
                && column.most_values(|text| clues::count_clues(text, order) >= count)
        };
        match column.content(order) {
            _ if clues::has_grid(name.as_bytes(), &[], notation) => Some("in the keys".to_owned()),
            _ if names::as_puzzle(name) != Rank::Unknown && is_solution(self.chosen.name) => {
                Some(format!("within other text in {label}"))
            }
            _ if is_solution(name) || column.texts().all(is_vacant) => None,
            _ if column.has_grids(order) => column.has_blanks(order).then(|| format!("in {label}")),
            _ if whole.is_some() => whole
                .filter(|whole| !is_solution(whole) && !is_own_part(whole))
                .map(|whole| format!("in parts in {whole}")),
            _ if column.most_values(|text| clues::has_odd_blanks(text, notation)) => {
                Some(format!("with an unknown blank in {label}"))
            }
            _ if column.most_values(|text| is_cut_grid(text) && !text.starts_with(b"0")) => {
                Some(format!("cut short in {label}"))
            }
            _ if self.most(column, |text, checked| {
                clues::has_grid(text, checked, notation)
            }) =>
            {
                Some(format!("within other text in {label}"))
            }
            Content::Other if !self.repeats(column) => {
                let is_map = |text: &[u8]| {
                    text.len() == notation.shape.cell_count() && !text.contains(&b' ')
                };
                let is_hinted = names::hints_at_puzzle(name) && !names::is_metadata(name);
                (has_clues(clues::min_clues(order))
                    || (is_hinted && (has_clues(NUMBERS_IN_A_CLUE) || column.most_values(is_map))))
                .then(|| format!("within other text in {label}"))
            }
            _ => None,
        }
    }

    /// A solver's output often has the answer key beside its own answers, which may be any text.
    pub fn refuse_hidden_answers(&self) -> io::Result<()> {
        let is_rival = |column: &&&Column<'_>| {
            let (name, order) = (column.name, self.order());
            let is_number = |text: &[u8]| {
                text.len() < 16
                    && matches!(
                        text,
                        [b'-' | b'0'..=b'9', ..] | b"true" | b"false" | b"True" | b"False"
                    )
            };
            let is_puzzle = names::as_puzzle(name) != Rank::Unknown
                || names::hints_at_puzzle(name) && !names::hints_at_prediction(name)
                || (name.is_empty() && column.has_blanks(order));
            let is_text = |text: &[u8]| {
                word_count(text) > 2 || text.len() >= Traces::min_length(self.notation.shape)
            };
            match () {
                () if is_puzzle => false,
                () if column.has_grids(order) => true,
                () if names::hints_at_prediction(name) => !column.most_values(is_number),
                () => {
                    !names::is_metadata(name)
                        && column.texts().any(is_text)
                        && !self.repeats(column)
                }
            }
        };
        self.columns.iter().find(is_rival).map_or(Ok(()), |rival| {
            let [chosen, rival] =
                [self.chosen, rival].map(|column| self.fields.label(column.fields.start));
            Err(refusal(format_args!(
                "both {chosen} and {rival} may hold the answers; name one with --prediction-column"
            )))
        })
    }

    /// Judges each column by its values in the sample, and says how to watch the rest.
    pub fn account(&self, plan: &mut Plan, is_puzzle_given: bool, options: &ReadOptions) {
        for column in &self.columns {
            let (name, order) = (column.name, self.order());
            let is_solution = names::as_solution(name) != Rank::Unknown
                || (column.has_grids(order) && !column.has_blanks(order));
            let is_settled = is_puzzle_given
                || match options.purpose {
                    Purpose::Solutions(_) => true,
                    Purpose::Answers(_) => names::as_prediction(name) != Rank::Exact,
                    _ => {
                        plan.has_settled_solutions
                            && (is_solution || names::hints_at_prediction(name))
                    }
                };
            let outcome = match self.outcome(column) {
                Outcome::Grids if is_settled => Outcome::Note,
                outcome => outcome,
            };
            let watch = match column.content(order) {
                _ if outcome != Outcome::Ordinary => Watch::Never,
                _ if names::rules_field(name).is_some() => Watch::Always,
                _ if column.texts().all(is_vacant) && options.purpose.notation().is_none() => {
                    plan.watch_of_late(name)
                }
                _ if is_settled || column.is_run() => Watch::Never,
                Content::Grids if !column.is_mask(order) => Watch::Suspect,
                _ if self.notation.shape.cell_count() < SMALL_GRID => Watch::Never,
                _ if column.most_values(|text| text.len() >= plan.min_length(Watch::Long)) => {
                    Watch::Never
                }
                _ => Watch::Long,
            };
            plan.watches[column.fields.clone()].fill(watch);
            plan.unchecked
                .extend(column.has_grids(order).then_some(column.fields.start));
            if outcome != Outcome::Ordinary {
                let whole = names::rules_field(name)
                    .or(names::grid_field(name).filter(|_| !column.has_grids(order)));
                let place = whole.map_or_else(
                    || self.fields.place(&column.fields),
                    |whole| format!("{} {whole}", self.fields.noun()),
                );
                plan.leftovers.add_field(place, outcome);
            }
        }
    }

    fn outcome(&self, column: &Column<'_>) -> Outcome {
        let (name, notation) = (column.name, self.notation);
        let values = || {
            (column.values.iter().zip(&self.checked))
                .filter_map(|(value, checked)| Some((value.as_deref()?, checked)))
        };
        let min_length = if names::is_telling(name) {
            1
        } else {
            Traces::min_length(notation.shape)
        };
        // Nothing tells whether a field repeats the grid of a record that is malformed, and a finding.
        let judged =
            values().filter(|(text, [puzzle, _])| !puzzle.is_empty() && text.len() >= min_length);
        let outcomes = judged.map(|(text, &checked)| {
            judge(
                Leftover::Field {
                    name,
                    text,
                    checked,
                },
                notation,
            )
        });
        let needed = match notation.shape.cell_count() < SMALL_GRID
            && column.most_values(|text| !text.is_empty())
        {
            true if names::rules_field(name).is_none() && !names::is_known(name) => {
                column.values.len() / 4
            }
            _ => 0,
        };
        // The same worked example in every prompt is part of the instructions.
        let is_example = || {
            let mut others = values().map(|(text, checked)| {
                clues::other_cells(text, checked, notation)
                    .cells()
                    .collect::<Vec<_>>()
            });
            let first = others.next().filter(|cells| !cells.is_empty());
            column.content(self.order()) == Content::Other
                && values().nth(1).is_some()
                && column.most_values(|text| {
                    word_count(text) > 2 && text.iter().any(u8::is_ascii_lowercase)
                })
                && first.is_some_and(|first| others.all(|cells| cells == first))
        };
        match outcomes
            .filter(|&outcome| outcome != Outcome::Ordinary)
            .nth(needed)
        {
            Some(Outcome::Grids) if is_example() => Outcome::Note,
            outcome => outcome.unwrap_or(Outcome::Ordinary),
        }
    }
}

fn word_count(text: &[u8]) -> usize {
    text.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
        .count()
}
