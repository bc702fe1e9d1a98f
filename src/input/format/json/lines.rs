//! One JSON value a line.

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::selector::{Found, Selector};
use super::syntax::{Fault, Scanner};
use crate::finding::Code;
use crate::input::batch::Batch;
use crate::input::notation::{Cause, Defect, Notation};
use crate::input::reader::{Cursor, Reader};
use crate::input::record::Record;
use crate::input::schema::Leftover;
use crate::input::template::Surroundings;
use crate::input::text::{is_filler, trim};

pub(super) struct JsonLines {
    pub selector: Selector,
    /// Blank lines are records too.
    pub counts_every_line: bool,
}

/// Whether a trimmed line is blank, a comment of either kind, or a fence.
pub(super) fn is_json_filler(line: &[u8]) -> bool {
    is_filler(line) || line.starts_with(b"//")
}

impl JsonLines {
    /// The next line's record, unless it has none.
    fn read_line<'a>(
        &self,
        cursor: &mut Cursor<'a>,
        found: &mut Found<'a>,
        arena: &'a Bump,
    ) -> Option<Record<'a>> {
        let ((number, line), plan) = (cursor.next_line(), &self.selector.plan);
        let text = trim(line.content);
        let is_comment = is_json_filler(text) && !self.counts_every_line;
        if is_comment
            && !cursor.is_record(
                Leftover::Comment {
                    text,
                    is_row: false,
                },
                number,
                &plan.notation,
            )
        {
            return None;
        }
        let mut scanner = Scanner::new(text);
        let record = match self.selector.scan(&mut scanner, found) {
            _ if text.is_empty() => plan.malformed(Defect::Length {
                found: 0,
                cause: Cause::Unknown,
            }),
            Ok(()) if matches!(&text[scanner.position..], [] | [b',']) => {
                self.selector
                    .record(number, found, arena, &mut cursor.leftovers)
            }
            outcome => plan.malformed(Defect::Syntax(
                outcome.err().unwrap_or(Fault::Syntax).message(),
            )),
        };
        Some(Record {
            line: number,
            raw: line.raw,
            ..record
        })
    }
}

impl Reader for JsonLines {
    fn notation(&self) -> &Arc<Notation> {
        &self.selector.plan.notation
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        let mut found = Found::default();
        while cursor.read_alike(batch) {
            if let Some(record) = self.read_line(cursor, &mut found, batch.arena) {
                batch.push(record);
                let surroundings = || Surroundings {
                    is_line: true,
                    ..Surroundings::default()
                };
                cursor.offer(&record, || {
                    self.selector.learn(record, &found, surroundings())
                });
            }
        }
        Ok(())
    }

    fn too_long(&self) -> Record<'static> {
        self.selector
            .plan
            .malformed(Defect::TooLong(Code::BadRecord))
    }
}
