//! The one function that says what becomes of text that is not checked.
//!
//! A reader cannot discard text. It can only hand it over as a [`Leftover`].

use bumpalo::Bump;
use serde::{Deserialize, Serialize};

use super::clues::{count_clues, has_grid, has_odd_blanks, min_clues, other_cells, repeats};
use super::names::{self, Rank};
use super::sample::most;
use super::titles::{is_damaged_record, is_label, may_be_cells};
use crate::input::notation::{Notation, Style};
use crate::input::source::Signature;
use crate::input::text::{GAPS, Line, REMARK_STARTS, before_remark, is_null_word, lines, trim};
use crate::input::variant::{is_no_rule, is_region_map};

/// Files of data whose start does not show what they hold.
const UNSEEN_DATA: &str =
    "npz arrow feather h5 hdf5 mat avro orc duckdb xlsx tar tgz xz bz2 7z rar";

/// A README or a script may show this many grids as examples.
const MAX_EXAMPLES: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Leftover<'a> {
    /// A line where a record could stand: before the first one, or before a multi-line grid.
    Title {
        text: &'a [u8],
        /// The file has numbers there as a rule: ids, sizes or ratings.
        is_usual_number: bool,
    },
    /// Lines that cannot be records, or that are each a title and may together be a grid.
    Heading(&'a [u8]),
    /// A table's first row, if it has no name that is known, and has something of the rows below.
    DoubtfulHeader(&'a [u8]),
    /// `Grid 1`, with no rows before `Grid 2`.
    LoneTitle(&'a [u8]),
    /// With its `#`.
    Comment {
        text: &'a [u8],
        /// Without its `#`, it would be a whole row of a table.
        is_row: bool,
    },
    /// What follows the grids of a record. `checked` are those, as they were parsed.
    Remark {
        text: &'a [u8],
        checked: [&'a [u8]; 2],
    },
    /// The value of a field that has no role.
    Field {
        name: &'a str,
        text: &'a [u8],
        checked: [&'a [u8]; 2],
    },
    /// A file of a folder or an archive, with the start of its content. The notation is only a guess.
    File {
        name: &'a str,
        start: &'a [u8],
    },
    EmptyRow,
    RepeatedHeader,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    /// It could be a damaged record, so the reader must take it as one.
    Record,
    /// The warning `unchecked-grids`.
    Grids,
    /// The warning `unchecked-rules`.
    Rules,
    Note,
    /// An ordinary comment, remark or field.
    Ordinary,
}

pub(crate) fn judge(leftover: Leftover<'_>, notation: &Notation) -> Outcome {
    let warn_if = |is_data, otherwise| if is_data { Outcome::Grids } else { otherwise };
    match leftover {
        Leftover::Title { text, .. }
            if is_label(text, notation) && !has_grid(text, &[], notation) =>
        {
            Outcome::Note
        }
        Leftover::Title { text, .. } if is_damaged_record(text, notation) => Outcome::Record,
        Leftover::Title { text, .. } if announces_rules(text) => Outcome::Rules,
        Leftover::Title {
            text,
            is_usual_number,
        } => {
            let is_cells = !is_usual_number && may_be_cells(text, notation);
            warn_if(is_cells || has_grid(text, &[], notation), Outcome::Note)
        }
        Leftover::Heading(text) => warn_if(has_grid(text, &[], notation), Outcome::Ordinary),
        Leftover::DoubtfulHeader(_) | Leftover::LoneTitle(_) => Outcome::Grids,
        Leftover::Comment { text, .. } if has_hash_for_first_cell(text, notation) => {
            Outcome::Record
        }
        Leftover::Comment { is_row: true, .. } => Outcome::Grids,
        Leftover::Comment { text, .. } if is_commented_puzzle(text, notation) => Outcome::Note,
        Leftover::Comment { text, .. } => warn_if(has_grid(text, &[], notation), Outcome::Ordinary),
        Leftover::Remark { text, .. }
            if names::mentions_cages(text) || has_regions(text, notation) =>
        {
            Outcome::Rules
        }
        Leftover::Remark { text, checked } => {
            warn_if(has_grid(text, &checked, notation), Outcome::Ordinary)
        }
        Leftover::Field { text, checked, .. } if is_vacant(text) || checked.contains(&text) => {
            Outcome::Ordinary
        }
        // Every record may have one of these, so they are spared the look at their name.
        Leftover::Field {
            text: b"classic" | b"standard",
            ..
        } => Outcome::Ordinary,
        Leftover::Field { name, text, .. } if names::tells_of_rules(name, text) => Outcome::Rules,
        Leftover::Field { name, text, .. } if names::rules_field(name).is_some() => {
            match is_no_rule(text) {
                true => Outcome::Ordinary,
                false => Outcome::Rules,
            }
        }
        Leftover::Field {
            name,
            text,
            checked,
        } => warn_if(
            has_other_grid(text, &checked, notation)
                || is_named_for_grids(name, text, notation) && !repeats(text, &checked, notation),
            Outcome::Ordinary,
        ),
        Leftover::File { name, start } => {
            warn_if(is_data_file(name, start, notation), Outcome::Ordinary)
        }
        Leftover::EmptyRow | Leftover::RepeatedHeader => Outcome::Note,
    }
}

/// Whether a value is ordinary unless its name [is telling](names::is_telling). That is far
/// quicker to say than what a name means.
pub(crate) fn is_harmless(text: &[u8], checked: &[&[u8]], notation: &Notation) -> bool {
    !names::is_json_with_cages(text) && !has_other_grid(text, checked, notation)
}

fn has_other_grid(text: &[u8], checked: &[&[u8]], notation: &Notation) -> bool {
    has_grid(text, checked, notation)
        || has_odd_blanks(text, notation) && !repeats(text, checked, notation)
}

/// `label: "hard"` and `target: 3` have the names of grids too, so the value must bear it out.
fn is_named_for_grids(name: &str, text: &[u8], notation: &Notation) -> bool {
    let order = notation.shape.order();
    let is_cells = || {
        text.len() >= 16
            && (notation.cell_share(text) > 0.9 || count_clues(text, order) >= min_clues(order))
    };
    names::as_puzzle(name).min(names::as_solution(name)) == Rank::Exact
        || (names::is_known(name) && is_cells())
        || (names::grid_field(name).is_some_and(names::is_known)
            && notation.alphabet.value_of(text).is_some())
}

pub(super) fn is_vacant(text: &[u8]) -> bool {
    matches!(trim(text), b"" | b"[]" | b"{}") || is_null_word(text)
}

/// `|111222333...`, on a line that comes after the sample.
fn has_regions(remark: &[u8], notation: &Notation) -> bool {
    let count = notation.shape.cell_count();
    // A solution is as long, but none of its neighbours are equal.
    let is_map = |word: &[u8]| {
        word.len() == count && word.windows(2).any(|pair| pair[0] == pair[1]) && is_region_map(word)
    };
    remark.len() >= count
        && remark
            .split(|byte| REMARK_STARTS.contains(byte))
            .any(is_map)
}

/// `Variant: diagonal`, or `Cages:`.
fn announces_rules(title: &[u8]) -> bool {
    let title = String::from_utf8_lossy(title);
    title.split_once(':').is_some_and(|(name, value)| {
        name.eq_ignore_ascii_case("cages") || names::tells_of_rules(name, value.as_bytes())
    })
}

/// Whether a quarter of the file is cells.
fn is_data_file(name: &str, start: &[u8], notation: &Notation) -> bool {
    let cells = other_cells(start, &[], notation);
    let has_extension = |extensions| {
        name.rsplit_once('.')
            .is_some_and(|(_, own)| names::is_among(extensions, own))
    };
    let is_writing = name.contains("README") || has_extension("md rst py");
    let min_cells = notation.shape.cell_count() * if is_writing { MAX_EXAMPLES + 1 } else { 1 };
    // Grids of other orders show by their length.
    let is_grid = |line: Line<'_>| {
        let word = before_remark(line.content);
        [16, 36, 144, 256, 625].contains(&word.len())
            && notation.cell_share(word) >= if word.len() > 36 { 0.5 } else { 1.0 }
    };
    matches!(Signature::of(start), Signature::Parquet | Signature::Npy)
        || start.starts_with(b"SQLite")
        || name.ends_with(".tar.gz")
        || has_extension(UNSEEN_DATA)
        || cells.has_cells(min_cells.max(start.len() / 4))
        || most(lines(start), is_grid)
}

/// `#53..7....6`, with as many characters as a grid has cells.
fn has_hash_for_first_cell(text: &[u8], notation: &Notation) -> bool {
    let count = notation.shape.cell_count();
    if text.len() < count || count < 16 || !text.starts_with(b"#") {
        return false;
    }
    let (arena, mended) = (
        Bump::new(),
        [notation.alphabet.name(0).as_bytes(), &text[1..]].concat(),
    );
    let has_clues = |grid: &[u8]| {
        grid != notation.blank_grid() && notation.coding.decode(grid).iter().any(|&cell| cell > 0)
    };
    let is_spaced = text[1..].iter().filter(|byte| GAPS.contains(byte)).count() + 1 >= count;
    match is_spaced {
        true => notation.parse(&mended, Style::Separated, &arena),
        false => notation.parse(before_remark(&mended), Style::Plain, &arena),
    }
    .is_ok_and(has_clues)
}

/// A puzzle that was put aside, perhaps with its remark.
fn is_commented_puzzle(text: &[u8], notation: &Notation) -> bool {
    let marks = text.iter().take_while(|byte| b"#/".contains(byte)).count();
    let (text, arena) = (trim(&text[marks..]), Bump::new());
    let (cells, remark) = text.split_at(before_remark(text).len());
    text.len() >= notation.shape.cell_count()
        && (notation.parse(text, Style::Separated, &arena).is_ok()
            || (notation.parse(cells, Style::Plain, &arena).is_ok()
                && !has_grid(remark, &[], notation)))
}
