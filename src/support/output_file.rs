//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tempfile::TempPath;

use crate::support::error::{Error, Result};

/// Is told each temporary name before the file is made, so that a signal handler can remove it.
pub(crate) static ON_DRAFT: OnceLock<fn(&Path)> = OnceLock::new();

/// A file that is written under a temporary name and renamed by `commit`. Dropped, it is gone.
pub(crate) struct OutputFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// Devices and pipes are written directly, and have none.
    draft: Option<Draft>,
}

struct Draft {
    temporary: TempPath,
    target: PathBuf,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self> {
        let (file, draft) = open(path).map_err(|error| Error::write(path.display(), error))?;
        Ok(Self {
            path: path.to_owned(),
            writer: BufWriter::with_capacity(1 << 16, file),
            draft,
        })
    }

    /// Names this file in a failure to write it.
    pub fn error(&self, source: io::Error) -> Error {
        Error::write(self.path.display(), source)
    }

    pub fn commit(mut self) -> Result<()> {
        self.flush().map_err(|error| self.error(error))?;
        match self.draft.take() {
            Some(draft) => draft
                .temporary
                .persist(draft.target)
                .map_err(|failure| self.error(failure.error)),
            None => Ok(()),
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Whether the path is a device, a pipe or an open descriptor, which a rename would destroy.
pub(crate) fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
        .iter()
        .any(|special| path.starts_with(special))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

/// The file that a path names, or will name, with links followed.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| {
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let path = std::path::absolute(path)?;
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => Ok(fs::canonicalize(folder)?.join(name)),
            _ => Err(error),
        }
    })
}

fn open(path: &Path) -> io::Result<(File, Option<Draft>)> {
    if is_stream(path) {
        return Ok((File::options().append(true).open(path)?, None));
    }
    let target = resolve(path)?;
    // Opened by hand to get the usual permissions, not a temporary file's private ones.
    let create = |path: &Path| {
        ON_DRAFT.get().inspect(|tell| tell(path));
        File::create_new(path)
    };
    let folder = target.parent().unwrap_or(&target);
    let (file, temporary) = tempfile::Builder::new()
        .prefix(".sudokulint-")
        .make_in(folder, create)?
        .into_parts();
    if let Ok(replaced) = fs::metadata(&target) {
        file.set_permissions(replaced.permissions())?;
    }
    Ok((file, Some(Draft { temporary, target })))
}

/// Refuses outputs that would replace an input or each other, under any name.
///
/// An input named `-` is standard input, which may be redirected from a file.
pub(crate) fn refuse_overwriting(outputs: &[&Path], inputs: &[&Path]) -> Result<()> {
    for (index, output) in outputs.iter().enumerate() {
        let refuse = |cause: String| {
            Err(Error::invalid(format!(
                "cannot write {}: {cause}",
                output.display()
            )))
        };
        if output.as_os_str() == "-" {
            return refuse("standard output has the report; name a file".into());
        }
        if !is_stream(output) {
            let target = resolve(output).map_err(|error| Error::write(output.display(), error))?;
            if outputs[..index]
                .iter()
                .any(|other| resolve(other).is_ok_and(|other| other == target))
            {
                return refuse("it is named as two outputs".into());
            }
        }
        // A descriptor such as /dev/stdout may lead to a regular file too.
        if !output.is_file() {
            continue;
        }
        let Ok(existing) = same_file::Handle::from_path(output) else {
            continue;
        };
        let handle = |input: &Path| match input.as_os_str() == "-" {
            true => same_file::Handle::stdin().ok(),
            // Opening a pipe would block.
            false => input
                .is_file()
                .then(|| same_file::Handle::from_path(input).ok())
                .flatten(),
        };
        if let Some(input) = inputs
            .iter()
            .find(|input| handle(input).as_ref() == Some(&existing))
        {
            return refuse(format!("it is the input {}", input.display()));
        }
    }
    Ok(())
}
