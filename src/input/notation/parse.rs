//! Reads one grid from text or numbers, once a file's shape and symbols are settled.

use std::sync::{Arc, OnceLock};

use bumpalo::Bump;

use super::defect::{Cause, Defect, Snippet, is_spreadsheet_number};
use super::tokens::{group_length, is_rule, rows, split_groups, split_row};
use super::traces::Traces;
use super::wrapped::Wrapped;
use crate::finding::Code;
use crate::grid::{Alphabet, Coding, Flaw, GridOptions, RuleSet, Shape, square_side};
use crate::input::limits::MAX_RECORD_BYTES;
use crate::input::text::{GAPS, character_count, characters, is_cell_mark, trim};
use crate::input::variant::marks;
use crate::simd::{Backend, ByteSet, Scan, dispatch};

/// Enough for `np.int64(5), `. A longer text may be reasoning, with every digit in it.
const MAX_BYTES_A_CELL: usize = 16;

/// A well-formed grid in its notation's coding, or why there is none.
pub(crate) type Parsed<'a> = Result<&'a [u8], Defect>;

pub(crate) use crate::settings::Style;

/// A file's shape and symbols.
#[derive(Clone, Debug)]
pub(crate) struct Notation {
    pub shape: Shape,
    pub alphabet: Alphabet,
    /// How the bytes of a parsed grid stand for values.
    pub coding: Coding,
    /// The bytes that can be judged where they lie.
    pub marks: ByteSet,
    pub backend: Backend,
    /// What was detected.
    pub notes: Vec<String>,
    /// Whether the first records have `0` for a blank.
    pub has_zero_blanks: bool,
    /// Whether a short puzzle of digits has lost the zeros at its start.
    pub restores_zeros: bool,
    /// Set if other records have other orders.
    pub(super) orders: Option<Arc<Orders>>,
    /// Stands in for a malformed grid, so that batches have no holes.
    blank_grid: Vec<u8>,
}

#[derive(Debug)]
pub(super) struct Orders {
    /// By order. None where no grid of the kind has that order.
    pub notations: Vec<OnceLock<Option<Arc<Notation>>>>,
    pub grid: GridOptions,
    /// Cells have separators, so the symbols of a large order are numbers.
    pub is_separated: bool,
}

impl Notation {
    pub fn new(shape: Shape, alphabet: Alphabet, backend: Backend, notes: Vec<String>) -> Self {
        let text_coding = alphabet.is_bytewise().then(|| alphabet.coding().clone());
        let marks = ByteSet::new(
            text_coding
                .iter()
                .flat_map(Coding::pairs)
                .map(|(byte, _)| byte),
        );
        let coding = text_coding.unwrap_or_else(|| Coding::identity(shape.order()));
        let blank_grid = vec![coding.mark(0); shape.cell_count()];
        Self {
            shape,
            alphabet,
            coding,
            marks,
            backend,
            notes,
            has_zero_blanks: false,
            restores_zeros: false,
            orders: None,
            blank_grid,
        }
    }

    /// 9×9, in digits.
    pub fn classic() -> Self {
        let alphabet = Alphabet::from_options(9, None, None).expect("there are nine digits");
        Self::new(Shape::CLASSIC, alphabet, Backend::default(), Vec::new())
    }

    /// The same for arrays of numbers, whose grids are plain values. It reads no text.
    pub fn for_numbers(self) -> Self {
        let (coding, blank_grid) = (
            Coding::identity(self.shape.order()),
            vec![0; self.shape.cell_count()],
        );
        Self {
            coding,
            marks: ByteSet::new(0..=self.shape.order() as u8),
            blank_grid,
            ..self
        }
    }

    pub fn blank_grid(&self) -> &[u8] {
        &self.blank_grid
    }

    /// Whether the text is a grid that can be judged where it lies.
    #[inline]
    pub fn is_plain(&self, text: &[u8]) -> bool {
        text.len() == self.shape.cell_count()
            && dispatch!(self.backend, |cpu| cpu.starts_with_run(
                text,
                text.len(),
                &self.marks
            ))
    }

