//! Zip archives. One with several data files is read like a folder.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::CrcReader;
use zip::{CompressionMethod, ZipArchive};

use super::signature::SPREADSHEET;
use super::walk::{Selection, skipped_note};
use crate::input::refusal;
use crate::support::escape::text_of;

/// A file in an archive on disk.
pub(crate) struct Member {
    pub archive: PathBuf,
    entry: Entry,
}

/// Where a member's bytes are. The `zip` crate's own reader borrows the archive, and so cannot be
/// handed from worker to worker.
#[derive(Clone)]
struct Entry {
    name: String,
    start: u64,
    stored_size: u64,
    crc: u32,
    method: CompressionMethod,
    is_encrypted: bool,
}

impl Member {
    pub fn name(&self) -> &str {
        &self.entry.name
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        self.entry.open(File::open(&self.archive)?)
    }
}

/// The data files of an archive that has more than one file, and the names of the others.
pub(super) fn members(
    path: &Path,
    selection: &Selection,
) -> io::Result<Option<(Vec<Member>, Vec<String>)>> {
    let entries = entries(&File::open(path)?)?;
    if entries.len() < 2 {
        return Ok(None);
    }
    let (wanted, others): (Vec<_>, Vec<_>) = entries
        .into_iter()
        .partition(|entry| selection.admits(Path::new(&entry.name)));
    let members = wanted.into_iter().map(|entry| Member {
        archive: path.to_owned(),
        entry,
    });
    Ok(Some((
        members.collect(),
        others.into_iter().map(|entry| entry.name).collect(),
    )))
}

pub(super) fn open_only_member(
    file: File,
    notes: &mut Vec<String>,
) -> io::Result<Box<dyn Read + Send>> {
    let entries = entries(&file)?;
    let is_wanted =
        |entry: &&Entry| entries.len() == 1 || Selection::default().admits(Path::new(&entry.name));
    let (wanted, others): (Vec<_>, Vec<_>) = entries.iter().partition(is_wanted);
    let [entry] = wanted[..] else {
        return Err(refusal(format_args!(
            "the zip archive holds {} data files, and one is needed here; unpack it",
            wanted.len()
        )));
    };
    notes.push(format!("archive member {}", entry.name));
    notes.extend(skipped_note(
        &others
            .iter()
            .map(|entry| entry.name.clone())
            .collect::<Vec<_>>(),
        "the archive",
    ));
    entry.open(file)
}

fn entries(file: &File) -> io::Result<Vec<Entry>> {
    let corrupt = |error| {
        refusal(format_args!(
            "the zip archive is cut off or corrupt ({error})"
        ))
    };
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(corrupt)?;
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index).map_err(corrupt)?;
        let name = text_of(member.name_raw());
        if name == "[Content_Types].xml" || name == "META-INF/manifest.xml" {
            return Err(refusal(format_args!("this is {SPREADSHEET}")));
        }
        // macOS adds a folder of metadata files that have the names of the real ones.
        if !member.is_dir() && !name.starts_with("__MACOSX/") {
            entries.push(Entry {
                name,
                start: member
                    .data_start()
                    .ok_or_else(|| refusal("the zip archive is corrupt"))?,
                stored_size: member.compressed_size(),
                crc: member.crc32(),
                method: member.compression(),
                is_encrypted: member.encrypted(),
            });
        }
    }
    entries.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(entries)
}

impl Entry {
    fn open(&self, mut file: File) -> io::Result<Box<dyn Read + Send>> {
        file.seek(SeekFrom::Start(self.start))?;
        let stored = BufReader::with_capacity(1 << 16, file.take(self.stored_size));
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
