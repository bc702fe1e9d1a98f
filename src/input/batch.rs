//! The one type through which every input hands records to the checks.

use std::ops::{Deref, DerefMut, Range};

use bumpalo::Bump;

use super::notation::Notation;
use super::record::{Columns, Record};
use crate::rules::Run;

/// What the reader of a batch needs besides the grids.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BatchSpec {
    /// The most records in a batch.
    pub capacity: usize,
    /// Each record's own bytes, to write it out again.
    pub raw: bool,
}

/// Consecutive records, column by column. Grids are borrowed from the input where it has them
/// plain, and from the arena otherwise.
pub(crate) struct Batch<'a> {
    pub notation: &'a Notation,
    pub arena: &'a Bump,
    pub spec: BatchSpec,
    columns: Columns<Vec<&'a [u8]>>,
    pub run: Run<'a>,
    /// The bytes that the next batch will come from, to be fetched meanwhile.
    pub upcoming: &'a [u8],
}

impl<'a> Deref for Batch<'a> {
    type Target = Columns<Vec<&'a [u8]>>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.columns
    }
}

impl DerefMut for Batch<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.columns
    }
}

impl<'a> Batch<'a> {
    pub fn new(notation: &'a Notation, arena: &'a Bump, spec: BatchSpec) -> Self {
        Self {
            notation,
            arena,
            spec,
            columns: Columns {
                puzzles: Vec::with_capacity(spec.capacity),
                lines: Vec::with_capacity(spec.capacity),
                ..Columns::default()
            },
            run: Run::default(),
            upcoming: &[],
        }
    }

    #[inline(always)]
    pub fn room(&self) -> usize {
        self.spec.capacity.saturating_sub(self.puzzles.len())
    }

    pub fn clear(&mut self) {
        let all = &mut self.columns;
        for column in [
            &mut all.puzzles,
            &mut all.solutions,
            &mut all.raws,
            &mut all.groups,
            &mut all.ids,
            &mut all.rules,
        ] {
            column.clear();
        }
        self.run = Run::default();
        self.lines.clear();
        self.defects.clear();
        self.solution_defects.clear();
        self.ruled.clear();
        self.padded.clear();
        self.samples.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, record: Record<'a>) {
        self.columns.add(record, self.notation, self.spec.raw);
    }

    /// Adds records of `stride` bytes, on consecutive lines, that each start with a plain grid.
    #[inline(always)]
    pub fn push_run(&mut self, text: &'a [u8], stride: usize, first_line: u32) {
        if self.len() == 0 {
            self.run = Run { text, stride };
        }
        self.push_strided(text, stride, first_line, 0);
    }

    /// The same for records with a plain puzzle and a plain solution at these offsets.
    #[inline(always)]
    pub fn push_pairs(
        &mut self,
        text: &'a [u8],
        stride: usize,
        first_line: u32,
        [puzzle, solution]: [usize; 2],
    ) {
        let cell_count = self.notation.shape.cell_count();
        self.push_strided(text, stride, first_line, puzzle);
        push_grids(
            &mut self.solutions,
            text,
            stride,
            solution..solution + cell_count,
        );
    }

    #[inline(always)]
    fn push_strided(&mut self, text: &'a [u8], stride: usize, first_line: u32, puzzle: usize) {
        let (cell_count, records) = (self.notation.shape.cell_count(), text.chunks_exact(stride));
        self.lines
            .extend(first_line..first_line + records.len() as u32);
        if self.spec.raw {
            self.raws.extend(records.clone());
        }
        push_grids(&mut self.puzzles, text, stride, puzzle..puzzle + cell_count);
    }

    #[inline(always)]
    pub fn record(&self, index: usize) -> Record<'a> {
        (self.columns).get(index, self.notation, |texts, index| {
            texts.get(index).copied()
        })
    }

    /// Shows the runs of records that have one order and the same rules, each as a batch in its own
    /// notation.
    pub fn for_each_run<E>(&self, mut visit: impl FnMut(&Self) -> Result<(), E>) -> Result<(), E> {
        if !self.notation.is_mixed() && self.ruled.is_empty() {
            return visit(self);
        }
        let mut run = Self::new(self.notation, self.arena, self.spec);
        for (index, puzzle) in self.puzzles.iter().enumerate() {
            let record = self.record(index);
            let is_alike =
                |first: &&[u8]| first.len() == puzzle.len() && run.own_rules() == record.rules;
            if !run.puzzles.first().is_none_or(is_alike) {
                visit(&run)?;
                run.clear();
            }
            run.notation = self.notation.of_grid(puzzle);
            run.push(record);
        }
        visit(&run)
    }

    /// Those of the records of a run.
    pub fn own_rules(&self) -> &'a [u8] {
        self.rules.first().copied().unwrap_or_default()
    }
}

/// Written in place: `extend` is not inlined and tests the range again for every record, and
/// `resize` would store each slot twice.
#[inline(always)]
fn push_grids<'a>(column: &mut Vec<&'a [u8]>, text: &'a [u8], stride: usize, grid: Range<usize>) {
    assert!(grid.start <= grid.end && grid.end <= stride);
    let records = text.chunks_exact(stride);
    let count = records.len();
    column.reserve(count);
    for (slot, record) in column.spare_capacity_mut()[..count].iter_mut().zip(records) {
        slot.write(&record[grid.clone()]);
    }
    // SAFETY: the loop has written the first `count` spare slots.
    unsafe { column.set_len(column.len() + count) };
}
