//! What shows that a line which stands where a title may is the remains of a record.

use super::clues::{has_odd_blanks, min_clues};
use crate::input::limits::MAX_NUMBER_LENGTH;
use crate::input::notation::{Notation, is_spreadsheet_number};
use crate::input::text::{
    GAPS, OWN_BLANKS, before_comment, characters, is_null_word, is_spreadsheet_error, trim, words,
};

/// What parts a grid from the rest of its row. A space also parts the words of a title.
const SEPARATORS: &[u8] = b",;\t";

/// Fewer numbers in a row than this are a count, a range or a size.
const MIN_RUN: usize = 3;

/// `Grid 17`. A file may have one for each grid, and they need no closer look.
pub(super) fn is_label(text: &[u8], notation: &Notation) -> bool {
    let letters = text
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count();
    let is_no_cell =
        |letter: &u8| !notation.alphabet.coding().knows(*letter) && !OWN_BLANKS.contains(letter);
    let (word, number) = (&text[..letters], trim(&text[letters..]));
    word.iter().any(is_no_cell)
        && !is_null_word(text)
        && number.len() <= MAX_NUMBER_LENGTH
        && number.iter().all(u8::is_ascii_digit)
}

/// Whether no title looks like this: `6.3..19,easy`, `p1,5,.,3` or `53  7    6  195    98    6 8`...
pub(super) fn is_damaged_record(text: &[u8], notation: &Notation) -> bool {
    let has_clues = |run: &Vec<&[u8]>| {
        let clues = run
            .concat()
            .into_iter()
            .filter(|&byte| is_clue(byte, notation));
        match clues.count() {
            0 => false,
            count => run.contains(&&b"."[..]) || count >= min_clues(notation.shape.order()),
        }
    };
    // `...G.2.` has letters for its symbols.
    let is_cut = |text: &[u8]| {
        is_cut_grid(text)
            || (text.starts_with(b"..")
                && notation.cell_share(text) == 1.0
                && text.iter().any(|&byte| is_clue(byte, notation)))
    };
    let is_lost = |text: &[u8]| {
        is_null_word(text) || is_spreadsheet_error(text) || is_spreadsheet_number(text)
    };
    let unquoted = text
        .strip_prefix(b"\"")
        .and_then(|rest| rest.strip_suffix(b"\""))
        .unwrap_or(text);
    is_cut(trim(before_comment(text)))
        || is_lost(text)
        || is_lost(unquoted)
        || fields(text).next().is_some_and(is_cut)
        || words(text).any(|word| has_odd_blanks(word, notation))
        || runs(text, notation).iter().any(has_clues)
}

/// Whether it may be a title or cells: `6.3`, `5 3 0 0`, `║ 2 ║` or `3.4;easy`.
pub(super) fn may_be_cells(text: &[u8], notation: &Notation) -> bool {
    // Words are left out, though a large order has letters for its symbols.
    let is_cells = |text: &[u8]| {
        let cells = without_gaps(text);
        // A date or a version, since no file has both for its blanks: `15.03.2024`.
        let has_two_blanks =
            cells.contains(&b'.') && cells.contains(&b'0') && !is_clue(b'0', notation);
        !has_two_blanks
            && (notation.cell_share(&cells) == 1.0 || is_number(&cells))
            && (cells.len() == 1 || !cells.iter().all(u8::is_ascii_alphabetic))
    };
    let is_row = |run: &Vec<&[u8]>| {
        run.iter().filter(|word| word.len() == 1).count() >= notation.shape.order()
    };
    // In `17,000 puzzles` the comma is no separator.
    let starts_row = match fields(text).take(2).collect::<Vec<_>>()[..] {
        [first, [next, ..]] => is_cells(first) && !next.is_ascii_digit(),
        _ => false,
    };
    is_cells(text) || starts_row || runs(text, notation).iter().any(is_row)
}

/// Whether the text is the start of a grid, and neither a number nor a date: `...9.42`, `53__7`,
/// `004300209`.
pub(crate) fn is_cut_grid(text: &[u8]) -> bool {
    let is_blank = |byte: &u8| *byte == b'.' || OWN_BLANKS.contains(byte);
    if text
        .iter()
        .any(|byte| byte.is_ascii_alphabetic() && !is_blank(byte))
    {
        return false;
    }
    let cells = without_gaps(text);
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

/// `9`, `3 3` or `81`.
pub(crate) fn states_size(text: &[u8], notation: &Notation) -> bool {
    let shape = notation.shape;
    let (rows, columns) = shape.box_size().unwrap_or_default();
    let sizes = [shape.order(), shape.cell_count(), rows, columns].map(|size| size.to_string());
    words(text).all(|number| sizes.iter().any(|size| size.as_bytes() == number))
}

fn fields(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| SEPARATORS.contains(byte)).map(trim)
}

fn is_number(word: &[u8]) -> bool {
    word.iter()
        .all(|&byte| byte.is_ascii_digit() || byte == b'.')
}

fn is_clue(byte: u8, notation: &Notation) -> bool {
    notation
        .alphabet
        .value_of(&[byte])
        .is_some_and(|value| value > 0)
}

/// The words that are numbers or cells, where several follow each other.
fn runs<'a>(text: &'a [u8], notation: &Notation) -> Vec<Vec<&'a [u8]>> {
    let words: Vec<_> = words(text).collect();
    let runs = words.split(|word| !is_number(word) && notation.cell_share(word) < 1.0);
    runs.filter(|run| run.len() >= MIN_RUN)
        .map(<[_]>::to_vec)
        .collect()
}

/// Also without the lines of a drawn frame.
fn without_gaps(text: &[u8]) -> Vec<u8> {
    let is_gap = |mark: &&[u8]| matches!(mark, [0xE2, 0x94 | 0x95, _]) || GAPS.contains(&mark[0]);
    characters(text)
        .filter(|mark| !is_gap(mark))
        .flatten()
        .copied()
        .collect()
}
