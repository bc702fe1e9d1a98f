//! Which files of a folder or an archive are read.

use std::path::Path;

use globset::{Glob, GlobSet};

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

    pub fn is_given(&self) -> bool {
        self.0.is_some()
    }

    pub fn admits(&self, relative: &Path) -> bool {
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

pub(crate) fn skipped_note(names: &[String], place: &str) -> Option<String> {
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
