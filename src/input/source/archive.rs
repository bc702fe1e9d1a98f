//! Zip archives. One with several data files is read like a folder.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::CrcReader;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};

use super::selection::Selection;
use super::signature::SPREADSHEET;
use crate::input::limits::refusal;
use crate::support::escape::text_of;
use crate::support::shared_file::SharedFile;

#[derive(Clone)]
enum Archive {
    /// Opened anew for each member, so that a folder of archives holds no files open.
    Path(PathBuf),
    File(SharedFile),
}

/// A file in an archive. It holds where its bytes are, so that any worker can read them.
pub(crate) struct Member {
    pub name: String,
    archive: Archive,
    bytes: (u64, u64),
    crc: u32,
    method: CompressionMethod,
    is_encrypted: bool,
}

/// All files of an archive, sorted by name. Several may have the same one.
pub(crate) fn members(path: &Path) -> io::Result<Vec<Member>> {
    list(File::open(path)?, &Archive::Path(path.to_owned()))
}

/// The one data file of an archive, and its other files.
pub(super) fn only_member(file: File) -> io::Result<(Member, Vec<Member>)> {
    let members = list(file.try_clone()?, &Archive::File(SharedFile::new(file)))?;
    let is_alone = members.len() == 1;
    let (wanted, others): (Vec<_>, _) = (members.into_iter())
        .partition(|member| is_alone || Selection::default().admits(Path::new(&member.name)));
    match <[Member; 1]>::try_from(wanted) {
        Ok([member]) => Ok((member, others)),
        Err(all) => Err(refusal(format_args!(
            "the zip archive holds {} data files, and one is needed here; unpack it",
            all.len()
        ))),
    }
}

fn list(file: File, archive: &Archive) -> io::Result<Vec<Member>> {
    let corrupt = |error: &dyn std::fmt::Display| {
        refusal(format_args!(
            "the zip archive is cut off or corrupt ({error})"
        ))
    };
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let zip = ZipArchive::from_file(file, &mut buffer).map_err(|error| corrupt(&error))?;
    let (mut entries, mut members, mut count) = (zip.entries(&mut buffer), Vec::new(), 0_u64);
    while let Some(entry) = entries.next_entry().map_err(|error| corrupt(&error))? {
        let name = text_of(entry.file_path().as_bytes());
        if name == "[Content_Types].xml" || name == "META-INF/manifest.xml" {
            return Err(refusal(format_args!("this is {SPREADSHEET}")));
        }
        count += 1;
        // macOS adds a folder of metadata files that have the names of the real ones.
        if !entry.is_dir() && !name.starts_with("__MACOSX/") {
            members.push(Member {
                name,
                archive: archive.clone(),
                bytes: zip
                    .get_entry(entry.wayfinder())
                    .map_err(|error| corrupt(&error))?
                    .compressed_data_range(),
                crc: entry.crc32(),
                method: entry.compression_method(),
                is_encrypted: entry.flags().is_encrypted(),
            });
        }
    }
    if count < zip.entries_hint() {
        return Err(corrupt(&"its directory lacks some of its files"));
    }
    members.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(members)
}

impl Member {
    /// The archive, where it has a path.
    pub fn archive(&self) -> Option<&Path> {
        match &self.archive {
            Archive::Path(path) => Some(path),
            Archive::File(_) => None,
        }
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        let file = match &self.archive {
            Archive::Path(path) => SharedFile::new(File::open(path)?),
            Archive::File(file) => file.clone(),
        };
        let (start, end) = self.bytes;
        let stored = BufReader::with_capacity(1 << 16, file.reader_at(start).take(end - start));
        let content: Box<dyn Read + Send> = match self.method {
            _ if self.is_encrypted => {
                return Err(refusal("the zip archive is encrypted; unpack it first"));
            }
            CompressionMethod::STORE => Box::new(stored),
            CompressionMethod::DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(stored)),
            CompressionMethod::ZSTD => Box::new(zstd::Decoder::with_buffer(stored)?),
            _ => {
                return Err(refusal(
                    "the zip archive uses a compression other than deflate or zstd; unpack it first",
                ));
            }
        };
        Ok(Box::new(Verified {
            content: CrcReader::new(content),
            crc: self.crc,
        }))
    }
}

struct Verified {
    content: CrcReader<Box<dyn Read + Send>>,
    crc: u32,
}

impl Read for Verified {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.content.read(buffer)? {
            0 if !buffer.is_empty() && self.content.crc().sum() != self.crc => {
                Err(refusal("wrong checksum"))
            }
            count => Ok(count),
        }
    }
}
