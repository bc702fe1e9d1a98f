//! One JSON value a line.

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::json::Selector;
use super::json_pattern::Pattern;
use super::json_syntax::{Fault, Scanner};
use crate::finding::Code;
use crate::input::batch::Record;
use crate::input::defect::Cause;
use crate::input::split::{Cursor, Reader};
use crate::input::text::{is_filler, trim};
use crate::input::{Batch, Defect, Notation};
use crate::simd::{Scan, dispatch};

pub(crate) struct JsonLines {
    pub selector: Selector,
    /// Blank lines are records too.
    pub counts_every_line: bool,
}

/// Whether a trimmed line is blank, a comment of either kind, or a fence.
pub(crate) fn is_json_filler(line: &[u8]) -> bool {
    is_filler(line) || line.starts_with(b"//")
}

impl JsonLines {
    /// The next line's record, unless it has none.
    fn read_line<'a>(&self, cursor: &mut Cursor<'a>, arena: &'a Bump) -> Option<Record<'a>> {
        let (number, line) = cursor.next_line();
        let text = trim(line.content);
        let found = match text {
            [] if self.counts_every_line => Err(Defect::Length {
                found: 0,
                cause: Cause::Unknown,
            }),
            _ if is_json_filler(text) && !self.counts_every_line => return None,
            _ => {
                let mut scanner = Scanner::new(text);
                let found = self.selector.scan(&mut scanner);
                let is_alone = matches!(&text[scanner.position..], [] | [b',']);
                found
                    .and_then(|found| is_alone.then_some(found).ok_or(Fault::Syntax))
                    .map_err(|fault| Defect::Syntax(fault.message()))
            }
        };
        Some(self.selector.record(number, line.raw, found, arena))
    }

    #[inline(always)]
    fn read_with<'a>(&self, cpu: impl Scan, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) {
        let mut pattern: Option<Pattern<'a>> = None;
        while !cursor.rest.is_empty() && batch.room() > 0 {
            if let Some(pattern) = &pattern
                && let Some(record) = pattern.read(cpu, batch.notation, cursor.rest, cursor.line)
            {
                cursor.advance(record.raw.len(), 1);
                batch.push(record);
            } else if let Some(record) = self.read_line(cursor, batch.arena) {
                // Once a batch, so that a file without a pattern pays little for the attempt.
                if batch.len() == 0 {
                    pattern = Pattern::learn(&record);
                }
                batch.push(record);
            }
        }
    }
}

impl Reader for JsonLines {
    fn notation(&self) -> &Arc<Notation> {
        &self.selector.notation
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        dispatch!(self.notation().backend, |cpu| self
            .read_with(cpu, cursor, batch));
        Ok(())
    }

    fn too_long(&self) -> Record<'static> {
        self.selector.malformed(Defect::TooLong(Code::BadRecord))
    }
}
