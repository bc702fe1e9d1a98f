//! Cuts a table into pieces, and reads their rows into batches.
//!
//! A stored row group is one piece, decoded by the thread that checks it. For a job that is slow
//! or that writes rows out, it is decoded here instead, in order, and handed out in parts.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;

use super::packed::Packer;
use super::table::{Chunk, Chunks, Request, Table};
use crate::input::batch::{Batch, BatchSpec};
use crate::input::decoded::Decoded;
use crate::input::notation::Value;
use crate::input::piece::{Extent, Piece, Pieces};
use crate::input::record::Record;
use crate::input::schema::{Leftovers, Plan, Watch};
use crate::input::tabular::Column;
use crate::simd::{Scan, dispatch};

/// About the most bytes that are decoded at once. A job that asks for less is a slow one.
const CHUNK_BYTES: usize = 1 << 18;

/// Other columns may be far longer than the grids.
const MAX_CHUNK_ROWS: usize = 2048;

/// The bytes of plain grids that are verified in one go.
const CHECKED_AT_ONCE: usize = 512;

/// The most columns that are decoded only to be judged.
const MAX_WATCHED: usize = 32;

struct Source {
    plan: Plan,
    columns: Vec<Column>,
    /// The leaves without a role whose values are judged, with the length from which they are.
    watched: Vec<(usize, usize)>,
}

impl Source {
    #[inline]
    fn record<'a>(
        &self,
        chunk: &'a Chunk,
        row: usize,
        arena: &'a Bump,
        leftovers: &mut Leftovers,
    ) -> Record<'a> {
        let (plan, order) = (&self.plan, self.plan.notation.shape.order());
        let text = |leaf| chunk.value(leaf, row).text().unwrap_or_default();
        let value = |leaf| match chunk.value(leaf, row).into_field(order, arena) {
            Value::Numbers(_) if plan.group == Some(leaf) || plan.rules.has(leaf) => {
                Value::List(arena.alloc_slice_copy(&text(leaf)))
            }
            value => value,
        };
        let record = plan.record(value, arena);
        for &(leaf, min_length) in &self.watched {
            if let Some(text) = Some(text(leaf)).filter(|text| text.len() >= min_length) {
                plan.judge_value(&plan.labels[leaf], &text, &record, None, leftovers);
            }
        }
        record
    }

    /// Adds these rows at once, if they have nothing but plain grids that lie side by side.
    fn push_plain<'a>(&self, chunk: &'a Chunk, rows: Range<usize>, batch: &mut Batch<'a>) -> bool {
        let (plan, notation) = (&self.plan, &self.plan.notation);
        let cells = notation.shape.cell_count();
        let has_more = plan.group.or(plan.id).is_some() || !plan.rules.all.is_empty();
        if batch.spec.raw || has_more || !self.watched.is_empty() {
            return false;
        }
        let mut texts = plan.grids().map(|grid| {
            let text = (grid.is_in_place())
                .then(|| chunk.adjacent_texts(grid.fields.start, rows.clone(), cells))??;
            // In steps, since a run is looked at from its end, and memory is quicker forwards.
            let is_plain = dispatch!(notation.backend, |cpu| {
                let mut is_plain = true;
                for step in text.chunks(CHECKED_AT_ONCE) {
                    is_plain &= cpu.starts_with_run(step, step.len(), &notation.marks);
                }
                is_plain
            });
            is_plain.then_some(text)
        });
        let (Some(Some(puzzles)), solutions @ (None | Some(Some(_)))) =
            (texts.next(), texts.next())
        else {
            return false;
        };
        batch.push_run(puzzles, cells, 0);
        let solutions = solutions.flatten().unwrap_or_default();
        batch.solutions.extend(solutions.chunks_exact(cells));
        true
    }

    /// The puzzles of the rows that come next, where they lie side by side.
    fn upcoming<'a>(&self, chunk: &'a Chunk, rows: Range<usize>) -> &'a [u8] {
        let (leaf, cells) = (
            self.plan.puzzle.fields.start,
            self.plan.notation.shape.cell_count(),
        );
        (chunk.adjacent_texts(leaf, rows, cells)).unwrap_or_default()
    }
}

