//! Pages of bytes that stay in memory while the allowance lasts, and then go to a temporary file.
//!
//! The files have no name, so the system removes them however the process ends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::{Error, Result};

/// Larger pages save no more system calls worth having, and crowd the cache.
const MAX_PAGE: usize = 128 << 10;

/// Makes pages. Its clones share one file, which is opened when it is first needed.
#[derive(Clone)]
pub(super) struct Store {
    allowance: Arc<AtomicUsize>,
    file: Arc<SpillFile>,
}

#[derive(Default)]
pub(super) struct SpillFile(Mutex<Option<File>>);

impl SpillFile {
    fn with<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let file = match &mut *slot {
            Some(file) => file,
            None => slot.insert(tempfile::tempfile().map_err(Error::temporary)?),
        };
        work(file).map_err(Error::temporary)
    }
}

pub(super) enum Page {
    Held(Box<[u8]>),
    Spilled {
        file: Arc<SpillFile>,
        offset: u64,
        len: usize,
    },
}

impl Store {
    pub fn new(allowance: Arc<AtomicUsize>) -> Self {
        Self {
            allowance,
            file: Arc::default(),
        }
    }

    /// Turns the bytes into a page, and leaves the vector empty.
    pub fn put(&self, bytes: &mut Vec<u8>) -> Result<Page> {
        let len = bytes.len();
        let spend = |left: usize| left.checked_sub(len);
        if self
            .allowance
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend)
            .is_ok()
        {
            return Ok(Page::Held(std::mem::take(bytes).into_boxed_slice()));
        }
        let offset = self.file.with(|file| {
            let offset = file.seek(SeekFrom::End(0))?;
            file.write_all(bytes).map(|()| offset)
        })?;
        bytes.clear();
        Ok(Page::Spilled {
            file: self.file.clone(),
            offset,
            len,
        })
    }
}

impl Page {
    pub fn len(&self) -> usize {
        match self {
            Self::Held(bytes) => bytes.len(),
            Self::Spilled { len, .. } => *len,
        }
    }

    pub fn read<'a>(&'a self, range: Range<usize>, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        match self {
            Self::Held(bytes) => Ok(&bytes[range]),
            Self::Spilled { file, offset, .. } => {
                buffer.resize(range.len().max(buffer.len()), 0);
                let bytes = &mut buffer[..range.len()];
                file.with(|file| {
                    file.seek(SeekFrom::Start(offset + range.start as u64))?;
                    file.read_exact(bytes)
                })?;
                Ok(bytes)
            }
        }
    }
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
    /// Each bucket's unfinished page.
    tails: Vec<Vec<u8>>,
    buckets: Vec<Bucket>,
}

impl Dealer {
    /// The unfinished pages take at most `memory`, or one entry each if that is more.
    pub fn new(store: Store, buckets: usize, width: usize, memory: usize) -> Self {
        Self {
            store,
            page: ((memory / buckets).min(MAX_PAGE) / width).max(1) * width,
            tails: vec![Vec::new(); buckets],
            buckets: (0..buckets).map(|_| Bucket::default()).collect(),
        }
    }

    /// The bucket that the high bits of a hash choose.
    #[inline(always)]
    pub fn bucket_of(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.tails.len() as u128) >> 64) as usize
    }

    /// Adds the entry that is made of these parts.
    #[inline(always)]
    pub fn push<const PARTS: usize>(&mut self, bucket: usize, parts: [&[u8]; PARTS]) -> Result<()> {
        if self.tails[bucket].len() == self.tails[bucket].capacity().min(self.page) {
            self.make_room(bucket)?;
        }
        let tail = &mut self.tails[bucket];
        for part in parts {
            tail.extend_from_slice(part);
        }
        Ok(())
    }

    #[cold]
    fn make_room(&mut self, bucket: usize) -> Result<()> {
        self.close_page(bucket)?;
        self.tails[bucket].reserve_exact(self.page);
        Ok(())
    }

    fn close_page(&mut self, bucket: usize) -> Result<()> {
        let tail = &mut self.tails[bucket];
        if !tail.is_empty() {
            self.buckets[bucket].0.push(self.store.put(tail)?);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<Bucket>> {
        (0..self.tails.len()).try_for_each(|bucket| self.close_page(bucket))?;
        Ok(self.buckets)
    }
}
