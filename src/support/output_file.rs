//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicIsize, Ordering::SeqCst};

use tempfile::TempPath;

use crate::support::error::{Error, Result};

/// Is told each temporary name before the file is made, so that a signal handler can remove it.
pub(crate) static ON_DRAFT: OnceLock<fn(&Path)> = OnceLock::new();

/// How many sets of files are being put in place, or -1 once the process is ending.
static COMMITS: AtomicIsize = AtomicIsize::new(0);

/// For a signal handler: whether it may end the process, which leaves no set of files half in place.
/// Only the first call says so.
pub(crate) fn begin_exit() -> bool {
    COMMITS.compare_exchange(0, -1, SeqCst, SeqCst).is_ok()
}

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

    /// Whether it is no pipe or device.
    pub fn can_rewrite(&self) -> bool {
        self.draft.is_some()
    }

    pub fn rewrite_start(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.rewind()?;
        self.writer.write_all(bytes)?;
        self.flush()
    }

    pub fn commit(self) -> Result<()> {
        Self::commit_all(vec![self])
    }

    /// Puts all in place, or leaves what was there before.
    pub fn commit_all(files: Vec<Self>) -> Result<()> {
        let mut drafts = Vec::new();
        for mut file in files {
            file.flush().map_err(|error| file.error(error))?;
            drafts.extend(file.draft.take().map(|draft| (file.path, draft)));
        }
        let enter = |commits: isize| (commits >= 0).then(|| commits + 1);
        (COMMITS.fetch_update(SeqCst, SeqCst, enter)).map_err(|_| Error::Interrupted)?;
        let outcome = rename_all(drafts);
        COMMITS.fetch_sub(1, SeqCst);
        outcome
    }
}

fn rename_all(drafts: Vec<(PathBuf, Draft)>) -> Result<()> {
    let (count, mut replaced) = (drafts.len(), Vec::new());
    let outcome = drafts.into_iter().try_for_each(|(path, draft)| {
        let named = |error| Error::write(path.display(), error);
        // Nothing can fail after the last.
        if replaced.len() + 1 < count {
            replaced.push((
                draft.target.clone(),
                set_aside(&draft.target).map_err(named)?,
            ));
        }
        (draft.temporary.persist(draft.target)).map_err(|failure| named(failure.error))
    });
    for (target, earlier) in replaced.into_iter().filter(|_| outcome.is_err()) {
        match earlier {
            Some(earlier) => drop(earlier.persist(target)),
            None => drop(fs::remove_file(target)),
        }
    }
    outcome
}

/// A second name for a file that is about to be replaced, if there is one.
fn set_aside(target: &Path) -> io::Result<Option<TempPath>> {
    // Some file systems have no links.
    let keep = |name: &Path| fs::hard_link(target, name).or_else(|_| fs::rename(target, name));
    let kept = target.is_file().then(|| beside(target, keep)).transpose()?;
    Ok(kept.map(|((), name)| name))
}

/// Has `make` make a file under a temporary name, in the target's folder.
fn beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    let folder = target.parent().unwrap_or(target);
    Ok(tempfile::Builder::new()
        .prefix(".sudokulint-")
        .make_in(folder, make)?
        .into_parts())
}

/// The folders that were made for outputs. Dropped, it removes those that are still empty.
#[derive(Default)]
pub(crate) struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    pub fn make_for(&mut self, file: &Path) -> Result<()> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let missing = Vec::from_iter(file.ancestors().skip(1).take_while(is_missing));
        for folder in missing.into_iter().rev() {
            fs::create_dir_all(folder).map_err(|error| Error::write(folder.display(), error))?;
            self.0.push(folder.to_owned());
        }
        Ok(())
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        self.0
            .iter()
            .rev()
            .for_each(|folder| drop(fs::remove_dir(folder)));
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
    let (file, temporary) = beside(&target, create)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_that_fails_undoes_those_before() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["old", "new", "blocked"].map(|name| folder.path().join(name));
        fs::write(&old, "before").unwrap();
        let files = [&old, &new, &blocked].map(|path| OutputFile::create(path).unwrap());
        fs::create_dir(&blocked).unwrap();
        assert!(OutputFile::commit_all(files.into()).is_err());
        assert_eq!(fs::read_to_string(&old).unwrap(), "before");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