type Tables<'a> = Box<dyn Iterator<Item = io::Result<Box<dyn Table>>> + Send + 'a>;

pub(super) fn pieces<'a>(
    table: Arc<dyn Table>,
    rest: Tables<'a>,
    plan: Plan,
) -> Box<dyn Pieces<'a> + 'a> {
    // Only a column that is likely to change is worth decoding.
    let watches = plan
        .watches
        .iter()
        .enumerate()
        .filter(|(_, watch)| matches!(watch, Watch::Suspect | Watch::Always));
    let mut watched: Vec<_> = watches
        .map(|(leaf, &watch)| (leaf, plan.min_length(watch)))
        .collect();
    watched.sort_by_key(|&(_, min_length)| min_length);
    watched.truncate(MAX_WATCHED);
    Box::new(Cutter {
        row_groups: 0..table.row_groups().len(),
        source: Arc::new(Source {
            columns: table.names().columns.clone(),
            plan,
            watched,
        }),
        table: Some(table),
        rest,
        cursor: None,
    })
}

struct Cutter<'a> {
    source: Arc<Source>,
    /// `None` once all tables have been handed out.
    table: Option<Arc<dyn Table>>,
    rest: Tables<'a>,
    row_groups: Range<usize>,
    cursor: Option<Cursor>,
}

impl<'a> Pieces<'a> for Cutter<'a> {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        loop {
            if let Some(cursor) = &mut self.cursor
                && let Some(rows) = cursor.take(size.div_ceil(cursor.row_bytes))?
            {
                return Ok(Some(Box::new(rows)));
            }
            self.cursor = None;
            let Some(table) = self.table.clone() else {
                return Ok(None);
            };
            let Some(index) = self.row_groups.next() else {
                self.table = self.rest.next().transpose()?.map(Arc::from);
                self.row_groups = 0..self.table.as_ref().map_or(0, |it| it.row_groups().len());
                if self.table.is_some() {
                    continue;
                }
                let mut end = Decoded::new(&self.source.plan.notation);
                end.extent.leftovers = table.leftovers();
                return Ok(Some(Box::new(end)));
            };
            let source = Arc::clone(&self.source);
            let is_stored = table.row_groups()[index].bytes.is_some();
            if is_stored && size >= CHUNK_BYTES && !spec.raw {
                return Ok(Some(Box::new(WholeGroup {
                    source,
                    table,
                    index,
                })));
            }
            self.cursor = Some(Cursor::new(source, &*table, index, spec)?);
        }
    }
}

struct WholeGroup {
    source: Arc<Source>,
    table: Arc<dyn Table>,
    index: usize,
}

