//! Where `construct` and `classify` get their matrices.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::support::error::{Error, Result};

#[derive(Args)]
pub(super) struct MatrixArgs {
    /// A file, or - for standard input [default: standard input, if it is piped]
    path: Option<PathBuf>,
    /// The matrix itself, as in "3 1 5; 4 2 6; 7 9 8", or a file
    #[arg(long, allow_hyphen_values = true, conflicts_with = "path")]
    matrix: Option<String>,
}

pub(super) struct MatrixSource {
    name: String,
    pub text: String,
}

impl MatrixArgs {
    /// `choices` is what the command could have been given, for when it got nothing.
    pub fn read(self, choices: &str) -> Result<MatrixSource> {
        // A lone number is a matrix, even if a file has that name.
        let names_file = |text: &str| {
            let path = Path::new(text);
            let is_extension = |end: &str| end.starts_with(char::is_alphabetic);
            let looks_like_file = !text.contains([' ', ';', ','])
                && path
                    .extension()
                    .and_then(|end| end.to_str())
                    .is_some_and(is_extension);
            text == "-"
                || ((path.exists() || looks_like_file) && text.parse::<crate::Matrix>().is_err())
        };
        let path = match (self.matrix, self.path) {
            (Some(text), _) if names_file(&text) => text.into(),
            (Some(text), _) => {
                return Ok(MatrixSource {
                    name: "--matrix".into(),
                    text,
                });
            }
            (None, Some(path)) => path,
            (None, None) if io::stdin().is_terminal() => {
                return Err(Error::invalid(format!("no matrix; give {choices}")));
            }
            (None, None) => PathBuf::from("-"),
        };
        let (name, text) = match path.as_os_str() == "-" {
            true => ("standard input".into(), read_text(io::stdin())),
            false => (
                path.display().to_string(),
                File::open(&path).and_then(read_text),
            ),
        };
        match text {
            Ok(text) => Ok(MatrixSource { name, text }),
            Err(error) => Err(Error::Input {
                path: name,
                message: error.to_string(),
            }),
        }
    }
}

impl MatrixSource {
    /// Names this source in an error about its contents.
    pub fn blame(&self, error: Error) -> Error {
        match error {
            Error::Invalid(message) => Error::Input {
                path: self.name.clone(),
                message,
            },
            other => other,
        }
    }
}

/// Reads UTF-8, or UTF-16 after a byte-order mark. Comments may be in any encoding.
fn read_text(source: impl Read) -> io::Result<String> {
    let mut source = BufReader::new(source);
    let code_unit = match source.fill_buf()? {
        [0xff, 0xfe, ..] => Some(u16::from_le_bytes as fn([u8; 2]) -> u16),
        [0xfe, 0xff, ..] => Some(u16::from_be_bytes as _),
        start if start.contains(&0) => return Err(io::Error::other("binary data, not a matrix")),
        _ => None,
    };
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    match (code_unit, bytes.as_chunks()) {
        (None, _) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        (Some(code_unit), (pairs, [])) => {
            let units: Vec<_> = pairs.iter().copied().map(code_unit).collect();
            Ok(String::from_utf16_lossy(&units))
        }
        _ => Err(io::Error::other("the UTF-16 text is cut off")),
    }
}
