//! Counts of records, which add up across pieces, files and groups.

use std::collections::BTreeMap;

use crate::finding::{Code, Codes};
use crate::rate::Rating;

/// How many records ended in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The sum of the other four.
    pub records: u64,
    /// Records without a finding.
    pub valid: u64,
    /// Grids that failed a check.
    pub invalid: u64,
    /// Records that hold no grid.
    pub malformed: u64,
    /// Grids whose only finding is that the search budget ran out, or that a rule is not checked.
    pub undecided: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tally {
    pub totals: Totals,
    counts: [u64; Code::ALL.len()],
    /// Records by their rating's tenths, up to the highest that occurs.
    ratings: Vec<u64>,
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            totals: Totals::default(),
            counts: [0; Code::ALL.len()],
            ratings: Vec::new(),
        }
    }
}

impl Tally {
    /// Counts a run of records, each with these codes.
    pub fn add_records(&mut self, codes: Codes, records: u64) {
        let total = match codes {
            Codes::NONE => &mut self.totals.valid,
            _ if codes.meets(Codes::MALFORMED) => &mut self.totals.malformed,
            _ if !codes.meets(!Codes::UNDECIDED) => &mut self.totals.undecided,
            _ => &mut self.totals.invalid,
        };
        *total += records;
        self.totals.records += records;
        codes
            .iter()
            .for_each(|code| self.counts[code as usize] += records);
    }

    pub fn add_all(&mut self, records: &[Codes]) {
        for block in records.chunks(32) {
            // Nearly every block of a real file is all alike, and this test is a few vector steps.
            let join = |(any, all), &codes| (any | codes, all & codes);
            let (any, all) = block.iter().fold((block[0], block[0]), join);
            if any == all {
                self.add_records(block[0], block.len() as u64);
            } else {
                block
                    .chunk_by(Codes::eq)
                    .for_each(|run| self.add_records(run[0], run.len() as u64));
            }
        }
    }

    pub fn add_rating(&mut self, rating: Rating, records: u64) {
        let tenths = usize::from(rating.0);
        self.ratings.resize(self.ratings.len().max(tenths + 1), 0);
        self.ratings[tenths] += records;
    }

    /// The ratings that occur, rising, each with its records.
    pub fn ratings(&self) -> impl DoubleEndedIterator<Item = (Rating, u64)> + Clone {
        let counts = self
            .ratings
            .iter()
            .enumerate()
            .filter(|(_, count)| **count > 0);
        counts.map(|(tenths, &count)| (Rating(tenths as u8), count))
    }

    /// Counts a finding that belongs to no record.
    pub fn add_file_finding(&mut self, code: Code) {
        self.counts[code as usize] += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        self.totals.records += other.totals.records;
        self.totals.valid += other.totals.valid;
        self.totals.invalid += other.totals.invalid;
        self.totals.malformed += other.totals.malformed;
        self.totals.undecided += other.totals.undecided;
        self.counts
            .iter_mut()
            .zip(other.counts)
            .for_each(|(count, more)| *count += more);
        (other.ratings()).for_each(|(rating, records)| self.add_rating(rating, records));
    }

    pub fn count(&self, code: Code) -> u64 {
        self.counts[code as usize]
    }

    /// The codes that occur, in the order of [`Code`].
    pub fn counts(&self) -> impl Iterator<Item = (Code, u64)> {
        Code::ALL
            .iter()
            .map(|&code| (code, self.count(code)))
            .filter(|&(_, count)| count > 0)
    }

    pub fn finding_count(&self) -> u64 {
        self.counts.iter().sum()
    }
}

/// Records by their number of clues.
#[derive(Clone, Debug, Default)]
pub(super) struct ClueHistogram {
    /// Neighbouring records go to different counters, so that no increment waits for the last.
    /// The index is the clue count plus one, which wraps [`NO_CLUES`](crate::analysis::NO_CLUES) to 0.
    counters: Vec<[u64; 4]>,
}

impl ClueHistogram {
    pub fn add_all(&mut self, clues: &[u16]) {
        let slots = clues.iter().map(|clues| clues.wrapping_add(1));
        let needed = usize::from(slots.clone().fold(0, u16::max)) + 1;
        self.counters
            .resize(self.counters.len().max(needed), [0; 4]);
        let counters = self.counters.as_mut_slice();
        let (fours, rest) = clues.as_chunks::<4>();
        let mut count =
            |lane: usize, clues: u16| counters[usize::from(clues.wrapping_add(1))][lane] += 1;
        for four in fours {
            (0..4).for_each(|lane| count(lane, four[lane]));
        }
        rest.iter().for_each(|&clues| count(0, clues));
    }

    pub fn to_map(&self) -> BTreeMap<usize, u64> {
        let counts = self.counters.iter().skip(1).map(|lanes| lanes.iter().sum());
        counts.enumerate().filter(|&(_, count)| count > 0).collect()
    }
}
