//! Where bytes come from: files, streams, archives and compressed files.

mod archive;
mod feed;
#[cfg(unix)]
mod guard;
mod gzip;
mod map;
mod selection;
mod signature;
mod unwrap;

/// Windows lets no file shrink while it is mapped.
#[cfg(not(unix))]
mod guard {
    pub(super) struct Guard;

    impl Guard {
        pub fn new(_: &memmap2::Mmap) -> Option<Self> {
            Some(Self)
        }

        pub fn has_faulted(&self) -> bool {
            false
        }
    }
}

pub(super) use archive::{Member, is_npz, members};
pub(super) use feed::{Chunk, Feed};
pub(super) use map::Map;
pub(crate) use selection::Selection;
pub(super) use selection::{data_extension, name_list, skipped_note, without_wrapper};
pub(super) use signature::Signature;
pub(super) use unwrap::{Content, unwrap};
