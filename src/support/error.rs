//! Why a job could not be done. A faulty record is a finding, never an error.

use std::io;

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option or argument is wrong, or two contradict each other.
    #[error("{0}")]
    Invalid(String),
    /// An input is unreadable, cut off or ambiguous.
    #[error("{path}: {message}")]
    #[non_exhaustive]
    Input {
        /// The input's name.
        path: String,
        /// The cause, and what to do about it.
        message: String,
    },
    /// Writing an output or a temporary file failed.
    #[error("cannot write {path}: {source}")]
    #[non_exhaustive]
    Write {
        /// What was being written.
        path: String,
        /// The system's error.
        source: io::Error,
    },
    /// The caller asked the run to stop.
    #[error("interrupted")]
    Interrupted,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    pub(crate) fn input(path: &str, cause: impl ToString) -> Self {
        Self::Input {
            path: path.to_owned(),
            message: cause.to_string(),
        }
    }

    pub(crate) fn write(path: impl ToString, source: io::Error) -> Self {
        let path = path.to_string();
        Self::Write { path, source }
    }

    /// A failure of an unnamed file in the temporary folder.
    pub(crate) fn temporary(source: io::Error) -> Self {
        let folder = std::env::temp_dir();
        Self::write(format!("a temporary file in {}", folder.display()), source)
    }
}
