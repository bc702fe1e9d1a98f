//! One record, and consecutive records column by column.

use std::ops::Range;

use bumpalo::Bump;

use super::notation::{Defect, Notation, Parsed};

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

/// A text for each record.
pub(crate) trait Texts<'a>: Default {
    fn push(&mut self, text: &'a [u8]);
}

impl<'a> Texts<'a> for Vec<&'a [u8]> {
    #[inline(always)]
    fn push(&mut self, text: &'a [u8]) {
        Vec::push(self, text);
    }
}

/// The optional columns are either empty or whole.
#[derive(Default)]
pub(crate) struct Columns<T> {
    /// A malformed record has a blank grid here.
    pub puzzles: T,
    pub solutions: T,
    pub lines: Vec<u32>,
    pub raws: T,
    pub groups: T,
    /// By record index, rising.
    pub defects: Vec<(usize, Defect)>,
    pub solution_defects: Vec<(usize, Defect)>,
    pub padded: Vec<usize>,
}

impl<T> Columns<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    #[inline(always)]
    pub(super) fn add<'a>(&mut self, record: Record<'a>, notation: &'a Notation, has_raw: bool)
    where
        T: Texts<'a>,
    {
        let own = (record.order).and_then(|order| notation.of_order(order.into()));
        let (index, notation) = (self.len(), own.map_or(notation, |own| own));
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
        if has_raw {
            self.raws.push(record.raw);
        }
        if let Some(group) = record.group {
            self.groups.push(group);
        }
    }

    /// `text` gets the record's entry in a column, unless that is empty.
    #[inline(always)]
    pub(super) fn get<'s, 'a>(
        &'s self,
        index: usize,
        notation: &Notation,
        text: impl Fn(&'s T) -> Option<&'a [u8]>,
    ) -> Record<'a> {
        let parsed = |grid, defects: &[(usize, Defect)]| match defects
            .binary_search_by_key(&index, |entry| entry.0)
        {
            Ok(position) => Err(defects[position].1),
            Err(_) => Ok(grid),
        };
        let puzzle = text(&self.puzzles).unwrap_or_default();
        Record {
            line: self.lines[index],
            raw: text(&self.raws).unwrap_or_default(),
            puzzle: parsed(puzzle, &self.defects),
            solution: text(&self.solutions).map(|grid| parsed(grid, &self.solution_defects)),
            group: text(&self.groups),
            order: notation.is_mixed().then(|| puzzle.len().isqrt() as u8),
            is_padded: self.padded.binary_search(&index).is_ok(),
        }
    }

    /// Adds all but the texts of these records of other columns.
    pub(super) fn add_rest<U>(&mut self, other: &Columns<U>, range: Range<usize>) {
        let first = self.len();
        let moved = |index: usize| index - range.start + first;
        for (own, theirs) in [
            (&mut self.defects, &other.defects),
            (&mut self.solution_defects, &other.solution_defects),
        ] {
            let theirs = within(theirs, &range, |entry| entry.0).iter();
            own.extend(theirs.map(|&(index, defect)| (moved(index), defect)));
        }
        let padded = within(&other.padded, &range, |&index| index);
        self.padded.extend(padded.iter().copied().map(moved));
        self.lines.extend_from_slice(&other.lines[range]);
    }
}

/// The entries whose indices, which rise, are in the range.
fn within<'e, E>(entries: &'e [E], range: &Range<usize>, index: fn(&E) -> usize) -> &'e [E] {
    let [start, end] =
        [range.start, range.end].map(|bound| entries.partition_point(|entry| index(entry) < bound));
    &entries[start..end]
}
