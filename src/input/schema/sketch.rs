//! What a piece of text looks like, before its order and symbols are known.

use super::cells::MIN_CELLS;
use crate::grid::{Alphabet, Kind, MAX_ORDER, parse_integer, parse_symbols, square_side};
use crate::input::limits::{MAX_NUMBER_LENGTH, MAX_RECORD_BYTES};
use crate::input::notation::tokens::{group_length, is_rule, rows, split_groups, split_row};
use crate::input::notation::{Style, Wrapped, is_spreadsheet_number, without_text_guard};
use crate::input::options::ReadOptions;
use crate::input::text::{OWN_BLANKS, characters, is_cell_mark, is_digits_and_dots, trim, words};
use crate::input::variant::marks;

/// The rank of a token that is no cell at any order.
const NO_CELL: usize = MAX_ORDER + 1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sketch {
    pub style: Style,
    pub cells: usize,
    pub blanks: usize,
    /// The lowest order at which nearly all cells are symbols or blanks.
    pub needs: usize,
    /// The highest rank of a symbol; 0 if there is none.
    pub top: usize,
    pub is_number: bool,
}

impl Sketch {
    /// The order, if the text is a grid.
    pub fn order(&self) -> Option<usize> {
        square_side(self.cells)
            .filter(|&order| (self.needs.max(1)..=MAX_ORDER).contains(&order) && !self.is_number)
    }

    /// Whether the text is a grid of this order, or what damage has left of one.
    pub fn is_near(&self, order: usize) -> bool {
        self.is_number
            || (self.cells.abs_diff(order * order) * 4 <= order * order && self.needs <= order)
    }

    /// Whether the text is more than half of a grid of this order.
    pub fn is_most_of(&self, order: usize) -> bool {
        self.is_grid_like()
            && self.needs <= order
            && (self.cells * 2 > order * order && self.cells <= order * order)
    }

    /// Whether the text is a grid without blanks. As many zeros as the order may be a symbol.
    pub fn is_full(&self, order: usize) -> bool {
        self.blanks == 0 || (self.blanks == order && self.top < order)
    }

    /// Whether the text is a grid of some order, or what damage has left of one.
    pub fn is_grid_like(&self) -> bool {
        self.is_number
            || (self.cells > MAX_NUMBER_LENGTH && self.needs <= (self.cells.isqrt() + 1).max(9))
    }
}

/// Makes sketches with what the options say about symbols.
#[derive(Default)]
pub(crate) struct Sketcher {
    symbols: Option<Alphabet>,
    blank: Option<Vec<u8>>,
    /// Below order 4, ids and ratings look like grids, so those orders must be asked for.
    pub min_order: usize,
    /// Where the options give it.
    pub order: Option<usize>,
    /// Whether prose may stand for a grid.
    pub reads_prose: bool,
}

impl Sketcher {
    pub fn new(options: &ReadOptions) -> Self {
        let grid = &options.grid;
        let names = grid
            .symbols
            .as_deref()
            .filter(|_| !grid.is_mixed)
            .and_then(|symbols| parse_symbols(symbols).ok());
        Self {
            symbols: names.and_then(|names| Alphabet::new(names, grid.blank.as_deref()).ok()),
            blank: grid.blank.clone().map(String::into_bytes),
            order: options.order(),
            reads_prose: options.extractor.is_some(),
            min_order: options
                .order()
                .unwrap_or(if grid.kind == Kind::Sudoku { 4 } else { 1 })
                .min(4),
        }
    }

    pub fn sketch(&self, text: &[u8]) -> Sketch {
        let sketch = match self.symbols.is_none()
            && is_digits_and_dots(text)
            && self.order_of_marks(text).is_none()
        {
            true => sketch_digits(text),
            false => {
                let (style, cells) = self.cells(text);
                self.sketch_cells(style, &cells)
            }
        };
        Sketch {
            is_number: is_spreadsheet_number(text),
            ..sketch
        }
    }

    pub fn sketch_cells(&self, style: Style, cells: &[&[u8]]) -> Sketch {
        let (mut counts, mut top) = ([0; NO_CELL + 1], 0);
        for (cell, rank) in cells.iter().zip(self.ranks(cells)) {
            // One long word outweighs any number of small numbers beside it.
            counts[rank] += if rank == NO_CELL && cell.len() > MAX_NUMBER_LENGTH {
                cells.len()
            } else {
                1
            };
            top = top.max(if rank == NO_CELL { 0 } else { rank });
        }
        let mut beyond: usize = counts.iter().sum();
        let needs = counts.iter().position(|count| {
            beyond -= count;
            beyond * 5 <= cells.len()
        });
        Sketch {
            style,
            cells: cells.len(),
            blanks: counts[0],
            needs: needs.unwrap_or(NO_CELL),
            top,
            is_number: false,
        }
    }

    /// The ranks of the cells that are symbols at some order.
    pub fn clues(&self, cells: &[&[u8]]) -> Vec<usize> {
        self.ranks(cells)
            .filter(|rank| (1..NO_CELL).contains(rank))
            .collect()
    }

