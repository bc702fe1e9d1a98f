//! Lists the files in folders and archives.
//!
//! ```text
//! found   a file with its place in its folder or archive, and what becomes of it
//! layout  knows the files that Spark, `datasets` and training scripts keep beside their data
//! sift    looks into the files that may be empty, or hold something other than grids
//! ```

mod found;
mod layout;
mod sift;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use walkdir::WalkDir;

use super::limits::refusal;
use super::options::ReadOptions;
use super::origin::{Input, Origin, name_of};
use super::schema::Leftovers;
use super::source::{Member, Selection, Signature, is_npz, members, name_list, skipped_note};
use crate::finding::Warning;
use crate::settings::InputFormat;
use found::{Fate, Found};

/// Replaces each folder, and each zip archive of several files, by its files in sorted order.
/// What is left out goes into `notes`, and into `warnings` if it looks like puzzle data.
pub(crate) fn expand<'a>(
    inputs: Vec<Input<'a>>,
    selection: &Selection,
    options: &ReadOptions,
    allow_empty: bool,
    notes: &mut Vec<String>,
    warnings: &mut Vec<Warning>,
) -> Vec<Input<'a>> {
    let mut listing = Listing {
        files: Vec::new(),
        options,
        allow_empty,
        notes,
        warnings,
    };
    for input in inputs {
        match &input.origin {
            Origin::Path(path) if path.as_os_str() == "-" => listing.files.push(input),
            Origin::Path(path) if path.is_dir() => listing.add_folder(path, selection),
            _ => listing.add_file(input, selection),
        }
    }
    listing.files
}

struct Listing<'a, 'n> {
    files: Vec<Input<'a>>,
    options: &'n ReadOptions,
    allow_empty: bool,
    notes: &'n mut Vec<String>,
    warnings: &'n mut Vec<Warning>,
}

impl<'a> Listing<'a, '_> {
    fn add_folder(&mut self, folder: &Path, selection: &Selection) {
        let (mut files, mut left_out) = (Vec::new(), Vec::new());
        let relative = |path: &Path| {
            let name = name_of(path.strip_prefix(folder).unwrap_or(path));
            name.replace(std::path::MAIN_SEPARATOR, "/")
        };
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        let mut walk = walk.into_iter();
        while let Some(entry) = walk.next() {
            let path = match &entry {
                Ok(entry) => entry.path(),
                Err(error) => error.path().unwrap_or(folder),
            };
            let (mut input, relative) = (Input::path(path), relative(path));
            if let Some(name) = selection.left_out(&relative) {
                left_out.push(name.to_owned());
                if entry.is_ok_and(|entry| entry.file_type().is_dir()) {
                    walk.skip_current_dir();
                }
                continue;
            }
            let fate = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) if entry.file_type().is_file() => self.fate(&relative, selection),
                Ok(_) => Fate::Aside,
                Err(error) => {
                    input.origin = Origin::Failed(error.into_io_error().unwrap_or_else(|| {
                        refusal("a symbolic link loops back to a folder above it")
                    }));
                    Fate::Read
                }
            };
            files.push(Found::new(input, relative, fate));
        }
        self.add_container(folder, files, left_out, selection);
    }

    fn add_file(&mut self, input: Input<'a>, selection: &Selection) {
        let Origin::Path(path) = &input.origin else {
            return self.files.push(input);
        };
        let Some(members) = self.members_of_folder(path, selection) else {
            return self.files.push(input);
        };
        let (mut files, mut left_out) = (Vec::new(), Vec::new());
        for member in members {
            if let Some(name) = selection.left_out(&member.name) {
                left_out.push(name.to_owned());
                continue;
            }
            let (relative, fate) = (member.name.clone(), self.fate(&member.name, selection));
            let input = Input {
                name: format!("{}/{relative}", input.name).into(),
                origin: Origin::Member(member),
            };
            files.push(Found::new(input, relative, fate));
        }
        self.add_container(path, files, left_out, selection);
    }

    /// The files of a zip archive that is read like a folder.
    fn members_of_folder(&self, path: &Path, selection: &Selection) -> Option<Vec<Member>> {
        // A damaged archive is reported when it is opened, like any other file.
        let members = is_zip(path).then(|| members(path).ok())??;
        let is_one_file = is_npz(Some(path), &members)
            && !(path.extension()).is_some_and(|found| found.eq_ignore_ascii_case("zip"))
            && !selection.is_given();
        let is_kept = |member: &&Member| selection.left_out(&member.name).is_none();
        let is_said_to_be_npz = self.options.format == InputFormat::Npz
            && members.iter().any(|member| member.name.ends_with(".npy"));
        (members.iter().filter(is_kept).count() > 1 && !is_one_file && !is_said_to_be_npz)
            .then_some(members)
    }

    fn fate(&self, relative: &str, selection: &Selection) -> Fate {
        match selection.admits(relative, self.options.format) {
            true if Selection::may_be_other_data(relative) => Fate::ReadIfGrids,
            true => Fate::Read,
            false if selection.is_given() => Fate::Aside,
            false => Fate::Unread,
        }
    }

    fn add_container(
        &mut self,
        path: &Path,
        mut files: Vec<Found<'a>>,
        mut left_out: Vec<String>,
        selection: &Selection,
    ) {
        let (place, first) = (name_of(path), self.files.len());
        let missing = layout::arrange(&mut files, selection, self.options);
        let (mut skipped, mut leftovers) = (Vec::new(), Leftovers::default());
        for mut file in files {
            let reason = sift::sift(&mut file, self.options, self.allow_empty);
            match file.fate {
                Fate::Read | Fate::ReadIfGrids | Fate::ReadIfRecords => {
                    self.add_file(file.input, &Selection::default());
                    continue;
                }
                Fate::Paired => continue,
                Fate::Unread if !file.is_hidden() => {
                    leftovers.add_file(&file.relative, &file.start());
                }
                Fate::Doubtful => leftovers.add_unreadable_file(&file.relative),
                Fate::Unread | Fate::Aside => {}
            }
            skipped.push(match reason {
                Some(reason) => format!("{} ({reason})", file.relative),
                None => file.relative,
            });
        }
        left_out.dedup();
        self.notes.extend((!left_out.is_empty()).then(|| {
            let names = name_list(&left_out);
            format!("left out what other programs keep for themselves in {place}: {names}")
        }));
        self.notes.extend(skipped_note(&skipped, &place));
        self.warnings.extend(leftovers.warnings(&place));
        for (relative, error) in missing {
            self.add_failure(&path.join(relative), error);
        }
        if self.files.len() == first && !self.allow_empty {
            let among = (!skipped.is_empty()).then(|| format!(", only {}", name_list(&skipped)));
            let error = refusal(format_args!(
                "holds no data files{}; --glob chooses the files to read",
                among.unwrap_or_default()
            ));
            self.add_failure(path, error);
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
