//! Grids back to back, without any line end.

use std::io;
use std::sync::Arc;

use crate::finding::Code;
use crate::input::batch::Record;
use crate::input::defect::Cause;
use crate::input::split::{Cursor, Reader};
use crate::input::{Batch, Defect, Notation};

pub(crate) struct Packed(pub Arc<Notation>);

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

    fn too_long(&self) -> Record<'static> {
        Record::new(0, &[], Err(Defect::TooLong(Code::BadLength)))
    }
}
