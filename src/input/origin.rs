//! Where an input comes from.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::source::Member;
#[cfg(feature = "embed")]
use super::{options::ReadOptions, piece::Opened};
use crate::support::escape::text_of;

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
    Member(Member),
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
            Origin::Member(member) => member.archive(),
            _ => None,
        }
    }
}

pub(super) fn name_of(path: &Path) -> Arc<str> {
    text_of(path.as_os_str().as_encoded_bytes()).into()
}
