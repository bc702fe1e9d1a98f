//! Lists the files in folders and archives.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use globset::{Glob, GlobSet};
use walkdir::WalkDir;

use super::{Input, Origin, Signature, archive, name_of};
use crate::input::refusal;
use crate::support::error::{Error, Result};

const DATA_EXTENSIONS: &[&str] = &[
    "txt", "csv", "tsv", "sdm", "sdk", "ss", "json", "jsonl", "parquet", "npy",
];
const WRAPPER_EXTENSIONS: &[&str] = &["gz", "zst", "zstd", "zip", "xz", "bz2"];

/// Which files of a folder to read: those that match a pattern, or else the usual data files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection(Option<GlobSet>);

impl Selection {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let invalid = |error| Error::invalid(format!("--glob: {error}"));
        let globs = patterns
            .iter()
            .map(|pattern| Glob::new(pattern).map_err(invalid))
            .collect::<Result<Vec<_>>>()?;
        Ok(Self(
            (!globs.is_empty())
                .then(|| GlobSet::new(globs))
                .transpose()
                .map_err(invalid)?,
        ))
    }

    pub(super) fn admits(&self, relative: &Path) -> bool {
        let has = |path: &Path, extensions: &[&str]| {
            path.extension().is_some_and(|found| {
                extensions
                    .iter()
                    .any(|known| found.eq_ignore_ascii_case(known))
            })
        };
        match &self.0 {
            Some(globs) => {
                globs.is_match(relative)
                    || relative
                        .file_name()
                        .is_some_and(|name| globs.is_match(name))
            }
            None if has(relative, &["zip"]) => true,
            None if has(relative, WRAPPER_EXTENSIONS) => {
                has(&relative.with_extension(""), DATA_EXTENSIONS)
            }
            None => has(relative, DATA_EXTENSIONS),
        }
    }
}

/// Replaces each folder, and each zip archive of several files, by its files in sorted order.
/// What is left out goes into `notes`.
pub(crate) fn expand<'a>(
    inputs: Vec<Input<'a>>,
    selection: &Selection,
    allow_empty: bool,
    notes: &mut Vec<String>,
) -> Vec<Input<'a>> {
    let mut listing = Listing {
        files: Vec::new(),
        allow_empty,
        notes,
    };
    for input in inputs {
        match &input.origin {
            Origin::Path(path) if path.as_os_str() == "-" => listing.files.push(input),
            Origin::Path(path) if path.is_dir() => listing.add_folder(path, selection),
            Origin::Path(path) if is_zip(path) => listing.add_file(path, selection),
            _ => listing.files.push(input),
        }
    }
    listing.files
}

struct Listing<'a, 'n> {
    files: Vec<Input<'a>>,
    allow_empty: bool,
    notes: &'n mut Vec<String>,
}

impl Listing<'_, '_> {
    fn add_folder(&mut self, folder: &Path, selection: &Selection) {
        let (first, mut skipped) = (self.files.len(), Vec::new());
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => {
                    let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
                    match entry.file_type().is_file() && selection.admits(relative) {
                        true => self.add_file(entry.path(), &Selection::default()),
                        false => skipped.push(name_of(relative).to_string()),
                    }
                }
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    let cause = error.into_io_error().unwrap_or_else(|| {
                        refusal("a symbolic link loops back to a folder above it")
                    });
                    self.add_failure(&path, cause);
                }
            }
        }
        self.close_container(folder, first, &skipped);
    }

    fn add_file(&mut self, path: &Path, selection: &Selection) {
        // A damaged archive is reported when it is opened, like any other file.
        let members = is_zip(path)
            .then(|| archive::members(path, selection).ok())
            .flatten()
            .flatten();
        let Some((members, skipped)) = members else {
            return self.files.push(Input::path(path));
        };
        let (first, archive_name) = (self.files.len(), name_of(path));
        for member in members {
            self.files.push(Input {
                name: format!("{archive_name}/{}", member.name()).into(),
                origin: Origin::Member(member),
            });
        }
        self.close_container(path, first, &skipped);
    }

    fn close_container(&mut self, path: &Path, first: usize, skipped: &[String]) {
        self.notes.extend(skipped_note(skipped, &name_of(path)));
        if self.files.len() == first && !self.allow_empty {
            self.add_failure(
                path,
                refusal("holds no data files; --glob chooses the files to read"),
            );
        }
    }

    fn add_failure(&mut self, path: &Path, error: io::Error) {
        self.files.push(Input {
            name: name_of(path),
            origin: Origin::Failed(error),
        });
    }
}

/// Only regular files are looked into, since reading from a pipe would take its bytes.
fn is_zip(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
        && Signature::of(&start) == Signature::Zip
}

pub(super) fn skipped_note(names: &[String], place: &str) -> Option<String> {
    const NAMED: usize = 10;
    let more = if names.len() > NAMED { ", ..." } else { "" };
    let list = names[..names.len().min(NAMED)].join(", ");
    (!names.is_empty()).then(|| {
        format!(
            "skipped {} of the files in {place}: {list}{more}",
            names.len()
        )
    })
}
