//! Which files of a folder or an archive are read.

use globset::{Glob, GlobSet};

use crate::settings::InputFormat::{self, Arrow, Auto, Json, JsonLines, Npz, Sqlite, Xml};
use crate::support::error::{Error, Result};

/// In a folder of puzzles, these hold puzzles.
const DATA_EXTENSIONS: &[&str] = &[
    "txt", "csv", "tsv", "sdm", "sdk", "ss", "json", "jsonl", "parquet", "npy",
];

/// These may also be reports, logs or weights. Each has the formats that read it.
const SHARED_EXTENSIONS: &[(&[&str], &[InputFormat])] = &[
    (&["arrow", "arrows", "feather", "ipc"], &[Arrow]),
    (&["npz"], &[Npz]),
    (&["xml", "opensudoku"], &[Xml]),
    (&["ndjson"], &[JsonLines, Json]),
    (&["db", "sqlite", "sqlite3"], &[Sqlite]),
];

const WRAPPER_EXTENSIONS: &[&str] = &["gz", "zst", "zstd", "zip", "xz", "bz2"];

/// Copies, metadata under the names of the real files, and a job's unfinished output. macOS also
/// writes `._NAME` beside each file.
const LEFT_OUT: &[&str] = &[
    ".git",
    ".ipynb_checkpoints",
    "__MACOSX",
    "Thumbs.db",
    "_temporary",
];

/// Which files of a folder to read: those that match a pattern, or else the usual data files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    patterns: Vec<String>,
    globs: GlobSet,
}

impl Selection {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let invalid = |error| Error::invalid(format!("--glob: {error}"));
        let globs = patterns
            .iter()
            .map(|pattern| Glob::new(pattern).map_err(invalid))
            .collect::<Result<Vec<_>>>()?;
        Ok(Self {
            patterns: patterns.to_vec(),
            globs: GlobSet::new(globs).map_err(invalid)?,
        })
    }

    pub fn is_given(&self) -> bool {
        !self.patterns.is_empty()
    }

    /// The start of a path, up to the step that walks leave out unless a pattern spells it.
    pub fn left_out<'p>(&self, relative: &'p str) -> Option<&'p str> {
        let mut end = 0;
        let is_left_out = |step: &str| {
            end += step.len() + 1;
            let mark = if step.starts_with("._") { "._" } else { step };
            (mark == "._" || LEFT_OUT.contains(&mark))
                && !self.patterns.iter().any(|pattern| pattern.contains(mark))
        };
        (relative.split('/').any(is_left_out)).then(|| &relative[..end - 1])
    }

    /// `format` is that of `--input-format`.
    pub fn admits(&self, relative: &str, format: InputFormat) -> bool {
        if self.is_given() {
            let name = relative.rsplit('/').next().unwrap_or(relative);
            return self.globs.is_match(relative) || self.globs.is_match(name);
        }
        match formats_of_shared(relative) {
            Some(formats) => format == Auto || formats.contains(&format),
            None => {
                extension(relative).1 == "zip"
                    || DATA_EXTENSIONS.contains(&&*data_extension(relative))
            }
        }
    }

    pub fn may_be_other_data(relative: &str) -> bool {
        formats_of_shared(relative).is_some()
    }
}

fn formats_of_shared(name: &str) -> Option<&'static [InputFormat]> {
    // Those are not opened, so nothing would tell what they hold.
    if ["zip", "xz", "bz2"].contains(&&*extension(name).1) {
        return None;
    }
    let own = data_extension(name);
    let found = (SHARED_EXTENSIONS.iter()).find(|(extensions, _)| extensions.contains(&&*own));
    found.map(|&(_, formats)| formats)
}

/// The rest of a path, and its extension in lower case. A name such as `.json` has none.
fn extension(path: &str) -> (&str, String) {
    match path.rsplit_once('.') {
        Some((rest, own)) if !rest.is_empty() && !rest.ends_with('/') && !own.contains('/') => {
            (rest, own.to_ascii_lowercase())
        }
        _ => (path, String::new()),
    }
}

/// `train.csv` for `train.csv.gz`.
pub(crate) fn without_wrapper(path: &str) -> &str {
    match extension(path) {
        (rest, own) if WRAPPER_EXTENSIONS.contains(&&*own) => rest,
        _ => path,
    }
}

/// `csv` for `train.CSV.gz`.
pub(crate) fn data_extension(path: &str) -> String {
    extension(without_wrapper(path)).1
}

pub(crate) fn name_list(names: &[String]) -> String {
    const NAMED: usize = 10;
    let more = if names.len() > NAMED { ", ..." } else { "" };
    names[..names.len().min(NAMED)].join(", ") + more
}

pub(crate) fn skipped_note(names: &[String], place: &str) -> Option<String> {
    let (count, list) = (names.len(), name_list(names));
    (count > 0).then(|| format!("skipped {count} of the files in {place}: {list}"))
}
