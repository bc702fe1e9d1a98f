//! Entries dealt into buckets, a page at a time.

use super::store::{Page, Store};
use crate::simd::Prefetch;
use crate::support::error::Result;

/// Smaller pages would cost more in system calls than dealing twice does.
const MIN_PAGE: usize = 8 << 10;
/// Larger pages save no more system calls worth having, and crowd the cache.
const MAX_PAGE: usize = 32 << 10;
/// A cache line between unfinished pages keeps their ends from all falling into one cache set.
const GAP: usize = 64;

/// How many buckets are worth dealing entries of this width into at once.
pub(super) fn most_buckets(memory: usize, width: usize) -> u64 {
    (memory / width.max(MIN_PAGE)).clamp(4, 256) as u64
}

/// Entries of one width, in no particular order. None straddles two pages.
#[derive(Default)]
pub(super) struct Bucket(Vec<Page>);

impl Bucket {
    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|page| page.len() as u64).sum()
    }

    /// Visits the pages for as long as `visit` returns true, and says whether it always did.
    pub fn all_pages(&self, mut visit: impl FnMut(&[u8]) -> Result<bool>) -> Result<bool> {
        let mut buffer = Vec::new();
        for page in &self.0 {
            if !visit(page.read(0..page.len(), &mut buffer)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn each_page(&self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.all_pages(|page| visit(page).map(|()| true)).map(drop)
    }

    /// Adds each of `more` to the bucket with the same index.
    pub fn merge(buckets: &mut Vec<Self>, more: Vec<Self>) {
        buckets.resize_with(buckets.len().max(more.len()), Self::default);
        for (bucket, more) in buckets.iter_mut().zip(more) {
            bucket.0.extend(more.0);
        }
    }
}

/// Deals entries of one width into buckets.
pub(super) struct Dealer {
    store: Store,
    page: usize,
    /// Each bucket's unfinished page, and the offset where its next entry goes.
    tails: Vec<u8>,
    ends: Vec<usize>,
    buckets: Vec<Bucket>,
}

impl Dealer {
    /// The unfinished pages take at most `memory`, or one entry each if that is more.
    pub fn new(store: &Store, buckets: usize, width: usize, memory: usize) -> Self {
        let page = ((memory / buckets).min(MAX_PAGE) / width).max(1) * width;
        Self {
            store: store.next_shard(),
            page,
            tails: vec![0; buckets * (page + GAP) + GAP],
            ends: (0..buckets).map(|bucket| bucket * (page + GAP)).collect(),
            buckets: (0..buckets).map(|_| Bucket::default()).collect(),
        }
    }

    /// The bucket that the high bits of a hash choose.
    #[inline(always)]
    pub fn bucket_of(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.ends.len() as u128) >> 64) as usize
    }

    /// Adds the entry that is made of these parts.
    #[inline(always)]
    pub fn push<const PARTS: usize>(&mut self, bucket: usize, parts: [&[u8]; PARTS]) -> Result<()> {
        let mut end = self.ends[bucket];
        for part in parts {
            self.tails[end..][..part.len()].copy_from_slice(part);
            end += part.len();
        }
        self.ends[bucket] = end;
        // The hardware cannot follow this many streams, and a missed store stalls those behind it.
        Prefetch::new(&self.tails[end + GAP..], 1).step();
        if end == self.start(bucket) + self.page {
            self.close_page(bucket)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn start(&self, bucket: usize) -> usize {
        bucket * (self.page + GAP)
    }

    #[cold]
    fn close_page(&mut self, bucket: usize) -> Result<()> {
        let tail = &self.tails[self.start(bucket)..self.ends[bucket]];
        if !tail.is_empty() {
            self.buckets[bucket].0.push(self.store.put(tail)?);
            self.ends[bucket] = self.start(bucket);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<Bucket>> {
        (0..self.ends.len()).try_for_each(|bucket| self.close_page(bucket))?;
        Ok(self.buckets)
    }
}