    /// Whether the text is one row of a grid, a byte a cell, and nothing else.
    #[inline]
    pub(crate) fn is_plain_row(&self, text: &[u8]) -> bool {
        // At order 2, `-1` is one cell.
        text.len() == self.shape.order()
            && text.len() > 2
            && text
                .iter()
                .all(|&byte| self.marks.contains(byte) && is_cell_mark(byte))
    }

    pub fn parse<'a>(&self, text: &'a [u8], style: Style, arena: &'a Bump) -> Parsed<'a> {
        if self.is_plain(text) {
            return Ok(text);
        }
        let text = without_text_guard(trim(text));
        match style {
            _ if self.is_plain(text) => Ok(text),
            _ if text.len() > MAX_RECORD_BYTES => Err(Defect::TooLong(Code::BadRecord)),
            Style::Marks if text.len() == self.shape.order().pow(3) => {
                let cells = text.chunks(self.shape.order());
                self.parse_cells(cells.map(marks::clue), arena)
            }
            Style::Marks => Err(Defect::MarksLength(character_count(text))),
            Style::Wrapped => match Wrapped::read(text) {
                Some(wrapped) => self.parse_wrapped(wrapped, arena),
                None => self.parse(text, Style::Plain, arena),
            },
            Style::Separated if !is_spreadsheet_number(text) => self
                .parse_separated(text, arena)
                .map_err(|defect| match defect.code() {
                    Code::BadLength if self.wraps_grid(text) => Defect::WithinText,
                    _ => defect,
                }),
            _ if character_count(text) == self.shape.cell_count() => {
                self.parse_cells(characters(text), arena)
            }
            _ => Err(self.wrong_length(text)),
        }
    }

    /// Adds the rules in a text that [`Self::parse`] has read: those of a game id, or pencil marks.
    pub fn add_written_rules(
        &self,
        rules: &mut RuleSet,
        text: &[u8],
        style: Style,
    ) -> Result<(), Flaw> {
        let text = without_text_guard(trim(text));
        match (style, Wrapped::read(text)) {
            (Style::Wrapped, Some(wrapped)) => wrapped.variant.add_to(rules, &self.alphabet),
            (Style::Marks, _) if !self.is_plain(text) => marks::add_to(rules, text),
            _ => Ok(()),
        }
    }

