//! Makes a template of a record that a reader has read.

use std::ops::Range;

use super::fit::{Slot, Spread, Surroundings, Template};
use super::hole::Hole;
use super::tokens::Tokens;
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
    pub surroundings: Surroundings,
}

/// Where a part of the text lies in it.
pub(crate) fn range_in(text: &[u8], part: &[u8]) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    (start + part.len() <= text.len()).then(|| start..start + part.len())
}

impl Model<'_> {
    /// None unless each cell has a place of its own, where any other could stand.
    pub fn learn(self) -> Option<Template> {
        let (record, text) = (self.record, self.record.raw);
        let labels = self.holes.iter().filter(|(_, hole)| hole.name.is_none());
        if record.is_padded || labels.count() != record.group.iter().chain(&record.id).count() {
            return None;
        }
        let parsed = [Some(record.puzzle), record.solution].into_iter().flatten();
        let mut slots = Vec::new();
        for (index, (grid, cells)) in parsed.zip(&self.grids).enumerate() {
            let (range, spread) = self.spread(grid.ok()?, cells)?;
            slots.push((range, Slot::Grid(index, spread)));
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
            surroundings: self.surroundings,
        })
    }

    /// Where a grid is, and how it is written.
    fn spread(&self, grid: &[u8], cells: &Cells) -> Option<(Range<usize>, Spread)> {
        let (text, notation, order) = (self.record.raw, self.notation, self.notation.shape.order());
        let marks = |is_safe: &dyn Fn(u8) -> bool| {
            ByteSet::new((0..0x80).filter(|&byte| notation.marks.contains(byte) && is_safe(byte)))
        };
        let is_own = |range: &Range<usize>| {
            (cells.ranges.iter()).any(|own| own.start <= range.start && range.end <= own.end)
        };
        if grid.len() != order * order {
            return None;
        } else if let Some(range) = range_in(text, grid).filter(is_own) {
            return Some((range, Spread::InPlace(marks(&|byte| (cells.allows)(&byte)))));
        } else if order < MIN_GATHERED_ORDER || notation.is_mixed() || notation.marks.contains(b' ')
        {
            return None;
        }

        let runs = self.runs(cells)?;
        let width = runs[0].len();
        let is_safe = |byte: u8| match byte {
            _ if !(cells.allows)(&byte) => false,
            // Side by side, cells could spell `-1` or `nan`. A line of dashes may be a rule.
            b'-' => width != 2 && cells.ranges.len() >= order,
            b'n' | b'N' => runs.len() == grid.len() || !(3..=4).contains(&width),
            _ => is_cell_mark(byte),
        };
        let (marks, places) = (marks(&is_safe), runs.iter().cloned().flatten());
        let value = |byte: u8| notation.coding.value(byte);
        let is_cell = |(place, &cell): (usize, _)| {
            marks.contains(text[place]) && value(text[place]) == value(cell)
        };
        if runs.iter().all(|run| run.len() == width)
            && runs.len() * width == grid.len()
            && places.clone().zip(grid).all(is_cell)
        {
            let span = runs[0].start..runs[runs.len() - 1].end;
            let stencil = Stencil::new(
                &text[span.clone()],
                places.map(|place| place - span.start),
                notation.backend,
            );
            return Some((span, Spread::Fixed(marks, stencil)));
        }
        let (span, tokens) = (runs.len() == grid.len())
            .then(|| Tokens::new(text, &runs, grid, notation, is_safe))??;
        Some((span, Spread::Tokens(tokens)))
    }

    /// The runs of what may be cells, without drawn rules. Where each cell has a field, an empty
    /// one is a run too. None if there are none, or they are out of order.
    fn runs(&self, cells: &Cells) -> Option<Vec<Range<usize>>> {
        let (text, notation, mut runs) = (self.record.raw, self.notation, Vec::new());
        let is_rule = |run: &[u8]| {
            run.iter()
                .all(|&byte| byte == b'-' && !notation.marks.contains(byte))
        };
        for range in &cells.ranges {
            let parts = text[range.clone()].split(|&byte| !is_cell_mark(byte));
            runs.extend(
                parts
                    .filter(|run| !is_rule(run))
                    .filter_map(|run| range_in(text, run)),
            );
            if range.is_empty() && cells.ranges.len() == notation.shape.cell_count() {
                runs.push(range.clone());
            }
        }
        (!runs.is_empty() && runs.is_sorted_by_key(|run| run.start)).then_some(runs)
    }
}