impl Piece for WholeGroup {
    fn read(&self, spec: BatchSpec, visit: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent> {
        let mut cursor = Cursor::new(Arc::clone(&self.source), &*self.table, self.index, spec)?;
        let mut extent = Extent::default();
        while let Some(rows) = cursor.take(cursor.chunk_rows)? {
            let part = rows.read(spec, visit)?;
            extent.bytes += part.bytes;
            extent.leftovers.merge(part.leftovers);
        }
        Ok(extent)
    }
}

/// A row group that is being decoded.
struct Cursor {
    source: Arc<Source>,
    chunks: Chunks,
    /// What is left of the last chunk.
    rest: Option<(Arc<Chunk>, Range<usize>)>,
    /// What a row counts as in the size of a piece.
    row_bytes: usize,
    chunk_rows: usize,
    /// Each row's share of the row group's bytes, and those that are left over.
    share: u64,
    remainder: u64,
}

impl Cursor {
    fn new(
        source: Arc<Source>,
        table: &dyn Table,
        index: usize,
        spec: BatchSpec,
    ) -> io::Result<Self> {
        let plan = &source.plan;
        let (group, cells) = (
            table.row_groups()[index],
            plan.notation.shape.cell_count() * plan.grids().count(),
        );
        let share = (group.bytes).map_or(cells as u64, |bytes| bytes / group.rows.max(1) as u64);
        // A row that is written out holds all columns, each of which takes at least a word.
        let whole_row = (share as usize).max(8 * table.names().leaves.len());
        let row_bytes = if spec.raw {
            cells.max(whole_row)
        } else {
            cells
        };
        let chunk_rows = CHUNK_BYTES.div_ceil(row_bytes).min(MAX_CHUNK_ROWS);

        let mut leaves: Vec<_> = plan
            .fields()
            .chain(source.watched.iter().map(|&(leaf, _)| leaf))
            .collect();
        leaves.sort_unstable();
        leaves.dedup();
        let request = Request {
            leaves: &leaves,
            is_written: spec.raw,
            rows: chunk_rows,
        };
        Ok(Self {
            chunks: table.decode(index, request)?,
            source,
            rest: None,
            row_bytes,
            chunk_rows,
            share,
            remainder: (group.bytes).map_or(0, |bytes| bytes % group.rows.max(1) as u64),
        })
    }

    /// The next `count` rows, or all that are left.
    fn take(&mut self, count: usize) -> io::Result<Option<Rows>> {
        let (mut parts, mut taken) = (Vec::new(), 0);
        while taken < count.max(1) {
            let (chunk, rows) = match self.rest.take() {
                Some(rest) => rest,
                None => match self.chunks.next().transpose()? {
                    Some(chunk @ Chunk { rows, .. }) => (Arc::new(chunk), 0..rows),
                    None => break,
                },
            };
            let end = rows.end.min(rows.start + count.max(1) - taken);
            self.rest = (end < rows.end).then(|| (Arc::clone(&chunk), end..rows.end));
            taken += end - rows.start;
            parts.push((chunk, rows.start..end));
        }
        let extra = self.remainder.min(taken as u64);
        self.remainder -= extra;
        Ok((taken > 0).then(|| Rows {
            source: Arc::clone(&self.source),
            parts,
            bytes: self.share * taken as u64 + extra,
        }))
    }
}

/// Rows that are decoded already.
struct Rows {
    source: Arc<Source>,
    parts: Vec<(Arc<Chunk>, Range<usize>)>,
    /// Their share of the row group's bytes.
    bytes: u64,
}

impl Piece for Rows {
    fn read(&self, spec: BatchSpec, visit: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent> {
        let (plan, arena) = (&self.source.plan, &Bump::new());
        let (mut batch, mut leftovers) = (
            Batch::new(&plan.notation, arena, spec),
            Leftovers::default(),
        );
        for (chunk, rows) in &self.parts {
            let mut rest = rows.clone();
            while !rest.is_empty() {
                let rows = rest.start..rest.end.min(rest.start + batch.room());
                rest.start = rows.end;
                if self.source.push_plain(chunk, rows.clone(), &mut batch) {
                    let next = rest.start..rest.end.min(rest.start + spec.capacity);
                    batch.upcoming = self.source.upcoming(chunk, next);
                } else {
                    let mut packer =
                        Packer::new(&self.source.columns, &chunk.written, rows.clone())?;
                    for row in rows {
                        let mut record = self.source.record(chunk, row, arena, &mut leftovers);
                        if spec.raw {
                            record.raw = packer.pack(row, arena);
                        }
                        batch.push(record);
                    }
                }
                if batch.room() == 0 {
                    visit(&batch);
                    batch.clear();
                }
            }
        }
        if batch.len() > 0 {
            visit(&batch);
        }
        Ok(Extent {
            bytes: self.bytes,
            leftovers,
            ..Extent::default()
        })
    }
}
