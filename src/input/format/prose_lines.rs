//! With `--extract`: a text a line, each with its grid within it.

use std::io;
use std::sync::Arc;

use super::sample::{Reading, Sample};
use super::table::Dialect;
use crate::finding::Code;
use crate::input::batch::Batch;
use crate::input::description::Description;
use crate::input::limits::SAMPLE_RECORDS;
use crate::input::notation::{Defect, Notation, Value};
use crate::input::reader::{Cursor, Reader};
use crate::input::record::Record;
use crate::input::schema::{self, Fields, Leftover, Plan, most};
use crate::input::tabular::ColumnRole;
use crate::input::text::{is_prose, trim};
use crate::settings::InputFormat;

struct ProseLines {
    plan: Plan,
    /// Blank lines are records too.
    counts_every_line: bool,
}

pub(super) fn detect(sample: &Sample<'_>) -> io::Result<Option<Reading>> {
    let options = sample.options;
    // A line that starts with its cells has a remark, or further fields.
    let is_text = |line: &&&[u8]| {
        let is_marked = line.contains(&b'<') || line.contains(&b'\\') || line.contains(&b'/');
        !trim(line)
            .first()
            .is_some_and(|first| b"0123456789.".contains(first))
            && (is_prose(line) || is_marked || line.windows(2).any(|pair| pair == b": "))
    };
    let Some(extractor) = &options.extractor else {
        return Ok(None);
    };
    // A pattern must match even an answer that is a bare grid.
    let needs_match = || {
        extractor.has_pattern()
            && options.purpose.counts_every_line()
            && !Dialect::find(sample).is_table
    };
    if options.named_columns().next().is_some()
        || !(most(&sample.lines, |line| is_text(&line)) || needs_match())
        || (!sample.is_forced() && Dialect::find(sample).has_header)
    {
        return Ok(None);
    }
    let lines = sample
        .lines
        .iter()
        .take(SAMPLE_RECORDS)
        .map(|line| trim(line));
    let plan = schema::choose(&Fields::of_grids(lines), options)?;
    let mut description = Description::new(InputFormat::Lines, &plan);
    (description.first_line, description.framing.form) = (Some(1), "lines of text".to_owned());
    description.tabular.columns[0].role = ColumnRole::Holder;
    let counts_every_line = options.purpose.counts_every_line();
    Ok(Some(Reading::split(
        description,
        0,
        ProseLines {
            plan,
            counts_every_line,
        },
    )))
}

impl Reader for ProseLines {
    fn notation(&self) -> &Arc<Notation> {
        &self.plan.notation
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        let (line, own) = cursor.next_line();
        match trim(own.content) {
            [] if !self.counts_every_line => {
                cursor.leave(Leftover::EmptyRow, line, self.notation())
            }
            text => batch.push(Record {
                line,
                raw: own.raw,
                ..self.plan.record(|_| Value::Text(text), batch.arena)
            }),
        }
        Ok(())
    }

    fn too_long(&self) -> Record<'static> {
        self.plan.malformed(Defect::TooLong(Code::BadLength))
    }
}
