//! Pages of bytes that stay in memory while the allowance lasts, and then go to a temporary file.
//!
//! The files have no name, so the system removes them however the process ends. Memory is mapped
//! rather than allocated: it then really goes back when a store is dropped, and can come in huge
//! pages, without which touching it first costs more than spilling does.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock, RwLockWriteGuard};

use memmap2::MmapMut;

use crate::support::error::{Error, Result};

/// Workers write to different shards so as not to wait for each other. Each may open one file.
const SHARDS: usize = 8;
/// Each segment of a shard is twice as large as the one before, within these bounds.
const SEGMENT: Range<usize> = 256 << 10..8 << 20;

/// Makes pages. Their space is freed when the store and all its pages are gone.
pub(super) struct Store {
    shards: Arc<[Arc<Shard>; SHARDS]>,
    turn: Arc<AtomicUsize>,
    shard: usize,
}

struct Shard {
    /// The bytes that all stores together may still map.
    allowance: Arc<AtomicUsize>,
    space: RwLock<Space>,
}

#[derive(Default)]
struct Space {
    segments: Vec<MmapMut>,
    /// The bytes in use in the last segment.
    used: usize,
    file: Option<File>,
}

pub(super) struct Page {
    shard: Arc<Shard>,
    /// None for the file.
    segment: Option<u32>,
    offset: u64,
    len: usize,
}

impl Store {
    pub fn new(allowance: &Arc<AtomicUsize>) -> Self {
        let shard = |_| {
            Arc::new(Shard {
                allowance: allowance.clone(),
                space: RwLock::default(),
            })
        };
        Self {
            shards: Arc::new(std::array::from_fn(shard)),
            turn: Arc::default(),
            shard: 0,
        }
    }

    /// A handle for one more writer.
    pub fn next_shard(&self) -> Self {
        let shard = self.turn.fetch_add(1, Relaxed) % SHARDS;
        Self {
            shards: self.shards.clone(),
            turn: self.turn.clone(),
            shard,
        }
    }

    pub fn put(&self, bytes: &[u8]) -> Result<Page> {
        let shard = &self.shards[self.shard];
        let mut space = shard.lock();
        let (segment, offset) = match space.hold(bytes, &shard.allowance) {
            Some((segment, offset)) => (Some(segment as u32), offset as u64),
            None => (None, space.spill(bytes).map_err(Error::temporary)?),
        };
        Ok(Page {
            shard: shard.clone(),
            segment,
            offset,
            len: bytes.len(),
        })
    }
}

impl Space {
    /// Copies the bytes into memory if there is room, and returns their segment and offset.
    fn hold(&mut self, bytes: &[u8], allowance: &AtomicUsize) -> Option<(usize, usize)> {
        let last_size = self.segments.last().map_or(0, |segment| segment.len());
        if self.used + bytes.len() > last_size {
            let wanted = (2 * last_size)
                .clamp(SEGMENT.start, SEGMENT.end)
                .max(bytes.len());
            let spend = |left: usize| (left >= bytes.len()).then(|| left.saturating_sub(wanted));
            let size = allowance
                .fetch_update(Relaxed, Relaxed, spend)
                .ok()?
                .min(wanted);
            let segment = MmapMut::map_anon(size).ok()?;
            // Only a hint: the kernel may not have huge pages.
            #[cfg(target_os = "linux")]
            let _ = segment.advise(memmap2::Advice::HugePage);
            self.segments.push(segment);
            self.used = 0;
        }
        let offset = self.used;
        self.used += bytes.len();
        self.segments.last_mut()?[offset..self.used].copy_from_slice(bytes);
        Some((self.segments.len() - 1, offset))
    }

    /// Appends the bytes to the file, and returns their offset.
    fn spill(&mut self, bytes: &[u8]) -> io::Result<u64> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile()?),
        };
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map(|()| offset)
    }
}

impl Shard {
    fn lock(&self) -> RwLockWriteGuard<'_, Space> {
        self.space.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, segment: Option<u32>, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        #[cfg(unix)]
        let space = self.space.read().unwrap_or_else(PoisonError::into_inner);
        // Elsewhere a read moves the file's cursor.
        #[cfg(not(unix))]
        let space = self.lock();
        if let Some(segment) = segment {
            let held = &space.segments[segment as usize][offset as usize..];
            bytes.copy_from_slice(&held[..bytes.len()]);
            return Ok(());
        }
        read_at(
            space.file.as_ref().expect("a spilled page has a file"),
            offset,
            bytes,
        )
    }
}

#[cfg(unix)]
fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(not(unix))]
fn read_at(mut file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    io::Read::read_exact(&mut file, bytes)
}

impl Drop for Shard {
    fn drop(&mut self) {
        let segments = std::mem::take(&mut self.lock().segments);
        let unmapped = segments.into_iter().map(|segment| segment.len()).sum();
        self.allowance.fetch_add(unmapped, Relaxed);
    }
}

impl Page {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn read<'a>(&self, range: Range<usize>, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        buffer.resize(range.len().max(buffer.len()), 0);
        let (offset, bytes) = (self.offset + range.start as u64, &mut buffer[..range.len()]);
        self.shard
            .read(self.segment, offset, bytes)
            .map_err(Error::temporary)?;
        Ok(bytes)
    }
}
