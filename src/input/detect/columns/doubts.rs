//! Refuses a choice of fields that could pass a file while its real puzzles go unchecked.

use std::io;

use super::roles::choose_puzzle;
use super::sketched::Sketched;
use super::{Field, label};
use crate::input::detect::names::{self, Rank};
use crate::input::refusal;

pub(super) struct Doubts<'a> {
    pub fields: &'a [Field<'a>],
    pub sketched: &'a [Sketched<'a>],
    pub order: usize,
}

impl Doubts<'_> {
    pub fn has_cell_fields(&self) -> bool {
        self.sketched
            .iter()
            .filter(|field| field.holds_cells())
            .count()
            >= self.order.pow(2).max(16)
    }

    /// Solutions pass for puzzles where the real ones are in a form that is not read.
    pub fn about_puzzles(&self, chosen: usize) -> io::Result<()> {
        if self.fields.len() == 1 || !self.sketched[chosen].seems_solved() {
            return Ok(());
        }
        let place = match self
            .sketched
            .iter()
            .position(|field| field.wraps_grids(self.order))
        {
            Some(index) => format!("within other text in {}", label(self.fields, index)),
            None if self.has_cell_fields() => "in columns of one cell each".to_owned(),
            None => return Ok(()),
        };
        let chosen = label(self.fields, chosen);
        Err(refusal(format_args!(
            "{chosen} seems to hold solutions, and the puzzles to stand {place}; give them a column \
             of their own, or check the solutions alone with --column {chosen}"
        )))
    }

    /// A solver's output often repeats the answer key beside its own answers.
    pub fn about_answers(&self, chosen: usize) -> io::Result<()> {
        let is_rival = |&index: &usize| {
            let field = &self.sketched[index];
            index != chosen
                && names::as_puzzle(field.name) == Rank::Unknown
                && field.has_some_grids(self.order)
        };
        let may_be_key = names::as_prediction(self.sketched[chosen].name) == Rank::Usual;
        match (0..self.fields.len()).find(is_rival).filter(|_| may_be_key) {
            Some(rival) => Err(refusal(format_args!(
                "both {} and {} may hold the answers; name one with --prediction-column",
                label(self.fields, chosen),
                label(self.fields, rival)
            ))),
            None => Ok(()),
        }
    }

    /// The field of a reference that `--column` means, if any. The option describes the checked
    /// inputs, and the same position may hold something else here.
    pub fn about_reference(&self, given: usize, wanted: &str) -> io::Result<Option<usize>> {
        let field = &self.sketched[given];
        match choose_puzzle(self.sketched, self.order, None) {
            _ if field.name.eq_ignore_ascii_case(wanted) => Ok(Some(given)),
            Some(_) if !field.holds_grids(self.order) => Ok(None),
            Some(usual) if field.seems_solved() && !self.sketched[usual].seems_solved() => {
                Err(refusal(format_args!(
                    "--column {wanted} holds solutions here, and {} the puzzles; give the column by its name, or leave it out",
                    label(self.fields, usual)
                )))
            }
            _ => Ok(Some(given)),
        }
    }
}
