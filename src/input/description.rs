//! What was settled about one input.

use std::io;
use std::sync::Arc;

use super::limits::refusal;
use super::notation::Notation;
use super::schema::{Leftovers, Plan};
use super::tabular::Tabular;
use super::text::ByteOrder;
use crate::settings::InputFormat;

#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub format: InputFormat,
    pub notation: Arc<Notation>,
    pub has_solutions: bool,
    /// What the field or array of the puzzles is called.
    pub puzzle_field: Option<String>,
    /// The same for the records' ids, if they have any.
    pub id_field: Option<String>,
    /// That field's position, from 1.
    pub id_position: Option<usize>,
    /// An unused column of flags, as a note calls it.
    pub flags: Option<String>,
    pub has_regions: bool,
    /// Every record's value for `--group-by`, where that stands in the file's path.
    pub group: Option<Vec<u8>>,
    /// The line where the first piece starts. None where there are no lines.
    pub first_line: Option<u64>,
    /// What a count line promises.
    pub declared_count: Option<u64>,
    /// The bytes of content, where known, for showing progress.
    pub size: Option<u64>,
    pub framing: Framing,
    pub tabular: Tabular,
    pub notes: Vec<String>,
    /// What was left over before the first piece. Those of the pieces are merged into it.
    pub leftovers: Leftovers,
}

impl Description {
    pub(super) fn new(format: InputFormat, plan: &Plan) -> Self {
        Self {
            format,
            notation: Arc::clone(&plan.notation),
            has_solutions: plan.solution.is_some(),
            puzzle_field: plan.labels.get(plan.puzzle.fields.start).cloned(),
            id_field: plan.id.map(|field| plan.labels[field].clone()),
            id_position: plan.id.map(|field| field + 1),
            flags: plan.flags.clone(),
            has_regions: plan.has_regions,
            group: None,
            first_line: None,
            declared_count: None,
            size: None,
            framing: Framing {
                form: format.to_string(),
                ..Framing::default()
            },
            tabular: Tabular::of_texts(Arc::clone(&plan.notation)),
            notes: [&plan.notation.notes[..], &plan.notes].concat(),
            leftovers: plan.leftovers.clone(),
        }
    }

    pub fn of_nothing() -> Self {
        Self::new(
            InputFormat::Lines,
            &Plan::of_grids(Notation::classic().into()),
        )
    }

    /// Fails unless the ids are from the column that `--id-column` names.
    pub fn require_id(&self, wanted: &str) -> io::Result<()> {
        let is_at_position = wanted.parse().ok() == self.id_position;
        match &self.id_field {
            Some(name) if name.eq_ignore_ascii_case(wanted) || is_at_position => Ok(()),
            _ => Err(refusal(format_args!(
                "--id-column {wanted}: there is no such column"
            ))),
        }
    }
}

/// What it takes to write an input's records to another file of its own form.
#[derive(Clone, Debug, Default)]
pub(crate) struct Framing {
    /// Inputs can share an output when this is equal.
    pub form: String,
    pub header: Vec<u8>,
    pub footer: Vec<u8>,
    /// Whether records follow each other without line ends.
    pub is_packed: bool,
    /// Set for UTF-16, whose records were read as UTF-8.
    pub utf16: Option<ByteOrder>,
}
