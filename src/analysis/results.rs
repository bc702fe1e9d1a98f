//! What is known of a run of records, column by column.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::grade::{Grade, IdColumn};
use crate::dedup::Keys;
use crate::finding::Entry;
use crate::rate::{Difficulty, Rating};
use crate::rules::Verdicts;
use crate::support::escape::text_of;
use crate::support::spares::Buffer;

/// The clue count of a malformed record, which has none.
pub(crate) const NO_CLUES: u16 = u16::MAX;

pub(super) const MALFORMED_GROUP: &str = "(malformed)";
const MAX_GROUP_BYTES: usize = 256;

/// A column has an entry for each record if it was asked for, and is empty otherwise.
#[derive(Default)]
pub(crate) struct Results {
    /// Every code that applies, ignored or not, and the number of clues.
    pub verdicts: Buffer<Verdicts>,
    /// 0 where the record is unusable or undecided.
    pub counts: Vec<u64>,
    pub solutions: GridColumn,
    pub keys: GridColumn,
    /// With the keys: what stands for a variant's rules, which are part of its key.
    pub digests: Vec<Option<u128>>,
    /// In place of the keys, with a seed.
    pub draws: Vec<Option<u64>>,
    pub hashes: Vec<[u8; 32]>,
    pub cells: Cells,
    /// None where the record has not exactly one solution, or is undecided.
    pub difficulties: Vec<Option<Difficulty>>,
    /// The steps of each puzzle that has a difficulty, in words.
    pub steps: Vec<Vec<String>>,
    pub grades: Vec<Grade>,
    /// Filled with the grades.
    pub ids: IdColumn,
    /// Filled if the input has a column of groups.
    pub groups: GroupColumn,
    pub raw: Buffer,
    pub raw_ends: Vec<u32>,
    /// Counted from the start of the piece. Matches and grades need them.
    pub lines: Vec<u32>,
    /// What the matcher takes, of the usable records only, for each shape.
    pub to_match: Vec<Keys>,
    /// The first findings, in order.
    pub findings: Vec<Explained>,
}

/// The grids that records come with. A malformed one is none.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Cells {
    pub puzzles: GridColumn,
    /// Empty if the input has none.
    pub solutions: GridColumn,
    /// Whether a record is more than these.
    pub have_own_rules: Vec<bool>,
}

impl Results {
    pub fn len(&self) -> usize {
        self.verdicts.codes.len()
    }

    /// A record's own bytes.
    #[inline]
    pub fn raw(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |last| self.raw_ends[last]);
        &self.raw[start as usize..self.raw_ends[index] as usize]
    }

    pub fn ratings(&self) -> impl Iterator<Item = Option<Rating>> {
        (self.difficulties.iter()).map(|difficulty| Some(difficulty.as_ref()?.rating))
    }
}

/// A finding whose place is known only within its piece.
#[derive(Serialize, Deserialize)]
pub(crate) struct Explained {
    pub index: u32,
    pub line: u32,
    pub entry: Entry,
}

/// A grid of cell values, or none, for each record.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct GridColumn {
    cells: Vec<u8>,
    ends: Vec<usize>,
}

impl GridColumn {
    pub(super) fn push(&mut self, grid: Option<&[u8]>) {
        self.cells.extend_from_slice(grid.unwrap_or_default());
        self.ends.push(self.cells.len());
    }

    /// None too if the column is empty.
    pub fn get(&self, index: usize) -> Option<&[u8]> {
        let end = *self.ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |last| self.ends[last]);
        (start < end).then(|| &self.cells[start..end])
    }

    pub fn iter(&self) -> impl Iterator<Item = Option<&[u8]>> {
        (0..self.ends.len()).map(|index| self.get(index))
    }
}

/// Each record's value in the column of `--group-by`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct GroupColumn {
    /// In the order of their first records.
    pub values: Vec<String>,
    /// Each record's index into `values`.
    pub ids: Vec<u32>,
    #[serde(skip)]
    known: HashMap<Vec<u8>, u32>,
}

impl GroupColumn {
    pub fn constant(value: &[u8], records: usize) -> Self {
        let mut column = Self::default();
        column.extend(&[value]);
        column.ids.resize(records, 0);
        column
    }

    pub(super) fn extend_by_clues(&mut self, clues: &[u16]) {
        let digits = &mut itoa::Buffer::new();
        for &count in clues {
            let value = if count == NO_CLUES {
                MALFORMED_GROUP
            } else {
                digits.format(count)
            };
            self.extend(&[value.as_bytes()]);
        }
    }

    pub(super) fn extend(&mut self, values: &[&[u8]]) {
        for value in values {
            let value = &value[..value.len().min(MAX_GROUP_BYTES)];
            self.ids
                .push(*self.known.entry_ref(value).or_insert_with(|| {
                    self.values.push(text_of(value));
                    self.values.len() as u32 - 1
                }));
        }
    }
}
