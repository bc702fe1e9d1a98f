//! The one place where leftovers, all that was read and not checked, become notes and warnings.

use std::mem::take;

use super::Source;
use crate::finding::Warning;
use crate::input::Leftovers;

#[derive(Debug, Default)]
pub(crate) struct Remarks {
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
}

impl Remarks {
    /// Of an input and its partner, given the leftovers of the pieces of each, merged in order.
    pub(super) fn of(source: &Source, pieces: Leftovers, mut partner_pieces: Leftovers) -> Self {
        let mut leftovers = source.description.leftovers.clone();
        leftovers.merge(pieces);
        // Two arrays that were found to be a pair are one input.
        if source.partner.is_none() {
            leftovers.merge(take(&mut partner_pieces));
        }
        let mut remarks = Self {
            notes: leftovers.notes().collect(),
            warnings: leftovers.warnings(&source.name).collect(),
        };
        if let Some(partner) = &source.partner {
            let Self { notes, warnings } = Self::of(partner, partner_pieces, Leftovers::default());
            let named = |note| format!("{}: {note}", partner.name);
            remarks.notes.extend(notes.iter().map(named));
            remarks.warnings.extend(warnings);
        }
        remarks
    }

    /// Of an input that was not read to its end. Its pieces are left out, since how many of them
    /// were read depends on their size.
    pub fn of_unfinished(source: &Source) -> Self {
        Self::of(source, Leftovers::default(), Leftovers::default())
    }
}
