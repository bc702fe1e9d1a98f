//! Opens a database so that nothing is written to it or beside it, and none of its own SQL runs.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use rusqlite::config::DbConfig::*;
use rusqlite::{Connection, ErrorCode, OpenFlags, ffi};
use tempfile::TempPath;

use crate::input::limits::refusal;
use crate::input::source::Content;

const HEADER_BYTES: usize = 100;
const LOG_HEADER_BYTES: u64 = 32;
const FRAME_HEADER_BYTES: u64 = 24;

pub(super) struct Database {
    connection: Mutex<Connection>,
    /// The files that no lock keeps from changing, and when they last did.
    unlocked: Vec<(PathBuf, Option<SystemTime>)>,
    pub notes: Vec<String>,
    _copy: Option<TempPath>,
}

/// A table, as the database describes it.
pub(super) struct Layout {
    pub name: String,
    pub columns: Vec<String>,
    /// The index that holds the rows of a table `WITHOUT ROWID`.
    primary_index: Option<String>,
}

/// SQLite makes a `-wal` and a `-shm` file even to read, so each state of those has its own way in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    /// There is no write-ahead log.
    Locked,
    /// The log is empty or gone, so the main file has everything.
    MainFile,
    /// The log has pages, and an index that a writer may share.
    SharedLog,
    /// The log has pages, and is indexed in memory.
    PrivateLog,
}

impl Access {
    fn parameters(self) -> &'static str {
        match self {
            Self::Locked => "",
            Self::MainFile => "immutable=1",
            Self::SharedLog => "readonly_shm=1",
            Self::PrivateLog if cfg!(windows) => "vfs=win32-none",
            Self::PrivateLog => "vfs=unix-none",
        }
    }
}

impl Database {
    pub fn open(content: Content<'_>) -> io::Result<Self> {
        let (path, copy) = on_disk(content)?;
        let (header, log) = (Header::read(&path)?, beside(&path, "-wal"));
        let access = match log.metadata().map(|log| log.len()) {
            Ok(1..) if beside(&path, "-shm").exists() => Access::SharedLog,
            Ok(1..) => Access::PrivateLog,
            Err(_) if !header.has_log => Access::Locked,
            _ => Access::MainFile,
        };
        let has_log = matches!(access, Access::SharedLog | Access::PrivateLog);
        // SQLite reads the missing part of a page as zeros, and drops that of a log.
        if header.is_cut_off(path.metadata()?.len(), has_log) {
            return Err(refusal("the SQLite database is cut off"));
        } else if has_log && ends_within_frame(&log, header.page_bytes)? {
            return Err(refusal(
                "the SQLite database's -wal file is cut off, or is being written",
            ));
        }
        let note = match () {
            () if has_log => Some("read with the changes in its -wal file"),
            () if header.has_log && copy.is_some() => Some(
                "read without a -wal file; if there is one, give the path of the database itself",
            ),
            () => None,
        };
        let unlocked = match access {
            Access::MainFile | Access::PrivateLog if copy.is_none() => vec![path.clone(), log],
            _ => Vec::new(),
        };
        let stamped = |path: PathBuf| (path.clone(), modified(&path));
        Ok(Self {
            unlocked: unlocked.into_iter().map(stamped).collect(),
            connection: connect(&path, access).map_err(failure)?.into(),
            notes: note.into_iter().map(String::from).collect(),
            // Where an open file can lose its name, not even Ctrl-C leaves the copy behind.
            _copy: copy.filter(|_| !cfg!(unix)),
        })
    }

