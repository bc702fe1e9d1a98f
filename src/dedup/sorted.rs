//! Sorts any number of SHA-256 hashes in flat memory. Their bytes are evenly spread, so dealing them
//! by the first few leaves buckets that are small enough to sort.

use std::iter;
use std::sync::Arc;

use super::buckets::{Bucket, Dealer};
use super::store::Store;
use crate::support::error::Result;
use crate::support::pool::Pool;

const WIDTH: usize = 32;
/// For the dealer's pages, for those that stay in memory, and for a bucket that is sorted.
const MEMORY: usize = 4 << 20;

pub(crate) struct SortedHashes {
    memory: usize,
    store: Store,
    dealer: Dealer,
}

enum Run {
    Small(Bucket),
    /// Copies of one hash, of which there may be any number.
    Equal(Bucket),
    Sorted(Vec<[u64; 4]>),
}

impl Default for SortedHashes {
    fn default() -> Self {
        Self::with_memory(MEMORY)
    }
}

impl SortedHashes {
    fn with_memory(memory: usize) -> Self {
        let store = Store::new(&Arc::new(memory.into()));
        Self {
            dealer: Dealer::new(&store, 256, WIDTH, memory),
            memory,
            store,
        }
    }

    pub fn add(&mut self, hashes: &[[u8; WIDTH]]) -> Result<()> {
        deal(&mut self.dealer, hashes, 0)
    }

    /// Shows all of them in rising order, some at a time.
    pub fn finish(self, pool: &Pool, mut visit: impl FnMut(&[u8]) + Send) -> Result<()> {
        let (store, memory) = (&self.store, self.memory);
        // Each with the number of first bytes that its hashes share. The next is last.
        let mut pending =
            Vec::from_iter(self.dealer.finish()?.into_iter().rev().zip(iter::repeat(1)));
        let mut next = move || {
            while let Some((bucket, depth)) = pending.pop() {
                if bucket.bytes() <= memory as u64 {
                    return Ok(Some(Run::Small(bucket)));
                } else if are_equal(&bucket)? {
                    return Ok(Some(Run::Equal(bucket)));
                }
                let mut dealer = Dealer::new(store, 256, WIDTH, memory);
                bucket.each_page(|page| deal(&mut dealer, page.as_chunks().0, depth))?;
                pending.extend(
                    dealer
                        .finish()?
                        .into_iter()
                        .rev()
                        .zip(iter::repeat(depth + 1)),
                );
            }
            Ok(None)
        };
        let sort = |(): &mut (), run: Result<Run>| match run? {
            Run::Small(bucket) => sorted(&bucket).map(Run::Sorted),
            run => Ok(run),
        };
        let mut show = |run: Result<Run>| match run? {
            Run::Small(bucket) | Run::Equal(bucket) => bucket.each_page(|page| {
                visit(page);
                Ok(())
            }),
            Run::Sorted(hashes) => {
                visit(bytemuck::cast_slice(&hashes));
                Ok(())
            }
        };
        pool.try_map_in_order(iter::from_fn(|| next().transpose()), sort, &mut show)
    }
}

fn deal(dealer: &mut Dealer, hashes: &[[u8; WIDTH]], depth: usize) -> Result<()> {
    (hashes.iter()).try_for_each(|hash| dealer.push(hash[depth].into(), [hash]))
}

fn are_equal(bucket: &Bucket) -> Result<bool> {
    let mut first = None;
    bucket.all_pages(|page| {
        let mut hashes = page.as_chunks::<WIDTH>().0.iter();
        Ok(hashes.all(|hash| hash == first.get_or_insert(*hash)))
    })
}

/// As words with the hashes' own bytes.
fn sorted(bucket: &Bucket) -> Result<Vec<[u64; 4]>> {
    let mut hashes = Vec::<[u64; 4]>::with_capacity(bucket.bytes() as usize / WIDTH);
    bucket.each_page(|page| {
        let words = page
            .chunks_exact(WIDTH)
            .map(bytemuck::pod_read_unaligned::<[u64; 4]>);
        hashes.extend(words);
        Ok(())
    })?;
    // One word nearly always decides, and comparing just that needs no branch.
    hashes.sort_unstable_by_key(|hash| u64::from_be(hash[0]));
    for ties in hashes.chunk_by_mut(|left, right| left[0] == right[0]) {
        ties.sort_unstable_by_key(|hash| hash.map(u64::from_be));
    }
    Ok(hashes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorts_with_any_memory_and_any_repeats() {
        let hash = |number: u32| {
            let mut bytes = [0; WIDTH];
            bytes[..4].copy_from_slice(&(number.wrapping_mul(2_654_435_761) >> 7).to_be_bytes());
            bytes[WIDTH - 1] = (number % 3) as u8;
            bytes
        };
        let mut hashes = Vec::from_iter((0..3000).chain([5; 500]).chain(0..50).map(hash));
        hashes.extend((0..=255).rev().map(|last| {
            let mut bytes = [7; WIDTH];
            bytes[WIDTH - 1] = last;
            bytes
        }));
        let mut expected = hashes.clone();
        expected.sort_unstable();
        for memory in [64, 4096, MEMORY] {
            let (mut sorter, mut found) = (SortedHashes::with_memory(memory), Vec::new());
            sorter.add(&hashes).unwrap();
            let pool = Pool::new(2).unwrap();
            sorter
                .finish(&pool, |some| found.extend_from_slice(some))
                .unwrap();
            assert!(found == expected.concat(), "{memory}");
        }
    }
}
