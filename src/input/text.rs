//! Lines and white space, in bytes that need not be UTF-8.

pub(super) const BOM: &[u8] = b"\xEF\xBB\xBF";

/// The marks that are blank only in a file that uses them so.
pub(super) const OWN_BLANKS: &[u8] = b"_*-?xX";

/// What may stand between the cells and a remark.
pub(crate) const REMARK_STARTS: [u8; 7] = *b" \t#;,:|";

/// What may stand between the cells of a row.
pub(super) const GAPS: &[u8] = b" \t,;|[]()\"'";

const NO_BREAK_SPACE: &[u8] = b"\xC2\xA0";

/// What follows `#` where a spreadsheet has put an error in place of a value. That is no comment.
const SPREADSHEET_ERRORS: [&[u8]; 7] = [
    b"N/A", b"NUM!", b"VALUE!", b"REF!", b"DIV/0!", b"NAME?", b"NULL!",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

/// One physical line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// Without the line end.
    pub content: &'a [u8],
    /// With it.
    pub raw: &'a [u8],
}

impl Line<'_> {
    pub fn has_end(&self) -> bool {
        self.raw.len() > self.content.len()
    }
}

/// The length of the LF, CRLF or CR at the start, or 0.
#[inline(always)]
pub(super) fn line_end_length(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] => 2,
        [b'\n' | b'\r', ..] => 1,
        _ => 0,
    }
}

#[inline]
pub(super) fn first_line(text: &[u8]) -> Line<'_> {
    let end = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
    Line {
        content: &text[..end],
        raw: &text[..end + line_end_length(&text[end..])],
    }
}

pub(super) fn lines(mut text: &[u8]) -> impl Iterator<Item = Line<'_>> + Clone {
    std::iter::from_fn(move || {
        let line = first_line(text);
        text = &text[line.raw.len()..];
        (!line.raw.is_empty()).then_some(line)
    })
}

/// The lines that are surely whole, though more text follows. A last CR may be half of a CRLF.
pub(super) fn whole_lines(text: &[u8]) -> &[u8] {
    let sure = text.strip_suffix(b"\r").unwrap_or(text);
    &text[..memchr::memrchr2(b'\n', b'\r', sure).map_or(0, |end| end + 1)]
}

pub(super) fn count_line_ends(text: &[u8]) -> u64 {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text);
    ends.filter(|&end| line_end_length(&text[end..]) == 1)
        .count() as u64
}

/// Also drops the byte-order marks and DOS end marks that joining files leaves behind.
#[inline]
pub(super) fn trim(mut text: &[u8]) -> &[u8] {
    loop {
        text = text.trim_ascii();
        let rest = (text.strip_prefix(BOM))
            .or_else(|| text.strip_prefix(NO_BREAK_SPACE))
            .or_else(|| text.strip_suffix(NO_BREAK_SPACE));
        match rest {
            Some(rest) => text = rest,
            None if text == b"\x1A" => return &[],
            None => return text,
        }
    }
}

/// What stands between [`GAPS`].
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| GAPS.contains(byte))
        .filter(|word| !word.is_empty())
}

