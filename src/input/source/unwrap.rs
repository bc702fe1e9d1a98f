//! Opens an input and takes off its wrappers.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::archive::{self, Member, Wanted};
use super::feed::Feed;
use super::gzip::Gunzip;
use super::map::Map;
use super::selection::{Selection, skipped_note};
use super::signature::Signature;
use crate::input::limits::{refusal, unread_form};
use crate::input::text::ByteOrder;

/// More layers than this are a file that unpacks to itself.
const MAX_WRAPPERS: usize = 4;

/// Smaller files are read faster than they are mapped. It also keeps out the files that report a
/// length of 0 and still have content.
const MIN_MAPPED_BYTES: u64 = 1 << 16;

/// Enough to tell a file of grids by.
const START_BYTES: usize = 1 << 12;

/// How zstd refuses a window past its own default limit. A decoder holds a whole window in memory,
/// and that of `zstd --long=31` is 2 GiB.
const ZSTD_WINDOW_ERROR: &str = "Frame requires too much memory for decoding";

/// An input's bytes.
pub(crate) struct Content<'a> {
    pub feed: Feed<'a>,
    /// Once unwrapped, that of a format.
    pub signature: Signature,
    /// The regular file that holds exactly these bytes, if there is one.
    pub file: Option<File>,
    pub path: Option<PathBuf>,
    pub size: Option<u64>,
    pub utf16: Option<ByteOrder>,
    pub notes: Vec<String>,
    /// The other files of the archive that it is in.
    pub skipped: Vec<Skipped>,
    /// The arrays of an .npz, which has no bytes of its own to read.
    pub arrays: Vec<Member>,
}

pub(crate) struct Skipped {
    pub name: String,
    pub start: Vec<u8>,
}

impl Skipped {
    /// `None` for what a walk would leave out, since that is no data of its own.
    fn of(member: &Member) -> Option<Self> {
        let is_kept = Selection::default().left_out(&member.name).is_none();
        is_kept.then(|| Self {
            name: member.name.clone(),
            start: Content::start(Content::of_member(member)),
        })
    }
}

impl<'a> Content<'a> {
    pub fn of_member(member: &Member) -> io::Result<Self> {
        Ok(Self::of_decoder("zip", member.open()?))
    }

    fn of_decoder(name: &'static str, inner: Box<dyn Read + Send + 'a>) -> Self {
        Self::of(Feed::stream(Decoder { name, inner }), None)
    }

    pub fn of(feed: Feed<'a>, size: Option<u64>) -> Self {
        Self {
            feed,
            signature: Signature::Text,
            file: None,
            path: None,
            size,
            utf16: None,
            notes: Vec::new(),
            skipped: Vec::new(),
            arrays: Vec::new(),
        }
    }

    pub fn of_path(path: &Path, map_files: bool) -> io::Result<Self> {
        if path.as_os_str() == "-" {
            return Ok(Self::of(Feed::stream(io::stdin()), None));
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Ok(Self::of(Feed::stream(file), None));
        }
        let map = match map_files && metadata.len() >= MIN_MAPPED_BYTES {
            true => Map::new(file),
            false => Err(file),
        };
        let feed = match map {
            Ok(map) => Feed::Mapped {
                map: Arc::new(map),
                position: 0,
            },
            Err(file) => Feed::stream(WholeFile {
                file,
                missing: metadata.len(),
            }),
        };
        // Opened again, since a duplicate would share the feed's position.
        Ok(Self {
            file: Some(File::open(path)?),
            path: Some(path.to_owned()),
            ..Self::of(feed, Some(metadata.len()))
        })
    }

    /// The content as a file that can be read in any order.
    pub fn into_file(self) -> io::Result<File> {
        let spool = |mut feed| {
            let mut file = tempfile::tempfile()?;
            io::copy(&mut feed, &mut file)?;
            file.rewind().map(|()| file)
        };
        self.file.map_or_else(|| spool(self.feed), Ok)
    }

