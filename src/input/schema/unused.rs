//! The columns that have no role: which look like puzzle data, and which to watch after the sample.

use bumpalo::Bump;

use super::clues;
use super::column::{Column, Content};
use super::judge::{Leftover, Outcome, is_vacant, judge};
use super::names::{self, Rank};
use super::plan::{Plan, Watch};
use super::sample::{Fields, most};
use crate::input::notation::{Notation, Traces, Value};
use crate::input::options::{Purpose, ReadOptions};
use crate::input::text::is_prose;
use crate::input::variant::is_no_rule;

/// With fewer cells than this, an id is now and then a grid, so one value proves nothing.
const SMALL_GRID: usize = 36;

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
    pub fn order(&self) -> usize {
        self.notation.shape.order()
    }

    /// Whether most values pass a test, which sees the checked grids of their record too.
    pub fn most(&self, column: &Column<'_>, test: impl Fn(&[u8], &[&[u8]]) -> bool) -> bool {
        most(
            column.values.iter().zip(&self.checked),
            |(value, checked)| value.as_deref().is_some_and(|text| test(text, checked)),
        )
    }

    pub fn repeats(&self, column: &Column<'_>) -> bool {
        self.most(column, |text, checked| {
            clues::repeats(text, checked, self.notation)
        })
    }

    /// Judges each column by its values in the sample, and says how to watch the rest.
    pub fn account(&self, plan: &mut Plan, is_puzzle_given: bool, options: &ReadOptions) {
        for column in &self.columns {
            let (name, order) = (column.name, self.order());
            let is_solved = column.has_grids(order) && !column.has_blanks(order);
            let is_solution = is_solved || names::as_solution(name) != Rank::Unknown;
            let is_settled = is_puzzle_given
                || match options.purpose {
                    Purpose::Solutions(_) => !is_solved,
                    Purpose::Answers(_) if names::is_prediction(self.chosen.name) => {
                        !names::is_prediction(name)
                    }
                    Purpose::Answers(_) => {
                        names::hints_at_key(name)
                            || names::hints_at_question(name)
                            || !(is_solved
                                || column.most_values(|text| {
                                    clues::has_solved_grid(text, self.notation)
                                }))
                    }
                    _ => {
                        plan.has_settled_solutions
                            && (is_solution
                                || names::hints_at_prediction(name)
                                || self.repeats(column))
                    }
                };
            let outcome = match self.outcome(column) {
                Outcome::Grids if is_settled => Outcome::Note,
                outcome => outcome,
            };
            let watch = match column.content(order) {
                _ if outcome != Outcome::Ordinary => Watch::Never,
                _ if names::rules_field(name).is_some() => Watch::Always,
                // A `type` that was `classic` so far may be another later.
                _ if names::may_speak_of_rules(name) && column.most_values(is_no_rule) => {
                    Watch::Always
                }
                _ if column.texts().all(is_vacant) && options.purpose.notation().is_none() => {
                    plan.watch_of_late(name)
                }
                _ if is_settled || column.is_run() => Watch::Never,
                Content::Grids if !column.is_mask(order) && !names::is_metadata(name) => {
                    Watch::Suspect
                }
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
                let place = match whole {
                    Some(whole) => format!("{} {whole}", self.fields.noun()),
                    None if column.is_run() => format!(
                        "the run of cells from {}",
                        self.fields
                            .place(&(column.fields.start..column.fields.start + 1))
                    ),
                    None => self.fields.place(&column.fields),
                };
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
            let text = &*column.with_marked_blanks(text);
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
        // Only with dots, since an id or a list of counts can look like a small grid.
        let has_other_order = || {
            let other = column.order(4).filter(|&order| order != self.order());
            other.is_some_and(|order| column.content(order) == Content::Grids)
                && column.most_values(|text| {
                    text.iter().filter(|&&byte| byte == b'.').count() > 3 && !text.contains(&b',')
                })
        };
        // Full grids, with so many faults that they were taken for other numbers.
        let has_wrong_answers = || {
            let order = self.order();
            order * order >= SMALL_GRID
                && column.has_grids(order)
                && column.content(order) == Content::Grids
                && !column.has_blanks(order)
                && !self.repeats(column)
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
                && column.most_values(is_prose)
                && first.is_some_and(|first| others.all(|cells| cells == first))
        };
        match outcomes
            .filter(|&outcome| outcome != Outcome::Ordinary)
            .nth(needed)
        {
            Some(Outcome::Grids)
                if is_example() || (names::is_working(name) && !column.has_grids(self.order())) =>
            {
                Outcome::Note
            }
            None if has_other_order() || has_wrong_answers() => Outcome::Grids,
            outcome => outcome.unwrap_or(Outcome::Ordinary),
        }
    }
}
