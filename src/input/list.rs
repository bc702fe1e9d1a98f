//! Lists the files in folders and archives.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use walkdir::WalkDir;

use super::limits::refusal;
use super::origin::{Input, Origin, name_of};
use super::schema::Leftovers;
use super::source::{Content, Selection, Signature, members, skipped_note};
use crate::finding::Warning;

/// Replaces each folder, and each zip archive of several files, by its files in sorted order.
/// What is left out goes into `notes`, and into `warnings` if it looks like puzzle data.
pub(crate) fn expand<'a>(
    inputs: Vec<Input<'a>>,
    selection: &Selection,
    allow_empty: bool,
    notes: &mut Vec<String>,
    warnings: &mut Vec<Warning>,
) -> Vec<Input<'a>> {
    let mut listing = Listing {
        files: Vec::new(),
        allow_empty,
        notes,
        warnings,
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
    warnings: &'n mut Vec<Warning>,
}

/// The files of one folder or archive that are not read.
#[derive(Default)]
struct Skipped {
    names: Vec<String>,
    leftovers: Leftovers,
}

impl Skipped {
    fn add(
        &mut self,
        name: String,
        selection: &Selection,
        open: impl FnOnce() -> io::Result<Content<'static>>,
    ) {
        // Such as `.git` and `.ipynb_checkpoints`, which hold copies.
        let is_hidden = name.split(['/', '\\']).any(|part| part.starts_with('.'));
        if !selection.is_given() && !is_hidden {
            self.leftovers.add_file(&name, &Content::start(open()));
        }
        self.names.push(name);
    }
}

impl Listing<'_, '_> {
    fn add_folder(&mut self, folder: &Path, selection: &Selection) {
        let (first, mut skipped) = (self.files.len(), Skipped::default());
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => {
                    let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
                    let name = name_of(relative).to_string();
                    match entry.file_type().is_file() {
                        true if selection.admits(relative) => {
                            self.add_file(entry.path(), &Selection::default())
                        }
                        true => {
                            skipped.add(name, selection, || Content::of_path(entry.path(), false))
                        }
                        false => skipped.names.push(name),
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
        let members = is_zip(path).then(|| members(path).ok()).flatten();
        let Some(members) = members.filter(|members| members.len() > 1) else {
            return self.files.push(Input::path(path));
        };
        let (first, mut skipped) = (self.files.len(), Skipped::default());
        for member in members {
            match selection.admits(Path::new(&member.name)) {
                true => self.files.push(Input {
                    name: format!("{}/{}", name_of(path), member.name).into(),
                    origin: Origin::Member(member),
                }),
                false => skipped.add(member.name.clone(), selection, || {
                    Content::of_member(&member)
                }),
            }
        }
        self.close_container(path, first, &skipped);
    }

    fn close_container(&mut self, path: &Path, first: usize, skipped: &Skipped) {
        self.notes
            .extend(skipped_note(&skipped.names, &name_of(path)));
        self.warnings
            .extend(skipped.leftovers.warnings(&name_of(path)));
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
