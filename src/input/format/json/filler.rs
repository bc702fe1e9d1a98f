//! Fills a piece with the records that a walk through a document meets.

use std::io;

use bumpalo::Bump;

use super::members::{gap_length, without_last_gap};
use super::selector::{Found, Selector};
use super::syntax::{Fault, Scanner};
use super::unfold::Unfolded;
use super::walker::{Ahead, Visitor};
use crate::input::batch::{Batch, BatchSpec};
use crate::input::decoded::Decoded;
use crate::input::limits::{MAX_RECORD_BYTES, refusal};
use crate::input::notation::Defect;
use crate::input::record::Record;
use crate::input::schema::{Leftover, Leftovers};
use crate::input::template::{Run, Surroundings, Templates};
use crate::input::text::lines;

/// The records between two times that the arena is emptied.
const RUN_RECORDS: usize = 128;

pub(super) struct Filler<'a> {
    pub piece: Decoded,
    pub selector: &'a Selector,
    pub templates: &'a mut Templates,
    /// The bytes that the piece still takes, where the next record may give a template, or else 0.
    pub room_to_learn: usize,
    pub unfolds: bool,
    pub spec: BatchSpec,
    pub arena: Bump,
}

/// A value, perhaps with a gap after it, as `--keep` writes it.
fn as_line(value: &[u8]) -> Vec<u8> {
    on_one_line(without_last_gap(value)).chain(*b"\n").collect()
}

impl Filler<'_> {
    /// Takes some records that fit a template and start before `limit`. Returns their length.
    pub fn read_alike(&mut self, text: &[u8], limit: usize) -> usize {
        if limit == 0 || !self.templates.may_fit(text) {
            return 0;
        }
        self.arena.reset();
        let spec = BatchSpec {
            capacity: RUN_RECORDS,
            ..self.spec
        };
        let mut batch = Batch::new(&self.selector.plan.notation, &self.arena, spec);
        let run = Run {
            text: &text[..text.len().min(MAX_RECORD_BYTES)],
            limit,
            line: self.piece.extent.lines as u32,
            leftovers: &mut self.piece.extent.leftovers,
        };
        let (bytes, lines) = self.templates.read(run, &mut batch);
        for raw in &mut batch.raws {
            *raw = self.arena.alloc_slice_copy(&as_line(raw));
        }
        self.piece.push_batch(&batch);
        self.piece.extent.cover(bytes, lines.into());
        bytes
    }

    /// `raw` is the record as it stands, if that is other text.
    fn push(&mut self, ahead: Ahead<'_>, raw: Option<&[u8]>) -> Result<usize, Fault> {
        self.arena.reset();
        let (mut scanner, mut found) = (Scanner::new(ahead.text), Found::default());
        self.selector.scan(&mut scanner, &mut found)?;
        let length = ahead.check_end(scanner.position)?;
        let extent = &mut self.piece.extent;
        let record = (self.selector).record(
            extent.lines as u32,
            &found,
            &self.arena,
            &mut extent.leftovers,
        );
        let line = self
            .spec
            .raw
            .then(|| as_line(raw.unwrap_or(&ahead.text[..length])));
        let raw = line.as_deref().unwrap_or_default();
        self.piece.push(Record { raw, ..record }, self.spec);

        if length < self.room_to_learn && record.may_be_model() {
            // Without a gap, a number would run on into the next.
            let gap = Some(gap_length(&ahead.text[length..])).filter(|&gap| gap > 0);
            self.templates.offer(|| {
                let raw = &ahead.text[..length + gap?];
                self.selector
                    .learn(Record { raw, ..record }, &found, Surroundings::default())
            });
        }
        Ok(length)
    }
}

impl Visitor for Filler<'_> {
    fn record(&mut self, ahead: Ahead<'_>) -> Result<usize, Fault> {
        if !self.unfolds {
            return self.push(ahead, None);
        }
        let value = ahead.record()?;
        let unfolded = Unfolded::new(value);
        self.push(Ahead::whole(&unfolded.text), Some(value))?;
        let (extent, notation) = (&mut self.piece.extent, &self.selector.plan.notation);
        for leftover in unfolded.leftovers() {
            extent.leftovers.add(leftover, Some(extent.lines), notation);
        }
        Ok(value.len())
    }

    fn broken(&mut self, defect: Defect) {
        let line = self.piece.extent.lines as u32;
        self.piece.push(
            Record {
                line,
                ..self.selector.plan.malformed(defect)
            },
            self.spec,
        );
    }

    fn overflow(&mut self, text: &[u8]) {
        if self.spec.raw {
            self.piece.extent.overflow.extend(on_one_line(text));
        }
    }

    fn leftover(&mut self, leftover: Leftover<'_>) -> io::Result<()> {
        let (extent, plan) = (&mut self.piece.extent, &self.selector.plan);
        if plan.may_be_solutions {
            let mut alone = Leftovers::default();
            alone.add(leftover, None, &plan.notation);
            if let Some(field) = alone.unchecked_field() {
                return Err(refusal(format_args!(
                    "the records seem to be solutions, and {field} to hold the puzzles; write each array to a file of its own"
                )));
            }
        }
        extent
            .leftovers
            .add(leftover, Some(extent.lines), &plan.notation);
        Ok(())
    }
}

/// JSON strings hold no line ends, so a value's lines can simply be joined.
fn on_one_line(value: &[u8]) -> impl Iterator<Item = u8> {
    lines(value)
        .enumerate()
        .flat_map(|(index, line)| {
            if index == 0 {
                line.content
            } else {
                line.content.trim_ascii_start()
            }
        })
        .copied()
}
