//! Cuts a grid that is written with separators into rows and cells, whatever its symbols.

use crate::grid::parse_integer;
use crate::input::text::{character_count, characters, first_line, is_cell_mark, lines, trim};

/// `255 x 255` and a line end.
const MAX_SIZE_LINE: usize = 11;

/// The rows of a grid in one field: `[[1, 2], [2, 1]]`, `12/21`, `12\21`, `1 2; 2 1` or a row a line.
pub(crate) fn rows(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = match text {
        [b'"', list @ .., b'"'] if matches!(list, [b'[' | b'(', ..]) => list,
        _ => text,
    };
    let text = without_size_line(text);
    let is_list = matches!(text, [b'[' | b'(', ..]);
    let by_semicolon = text.contains(&b' ') || text.contains(&b',');
    let is_break = move |&byte: &u8| match byte {
        b']' | b')' => is_list,
        b'\n' | b'\r' | b'/' | b'\\' => !is_list,
        b';' => !is_list && by_semicolon,
        _ => false,
    };
    let rows = text.split(is_break).map(move |row| match is_list {
        true => trim(trim(row).strip_prefix(b",").unwrap_or(row)),
        false => row,
    });
    rows.filter(|row| !row.iter().all(|&byte| byte == b' '))
}

/// Drops `9`, `9 9`, `9x9` or `3 3` from above rows of nine cells.
fn without_size_line(text: &[u8]) -> &[u8] {
    let line = first_line(&text[..text.len().min(MAX_SIZE_LINE)]);
    if !line.has_end() {
        return text;
    }
    let parts = line.content.split(|byte| b" x,".contains(byte));
    let numbers: Vec<_> = parts
        .filter(|part| !part.is_empty())
        .map(parse_integer)
        .collect();
    let rest = &text[line.raw.len()..];
    let rows_below = || {
        (lines(rest).map(|line| trim(line.content)))
            .filter(|row| !is_rule(row) || row.starts_with(b"- "))
    };
    let Some(row) = rows_below().next() else {
        return text;
    };
    let mut tokens = Vec::new();
    split_row(row, &mut tokens);
    let widths = [
        tokens.len(),
        tokens.iter().map(|token| character_count(token)).sum(),
    ];
    let is_width = |order: i64| order > 2 && widths.contains(&(order as usize));
    let has_cells = line
        .content
        .iter()
        .filter(|&&byte| is_cell_mark(byte))
        .count()
        == widths[1];
    let row_count = || rows_below().filter(|row| !row.is_empty()).count() + 1;
    match numbers[..] {
        // `2xxxx3` is a row, if the grid would be one short without it.
        _ if has_cells && row_count() == widths[1] => text,
        [Some(order)] if is_width(order) && line.content.len() < row.len() => rest,
        [Some(rows @ 2..), Some(columns @ 2..)]
            if (rows == columns && is_width(rows)) || is_width(rows * columns) =>
        {
            rest
        }
        _ => text,
    }
}

enum Kind {
    Cell,
    /// Ends a cell, and says nothing more.
    Space,
    /// Ends a cell, even an empty one.
    Separator,
    /// Part of a drawn frame.
    Bar,
}

/// The kind and length of the character at the start.
#[inline(always)]
fn classify(text: &[u8], tab_separates: bool) -> (Kind, usize) {
    match text {
        [b',' | b';', ..] => (Kind::Separator, 1),
        [b'\t', ..] if tab_separates => (Kind::Separator, 1),
        [
            b' ' | b'\t' | b'\n' | b'\r' | b'"' | b'\'' | b'[' | b']' | b'(' | b')',
            ..,
        ] => (Kind::Space, 1),
        [b'|' | b'!', ..] => (Kind::Bar, 1),
        [0xC2, 0xA0, ..] => (Kind::Space, 2),
        [0xEF, 0xBB, 0xBF, ..] => (Kind::Space, 3),
        // The box-drawing block, U+2500 to U+257F.
        [0xE2, 0x94 | 0x95, _, ..] => (Kind::Bar, 3),
        _ => (Kind::Cell, 1),
    }
}

