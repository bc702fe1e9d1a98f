//! Makes a template of a record that a reader has read.

use std::ops::Range;

use super::fit::{Frame, Slot, Template};
use super::hole::Hole;
use crate::input::notation::Notation;
use crate::input::record::Record;
use crate::input::text::{count_line_ends, is_cell_mark};
use crate::simd::{ByteSet, Prefix, Stencil};

/// In a smaller grid, a row has too much in common with a number or a size line.
const MIN_GATHERED_ORDER: usize = 4;

/// Where a model has one grid.
pub(crate) struct Cells {
    /// The stretches that hold its cells, in order: one value, its rows, or a field for each.
    pub ranges: Vec<Range<usize>>,
    /// The marks that may stand for a cell there, as JSON has only digits outside its strings.
    pub allows: fn(&u8) -> bool,
}

/// A record, and what its reader knows of it.
pub(crate) struct Model<'a> {
    /// Its `raw` is all the text up to the next record.
    pub record: Record<'a>,
    pub notation: &'a Notation,
    /// The puzzle's, and perhaps the solution's.
    pub grids: Vec<Cells>,
    pub holes: Vec<(Range<usize>, Hole)>,
    pub frame: Frame,
}

/// Where a part of the text lies in it.
pub(crate) fn range_in(text: &[u8], part: &[u8]) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    (start + part.len() <= text.len()).then(|| start..start + part.len())
}

impl Model<'_> {
    /// None unless each cell is one byte, and could be any other.
    pub fn learn(self) -> Option<Template> {
        let (record, text) = (self.record, self.record.raw);
        let has_group = self.holes.iter().any(|(_, hole)| hole.name.is_none());
        if record.is_padded || has_group != record.group.is_some() {
            return None;
        }
        let parsed = [Some(record.puzzle), record.solution].into_iter().flatten();
        let mut slots = Vec::new();
        for (index, (grid, cells)) in parsed.zip(&self.grids).enumerate() {
            slots.push(self.grid_slot(index, grid.ok()?, cells)?);
        }
        let mut lines = count_line_ends(text);
        for (range, mut hole) in self.holes {
            // A text that has room for a grid is judged against its record's own.
            let is_short = range.len() < self.notation.shape.cell_count();
            hole.judged = (is_short && hole.name.is_some()).then(|| text[range.clone()].to_vec());
            lines -= count_line_ends(&text[range.clone()]);
            slots.push((range, Slot::Hole(hole)));
        }
        slots.sort_by_key(|(range, _)| range.start);
        let mut end = 0;
        let after_prefix = |(range, slot): (Range<usize>, _)| {
            let before = text.get(std::mem::replace(&mut end, range.end)..range.start)?;
            Some((Prefix::new(before), slot))
        };
        Some(Template {
            slots: slots.into_iter().map(after_prefix).collect::<Option<_>>()?,
            tail: Prefix::new(&text[end..]),
            has_solution: record.solution.is_some(),
            lines: lines as u32,
            frame: self.frame,
        })
    }

    fn grid_slot(&self, index: usize, grid: &[u8], cells: &Cells) -> Option<(Range<usize>, Slot)> {
        let (text, notation) = (self.record.raw, self.notation);
        let marks = |is_safe: &dyn Fn(u8) -> bool| {
            let all = (0..0x80).filter(|&byte| notation.marks.contains(byte));
            ByteSet::new(all.filter(|byte| (cells.allows)(byte) && is_safe(*byte)))
        };
        let is_own = |range: &Range<usize>| {
            (cells.ranges.iter()).any(|own| own.start <= range.start && range.end <= own.end)
        };
        if grid.len() != notation.shape.cell_count() {
            return None;
        } else if let Some(range) = range_in(text, grid).filter(is_own) {
            let (marks, stencil) = (marks(&|_| true), None);
            return Some((
                range,
                Slot::Grid {
                    index,
                    marks,
                    stencil,
                },
            ));
        }

        let runs = self.runs(cells)?;
        let (width, span) = (runs[0].len(), runs[0].start..runs[runs.len() - 1].end);
        let marks = marks(&|byte| match byte {
            // Side by side, cells could spell `-1` or `nan`. A line of dashes may be a rule.
            b'-' => width != 2 && cells.ranges.len() >= notation.shape.order(),
            b'n' | b'N' => !(3..=4).contains(&width),
            _ => is_cell_mark(byte),
        });
        let places = || runs.iter().cloned().flatten();
        let value = |byte: u8| notation.coding.value(byte);
        let is_cell = |(place, &cell): (usize, _)| {
            marks.contains(text[place]) && value(text[place]) == value(cell)
        };
        let is_sound = notation.shape.order() >= MIN_GATHERED_ORDER
            && !notation.is_mixed()
            && runs.iter().all(|run| run.len() == width)
            && runs.is_sorted_by_key(|run| run.start)
            && runs.len() * width == grid.len()
            && places().zip(grid).all(is_cell);
        let picks = places().map(|place| place - span.start);
        let stencil =
            Some(is_sound.then(|| Stencil::new(&text[span.clone()], picks, notation.backend))?);
        Some((
            span,
            Slot::Grid {
                index,
                marks,
                stencil,
            },
        ))
    }

    /// The runs of what may be cells, without drawn rules. None if there are none.
    fn runs(&self, cells: &Cells) -> Option<Vec<Range<usize>>> {
        let text = self.record.raw;
        let is_rule = |run: &[u8]| {
            run.iter()
                .all(|&byte| byte == b'-' && !self.notation.marks.contains(byte))
        };
        let runs = (cells.ranges.iter())
            .flat_map(|range| text[range.clone()].split(|&byte| !is_cell_mark(byte)))
            .filter(|run| !is_rule(run));
        (runs
            .map(|run| range_in(text, run))
            .collect::<Option<Vec<_>>>())
        .filter(|runs| !runs.is_empty())
    }
}
