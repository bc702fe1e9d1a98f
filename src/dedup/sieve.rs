//! Picks the *suspects*: records that share a hash with one they could match.
//!
//! The sieve may name a record that matches nothing, but never misses one that does. So it can
//! keep one word for a hash, and let positions share a bit when there are too many.
//!
//! ```text
//! hash    | bucket: 8 | (unused) |     tag: 35 |
//! entry   | tag: 35 | reference: 1 | position, wrapped: 28 |
//! slot    | start of the tag: 29 | who has it: 3 |        found by the tag's end
//! ```

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::buckets::{Bucket, Dealer};
use super::resources::{Memory, Workers};
use crate::support::error::Result;

/// Enough that ten million hashes make tables which fit the second-level cache.
const BUCKETS: usize = 256;
const POSITION_BITS: u32 = 28;
const TAG_SHIFT: u32 = POSITION_BITS + 1;

const CHECKED: u32 = 1;
const REFERENCE: u32 = 2;
const CHECKED_TWICE: u32 = 4;
const BOTH: u32 = CHECKED | REFERENCE;
const WHO: u32 = BOTH | CHECKED_TWICE;

pub(super) struct Sieve(Dealer);

impl Sieve {
    pub fn new(memory: &Memory) -> Self {
        Self(Dealer::new(
            &memory.store(),
            BUCKETS,
            size_of::<u64>(),
            memory.working / 2,
        ))
    }

    /// Takes pairs of a position and a hash.
    pub fn add(&mut self, hashes: impl Iterator<Item = (u64, u64)>, reference: bool) -> Result<()> {
        let side = u64::from(reference) << POSITION_BITS;
        for (position, hash) in hashes {
            let entry = hash << TAG_SHIFT | side | (position % (1 << POSITION_BITS));
            self.0
                .push(self.0.bucket_of(hash), [&entry.to_ne_bytes()])?;
        }
        Ok(())
    }

    pub fn finish(self, records: u64, within: bool, workers: &Workers) -> Result<Suspects> {
        let suspects = Suspects::new(records, workers.memory.suspects);
        workers.share(self.0.finish()?.into_iter(), |buckets| {
            let mut table = Table {
                slots: Vec::new(),
                within,
                workers,
                suspects: &suspects,
            };
            for bucket in buckets {
                table.sift(&bucket, 1, 0)?;
            }
            Ok(())
        })?;
        Ok(suspects)
    }
}

/// An open-addressing table of tags.
struct Table<'a> {
    slots: Vec<u32>,
    within: bool,
    workers: &'a Workers<'a>,
    suspects: &'a Suspects,
}

impl Table<'_> {
    /// Sifts the entries whose tag starts with `part`, a number below the power of two `parts`.
    fn sift(&mut self, bucket: &Bucket, parts: u64, part: u64) -> Result<()> {
        let most_slots = (self.workers.memory_each() / 2 / size_of::<u32>()).max(16);
        let wanted_slots = (3 * bucket.bytes() / 8).next_power_of_two();
        self.slots.clear();
        self.slots
            .resize(wanted_slots.min(1 << most_slots.ilog2()) as usize, 0);
        let slots = &mut self.slots[..];
        let in_part = move |entry: &u64| ((entry >> 32) * parts) >> 32 == part;
        let counted = if self.within { CHECKED_TWICE } else { 0 };
        let suspicious = move |slot: u32| slot & BOTH == BOTH || slot & counted != 0;

        // A bit for each suspicious tag, wrapped. It spares most entries a second look-up.
        let mut alarms = [0u64; 256];
        let alarm = |entry: u64| ((entry >> 56) as usize, 1 << (entry >> 50 & 63));
        let mut room = slots.len() * 3 / 4;
        let fits = bucket.all_pages(|page| {
            self.workers.poll()?;
            for entry in entries(page).filter(in_part) {
                let slot = find(slots, entry);
                let side = CHECKED << (entry >> POSITION_BITS & 1);
                if *slot == 0 {
                    *slot = short_tag(entry) | side;
                    room -= 1;
                    if room == 0 {
                        return Ok(false);
                    }
                } else {
                    *slot |= side | ((*slot & side & CHECKED) * CHECKED_TWICE);
                    let (word, bit) = alarm(entry);
                    alarms[word] |= bit * u64::from(suspicious(*slot));
                }
            }
            Ok(true)
        })?;
        if !fits {
            self.sift(bucket, 2 * parts, 2 * part)?;
            return self.sift(bucket, 2 * parts, 2 * part + 1);
        }
        if alarms == [0; 256] {
            return Ok(());
        }
        bucket.each_page(|page| {
            for entry in entries(page) {
                let (word, bit) = alarm(entry);
                if alarms[word] & bit != 0 && in_part(&entry) && suspicious(*find(slots, entry)) {
                    self.suspects.insert(entry % (1 << POSITION_BITS));
                }
            }
            self.workers.poll()
        })
    }
}

#[inline(always)]
fn short_tag(entry: u64) -> u32 {
    (entry >> 32) as u32 & !WHO
}

/// The slot that has the entry's tag, or else the empty one where it belongs.
#[inline(always)]
fn find(slots: &mut [u32], entry: u64) -> &mut u32 {
    let mask = slots.len() - 1;
    let mut index = (entry >> TAG_SHIFT) as usize & mask;
    while slots[index] != 0 && slots[index] & !WHO != short_tag(entry) {
        index = (index + 1) & mask;
    }
    &mut slots[index]
}

#[inline(always)]
fn entries(page: &[u8]) -> impl Iterator<Item = u64> {
    page.as_chunks().0.iter().copied().map(u64::from_ne_bytes)
}

/// A bit for each position. The length is a power of two, and positions wrap around it.
pub(super) struct Suspects(Vec<AtomicU64>);

impl Suspects {
    fn new(records: u64, memory: usize) -> Self {
        let most_words = (memory as u64 / 8).clamp(1, (1 << POSITION_BITS) / 64);
        let words = records
            .div_ceil(64)
            .next_power_of_two()
            .min(1 << most_words.ilog2());
        Self((0..words).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    fn word(&self, position: u64) -> &AtomicU64 {
        &self.0[(position / 64) as usize & (self.0.len() - 1)]
    }

    #[inline(always)]
    fn insert(&self, position: u64) {
        self.word(position)
            .fetch_or(1 << (position % 64), Ordering::Relaxed);
    }

    /// The suspects among these positions, in order.
    pub fn among(&self, mut positions: Range<u64>) -> impl Iterator<Item = u64> {
        std::iter::from_fn(move || {
            while !positions.is_empty() {
                let start = positions.start;
                match self.word(start).load(Ordering::Relaxed) >> (start % 64) {
                    0 => positions.start = (start | 63) + 1,
                    word => return positions.nth(word.trailing_zeros() as usize),
                }
            }
            None
        })
    }
}