#[inline]
pub(crate) fn without_line_end(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// A remark without what sets it off from the cells.
pub(super) fn bare_remark(remark: &[u8]) -> &[u8] {
    let marks = remark
        .iter()
        .take_while(|byte| REMARK_STARTS.contains(byte));
    trim(&remark[marks.count()..])
}

/// A plain line's first word, which is its cells unless it is damaged.
pub(super) fn before_remark(line: &[u8]) -> &[u8] {
    match is_digits_and_dots(line) {
        true => line,
        false => (line.split(|byte| REMARK_STARTS.contains(byte)).next()).unwrap_or(line),
    }
}

/// A line of separated cells, where only `#` can start a remark. At the start it is a bad symbol.
pub(super) fn before_comment(line: &[u8]) -> &[u8] {
    &line[..memchr::memchr_iter(b'#', line)
        .find(|&place| place > 0)
        .unwrap_or(line.len())]
}

/// Whether a trimmed line is a code fence, as text copied from a chat or a forum has.
pub(super) fn is_fence(line: &[u8]) -> bool {
    line.strip_prefix(b"```")
        .is_some_and(|tag| tag.len() <= 12 && tag.iter().all(u8::is_ascii_alphabetic))
        || line.eq_ignore_ascii_case(b"[code]")
        || line.eq_ignore_ascii_case(b"[/code]")
}

/// Whether a trimmed line is one of the statistics and steps that qqwing prints between grids.
fn is_qqwing_remark(line: &[u8]) -> bool {
    let starts = |text: &[u8], starts: &[&str]| {
        starts
            .iter()
            .any(|start| text.starts_with(start.as_bytes()))
    };
    let has_cells = || {
        line.windows(13)
            .any(|part| part.iter().all(|byte| matches!(byte, b'.' | b'0'..=b'9')))
    };
    let is_remark = match line.iter().take(10).position(|byte| !byte.is_ascii_digit()) {
        Some(0) => starts(
            line,
            &[
                "Number of ",
                "Difficulty: ",
                "Time: ",
                "The solution to the puzzle is unique",
            ],
        ),
        Some(digits) => starts(
            &line[digits..],
            &[
                ". Round: ",
                " puzzle generated in ",
                " puzzles generated in ",
                " puzzle solved in ",
                " puzzles solved in ",
            ],
        ),
        None => false,
    };
    is_remark && !has_cells()
}

/// Whether trimmed text is what programs write for a missing value. That is a record, and no title.
pub(super) fn is_null_word(text: &[u8]) -> bool {
    ["\"\"", "null", "none", "nan", "na", "n/a"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether a line is what is left of a record and can be no title: zeroed by a crash, or typed in
/// the digits of another script.
pub(super) fn is_garbled_record(line: &[u8]) -> bool {
    let is_numerals = |text: &str| {
        let numerals = text
            .chars()
            .filter(|mark| !mark.is_ascii() && mark.is_numeric())
            .count();
        numerals > 0 && !text.contains(char::is_alphabetic)
    };
    line.contains(&0) || (!line.is_ascii() && str::from_utf8(line).is_ok_and(is_numerals))
}

pub(super) fn is_spreadsheet_error(text: &[u8]) -> bool {
    text.strip_prefix(b"#").is_some_and(|rest| {
        SPREADSHEET_ERRORS
            .iter()
            .any(|error| rest.starts_with(error))
    })
}

/// Whether a trimmed line is blank, a comment or a program's decoration.
#[inline]
pub(super) fn is_filler(line: &[u8]) -> bool {
    match line {
        [] => true,
        [b'#', ..] => !is_spreadsheet_error(line),
        _ => !is_digits_and_dots(line) && (is_fence(line) || is_qqwing_remark(line)),
    }
}

/// Whether a byte can be a cell of a grid without separators, whatever its symbols.
#[inline]
pub(super) fn is_cell_mark(byte: u8) -> bool {
    // A table, since branches on clues and blanks would be mispredicted.
    static MARKS: [bool; 256] = {
        let (mut marks, mut index) = ([false; 256], 0);
        while index < marks.len() {
            let byte = index as u8;
            marks[index] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'*' | b'-' | b'?');
            index += 1;
        }
        marks
    };
    MARKS[usize::from(byte)]
}

/// Whether the text has nothing but digits and dots, as most grids do. A few vector steps tell.
#[inline]
pub(super) fn is_digits_and_dots(text: &[u8]) -> bool {
    let are_all = |bytes: &[u8]| {
        let is_cell = |&byte: &u8| byte.is_ascii_digit() | (byte == b'.');
        bytes.iter().fold(true, |all, byte| all & is_cell(byte))
    };
    let (blocks, rest) = text.as_chunks::<16>();
    blocks.iter().all(|block| are_all(block)) && are_all(rest)
}

/// Each character's bytes. A byte that is not UTF-8 is a character of its own.
pub(super) fn characters(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        let length = match *text.first()? {
            0..0xC2 => 1,
            lead => {
                let length = lead.leading_ones() as usize;
                if text
                    .get(..length)
                    .is_some_and(|bytes| str::from_utf8(bytes).is_ok())
                {
                    length
                } else {
                    1
                }
            }
        };
        text.split_off(..length)
    })
}

#[inline]
pub(super) fn character_count(text: &[u8]) -> usize {
    // `is_ascii` takes up to 31 last bytes one by one.
    if text.iter().fold(0, |all, byte| all | byte).is_ascii() {
        text.len()
    } else {
        characters(text).count()
    }
}

/// Whether a word is one of those between the spaces of `names`, in any letter case.
pub(crate) fn is_among(names: &str, word: &(impl AsRef<[u8]> + ?Sized)) -> bool {
    // As bytes, since `str::split` is slow on short words, and XML asks for each element.
    let mut known = names.as_bytes().split(|&byte| byte == b' ');
    known.any(|known| known.eq_ignore_ascii_case(word.as_ref()))
}

/// Whether the text has three words, and lower-case letters.
pub(super) fn is_prose(text: &[u8]) -> bool {
    let mut words = text
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty());
    // A float may have an `e`.
    let is_letters = |pair: &[u8]| {
        pair.iter()
            .all(|byte| byte.is_ascii_lowercase() || !byte.is_ascii())
    };
    words.nth(2).is_some() && text.windows(2).any(is_letters)
}
