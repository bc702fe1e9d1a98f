//! The one function that says what becomes of text that is not checked.
//!
//! A reader cannot discard text. It can only hand it over as a [`Leftover`].

use bumpalo::Bump;
use serde::{Deserialize, Serialize};

use super::names::{self, Rank};
use super::sample::most;
use crate::input::notation::{Notation, Style, Traces};
use crate::input::source::Signature;
use crate::input::text::{Line, OWN_BLANKS, before_remark, characters, is_null_word, lines, trim};

/// What may stand between the cells of a row.
const GAPS: &[u8] = b" \t,;|[]()\"'";

/// What a field of rules holds where there are none.
const NO_RULES: [&str; 10] = [
    "", "0", "false", "no", "classic", "standard", "normal", "regular", "vanilla", "sudoku",
];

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
        Leftover::Title { text, .. } if is_cut_grid(text) => Outcome::Record,
        Leftover::Title {
            text,
            is_usual_number,
        } => {
            let is_cells =
                is_all_cells(text, notation) && !is_usual_number && !states_size(text, notation);
            warn_if(is_cells || has_grid(text, &[], notation), Outcome::Note)
        }
        Leftover::Heading(text) => warn_if(has_grid(text, &[], notation), Outcome::Ordinary),
        Leftover::DoubtfulHeader(_) => Outcome::Grids,
        Leftover::Comment { text, .. } if has_hash_for_first_cell(text, notation) => {
            Outcome::Record
        }
        Leftover::Comment { is_row: true, .. } => Outcome::Grids,
        Leftover::Comment { text, .. } if is_commented_puzzle(text, notation) => Outcome::Note,
        Leftover::Comment { text, .. } => warn_if(has_grid(text, &[], notation), Outcome::Ordinary),
        Leftover::Remark { text, checked } => {
            warn_if(has_grid(text, &checked, notation), Outcome::Ordinary)
        }
        Leftover::Field { text, checked, .. } if is_vacant(text) || checked.contains(&text) => {
            Outcome::Ordinary
        }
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
            has_grid(text, &checked, notation)
                || has_odd_blanks(text, notation) && !repeats(text, &checked, notation)
                || is_named_for_grids(name, text, notation) && !repeats(text, &checked, notation),
            Outcome::Ordinary,
        ),
        Leftover::File { start, .. } => warn_if(is_data_file(start, notation), Outcome::Ordinary),
        Leftover::EmptyRow | Leftover::RepeatedHeader => Outcome::Note,
    }
}

/// The cells in the text, without the copies of these grids.
pub(super) fn other_cells(text: &[u8], checked: &[&[u8]], notation: &Notation) -> Traces {
    let mut traces = Traces::find(text, notation.shape, &notation.alphabet);
    for grid in checked.iter().filter(|grid| !grid.is_empty()) {
        traces.remove(&notation.coding.decode(grid));
    }
    traces
}

/// Whether the text has a grid, or most of one, other than these.
pub(super) fn has_grid(text: &[u8], checked: &[&[u8]], notation: &Notation) -> bool {
    let min_length = Traces::min_length(notation.shape);
    // Most remarks are words, which this rules out many times faster.
    let is_no_letter = |byte: &u8| u32::from(!byte.is_ascii_alphabetic() | (byte | 0x20 == b'x'));
    let has_letters = notation.alphabet.coding().knows(b'A');
    text.len() >= min_length
        && (has_letters || text.iter().map(is_no_letter).sum::<u32>() as usize >= min_length)
        && other_cells(text, checked, notation).has_cells(min_length)
}

/// Whether the text has one of these grids, in any notation.
pub(super) fn repeats(text: &[u8], checked: &[&[u8]], notation: &Notation) -> bool {
    let spelled_out = |grid: &&[u8]| {
        let value = |mark| notation.alphabet.value_of(mark).unwrap_or(0);
        let cells: Vec<u8> = characters(text).map(value).collect();
        // A table's fields are trimmed, which takes off blanks that are spaces.
        let clues = |cells: &[u8]| {
            cells
                .iter()
                .position(|&cell| cell > 0)
                .zip(cells.iter().rposition(|&cell| cell > 0))
        };
        let grid = notation.coding.decode(grid);
        clues(&cells).map(|(first, last)| &cells[first..=last])
            == clues(&grid).map(|(first, last)| &grid[first..=last])
    };
    other_cells(text, checked, notation) != other_cells(text, &[], notation)
        || checked
            .iter()
            .filter(|grid| !grid.is_empty())
            .any(spelled_out)
}

