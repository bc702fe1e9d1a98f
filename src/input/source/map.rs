//! A mapped file that takes little memory, and that may shrink without harm.

use std::fs::File;
use std::io;
use std::ops::Range;

use memmap2::Mmap;

use super::guard::Guard;
use crate::input::limits::refusal;

/// What Linux maps at one page fault.
const FAULT_STEP: usize = 1 << 16;

/// Mapped pages count as the process's memory until they are given back, in steps of this size.
const RELEASE_STEP: usize = 4 << 20;

/// How far back a release reaches. Slow workers may have touched released pages again.
const RELEASE_REACH: usize = 32 << 20;

pub(crate) struct Map {
    // Dropped first, since the addresses can be reused once they are unmapped.
    guard: Guard,
    bytes: Mmap,
    file: File,
}

impl Map {
    /// Gives the file back if it cannot be mapped or guarded.
    pub fn new(file: File) -> Result<Self, File> {
        // SAFETY: another process may change the file. The readers then see other bytes, but
        // index only within slices whose lengths are fixed. The guard replaces pages that are lost.
        let bytes = unsafe { Mmap::map(&file) }.ok();
        match bytes.and_then(|bytes| Some((Guard::new(&bytes)?, bytes))) {
            Some((guard, bytes)) => Ok(Self { guard, bytes, file }),
            None => Err(file),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Fails if zeros may have been read in place of the file's bytes.
    pub fn verify(&self) -> io::Result<()> {
        // A cut within a page raises no signal, so the length is checked too.
        match self.guard.has_faulted() || self.file.metadata()?.len() < self.bytes.len() as u64 {
            true => Err(refusal(
                "the file shrank or became unreadable while it was read",
            )),
            false => Ok(()),
        }
    }

    /// The CPU drops prefetches of pages that are not mapped yet. Each fault maps the pages around
    /// it. `MADV_POPULATE_READ` is no quicker, and nor is leaving the faults to the reader.
    pub fn load(&self, range: Range<usize>) -> &[u8] {
        let bytes = &self.bytes[range];
        for byte in bytes.iter().step_by(FAULT_STEP) {
            std::hint::black_box(*byte);
        }
        bytes
    }

    /// Gives back the pages before a range that has been read, if it crosses a step.
    pub fn release_behind(&self, range: &Range<usize>) {
        if range.start / RELEASE_STEP < range.end / RELEASE_STEP {
            let end = range.start / RELEASE_STEP * RELEASE_STEP;
            self.release(end.saturating_sub(RELEASE_REACH)..end);
        }
    }

    #[cfg(unix)]
    fn release(&self, range: Range<usize>) {
        let advice = memmap2::UncheckedAdvice::DontNeed;
        // SAFETY: the mapping is a read-only view of a file, so a page that is touched again is
        // brought back with the same content.
        let _ = unsafe {
            self.bytes
                .unchecked_advise_range(advice, range.start, range.len())
        };
    }

    /// Other systems trim a process's clean pages by themselves.
    #[cfg(not(unix))]
    fn release(&self, _: Range<usize>) {}
}
