//! Grids as apps wrap them: in a link, a game id or a line of a library.
//!
//! ```text
//! https://example.org/play?bd=530070000...    a link
//! 3x3:5_3b7d6b1_9_5...                        Simon Tatham's Solo: a to z are runs of blanks
//! :0000:x:53+4.7....:::                       HoDoKu: + marks a digit that a solver has placed
//! ```

use crate::grid::MAX_ORDER;
use crate::input::text::{OWN_BLANKS, is_cell_mark};
use crate::input::variant::solo::{self, Variant};

/// Fewer cells than this in a link are a page number.
const MIN_CELLS: usize = 3;

const MIN_SMALL_GRID: usize = 16;

/// Two parts of a link that are as long as this are both grids, even if they differ in length.
const MIN_SECOND_GRID: usize = 36;

pub(crate) struct Wrapped<'a> {
    pub cells: Vec<&'a [u8]>,
    /// Rows and columns, where the text states them.
    pub box_size: Option<(usize, usize)>,
    /// Some of the cells are no clues, but a solver's.
    pub has_placed: bool,
    pub variant: Variant<'a>,
    /// What follows it.
    pub remark: &'a [u8],
}

impl<'a> Wrapped<'a> {
    /// The text is trimmed. Its cells may be too few, or no symbols.
    pub fn read(text: &'a [u8]) -> Option<Self> {
        let split = || {
            text.split_at(
                text.iter()
                    .position(u8::is_ascii_whitespace)
                    .unwrap_or(text.len()),
            )
        };
        let (wrapped, remark) = match text {
            [b':', ..] => return Self::library_line(text),
            [b'h' | b'w', ..] => (Self::link(split().0)?, split().1),
            _ if text.iter().take(16).any(|&byte| byte == b':') => {
                (Self::game_id(split().0, b":")?, split().1)
            }
            _ => return None,
        };
        Some(Self { remark, ..wrapped })
    }

    /// The cells within the text that they were read from, if it has them side by side, and once.
    pub fn cells_in_place(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        let cells = self.cells.concat();
        let mut copies = memchr::memmem::find_iter(text, &cells);
        let place = &text[copies.next().filter(|_| copies.next().is_none())?..][..cells.len()];
        let is_there =
            |(cell, byte): (&&[u8], &u8)| std::ptr::eq(*cell, std::slice::from_ref(byte));
        self.cells.iter().zip(place).all(is_there).then_some(place)
    }

    fn of_cells(cells: impl Iterator<Item = &'a [u8]>) -> Self {
        Self {
            cells: cells.take(MAX_ORDER * MAX_ORDER + 1).collect(),
            box_size: None,
            has_placed: false,
            variant: Variant::default(),
            remark: &[],
        }
    }

    /// `:technique:candidates:cells:`, and then the candidates that the technique removes.
    fn library_line(text: &'a [u8]) -> Option<Self> {
        let mut fields = text[1..].splitn(4, |&byte| byte == b':');
        let (technique, _, cells) = (fields.next()?, fields.next()?, fields.next()?);
        technique
            .get(..4)
            .filter(|code| code.iter().all(u8::is_ascii_digit))?;
        let remark = fields.next().unwrap_or_default();
        // A second line has joined this one, and so is part of its cells.
        let has_more = remark.split(|&byte| byte == b':').any(|field| {
            field.len() >= MIN_SMALL_GRID && field.iter().all(|byte| b".+0123456789".contains(byte))
        });
        let cells = if has_more { text } else { cells };
        let is_sign = |place: usize| matches!(cells[place..], [b'+', b'1'..=b'9', ..]);
        let places = (0..cells.len()).filter(|&place| !is_sign(place));
        Some(Self {
            has_placed: (0..cells.len()).any(is_sign),
            remark: &remark[remark
                .iter()
                .position(|byte| !b"0123456789: ".contains(byte))
                .unwrap_or(remark.len())..],
            ..Self::of_cells(places.map(|place| &cells[place..=place]))
        })
    }

    fn link(text: &'a [u8]) -> Option<Self> {
        let rest = [&b"https://"[..], b"http://", b"www."]
            .iter()
            .find_map(|start| text.strip_prefix(*start))?;
        let parts = || rest.split(|byte| b"/?&=#".contains(byte)).skip(1);
        let game = parts()
            .find_map(|part| Self::game_id(part, b":").or_else(|| Self::game_id(part, b"%3A")));
        let is_cell = |byte: &&u8| {
            byte.is_ascii_digit()
                || byte.is_ascii_uppercase()
                || **byte == b'.'
                || OWN_BLANKS.contains(byte)
        };
        let grids = parts().filter(|part| {
            part.len() >= MIN_CELLS
                && !part.iter().all(u8::is_ascii_alphabetic)
                && part.iter().filter(is_cell).count() * 5 >= part.len() * 4
        });
        game.or_else(|| {
            let longest = grids.clone().max_by_key(|part| part.len())?;
            let second = longest.len().clamp(MIN_SMALL_GRID, MIN_SECOND_GRID);
            let is_alone = (grids.clone()).all(|part| part == longest || part.len() < second);
            is_alone.then(|| Self::of_cells(longest.chunks(1)))
        })
    }

    /// `3x3`, `2x3x` for diagonals, `9j` for a jigsaw or `3x3k` for a killer; a colon; the cells.
    fn game_id(text: &'a [u8], colon: &[u8]) -> Option<Self> {
        let end = memchr::memmem::find(text, colon)?;
        let (parameters, rest) = (
            str::from_utf8(&text[..end]).ok()?,
            &text[end + colon.len()..],
        );
        let (size, flags) = parameters.split_at(parameters.trim_end_matches(['x', 'j', 'k']).len());
        let number = |text: &str| {
            text.parse::<u8>()
                .ok()
                .filter(|&number| number > 1)
                .map(usize::from)
        };
        let box_size = match size.split_once('x') {
            Some((rows, columns)) => Some((number(rows)?, number(columns)?)),
            None => number(size).filter(|_| flags.contains('j')).map(|_| None)?,
        };
        let mut parts = rest.splitn(2, |&byte| byte == b',' && !flags.is_empty());
        let (clues, parts) = (parts.next()?, parts.next().unwrap_or_default());
        // `9x9:53..7` is a size and a plain grid.
        if flags.is_empty()
            && clues
                .iter()
                .all(|&byte| is_cell_mark(byte) && !byte.is_ascii_lowercase() && byte != b'_')
        {
            return None;
        }
        Some(Self {
            box_size,
            variant: Variant { flags, parts },
            ..Self::of_cells(solo::cells(clues))
        })
    }
}
