//! Looks into the files that are read only if they have records, or grids.

use std::io;

use super::found::{Fate, Found};
use crate::input::limits::is_no_grids;
use crate::input::notation::Notation;
use crate::input::options::ReadOptions;
use crate::input::peek::Peek;
use crate::input::schema::{Leftover, Outcome, judge, names};
use crate::input::source::{Content, Signature, data_extension};
use crate::settings::InputFormat;

/// An empty part has a header or a schema at most. Larger ones are spared a second opening.
const MAX_EMPTY_BYTES: u64 = 1 << 17;

/// SQLite takes a file without bytes for an empty database.
const DATABASES: &[&str] = &["db", "sqlite", "sqlite3"];
/// A file of these, or a compressed one, is cut off if it has no bytes.
const BINARY: &[&str] = &["parquet", "npy", "npz", "arrow", "arrows", "feather", "ipc"];

/// What is left of a file that is cut off within its signature starts as one of these does.
const BINARY_STARTS: &[&[u8]] = &[b"ARROW1", b"\xFF\xFF\xFF\xFF", b"PK\x03", b"SQLite format"];

/// A new fate, with the reason that a note gives.
type Change = Option<(Fate, &'static str)>;

/// Changes the fate of a file that turns out to have nothing to check, and says why. A file that
/// is damaged keeps its fate, and so gives its error in its turn.
pub(super) fn sift(
    file: &mut Found<'_>,
    options: &ReadOptions,
    allow_empty: bool,
) -> Option<&'static str> {
    let (fate, reason) = match file.fate {
        Fate::ReadIfGrids | Fate::ReadIfRecords if is_empty(file, options) => {
            // `--keep` then still has a header to write.
            let is_accepted = allow_empty && file.peek(options).is_ok();
            (!is_accepted).then_some((Fate::Aside, "empty"))?
        }
        Fate::ReadIfGrids => without_grids(file, options)?,
        _ => return None,
    };
    file.fate = fate;
    Some(reason)
}

fn is_binary(extension: &str) -> bool {
    BINARY.contains(&extension) || DATABASES.contains(&extension)
}

fn is_empty(file: &Found<'_>, options: &ReadOptions) -> bool {
    if (file.input.stored_bytes()).is_none_or(|bytes| bytes > MAX_EMPTY_BYTES) {
        return false;
    }
    let extension = data_extension(file.name());
    let has_no_bytes = |mut content: Content<'_>| {
        (content.feed.window(1)).is_ok_and(|window| window.bytes.is_empty())
    };
    if file.content().is_ok_and(has_no_bytes) {
        return !BINARY.contains(&&*extension) && file.unwrapped_name() == file.name();
    }
    // `PAR` would pass for a title without records.
    if is_binary(&extension) && Signature::of(&file.start()) == Signature::Text {
        return false;
    }
    // Without rows, nothing may tell which column has the puzzles. Any will do to count them.
    let any_column = ReadOptions {
        column: Some("1".to_owned()),
        ..options.plain()
    };
    let found = match file.peek(&options.plain()) {
        Err(error) if is_no_grids(&error) && file.fate == Fate::ReadIfRecords => {
            file.peek(&any_column)
        }
        found => found,
    };
    found.is_ok_and(|peek| {
        let leftovers = &peek.description.leftovers;
        peek.grids.is_empty()
            && peek.description.declared_count.unwrap_or(0) == 0
            && leftovers.warnings(&file.input.name).next().is_none()
    })
}

fn without_grids(file: &Found<'_>, options: &ReadOptions) -> Change {
    let (extension, start) = (data_extension(file.name()), file.start());
    let is_binary = is_binary(&extension);
    if is_binary && Signature::of(&start) == Signature::Text {
        let is_start_of = |known: &&[u8]| known.iter().zip(&start).all(|(own, other)| own == other);
        if !BINARY_STARTS.iter().any(is_start_of) {
            // Such as a game's own `scores.db`.
            return Some((Fate::Unread, "another format"));
        } else if !start.is_empty() {
            return None;
        }
    }
    let ungrouped = ReadOptions {
        group_by: None,
        ..options.clone()
    };
    match file.peek(&options.plain()) {
        Ok(peek) if has_grids(&peek) => None,
        _ if options.column.is_some() && file.peek(&ungrouped).is_ok() => None,
        Ok(peek) if may_have_grids(&peek) => Some((Fate::Doubtful, "no whole grids")),
        Err(error) if error.kind() == io::ErrorKind::Unsupported => {
            Some((Fate::Doubtful, "not read; check it alone to see why"))
        }
        // A template or a report that is still being written fails no run.
        Err(error) if !is_no_grids(&error) => {
            let may_be_other_data = !is_binary && extension != "opensudoku";
            (may_be_other_data && !start.is_empty() && !shows_grid(&start))
                .then_some((Fate::Doubtful, "unreadable"))
        }
        _ if is_binary => Some((Fate::Aside, "no grids")),
        _ => Some((Fate::Unread, "no grids")),
    }
}

/// That it opens is not enough. A table's only column is read as puzzles whatever it holds, and so
/// are images, embeddings of 256 numbers and a model's 81 ones.
fn has_grids(peek: &Peek) -> bool {
    let is_array = peek.description.format == InputFormat::Npz;
    let is_classic = peek.description.notation.shape.order() == 9;
    let has_other_name = (peek.description.puzzle_field.as_deref())
        .is_some_and(|name| name.contains(char::is_alphabetic) && !names::is_known(name));
    let is_evidence = |grid: &Option<Vec<u8>>| match grid {
        Some(cells) => !is_array || cells.iter().any(|&cell| cell > 1),
        None if is_array => is_classic && peek.grids.len() > 1,
        None => is_classic && peek.has_remains && !has_other_name,
    };
    peek.grids.is_empty() || peek.grids.iter().any(is_evidence)
}

fn may_have_grids(peek: &Peek) -> bool {
    let name = peek.description.puzzle_field.as_deref().unwrap_or_default();
    (peek.has_remains && peek.description.format != InputFormat::Npz)
        || ["puzzle", "puzzles"].contains(&&*name.to_ascii_lowercase())
}

fn shows_grid(text: &[u8]) -> bool {
    judge(Leftover::Heading(text), &Notation::classic()) == Outcome::Grids
}