    /// The first bytes of a file that is not read, to judge it by. Empty if there are none to be had.
    pub fn start(content: io::Result<Self>) -> Vec<u8> {
        // An archive in an archive may hold itself.
        let start = |content| {
            Ok(unwrap_layers(content, false)?
                .feed
                .window(START_BYTES)?
                .bytes
                .to_vec())
        };
        content.and_then(start).unwrap_or_default()
    }
}

pub(crate) fn unwrap(content: Content<'_>) -> io::Result<Content<'_>> {
    unwrap_layers(content, true)
}

fn unwrap_layers(mut content: Content<'_>, enters_archives: bool) -> io::Result<Content<'_>> {
    let mut skipped = Vec::new();
    for _ in 0..=MAX_WRAPPERS {
        let signature = Signature::of(content.feed.window(Signature::LENGTH)?.bytes);
        let (mut notes, mut utf16) = (std::mem::take(&mut content.notes), content.utf16);
        let (name, inner): (_, Box<dyn Read + Send>) = match signature {
            Signature::Unsupported(advice) => {
                return Err(unread_form(format_args!("this is {advice}")));
            }
            Signature::Gzip => ("gzip", Box::new(Gunzip::new(buffered(content.feed)))),
            Signature::Zstd => (
                "zstd",
                Box::new(zstd::Decoder::with_buffer(buffered(content.feed))?),
            ),
            Signature::Zip if !enters_archives => return Ok(content),
            Signature::Zip => {
                let path = content.path.take();
                let (wanted, others) = archive::wanted(content.into_file()?, path.as_deref())?;
                let names: Vec<_> = others.iter().map(|other| other.name.clone()).collect();
                if let Wanted::File(member) = &wanted {
                    notes.push(format!("archive member {}", member.name));
                }
                notes.extend(skipped_note(&names, "the archive"));
                skipped.extend(others.iter().filter_map(Skipped::of));
                match wanted {
                    Wanted::File(member) => ("zip", member.open()?),
                    Wanted::Arrays(arrays) => {
                        return Ok(Content {
                            signature,
                            notes,
                            skipped,
                            arrays,
                            ..Content::of(Feed::Borrowed(&[]), None)
                        });
                    }
                }
            }
            Signature::Utf16(order) => {
                utf16 = Some(order);
                let encoding = if order == ByteOrder::Little {
                    encoding_rs::UTF_16LE
                } else {
                    encoding_rs::UTF_16BE
                };
                (
                    "UTF-16",
                    Box::new(
                        DecodeReaderBytesBuilder::new()
                            .encoding(Some(encoding))
                            .build(content.feed),
                    ),
                )
            }
            _ => {
                return Ok(Content {
                    signature,
                    notes,
                    skipped,
                    ..content
                });
            }
        };
        notes.push(format!("decoded from {name}"));
        content = Content {
            notes,
            utf16,
            ..Content::of_decoder(name, inner)
        };
    }
    Err(refusal(format_args!(
        "compressed more than {MAX_WRAPPERS} times over; unpack it first"
    )))
}

fn buffered(feed: Feed<'_>) -> BufReader<Feed<'_>> {
    BufReader::with_capacity(1 << 16, feed)
}

/// Names the wrapper in its decoder's errors.
struct Decoder<'a> {
    name: &'static str,
    inner: Box<dyn Read + Send + 'a>,
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            _ if error.to_string() == ZSTD_WINDOW_ERROR => unread_form(
                "the zstd window is past the limit of 128 MiB; pipe the file in with \
                 `zstd -dc --long=31 FILE | sudokulint check`",
            ),
            _ => refusal(format_args!(
                "the {} data is cut off or corrupt ({error})",
                self.name
            )),
        })
    }
}

/// Fails if a file ends before the length that it had when it was opened.
struct WholeFile {
    file: File,
    missing: u64,
}

impl Read for WholeFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.missing = self.missing.saturating_sub(count as u64);
        match count {
            0 if self.missing > 0 => Err(refusal("the file shrank while it was read")),
            _ => Ok(count),
        }
    }
}
