//! The fast path: rows of one line that are laid out as one before.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;

use super::reader::Table;
use crate::finding::Code;
use crate::input::batch::Batch;
use crate::input::notation::{Defect, Notation};
use crate::input::reader::{Cursor, Reader};
use crate::input::record::Record;
use crate::input::schema::GridFields;
use crate::input::template::{Cells, Hole, Model, Surroundings, Syntax, Template};
use crate::input::text::{line_end_length, trim};
use crate::simd::Scalar;

impl Reader for Table {
    fn notation(&self) -> &Arc<Notation> {
        &self.plan.notation
    }

    fn cut(&self, window: &[u8]) -> usize {
        match self.plan.has_grids_within() {
            true => self.cut_by_splitting(window),
            false => self.cut_at_anchor(window),
        }
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        if cursor.read_alike(batch)
            && let Some(record) = self.read_any_row(cursor, batch)
        {
            cursor.offer(&record, || self.learn(record));
        }
        Ok(())
    }

    fn too_long(&self) -> Record<'static> {
        self.plan.malformed(Defect::TooLong(Code::BadRecord))
    }
}

impl Table {
    fn learn(&self, record: Record<'_>) -> Option<Template> {
        let (plan, syntax) = (&self.plan, Syntax::Field(self.delimiter));
        let fields = self
            .field_ranges(record.raw)
            .filter(|_| plan.has_plain_grids())?;
        let cells = |grid: &GridFields| Cells {
            ranges: grid
                .cells
                .iter()
                .map(|&field| fields[field].clone())
                .collect(),
            allows: |_| true,
        };
        let has_cells = |field: &usize| plan.grids().any(|grid| grid.fields.contains(field));
        let hole = |field: usize| match Some(field) {
            field if field == plan.group => Hole::group(syntax, text_of),
            field if field == plan.id => Hole::id(syntax, text_of),
            _ => Hole::watched(
                syntax,
                self.name_of(field).into(),
                self.min_lengths[field],
                text_of,
            ),
        };
        let model = Model {
            record,
            notation: &plan.notation,
            grids: plan.grids().map(cells).collect(),
            holes: (0..self.width)
                // A field of rules stays as it is, so no record with rules fits.
                .filter(|field| !has_cells(field) && !plan.rules.has(*field))
                .map(|field| (fields[field].clone(), hole(field)))
                .collect(),
            surroundings: Surroundings {
                may_be_comment: !has_cells(&0),
                ..Surroundings::default()
            },
        };
        model.learn()
    }

    /// Each field with its padding and its quotes, if the row has as many as it should, and no
    /// escapes. A delimiter may follow the last.
    fn field_ranges(&self, row: &[u8]) -> Option<Vec<Range<usize>>> {
        let (mut fields, mut start) = (Vec::new(), 0);
        for index in 0..self.width {
            let end =
                start + Syntax::Field(self.delimiter).length(Scalar, &row[start..], &mut 0)?;
            fields.push(start..end);
            start = end + usize::from(self.delimiter.matches(*row.get(end)?));
            (start > end || index + 1 == self.width).then_some(())?;
        }
        (start < row.len() && start + line_end_length(&row[start..]) == row.len()).then_some(fields)
    }
}

fn text_of<'a>(field: &'a [u8], min_length: usize, _: &'a Bump) -> Option<&'a [u8]> {
    let text = match field.trim_ascii_start() {
        [b'"', inner @ .., b'"'] => inner,
        _ => trim(field),
    };
    (text.len() >= min_length).then(|| trim(text))
}
