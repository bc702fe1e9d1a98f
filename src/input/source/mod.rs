//! Where bytes come from: paths, folders, streams, archives and compressed files.

mod archive;
mod feed;
#[cfg(unix)]
mod guard;
mod map;
mod signature;
mod unwrap;
mod walk;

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

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[cfg(feature = "embed")]
use super::{Opened, ReadOptions};
use crate::support::escape::text_of;

pub(super) use feed::{Chunk, Feed};
pub(super) use map::Map;
pub(super) use signature::Signature;
pub(super) use unwrap::{Content, unwrap};
pub(crate) use walk::{Selection, expand};

/// One input, before it is opened.
pub(crate) struct Input<'a> {
    /// What findings call it.
    pub name: Arc<str>,
    pub origin: Origin<'a>,
}

/// Opens records that are in memory already, such as an array of another language.
#[cfg(feature = "embed")]
pub(crate) type Opener<'a> = Box<dyn FnOnce(&ReadOptions) -> io::Result<Opened<'a>> + Send + 'a>;

pub(crate) enum Origin<'a> {
    /// A file, a folder or a pipe. `-` is standard input.
    Path(PathBuf),
    Bytes(&'a [u8]),
    Reader(Box<dyn Read + Send + 'a>),
    Member(archive::Member),
    #[cfg(feature = "embed")]
    Records(Opener<'a>),
    /// Found to be unreadable while listing.
    Failed(io::Error),
}

impl Input<'_> {
    pub fn path(path: &Path) -> Self {
        Self {
            name: name_of(path),
            origin: Origin::Path(path.to_owned()),
        }
    }

    /// The path that an output must not replace.
    pub fn file(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Path(path) => Some(path),
            Origin::Member(member) => Some(&member.archive),
            _ => None,
        }
    }
}

fn name_of(path: &Path) -> Arc<str> {
    text_of(path.as_os_str().as_encoded_bytes()).into()
}

/// Copies a stream to an unnamed file, for the formats that are read out of order.
pub(super) fn spool(mut stream: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut stream, &mut file)?;
    io::Seek::rewind(&mut file)?;
    Ok(file)
}
