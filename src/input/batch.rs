//! The one type through which every input hands records to the checks.

use std::ops::Range;

use bumpalo::Bump;

use super::notation::{Defect, Notation, Parsed};

/// What the reader of a batch needs besides the grids.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BatchSpec {
    /// The most records in a batch.
    pub capacity: usize,
    /// Each record's own bytes, to write it out again.
    pub raw: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record<'a> {
    /// Counted from 0 at the start of the piece.
    pub line: u32,
    pub raw: &'a [u8],
    pub puzzle: Parsed<'a>,
    /// Set for all of an input's records, or for none. So is `group`.
    pub solution: Option<Parsed<'a>>,
    pub group: Option<&'a [u8]>,
    /// With `--size mixed`, unless the cells give none.
    pub order: Option<u8>,
    /// Whether `--restore-zeros` has lengthened the puzzle.
    pub is_padded: bool,
}

impl<'a> Record<'a> {
    #[inline(always)]
    pub fn new(line: u32, raw: &'a [u8], puzzle: Parsed<'a>) -> Self {
        Self {
            line,
            raw,
            puzzle,
            solution: None,
            group: None,
            order: None,
            is_padded: false,
        }
    }

    /// Mends a malformed puzzle, if `--restore-zeros` applies to its text.
    #[cold]
    pub fn restore_zeros(&mut self, text: &[u8], notation: &Notation, arena: &'a Bump) {
        if let Some(puzzle) = notation.with_zeros(text, arena) {
            (self.puzzle, self.is_padded) = (puzzle, true);
        }
    }

    pub fn is_well_formed(&self) -> bool {
        self.puzzle.is_ok() && self.solution.is_none_or(|grid| grid.is_ok())
    }

    /// The puzzle and the solution. One that is not there, or is malformed, is empty.
    pub fn grids(&self) -> [&'a [u8]; 2] {
        [Some(self.puzzle), self.solution].map(|grid| grid.and_then(Result::ok).unwrap_or_default())
    }
}

/// Consecutive records, column by column. Grids are borrowed from the input where it has them
/// plain, and from the arena otherwise. The optional columns are either empty or whole.
pub(crate) struct Batch<'a> {
    pub notation: &'a Notation,
    pub arena: &'a Bump,
    pub spec: BatchSpec,
    /// A malformed record has a blank grid here.
    pub puzzles: Vec<&'a [u8]>,
    pub solutions: Vec<&'a [u8]>,
    pub lines: Vec<u32>,
    pub raws: Vec<&'a [u8]>,
    pub groups: Vec<&'a [u8]>,
    /// By record index, rising.
    pub defects: Vec<(usize, Defect)>,
    pub solution_defects: Vec<(usize, Defect)>,
    pub padded: Vec<usize>,
    /// The bytes that the next batch will come from, to be fetched meanwhile.
    pub upcoming: &'a [u8],
}

impl<'a> Batch<'a> {
    pub fn new(notation: &'a Notation, arena: &'a Bump, spec: BatchSpec) -> Self {
        Self {
            notation,
            arena,
            spec,
            puzzles: Vec::new(),
            solutions: Vec::new(),
            lines: Vec::new(),
            raws: Vec::new(),
            groups: Vec::new(),
            defects: Vec::new(),
            solution_defects: Vec::new(),
            padded: Vec::new(),
            upcoming: &[],
        }
    }

    pub fn len(&self) -> usize {
        self.puzzles.len()
    }

    #[inline(always)]
    pub fn room(&self) -> usize {
        self.spec.capacity.saturating_sub(self.puzzles.len())
    }

    pub fn clear(&mut self) {
        for column in [
            &mut self.puzzles,
            &mut self.solutions,
            &mut self.raws,
            &mut self.groups,
        ] {
            column.clear();
        }
        self.lines.clear();
        self.defects.clear();
        self.solution_defects.clear();
        self.padded.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, record: Record<'a>) {
        let own = (record.order).and_then(|order| self.notation.of_order(order.into()));
        let (index, notation) = (self.puzzles.len(), own.map_or(self.notation, |own| own));
        if record.is_padded {
            self.padded.push(index);
        }
        let grid_or_blank = |parsed: Parsed<'a>, defects: &mut Vec<_>| {
            parsed.unwrap_or_else(|defect| {
                defects.push((index, defect));
                notation.blank_grid()
            })
        };
        self.puzzles
            .push(grid_or_blank(record.puzzle, &mut self.defects));
        if let Some(solution) = record.solution {
            self.solutions
                .push(grid_or_blank(solution, &mut self.solution_defects));
        }
        self.lines.push(record.line);
        if self.spec.raw {
            self.raws.push(record.raw);
        }
        if let Some(group) = record.group {
            self.groups.push(group);
        }
    }

    /// Adds records of `stride` bytes, on consecutive lines, that each start with a plain grid.
    #[inline(always)]
    pub fn push_run(&mut self, text: &'a [u8], stride: usize, first_line: u32) {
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
        let parsed = |grid, defects: &[(usize, Defect)]| match defects
            .binary_search_by_key(&index, |entry| entry.0)
        {
            Ok(position) => Err(defects[position].1),
            Err(_) => Ok(grid),
        };
        Record {
            line: self.lines[index],
            raw: self.raws.get(index).copied().unwrap_or_default(),
            puzzle: parsed(self.puzzles[index], &self.defects),
            solution: self
                .solutions
                .get(index)
                .map(|&grid| parsed(grid, &self.solution_defects)),
            group: self.groups.get(index).copied(),
            order: (self.notation.is_mixed()).then(|| self.puzzles[index].len().isqrt() as u8),
            is_padded: self.padded.binary_search(&index).is_ok(),
        }
    }

    /// Shows the runs of records that have one order, each as a batch in its own notation.
    pub fn for_each_order<E>(
        &self,
        mut visit: impl FnMut(&Self) -> Result<(), E>,
    ) -> Result<(), E> {
        if !self.notation.is_mixed() {
            return visit(self);
        }
        let (mut run, mut indices) = (Self::new(self.notation, self.arena, self.spec), 0..);
        for puzzles in self
            .puzzles
            .chunk_by(|left, right| left.len() == right.len())
        {
            run.clear();
            run.notation = self.notation.of_grid(puzzles[0]);
            (indices.by_ref().take(puzzles.len())).for_each(|index| run.push(self.record(index)));
            visit(&run)?;
        }
        Ok(())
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
