//! Zip archives. One with several data files is read like a folder.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::CrcReader;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};

use super::selection::Selection;
use super::signature::{PYTORCH, SPREADSHEET};
use crate::input::limits::{no_grids, refusal, unread_form};
use crate::settings::InputFormat;
use crate::support::escape::text_of;
use crate::support::shared_file::SharedFile;

/// Each array of an .npz is weighed against each other one. With more, it is read like a folder.
const MAX_ARRAYS: usize = 1000;

#[derive(Clone)]
enum Archive {
    /// Opened anew for each member, so that a folder of archives holds no files open.
    Path(PathBuf),
    File(SharedFile),
}

/// A file in an archive. It holds where its bytes are, so that any worker can read them.
#[derive(Clone)]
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

/// What is read of an archive that is one input.
pub(super) enum Wanted {
    File(Member),
    /// In the order in which they were saved.
    Arrays(Vec<Member>),
}

/// That, and the archive's other files. `path` is where it was found.
pub(super) fn wanted(file: File, path: Option<&Path>) -> io::Result<(Wanted, Vec<Member>)> {
    let members = list(file.try_clone()?, &Archive::File(SharedFile::new(file)))?;
    if is_npz(path, &members) {
        let (mut arrays, others): (Vec<_>, _) = members.into_iter().partition(Member::is_array);
        arrays.sort_by_key(|array| array.bytes);
        return Ok((Wanted::Arrays(arrays), others));
    }
    let best = members.iter().map(Member::promise).max();
    let (wanted, others): (Vec<_>, _) =
        (members.into_iter()).partition(|member| Some(member.promise()) == best);
    match <[Member; 1]>::try_from(wanted) {
        Ok([member]) => Ok((Wanted::File(member), others)),
        Err(none) if none.is_empty() => Err(no_grids("the zip archive holds no files")),
        Err(all) => Err(unread_form(format_args!(
            "the zip archive holds {} data files, and one is needed here; unpack it",
            if best > Some(Promise::OtherFile) {
                all.len()
            } else {
                0
            }
        ))),
    }
}

/// How likely a member is to hold the puzzles, by its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Promise {
    LeftOut,
    OtherFile,
    MayBeData,
    Data,
}

/// Whether it has arrays, and either no other data or the name of an .npz.
pub(crate) fn is_npz(path: Option<&Path>, members: &[Member]) -> bool {
    let has_name =
        (path.and_then(Path::extension)).is_some_and(|found| found.eq_ignore_ascii_case("npz"));
    let is_other_data = |member: &Member| !member.is_array() && member.promise() == Promise::Data;
    (1..=MAX_ARRAYS).contains(&members.iter().filter(|member| member.is_array()).count())
        && (has_name || !members.iter().any(is_other_data))
}

/// Other programs' files that are zip archives too, with what to do about them.
fn other_form(members: &[Member]) -> Option<&'static str> {
    let has = |name: &str| members.iter().any(|member| member.name == name);
    let pickled = members
        .iter()
        .find_map(|member| member.name.strip_suffix("/data.pkl"));
    match () {
        () if has("[Content_Types].xml") || has("META-INF/manifest.xml") => Some(SPREADSHEET),
        () if pickled.is_some_and(|root| has(&format!("{root}/version"))) => Some(PYTORCH),
        () => None,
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
        count += 1;
        if !entry.is_dir() {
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
    if let Some(form) = other_form(&members) {
        return Err(unread_form(format_args!("this is {form}")));
    }
    members.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(members)
}

impl Member {
    fn promise(&self) -> Promise {
        let selection = Selection::default();
        match selection.admits(&self.name, InputFormat::Auto) {
            _ if selection.left_out(&self.name).is_some() => Promise::LeftOut,
            true if Selection::may_be_other_data(&self.name) => Promise::MayBeData,
            true => Promise::Data,
            false => Promise::OtherFile,
        }
    }

    fn is_array(&self) -> bool {
        self.name.ends_with(".npy") && self.promise() == Promise::Data
    }

    pub fn stored_bytes(&self) -> u64 {
        self.bytes.1 - self.bytes.0
    }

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
                return Err(unread_form("the zip archive is encrypted; unpack it first"));
            }
            CompressionMethod::STORE => Box::new(stored),
            CompressionMethod::DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(stored)),
            CompressionMethod::ZSTD => Box::new(zstd::Decoder::with_buffer(stored)?),
            _ => {
                return Err(unread_form(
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