    pub fn connection(&self) -> MutexGuard<'_, Connection> {
        (self.connection.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if the rows that were read may be of different versions of the database.
    pub fn verify(&self) -> io::Result<()> {
        match (self.unlocked.iter()).all(|(path, time)| modified(path) == *time) {
            true => Ok(()),
            false => Err(refusal("the SQLite database changed while it was read")),
        }
    }

    /// By name. Views, virtual tables and computed columns store nothing, and are left out.
    pub fn tables(&self) -> rusqlite::Result<Vec<Layout>> {
        let connection = self.connection();
        let mut tables = connection.prepare(
            r"SELECT name, (SELECT name FROM pragma_index_list(list.name) WHERE wr AND origin = 'pk')
              FROM pragma_table_list AS list
              WHERE type IN ('table', 'shadow') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
              ORDER BY name",
        )?;
        let mut columns =
            connection.prepare("SELECT name FROM pragma_table_xinfo(?1) WHERE hidden <> 2")?;
        let layouts = tables.query_map([], |row| {
            let name: String = row.get(0)?;
            Ok(Layout {
                columns: (columns.query_map([&name], |row| row.get(0))?)
                    .collect::<Result<_, _>>()?,
                primary_index: row.get(1)?,
                name,
            })
        })?;
        layouts.collect()
    }
}

impl Layout {
    /// The statement for these columns. No index may serve it, since each has its own order of rows.
    pub fn select(&self, columns: &[usize]) -> String {
        let quoted = |name: &String| format!("\"{}\"", name.replace('"', "\"\""));
        let columns: Vec<_> = (columns.iter().map(|&index| quoted(&self.columns[index]))).collect();
        let index = match &self.primary_index {
            Some(index) => format!("INDEXED BY {}", quoted(index)),
            None => "NOT INDEXED".to_owned(),
        };
        let (columns, table) = (columns.join(", "), quoted(&self.name));
        format!("SELECT {columns} FROM main.{table} {index}")
    }
}

pub(super) fn failure(error: rusqlite::Error) -> io::Error {
    let cause = error.sqlite_error();
    refusal(match cause.map(|cause| (cause.code, cause.extended_code.get())) {
        Some((ErrorCode::DatabaseBusy, _)) => {
            "the SQLite database is locked by a program that writes to it".to_owned()
        }
        Some((_, ffi::SQLITE_READONLY_ROLLBACK)) => {
            "the SQLite database has an unfinished write in its -journal file; `sqlite3 FILE .tables` rolls that back"
                .to_owned()
        }
        Some((ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase, _)) => {
            format!("the SQLite database is cut off or corrupt ({error})")
        }
        _ => format!("the SQLite database cannot be read ({error})"),
    })
}

/// The file's real path, beside which its log lies, or that of a temporary copy.
fn on_disk(mut content: Content<'_>) -> io::Result<(PathBuf, Option<TempPath>)> {
    // A file that is open may have no name left: `/dev/stdin`, say.
    if let Some(Ok(path)) = content.path.as_ref().map(fs::canonicalize) {
        return Ok((path, None));
    }
    let mut copy = tempfile::NamedTempFile::new()?;
    io::copy(&mut content.feed, &mut copy)?;
    Ok((copy.path().canonicalize()?, Some(copy.into_temp_path())))
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn modified(path: &Path) -> Option<SystemTime> {
    let metadata = path.metadata().ok().filter(|file| file.len() > 0);
    metadata?.modified().ok()
}

fn connect(path: &Path, access: Access) -> rusqlite::Result<Connection> {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    let escaped: String = bytes.map(|byte| format!("%{byte:02X}")).collect();
    let connection = Connection::open_with_flags(
        format!("file:{escaped}?{}", access.parameters()),
        OpenFlags::SQLITE_OPEN_READ_ONLY
            | OpenFlags::SQLITE_OPEN_URI
            | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    )?;
    for (setting, is_on) in [
        (SQLITE_DBCONFIG_DEFENSIVE, true),
        (SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true),
        (SQLITE_DBCONFIG_TRUSTED_SCHEMA, false),
        (SQLITE_DBCONFIG_ENABLE_VIEW, false),
        // Or a quoted name that matches no column would be taken for a string.
        (SQLITE_DBCONFIG_DQS_DML, false),
    ] {
        connection.set_db_config(setting, is_on)?;
    }
    if access == Access::PrivateLog {
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    }
    // One transaction, so that the sample and the rows are of one version. A scan needs no cache.
    connection.execute_batch(
        "PRAGMA cell_size_check = ON; PRAGMA cache_size = 32; BEGIN; SELECT 1 FROM sqlite_schema WHERE 0",
    )?;
    Ok(connection)
}

struct Header {
    page_bytes: u64,
    /// Old versions of SQLite do not keep count.
    pages: Option<u64>,
    has_log: bool,
}

impl Header {
    fn read(path: &Path) -> io::Result<Self> {
        let mut bytes = [0; HEADER_BYTES];
        (File::open(path)?.read_exact(&mut bytes))
            .map_err(|_| refusal("the SQLite database is cut off"))?;
        let word = |offset: usize| u32::from_be_bytes(bytes.as_chunks().0[offset / 4]);
        Ok(Self {
            page_bytes: match word(16) >> 16 {
                0 | 1 => 1 << 16,
                size => size.into(),
            },
            pages: (word(24) == word(92)).then(|| word(28).into()),
            has_log: bytes[19] == 2,
        })
    }

    /// A log may have the pages that the main file lacks.
    fn is_cut_off(&self, length: u64, has_log: bool) -> bool {
        match self.pages.filter(|_| !has_log) {
            Some(pages) => length < pages * self.page_bytes,
            None => !length.is_multiple_of(self.page_bytes),
        }
    }
}

/// A log is used again from its start, and may be trimmed anywhere. The frames in use have the
/// same salt as its header.
fn ends_within_frame(log: &Path, page_bytes: u64) -> io::Result<bool> {
    let mut log = File::open(log)?;
    let length = log.metadata()?.len();
    let Some(frames) = length.checked_sub(LOG_HEADER_BYTES) else {
        return Ok(true);
    };
    let mut salt_at = |offset| {
        let mut salt = [0; 8];
        log.seek(SeekFrom::Start(offset))?;
        log.read_exact(&mut salt).map(|()| salt)
    };
    Ok(match frames % (FRAME_HEADER_BYTES + page_bytes) {
        0 => false,
        1..FRAME_HEADER_BYTES => true,
        rest => salt_at(16)? == salt_at(length - rest + 8)?,
    })
}
