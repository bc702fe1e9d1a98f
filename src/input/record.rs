//! One record, and consecutive records column by column.

use std::ops::Range;

use bumpalo::Bump;

use super::notation::{Defect, Notation, Parsed, Style};
use crate::grid::{Flaw, RuleSet};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record<'a> {
    /// Counted from 0 at the start of the piece.
    pub line: u32,
    pub raw: &'a [u8],
    pub puzzle: Parsed<'a>,
    /// Set for all of an input's records, or for none. So are `group` and `id`.
    pub solution: Option<Parsed<'a>>,
    pub group: Option<&'a [u8]>,
    pub id: Option<&'a [u8]>,
    /// Its own rules, as [`RuleSet::as_bytes`] has them. Empty if it has none.
    pub rules: &'a [u8],
    /// The answers after the first, in a list of them. Each becomes a record, with the answer as its
    /// solution, or as its puzzle in a file of answers alone.
    pub samples: &'a [Parsed<'a>],
    /// Whether it is such a record.
    pub is_sample: bool,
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
            id: None,
            rules: &[],
            samples: &[],
            is_sample: false,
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

    /// Has `add` make more rules for a well-formed puzzle. With a flaw, it is malformed.
    pub fn add_rules(
        &mut self,
        notation: &Notation,
        add: impl FnOnce(&mut RuleSet) -> Result<(), Flaw>,
        arena: &'a Bump,
    ) {
        let mut rules = RuleSet::new(notation.shape);
        rules.load(self.rules, &RuleSet::new(notation.shape));
        match self
            .puzzle
            .and_then(|_| add(&mut rules).map_err(Defect::Rules))
        {
            Ok(()) => self.rules = arena.alloc_slice_copy(rules.as_bytes()),
            Err(defect) => (self.puzzle, self.rules) = (Err(defect), &[]),
        }
    }

    /// Adds the rules that the puzzle's own text has: those of a game id, or pencil marks.
    #[inline]
    pub fn add_written_rules(
        &mut self,
        text: &[u8],
        style: Style,
        notation: &Notation,
        arena: &'a Bump,
    ) {
        if matches!(style, Style::Wrapped | Style::Marks) && !notation.is_plain(text) {
            self.add_rules(
                notation,
                |rules| notation.add_written_rules(rules, text, style),
                arena,
            );
        }
    }

    pub fn is_well_formed(&self) -> bool {
        self.puzzle.is_ok() && self.solution.is_none_or(|grid| grid.is_ok())
    }

    /// Whether a template may be learnt from it. Those that fit one have no rules of their own.
    pub fn may_be_model(&self) -> bool {
        self.is_well_formed() && self.rules.is_empty()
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
    pub ids: T,
    /// Those of the records in `ruled` alone.
    pub rules: T,
    /// By record index, rising.
    pub defects: Vec<(usize, Defect)>,
    pub solution_defects: Vec<(usize, Defect)>,
    pub ruled: Vec<usize>,
    pub padded: Vec<usize>,
    pub samples: Vec<usize>,
}

impl<T> Columns<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    #[inline]
    pub fn is_sample(&self, index: usize) -> bool {
        self.samples.binary_search(&index).is_ok()
    }

    #[inline(always)]
    pub(super) fn add<'a>(&mut self, record: Record<'a>, notation: &'a Notation, has_raw: bool)
    where
        T: Texts<'a>,
    {
        self.add_one(record, notation, has_raw);
        if !record.samples.is_empty() {
            self.add_samples(record, notation, has_raw);
        }
    }

    #[inline(never)]
    fn add_samples<'a>(&mut self, mut record: Record<'a>, notation: &'a Notation, has_raw: bool)
    where
        T: Texts<'a>,
    {
        (record.is_sample, record.is_padded) = (true, false);
        for &answer in record.samples {
            *record.solution.as_mut().unwrap_or(&mut record.puzzle) = answer;
            self.add_one(record, notation, has_raw);
        }
    }

    #[inline(always)]
    fn add_one<'a>(&mut self, record: Record<'a>, notation: &'a Notation, has_raw: bool)
    where
        T: Texts<'a>,
    {
        let own = (record.order).and_then(|order| notation.of_order(order.into()));
        let (index, notation) = (self.len(), own.map_or(notation, |own| own));
        if record.is_padded {
            self.padded.push(index);
        }
        if !record.rules.is_empty() {
            self.ruled.push(index);
            self.rules.push(record.rules);
        }
        if record.is_sample {
            self.samples.push(index);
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
        if let Some(id) = record.id {
            self.ids.push(id);
        }
    }

    /// `text` gets an entry of a column, unless that is empty.
    #[inline(always)]
    pub(super) fn get<'s, 'a>(
        &'s self,
        index: usize,
        notation: &Notation,
        entry: impl Fn(&'s T, usize) -> Option<&'a [u8]>,
    ) -> Record<'a> {
        let text = |column| entry(column, index);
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
            id: text(&self.ids),
            rules: (self.ruled.binary_search(&index).ok())
                .and_then(|rank| entry(&self.rules, rank))
                .unwrap_or_default(),
            samples: &[],
            is_sample: self.is_sample(index),
            order: notation.is_mixed().then(|| puzzle.len().isqrt() as u8),
            is_padded: self.padded.binary_search(&index).is_ok(),
        }
    }

    /// Where the rules of these records are.
    pub(super) fn ruled_within(&self, range: &Range<usize>) -> Range<usize> {
        let [start, end] = [range.start, range.end]
            .map(|bound| self.ruled.partition_point(|&index| index < bound));
        start..end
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
        for (own, theirs) in [
            (&mut self.ruled, &other.ruled),
            (&mut self.padded, &other.padded),
            (&mut self.samples, &other.samples),
        ] {
            own.extend(
                within(theirs, &range, |&index| index)
                    .iter()
                    .copied()
                    .map(moved),
            );
        }
        self.lines.extend_from_slice(&other.lines[range]);
    }
}

/// The entries whose indices, which rise, are in the range.
fn within<'e, E>(entries: &'e [E], range: &Range<usize>, index: fn(&E) -> usize) -> &'e [E] {
    let [start, end] =
        [range.start, range.end].map(|bound| entries.partition_point(|entry| index(entry) < bound));
    &entries[start..end]
}
