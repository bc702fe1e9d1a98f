//! Standard output and standard error, without the panics of `println!`.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use super::Status;
use crate::support::error::{Error, Result};
use crate::support::escape::printable;

/// Buffered standard output. Flush it, or a failure goes unseen.
pub(super) fn stdout() -> impl Write + Send {
    BufWriter::with_capacity(1 << 16, io::stdout())
}

pub(super) fn stdout_error(source: io::Error) -> Error {
    Error::write("standard output", source)
}

pub(super) fn print_error(error: &impl Display) {
    print_note(&format_args!("error: {error}"));
}

/// One line on standard error. If that is closed too, there is nobody left to tell.
pub(super) fn print_note(note: &impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&note.to_string()));
}

/// For commands whose reader may have seen enough, as in `generate | head`.
pub(super) fn allow_closed_pipe(result: Result<Status>) -> Result<Status> {
    match result {
        Err(Error::Write { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => {
            Ok(Status::Passed)
        }
        other => other,
    }
}
