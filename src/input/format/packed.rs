//! Grids back to back, without any line end.

use std::io;
use std::sync::Arc;

use super::sample::{Reading, Sample};
use crate::input::batch::Batch;
use crate::input::description::Description;
use crate::input::limits::{MAX_NUMBER_LENGTH, SAMPLE_RECORDS};
use crate::input::notation::{Cause, Defect, Notation};
use crate::input::reader::{Cursor, Reader};
use crate::input::record::Record;
use crate::input::schema::{self, Fields};
use crate::input::text::{OWN_BLANKS, before_remark, is_cell_mark};
use crate::settings::InputFormat;

pub(super) fn detect(sample: &Sample<'_>) -> io::Result<Option<Reading>> {
    if sample.has_line_ends
        || !is_packed(sample)
        || sample.sketcher.order_of_marks(sample.text).is_some()
    {
        return Ok(None);
    }
    schema::refuse_candidates([sample.text].into_iter())?;
    sample.options.refuse_columns("grids without line ends")?;
    let order = sample.options.order().unwrap_or(9);
    let (options, cell_count) = (sample.options.at_order(order), order * order);
    let plan = schema::choose(
        &Fields::of_grids(sample.text.chunks(cell_count).take(SAMPLE_RECORDS)),
        &options,
    )?;
    let mut description = Description::new(InputFormat::Lines, &plan);
    description.notes.push(format!(
        "no line ends: read as records of {cell_count} bytes"
    ));
    description.framing.form = "grids without line ends".to_owned();
    description.framing.is_packed = true;
    Ok(Some(Reading::split(description, 0, Packed(plan.notation))))
}

/// Whether an input without line ends is cells, but for one damaged byte in fifty.
fn is_packed(sample: &Sample<'_>) -> bool {
    let (text, order) = (sample.text, sample.options.order());
    let is_cell = |byte: &&u8| match order {
        Some(_) => is_cell_mark(**byte),
        None => byte.is_ascii_digit() || **byte == b'.' || OWN_BLANKS.contains(byte),
    };
    let is_one_line = order.map_or([16, 36, 81].contains(&text.len()), |order| {
        text.len() == order * order
    });
    let has_remark = before_remark(text).len() == order.unwrap_or(9).pow(2);
    text.len() > MAX_NUMBER_LENGTH
        && !is_one_line
        && !has_remark
        && text.iter().filter(is_cell).count() * 50 >= text.len() * 49
}

struct Packed(Arc<Notation>);

impl Reader for Packed {
    fn notation(&self) -> &Arc<Notation> {
        &self.0
    }

    fn cut(&self, window: &[u8]) -> usize {
        window.len() - window.len() % self.0.shape.cell_count()
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        let cell_count = self.0.shape.cell_count();
        while !cursor.rest.is_empty() && batch.room() > 0 {
            let raw = cursor.advance(cell_count.min(cursor.rest.len()), 0);
            let puzzle = match raw.len() {
                _ if self.0.is_plain(raw) => Ok(raw),
                found if found < cell_count => Err(Defect::Length {
                    found,
                    cause: Cause::CutOff,
                }),
                _ => self.0.parse_cells(raw.chunks(1), batch.arena),
            };
            batch.push(Record::new(0, raw, puzzle));
        }
        Ok(())
    }
}