/// Replaces `tokens` by a row's tokens. An empty cell is an empty token.
pub(crate) fn split_row<'a>(row: &'a [u8], tokens: &mut Vec<&'a [u8]>) {
    tokens.clear();
    let has_punctuation = memchr::memchr2(b',', b';', row).is_some();
    // Tabs that only indent or trail a spaced row separate nothing.
    let tab_separates = !has_punctuation && row.contains(&b'\t') && !trim(row).contains(&b' ');
    let (mut is_separated, mut is_open, mut last_bar_end) = (false, true, None);
    let mut position = 0;
    while position < row.len() {
        let start = position;
        let (kind, length) = classify(&row[start..], tab_separates);
        position += length;
        match kind {
            Kind::Space => {}
            Kind::Separator => {
                tokens.extend(is_open.then_some(&row[..0]));
                (is_separated, is_open, last_bar_end) = (true, true, None);
            }
            Kind::Bar => {
                tokens.extend(last_bar_end.filter(|&end| end < start).map(|_| &row[..0]));
                (is_open, last_bar_end) = (false, Some(position));
            }
            Kind::Cell => {
                while position < row.len()
                    && matches!(classify(&row[position..], false).0, Kind::Cell)
                {
                    position += 1;
                }
                tokens.push(empty_if_missing(&row[start..position]));
                (is_open, last_bar_end) = (false, None);
            }
        }
    }
    tokens.extend((is_separated && is_open).then_some(&row[..0]));
}

/// A cell that a program has written as missing is an empty one, and so a blank.
#[inline(always)]
pub(crate) fn empty_if_missing(cell: &[u8]) -> &[u8] {
    match cell {
        b"null" | b"None" | b"nan" | b"NaN" => &[],
        _ => cell,
    }
}

/// The characters in each token, if all have as many, as in `530 070 000`.
pub(crate) fn group_length(tokens: &[&[u8]]) -> Option<usize> {
    let length = character_count(tokens.first()?);
    (length > 1 && tokens.iter().all(|token| character_count(token) == length)).then_some(length)
}

/// Makes each character a token.
pub(crate) fn split_groups(tokens: &mut Vec<&[u8]>) {
    *tokens = tokens.iter().flat_map(|group| characters(group)).collect();
}

/// Whether a trimmed line is only drawn: `------+------`, `╠═══╪═══╣`, `*-----------*`.
pub(crate) fn is_rule(line: &[u8]) -> bool {
    let is_stroke = |mark: &[u8]| {
        matches!(
            mark,
            [b'-' | b'=' | b'~' | b'+'] | [0xE2, 0x94 | 0x95, _] | [0xE2, 0x80, 0x93 | 0x94]
        )
    };
    let is_joint = |mark: &[u8]| {
        matches!(
            mark,
            [b'|' | b'!' | b'*' | b'.' | b':' | b'\'' | b' ' | b'\t' | b',' | b';' | b'_' | b'"']
        )
    };
    let mut strokes = 0;
    let mut blanks = 0;
    for mark in characters(line) {
        match mark {
            _ if is_stroke(mark) => strokes += 1,
            b"." => blanks += 1,
            _ if is_joint(mark) => {}
            _ => return false,
        }
    }
    strokes > blanks
        || (blanks == 0
            && line.len() > 2
            && line
                .iter()
                .all(|&byte| byte == line[0] && b"*_".contains(&byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens_of(row: &str) -> String {
        let mut tokens = Vec::new();
        split_row(row.as_bytes(), &mut tokens);
        String::from_utf8(tokens.join(&b'/')).unwrap()
    }

    #[test]
    fn separators_keep_empty_cells_and_frames_do_not_add_any() {
        for (row, expected) in [
            (",2,,4,", "/2//4/"),
            ("\t2\t\t4", "/2//4"),
            ("\t1 2 3\t", "1/2/3"),
            ("| 1 . | 10 -1 |", "1/./10/-1"),
            ("║ 1 │   ║ 3 ║", "1//3"),
            ("1,2,|,3,4", "1/2/3/4"),
            ("[\"1\", \"\", null, '4'", "1///4"),
            ("12.|.34", "12./.34"),
        ] {
            assert_eq!(tokens_of(row), expected, "{row:?}");
        }
    }

    #[test]
    fn a_first_row_is_no_size_line() {
        assert_eq!(rows(b"2xx2\n1234\n1234\n1234").count(), 4);
        assert_eq!(rows(b"2x2\n1234\n1234\n1234\n1234").count(), 4);
        assert_eq!(rows(b"3x3\n123\n123\n123").count(), 3);
    }

    #[test]
    fn a_row_of_blanks_is_no_rule() {
        assert!(
            [
                "---+---",
                ".-----.-----.",
                "╠══╪══╣",
                "*---*",
                "- - -",
                "*****"
            ]
            .iter()
            .all(|line| is_rule(line.as_bytes()))
        );
        assert!(
            !["....", "│ . . │ . . │", "-1 -1", "|..|..|"]
                .iter()
                .any(|line| is_rule(line.as_bytes()))
        );
    }
}