    /// For `--restore-zeros`: the puzzle that has become this number, as `0069` becomes `69`.
    pub fn with_zeros<'a>(&self, text: &[u8], arena: &'a Bump) -> Option<Parsed<'a>> {
        let digits @ [b'1'..=b'9', ..] = trim(text) else {
            return None;
        };
        let lost = self.shape.cell_count().checked_sub(digits.len())?;
        let cells = std::iter::repeat_n(&b"0"[..], lost).chain(digits.chunks(1));
        (self.restores_zeros && lost > 0 && digits.iter().all(u8::is_ascii_digit))
            .then(|| self.parse_cells(cells, arena))
    }

    /// Whether there is a grid among words or marks: in a code fence, in bold, with numbered rows.
    fn wraps_grid(&self, text: &[u8]) -> bool {
        let (order, coding) = (self.shape.order(), self.alphabet.coding());
        let is_own = |byte: &u8| {
            byte.is_ascii_digit()
                || byte.is_ascii_whitespace()
                || GAPS.contains(byte)
                || b"-+".contains(byte)
        };
        let has_other = |is_cell: &dyn Fn(u8) -> bool| {
            text.iter()
                .any(|byte| byte.is_ascii() && !is_own(byte) && !is_cell(*byte))
        };
        // Marks between the cells hide them from `Traces`, but a full grid has each symbol so often.
        let has_all_symbols = || {
            let count = |value| {
                text.iter()
                    .filter(|&&byte| coding.value(byte) == value)
                    .count()
            };
            text.len() <= MAX_BYTES_A_CELL * order * order
                && (1..=order as u8).all(|value| count(value) >= order)
        };
        text.len() > order * order
            && ((has_other(&|byte| coding.knows(byte))
                && Traces::find(text, self.shape, &self.alphabet).has_cells(order * order))
                || (has_other(&|byte| coding.value(byte) > 0) && has_all_symbols()))
    }

    fn parse_wrapped<'a>(&self, wrapped: Wrapped<'_>, arena: &'a Bump) -> Parsed<'a> {
        let boxes = wrapped.box_size.zip(self.shape.box_size());
        match wrapped.cells.len() {
            found if found != self.shape.cell_count() => Err(Defect::Length {
                found,
                cause: Cause::Unknown,
            }),
            _ if boxes.is_some_and(|(stated, own)| stated != own) => Err(Defect::Syntax(
                "the game id has other boxes than are checked; see --box",
            )),
            _ => self.parse_cells(wrapped.cells.into_iter(), arena),
        }
    }

    fn parse_separated<'a>(&self, text: &[u8], arena: &'a Bump) -> Parsed<'a> {
        let mut tokens = Vec::with_capacity(self.shape.cell_count());
        let mut rows: Vec<_> = rows(text).collect();
        rows.retain(|row| !self.is_decoration(row, &mut tokens));
        match rows[..] {
            [] => Err(self.wrong_length(&[])),
            [row] => match self.split_cells(row, self.shape.cell_count(), &mut tokens) {
                Ok(()) => self.parse_cells(tokens.into_iter(), arena),
                Err(found) if found == text.len() || self.cell_share(text) < 0.2 => {
                    Err(self.wrong_length(text))
                }
                Err(found) => Err(Defect::Length {
                    found,
                    cause: Cause::Unknown,
                }),
            },
            _ => self.parse_rows(&rows, arena),
        }
    }

    pub fn parse_rows<'a>(&self, rows: &[&[u8]], arena: &'a Bump) -> Parsed<'a> {
        let order = self.shape.order();
        if rows.len() != order {
            let first = rows.first().copied().unwrap_or_default();
            let width = self.split_cells(first, rows.len(), &mut Vec::new()).err();
            return Err(Defect::RowCount {
                found: rows.len(),
                width: width.unwrap_or(rows.len()),
            });
        }
        if rows.iter().all(|row| self.is_plain_row(row)) {
            let grid = arena.alloc_slice_copy(&self.blank_grid);
            grid.chunks_exact_mut(order)
                .zip(rows)
                .for_each(|(cells, row)| cells.copy_from_slice(row));
            return Ok(grid);
        }
        let (mut cells, mut tokens) = (
            Vec::with_capacity(order * order),
            Vec::with_capacity(order + 1),
        );
        for (row, text) in rows.iter().enumerate() {
            self.split_cells(text, order, &mut tokens)
                .map_err(|found| Defect::RowLength { row, found })?;
            cells.extend_from_slice(&tokens);
        }
        self.parse_cells(cells.into_iter(), arena)
    }

    /// Cuts text into `expected` cells, or says how many it seems to have.
    pub(crate) fn split_cells<'t>(
        &self,
        text: &'t [u8],
        expected: usize,
        tokens: &mut Vec<&'t [u8]>,
    ) -> Result<(), usize> {
        split_row(text, tokens);
        if tokens.len() == expected + 1 && tokens[expected].is_empty() {
            tokens.pop();
        }
        if tokens.len() == expected {
            return Ok(());
        }
        let is_grouped = self.alphabet.has_one_character_symbols()
            && tokens
                .iter()
                .all(|token| token.len() > 1 && *token != b"-1");
        if !is_grouped {
            return Err(tokens.len());
        }
        let (group_count, is_even) = (tokens.len(), group_length(tokens).is_some());
        split_groups(tokens);
        match tokens.len() {
            found if found != expected => Err(found),
            _ if is_even => Ok(()),
            _ => Err(group_count),
        }
    }

    /// Whether a line is only drawn. Where `-` is the blank, a row of them is not.
    pub(crate) fn is_decoration<'t>(&self, line: &'t [u8], tokens: &mut Vec<&'t [u8]>) -> bool {
        is_rule(trim(line))
            && !(self.split_cells(line, self.shape.order(), tokens).is_ok()
                && tokens
                    .iter()
                    .all(|token| self.alphabet.value_of(token).is_some())
                && (line.contains(&b' ') || tokens.iter().any(|token| !token.is_empty())))
    }

    /// Reads exactly as many cells as a grid has.
    pub fn parse_cells<'a, 't>(
        &self,
        cells: impl Iterator<Item = &'t [u8]>,
        arena: &'a Bump,
    ) -> Parsed<'a> {
        let grid = arena.alloc_slice_copy(&self.blank_grid);
        for (index, (byte, cell)) in grid.iter_mut().zip(cells).enumerate() {
            match self.alphabet.value_of(cell) {
                Some(value) => *byte = self.coding.mark(value),
                None => {
                    return Err(Defect::Symbol {
                        index,
                        text: Snippet::new(cell),
                    });
                }
            }
        }
        Ok(grid)
    }

    /// Reads cells that are stored as integers.
    pub fn parse_numbers<'a>(
        &self,
        numbers: impl ExactSizeIterator<Item = i64>,
        arena: &'a Bump,
    ) -> Parsed<'a> {
        if numbers.len() != self.shape.cell_count() {
            return Err(Defect::Length {
                found: numbers.len(),
                cause: Cause::Unknown,
            });
        }
        let grid = arena.alloc_slice_copy(&self.blank_grid);
        for (index, (byte, number)) in grid.iter_mut().zip(numbers).enumerate() {
            match self.alphabet.value_of_number(number) {
                Some(value) => *byte = self.coding.mark(value),
                None => {
                    return Err(Defect::Symbol {
                        index,
                        text: Snippet::new(number.to_string().as_bytes()),
                    });
                }
            }
        }
        Ok(grid)
    }

    /// A grid of another notation, in this one.
    pub fn recoded(&self, grid: &[u8], other: &Self) -> impl ExactSizeIterator<Item = u8> {
        grid.iter()
            .map(|&byte| self.coding.mark(other.coding.value(byte)))
    }

    /// The share of bytes that are a symbol or a blank.
    pub(crate) fn cell_share(&self, text: &[u8]) -> f32 {
        let coding = self.alphabet.coding();
        let is_cell =
            |byte: u8| coding.knows(byte) || (!byte.is_ascii() && !self.alphabet.is_bytewise());
        text.iter().filter(|&&byte| is_cell(byte)).count() as f32 / text.len().max(1) as f32
    }

    fn starts_with_cells(&self, text: &[u8]) -> bool {
        dispatch!(self.backend, |cpu| cpu.starts_with_run(
            text,
            16,
            &self.marks
        ))
    }

    /// The defect of plain text that has not as many characters as a grid has cells.
    pub(crate) fn wrong_length(&self, text: &[u8]) -> Defect {
        let found = character_count(text);
        let is_number = matches!(text, [b'1'..=b'9', ..]) && text.iter().all(u8::is_ascii_digit);
        let cause = match text {
            _ if is_number
                && found < self.shape.cell_count()
                && text.contains(&b'0')
                && !Cause::is_other_order(found) =>
            {
                Cause::LostZeros
            }
            _ if is_spreadsheet_number(text) => Cause::Number(Snippet::new(text)),
            _ if self.starts_with_cells(text) => Cause::Unknown,
            _ if self.cell_share(&text[..text.len().min(16)]) < 0.5 => {
                Cause::NotCells(Snippet::new(text))
            }
            _ => Cause::Unknown,
        };
        Defect::Length { found, cause }
    }
}

/// Drops what people add to make a spreadsheet keep digits as text: `'0092` and `="0092"`.
pub(crate) fn without_text_guard(text: &[u8]) -> &[u8] {
    match text {
        [b'=', b'"', b'"', inner @ .., b'"', b'"'] | [b'=', b'"', inner @ .., b'"'] => inner,
        [b'\'', inner @ .., b'\''] => inner,
        // Only where the rest can be a grid; otherwise the apostrophe is a damaged first cell.
        [b'\'', inner @ ..] if square_side(inner.len()).is_some() => inner,
        _ => text,
    }
}