    fn ranks(&self, cells: &[&[u8]]) -> impl Iterator<Item = usize> {
        let has_digits = cells.iter().any(|cell| matches!(cell, [b'1'..=b'9']));
        cells.iter().map(move |cell| self.rank(cell, has_digits))
    }

    /// The text's cells, as far as they can be told without the order.
    pub fn cells<'t>(&self, text: &'t [u8]) -> (Style, Vec<&'t [u8]>) {
        let has_space_blanks = self.blank.as_deref() == Some(b" ");
        let text = if has_space_blanks {
            text
        } else {
            without_text_guard(trim(text))
        };
        if text.len() > MAX_RECORD_BYTES {
            return (Style::Plain, Vec::new());
        }
        if let Some(order) = self.order_of_marks(text) {
            return (Style::Marks, text.chunks(order).map(marks::clue).collect());
        }
        let is_plain = |byte: &u8| is_cell_mark(*byte);
        if has_space_blanks || text.iter().all(is_plain) {
            return (
                Style::Plain,
                if text.is_ascii() {
                    text.chunks(1).collect()
                } else {
                    characters(text).collect()
                },
            );
        }
        if let Some(wrapped) =
            Wrapped::read(text).filter(|wrapped| wrapped.cells.len() >= MIN_CELLS)
        {
            return (Style::Wrapped, wrapped.cells);
        }
        let (mut cells, mut tokens, mut parts) = (Vec::new(), Vec::new(), 0);
        let has_rows = rows(text).nth(1).is_some();
        // Where `-` is the blank, a row of them is not drawn.
        let has_dashes = |row: &[u8]| !is_rule(trim(row)) && words(row).any(|word| word == b"-");
        let is_drawn = |row: &[u8]| {
            is_rule(trim(row))
                && !(words(row).all(|word| word == b"-") && rows(text).any(has_dashes))
        };
        for row in rows(text).filter(|row| !(has_rows && is_drawn(row))) {
            split_row(row, &mut tokens);
            parts += tokens.len();
            if are_groups(&tokens) {
                split_groups(&mut tokens);
            }
            cells.extend_from_slice(&tokens);
        }
        // A stray mark or two in a plain grid are bad symbols, not separators.
        let plain: Vec<_> = characters(text).collect();
        let is_damaged_plain =
            parts <= 3 && plain.len() >= 16 && square_side(plain.len()).is_some();
        match is_damaged_plain
            || (parts == 1 && !text.starts_with(b"[") && plain.len() == cells.len())
        {
            true => (Style::Plain, plain),
            false => (Style::Separated, cells),
        }
    }

    pub fn order_of_marks(&self, text: &[u8]) -> Option<usize> {
        marks::order_of(text).filter(|&order| self.order.is_none_or(|given| given == order))
    }

    fn rank(&self, cell: &[u8], has_digits: bool) -> usize {
        match (cell, &self.symbols) {
            (_, Some(symbols)) if symbols.value_of(cell).is_some() => {
                symbols.value_of(cell).map_or(0, usize::from)
            }
            ([] | [b'.' | b'0'], _) => 0,
            ([mark], _) if OWN_BLANKS.contains(mark) => 0,
            _ if self.blank.as_deref() == Some(cell) => 0,
            (_, Some(_)) => NO_CELL,
            ([digit @ b'1'..=b'9'], _) => usize::from(digit - b'0'),
            ([letter], _) if letter.is_ascii_alphabetic() => {
                usize::from(letter.to_ascii_uppercase() - b'A') + if has_digits { 10 } else { 1 }
            }
            _ => parse_integer(cell)
                .filter(|&number| number >= -1)
                .map_or(NO_CELL, |number| (number.max(0) as usize).min(NO_CELL)),
        }
    }
}

/// What `sketch_cells` gives for digits and dots, many times faster. Most files have nothing else.
fn sketch_digits(text: &[u8]) -> Sketch {
    let above = |rank: u8| {
        // Counted in bytes, which a vector has the most of.
        let count = |bytes: &[u8]| {
            usize::from(
                bytes
                    .iter()
                    .map(|&byte| u8::from(byte > b'0' + rank))
                    .sum::<u8>(),
            )
        };
        text.chunks(u8::MAX.into()).map(count).sum::<usize>()
    };
    let top = text.iter().fold(b'0', |top, &byte| top.max(byte)) - b'0';
    let needs = (0..top)
        .rfind(|&rank| above(rank) * 5 > text.len())
        .map_or(0, |rank| rank + 1);
    Sketch {
        style: Style::Plain,
        cells: text.len(),
        blanks: text.len() - above(0),
        needs: needs.into(),
        top: top.into(),
        is_number: false,
    }
}

/// Whether tokens such as `530 070 000` are runs of cells, rather than numbers such as `01 16`.
fn are_groups(tokens: &[&[u8]]) -> bool {
    let is_number = |token: &&[u8]| {
        let is_spelled_out = token.starts_with(b"-")
            || token.contains(&b'+')
            || (token.len() == 3 && token.ends_with(b".0") && tokens.len() > 3);
        parse_integer(token).is_some_and(|number| {
            is_spelled_out
                || (tokens.len() >= 10 && token.len() < 3 && number <= tokens.len() as i64)
        })
    };
    group_length(tokens).is_some() && !tokens.iter().all(is_number)
}
