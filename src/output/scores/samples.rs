//! Several answers to one puzzle: which belong together, and pass@k.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use crate::support::error::Result;
use crate::support::spool::{self, Spool};

/// What is kept in memory of the puzzles whose ids are in order.
const SPOOL_BYTES: usize = 1 << 20;
const FRAME_PUZZLES: usize = 4096;

/// A puzzle's answers so far, and the right ones among them.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
pub(super) struct Tries {
    pub all: u32,
    pub right: u32,
}

impl Tries {
    fn with(self, is_solved: bool) -> Self {
        Self {
            all: self.all.saturating_add(1),
            right: self.right.saturating_add(is_solved.into()),
        }
    }
}

/// The hash of a puzzle with its id. In halves, it takes less room in a table.
type Key = [u64; 2];

/// Knows the puzzles that have been answered. While the ids rise, none can come back, so they are
/// only put aside, and memory stays flat.
pub(super) struct Seen {
    last: Option<Key>,
    last_tries: Tries,
    /// The highest id, until one is lower.
    highest: Option<Vec<u8>>,
    recent: Vec<(Key, Tries)>,
    aside: Spool,
    earlier: HashMap<Key, Tries>,
}

impl Default for Seen {
    fn default() -> Self {
        Self {
            last: None,
            last_tries: Tries::default(),
            highest: Some(Vec::new()),
            recent: Vec::new(),
            aside: Spool::new(SPOOL_BYTES),
            earlier: HashMap::new(),
        }
    }
}

impl Seen {
    /// Counts an answer, and returns what its puzzle had before.
    pub fn add(
        &mut self,
        id: Option<(&[u8], u128)>,
        is_sample: bool,
        is_solved: bool,
    ) -> Result<Tries> {
        let key = id.map(|(_, hash)| [hash as u64, (hash >> 64) as u64]);
        if !is_sample && (key.is_none() || key != self.last) {
            self.put_away()?;
            self.last = key;
            self.last_tries = match id.zip(key) {
                Some(((id, _), key)) => self.look_up(id, key)?,
                None => Tries::default(),
            };
        }
        let before = self.last_tries;
        self.last_tries = before.with(is_solved);
        Ok(before)
    }

    fn put_away(&mut self) -> Result<()> {
        match (self.last, &self.highest) {
            (None, _) => {}
            (Some(key), None) => _ = self.earlier.insert(key, self.last_tries),
            (Some(key), Some(_)) => self.recent.push((key, self.last_tries)),
        }
        if self.recent.len() == FRAME_PUZZLES {
            self.aside.push(&spool::encode(&self.recent)?)?;
            self.recent.clear();
        }
        Ok(())
    }

    fn look_up(&mut self, id: &[u8], key: Key) -> Result<Tries> {
        match &mut self.highest {
            // By length first, so that `p10` follows `p9`.
            Some(highest) if (id.len(), id) > (highest.len(), &highest[..]) => {
                id.clone_into(highest);
                return Ok(Tries::default());
            }
            Some(_) => {
                for frame in self.aside.frames() {
                    self.earlier
                        .extend(spool::decode::<Vec<(Key, Tries)>>(&frame?)?);
                }
                self.earlier.extend(self.recent.drain(..));
                self.highest = None;
            }
            None => {}
        }
        Ok(self.earlier.get(&key).copied().unwrap_or_default())
    }
}

/// The answered puzzles, by their tries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Samples {
    pub count: u64,
    /// Those with one answer, wrong and right. Mostly that is all of them.
    single: [u64; 2],
    several: BTreeMap<Tries, u64>,
}

impl Samples {
    /// One more answer to a puzzle that had these before.
    pub(super) fn add(&mut self, before: Tries, is_solved: bool) {
        self.count += 1;
        *self.puzzles_with(before.with(is_solved)) += 1;
        if before.all > 0 {
            *self.puzzles_with(before) -= 1;
            if self.several.get(&before) == Some(&0) {
                self.several.remove(&before);
            }
        }
    }

    fn puzzles_with(&mut self, tries: Tries) -> &mut u64 {
        match tries.all {
            1 => &mut self.single[tries.right as usize],
            _ => self.several.entry(tries).or_default(),
        }
    }

    /// pass@k from 1 up to the fewest answers that a puzzle has, as the mean over so many puzzles of
    /// 1 − C(n−c, k) / C(n, k). One without an answer passes at no k.
    pub fn pass_at(&self, puzzles: u64) -> Vec<f64> {
        let single = (0..)
            .zip(self.single)
            .map(|(right, count)| (Tries { all: 1, right }, count));
        let kinds = single.chain(self.several.iter().map(|(&tries, &count)| (tries, count)));
        let kinds: Vec<_> = kinds.filter(|&(_, count)| count > 0).collect();
        let fewest = kinds.iter().map(|(tries, _)| tries.all).min();
        let mut sums = vec![0.0; fewest.unwrap_or(1) as usize];
        for (Tries { all, right }, count) in kinds {
            // The chance that the first k drawn are all wrong.
            let mut failing = 1.0;
            for (drawn, sum) in (0..).zip(&mut sums) {
                failing *= f64::from((all - right).saturating_sub(drawn)) / f64::from(all - drawn);
                *sum += (1.0 - failing) * count as f64;
            }
        }
        sums.into_iter()
            .map(|sum| sum / puzzles.max(1) as f64)
            .collect()
    }
}
