//! Where an input comes from.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::limits::refusal;
use super::source::{Content, Feed, Member};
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
    Arrays(Box<Arrays<'a>>),
    #[cfg(feature = "embed")]
    Records(Opener<'a>),
    /// Found to be unreadable while listing.
    Failed(io::Error),
}

/// Puzzles in one .npy, and perhaps their solutions in another.
pub(crate) struct Arrays<'a> {
    pub puzzles: Origin<'a>,
    pub solutions: Option<Input<'a>>,
    /// What the puzzles are called, if they are in an .npz.
    pub npz_key: Option<String>,
}

impl Input<'_> {
    pub fn path(path: &Path) -> Self {
        Self {
            name: name_of(path),
            origin: Origin::Path(path.to_owned()),
        }
    }

    /// The paths that an output must not replace.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let origins = match &self.origin {
            Origin::Arrays(arrays) => [
                Some(&arrays.puzzles),
                arrays.solutions.as_ref().map(|input| &input.origin),
            ],
            origin => [Some(origin), None],
        };
        origins.into_iter().filter_map(|origin| match origin? {
            Origin::Path(path) => Some(path.as_path()),
            Origin::Member(member) => member.archive(),
            _ => None,
        })
    }

    /// A copy of a file or a member, which can be read twice.
    pub(super) fn again(&self) -> Option<Self> {
        let origin = match &self.origin {
            Origin::Path(path) if path.is_file() => Origin::Path(path.clone()),
            Origin::Member(member) => Origin::Member(member.clone()),
            _ => return None,
        };
        let name = Arc::clone(&self.name);
        Some(Self { name, origin })
    }

    /// The room that a file or a member takes.
    pub(super) fn stored_bytes(&self) -> Option<u64> {
        match &self.origin {
            Origin::Path(path) => Some(path.metadata().ok()?.len()),
            Origin::Member(member) => Some(member.stored_bytes()),
            _ => None,
        }
    }
}

impl<'a> Origin<'a> {
    /// Its bytes, without mapping a file.
    pub(super) fn into_content(self) -> io::Result<Content<'a>> {
        match self {
            Self::Path(path) => Content::of_path(&path, false),
            Self::Bytes(bytes) => Ok(Content::of(Feed::Borrowed(bytes), Some(bytes.len() as u64))),
            Self::Reader(reader) => Ok(Content::of(Feed::stream(reader), None)),
            Self::Member(member) => Content::of_member(&member),
            Self::Failed(error) => Err(error),
            _ => Err(refusal("not a file")),
        }
    }
}

pub(super) fn name_of(path: &Path) -> Arc<str> {
    text_of(path.as_os_str().as_encoded_bytes()).into()
}
