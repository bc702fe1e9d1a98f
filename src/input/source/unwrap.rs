//! Opens an input and takes off its wrappers.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Feed, Map, Origin, Signature, archive, spool};
use crate::input::{ByteOrder, refusal};

/// More layers than this are a file that unpacks to itself.
const MAX_WRAPPERS: usize = 4;

/// Smaller files are read faster than they are mapped. It also keeps out the files that report a
/// length of 0 and still have content.
const MIN_MAPPED_BYTES: u64 = 1 << 16;

/// An input's bytes.
pub(crate) struct Content<'a> {
    pub feed: Feed<'a>,
    /// Once unwrapped: `Text`, `Parquet` or `Npy`.
    pub signature: Signature,
    /// The regular file that holds exactly these bytes, if there is one.
    pub file: Option<File>,
    pub size: Option<u64>,
    pub utf16: Option<ByteOrder>,
    pub notes: Vec<String>,
}

impl<'a> Content<'a> {
    /// The bytes as they are stored.
    pub fn new(origin: Origin<'a>, map_files: bool) -> io::Result<Self> {
        Ok(match origin {
            Origin::Path(path) => Self::of_path(&path, map_files)?,
            Origin::Bytes(bytes) => Self::of(Feed::Borrowed(bytes), Some(bytes.len() as u64)),
            Origin::Reader(reader) => Self::of(Feed::stream(reader), None),
            Origin::Member(member) => Self::of(
                Feed::stream(Decoder {
                    name: "zip",
                    inner: member.open()?,
                }),
                None,
            ),
            #[cfg(feature = "embed")]
            Origin::Records(_) => return Err(refusal("records in memory have no bytes to read")),
            Origin::Failed(error) => return Err(error),
        })
    }

    fn of(feed: Feed<'a>, size: Option<u64>) -> Self {
        Self {
            feed,
            signature: Signature::Text,
            file: None,
            size,
            utf16: None,
            notes: Vec::new(),
        }
    }

    fn of_path(path: &Path, map_files: bool) -> io::Result<Self> {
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
            ..Self::of(feed, Some(metadata.len()))
        })
    }

    /// The content as a file that can be read in any order.
    pub fn into_file(self) -> io::Result<File> {
        self.file.map_or_else(|| spool(self.feed), Ok)
    }
}

pub(crate) fn unwrap(mut content: Content<'_>) -> io::Result<Content<'_>> {
    for _ in 0..=MAX_WRAPPERS {
        let signature = Signature::of(content.feed.window(Signature::LENGTH)?.bytes);
        let (mut notes, mut utf16) = (std::mem::take(&mut content.notes), content.utf16);
        let (name, inner): (_, Box<dyn Read + Send>) = match signature {
            Signature::Text | Signature::Parquet | Signature::Npy => {
                return Ok(Content {
                    signature,
                    notes,
                    ..content
                });
            }
            Signature::Unsupported(advice) => {
                return Err(refusal(format_args!("this is {advice}")));
            }
            Signature::Gzip => (
                "gzip",
                Box::new(flate2::bufread::MultiGzDecoder::new(buffered(content.feed))),
            ),
            Signature::Zstd => (
                "zstd",
                Box::new(zstd::Decoder::with_buffer(buffered(content.feed))?),
            ),
            Signature::Zip => (
                "zip",
                archive::open_only_member(content.into_file()?, &mut notes)?,
            ),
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
        };
        notes.push(format!("decoded from {name}"));
        content = Content {
            notes,
            utf16,
            ..Content::of(Feed::stream(Decoder { name, inner }), None)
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
