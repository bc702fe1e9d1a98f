//! What the name of a file of records says of it.

use std::path::Path;

use crate::input::Storage;
use crate::support::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A grid a line, or a puzzle and its solution.
    Lines,
    Csv {
        delimiter: u8,
    },
    JsonLines,
    Npy,
    Parquet,
    Arrow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Compression {
    Gzip,
    Zstd,
}

const CSV: Form = Form::Csv { delimiter: b',' };

const FORMS: [(&str, Form); 10] = [
    ("txt", Form::Lines),
    ("sdm", Form::Lines),
    ("csv", CSV),
    ("tsv", Form::Csv { delimiter: b'\t' }),
    ("jsonl", Form::JsonLines),
    ("ndjson", Form::JsonLines),
    ("npy", Form::Npy),
    ("parquet", Form::Parquet),
    ("arrow", Form::Arrow),
    ("feather", Form::Arrow),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct FileName {
    pub form: Option<Form>,
    pub compression: Option<Compression>,
}

impl FileName {
    pub fn of(path: &Path) -> Result<Self> {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_ascii_lowercase();
        let (rest, compression) = match name.rsplit_once('.') {
            Some((rest, "gz")) => (rest, Some(Compression::Gzip)),
            Some((rest, "zst")) => (rest, Some(Compression::Zstd)),
            _ => (&*name, None),
        };
        let extension = rest.rsplit_once('.').map(|(_, extension)| extension);
        let form = FORMS
            .iter()
            .find(|(known, _)| Some(*known) == extension)
            .map(|&(_, form)| form);
        if cfg!(not(feature = "parquet")) && matches!(form, Some(Form::Parquet | Form::Arrow)) {
            return Err(Error::invalid(format!(
                "cannot write {}: this build lacks the parquet feature",
                path.display()
            )));
        }
        Ok(Self { form, compression })
    }

    pub fn with_form(path: &Path) -> Result<Self> {
        Some(Self::of(path)?).filter(|name| name.form.is_some()).ok_or_else(|| {
            Error::invalid(format!(
                "cannot tell the form of {}; end its name in .txt, .csv, .tsv, .jsonl, .parquet, .arrow or .npy, and then perhaps in .gz or .zst",
                path.display()
            ))
        })
    }

    /// The form for `--keep` and `--reject`, unless records are to stay as their input has them.
    pub fn form_for(self, storage: &Storage, has_second_file: bool) -> Option<Form> {
        match (self.form, storage) {
            (Some(form), _) if has_second_file || form.is_binary() => Some(form),
            (None, _) if has_second_file => Some(CSV),
            (None | Some(Form::Lines), _) | (Some(Form::JsonLines), Storage::Json) => None,
            (Some(Form::Csv { delimiter }), &Storage::Table { delimiter: own })
                if (delimiter == b'\t') == (own == b'\t') =>
            {
                None
            }
            (form, _) => form,
        }
    }
}

impl Form {
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Npy | Self::Parquet | Self::Arrow)
    }

    /// Whether it holds grids and nothing else.
    pub fn is_bare(self) -> bool {
        matches!(self, Self::Lines | Self::Npy)
    }

    /// Whether its columns are settled before its first record.
    pub fn has_header(self) -> bool {
        matches!(self, Self::Csv { .. } | Self::Parquet | Self::Arrow)
    }
}