/// Whether the text is symbols and one other mark, at the length of a grid: `53  7    6  195`...
pub(super) fn has_odd_blanks(text: &[u8], notation: &Notation) -> bool {
    let is_symbol = |mark: &[u8]| {
        notation
            .alphabet
            .value_of(mark)
            .is_some_and(|value| value > 0)
    };
    let lengths = Traces::min_length(notation.shape)..=notation.shape.cell_count() + 2;
    if text.len() < *lengths.start() || text.len() > 4 * lengths.end() {
        return false;
    }
    let marks: Vec<_> = characters(text).collect();
    let mut blanks = marks.iter().filter(|mark| !is_symbol(mark));
    lengths.contains(&marks.len())
        && blanks.next().is_some_and(|first| {
            notation.alphabet.value_of(first).is_none()
                && blanks.all(|mark| mark == first)
                && marks.windows(2).any(|pair| pair == [*first, *first])
        })
        && marks.iter().any(|mark| is_symbol(mark))
}

/// The numbers in the text that can be clues or their places, as in `r1c2=8` and `c5a3b7`.
pub(super) fn count_clues(text: &[u8], order: usize) -> usize {
    let is_hash = |word: &&[u8]| {
        word.len() > 8
            && word.contains(&b'0')
            && word
                .iter()
                .all(|byte| byte.is_ascii_hexdigit() || *byte == b'-')
    };
    let words = text
        .split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'-')
        .filter(|word| !is_hash(word));
    let numbers = words.flat_map(|word| word.split(|byte| !byte.is_ascii_digit()));
    let is_clue = |digits: &&[u8]| {
        let number = str::from_utf8(digits)
            .ok()
            .and_then(|digits| digits.parse::<usize>().ok());
        number.is_some_and(|number| (1..=order).contains(&number)) && digits[0] != b'0'
    };
    numbers.filter(is_clue).count()
}

/// About the fewest clues that a puzzle has: 17 at order 9.
pub(super) fn min_clues(order: usize) -> usize {
    (2 * order - 1).max(7)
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

fn is_no_rule(text: &[u8]) -> bool {
    let words = text.split(|byte| GAPS.contains(byte));
    words.clone().all(|word| {
        NO_RULES
            .iter()
            .any(|none| word.eq_ignore_ascii_case(none.as_bytes()))
    })
}

fn without_gaps(text: &[u8]) -> Vec<u8> {
    text.iter()
        .copied()
        .filter(|byte| !GAPS.contains(byte))
        .collect()
}

/// Whether the text is the start of a grid, and neither a number nor a date: `...9.42`, `53__7`,
/// `004300209`.
pub(crate) fn is_cut_grid(text: &[u8]) -> bool {
    let cells = without_gaps(text);
    let is_blank = |byte: &u8| *byte == b'.' || OWN_BLANKS.contains(byte);
    let blank = cells.iter().copied().find(is_blank);
    let is_cell = |byte: &u8| byte.is_ascii_digit() || Some(*byte) == blank;
    // `--- 2024 ---` and `*** 1 ***` are titles.
    let is_framed = cells.len() < text.len() && blank != Some(b'.');
    let has_blanks =
        cells.starts_with(b".") || cells.windows(2).any(|pair| pair.iter().all(is_blank));
    cells.iter().all(is_cell)
        && cells.iter().any(|byte| matches!(byte, b'1'..=b'9'))
        && ((has_blanks && !is_framed)
            || (cells.starts_with(b"0") && cells.len() > 8 && blank.is_none()))
}

/// Words are left out, though a large order has letters for its symbols.
fn is_all_cells(text: &[u8], notation: &Notation) -> bool {
    let cells = without_gaps(text);
    notation.cell_share(&cells) == 1.0 && !cells.iter().all(u8::is_ascii_alphabetic)
}

/// A README may show a grid too, but is not a quarter cells.
fn is_data_file(start: &[u8], notation: &Notation) -> bool {
    let cells = other_cells(start, &[], notation);
    // Grids of other orders show by their length.
    let is_grid = |line: Line<'_>| {
        let word = before_remark(line.content);
        [16, 36, 144, 256, 625].contains(&word.len())
            && notation.cell_share(word) >= if word.len() > 36 { 0.5 } else { 1.0 }
    };
    matches!(Signature::of(start), Signature::Parquet | Signature::Npy)
        || cells.has_cells(notation.shape.cell_count().max(start.len() / 4))
        || most(lines(start), is_grid)
}

/// `9`, `3 3` or `81`.
fn states_size(text: &[u8], notation: &Notation) -> bool {
    let (shape, (rows, columns)) = (
        notation.shape,
        notation.shape.box_size().unwrap_or_default(),
    );
    let sizes = [shape.order(), shape.cell_count(), rows, columns].map(|size| size.to_string());
    let mut numbers = text
        .split(|byte| GAPS.contains(byte))
        .filter(|word| !word.is_empty());
    numbers.all(|number| sizes.iter().any(|size| size.as_bytes() == number))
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
