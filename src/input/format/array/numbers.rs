//! Grids stored as numbers: one a cell, or one-hot.
//!
//! A whole batch is first turned into a byte a cell, without a branch. Only a grid in which that
//! leaves an unread cell is gone through again, number by number.

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::element::{Element, Number};
use super::layout::Layout;
use super::one_hot::{OneHot, UNREAD};
use crate::grid::Alphabet;
use crate::input::batch::Batch;
use crate::input::limits::refusal;
use crate::input::notation::{Defect, Notation, Parsed, Snippet};
use crate::input::reader::{After, Cursor, Reader};
use crate::input::record::Record;
use crate::input::tabular::{Raw, Rows, Tabulator};
use crate::simd::{Scan, dispatch};

/// Which grids of a record are checked, and in what symbols.
pub(super) struct Roles {
    /// One for numbers.
    pub notation: Arc<Notation>,
    pub puzzle: usize,
    pub solution: Option<usize>,
    /// Set for answers that have other symbols than their puzzles.
    pub own_notation: Option<Arc<Notation>>,
}

pub(super) struct Numbers {
    element: Element,
    layout: Layout,
    roles: Roles,
    one_hot: Option<OneHot>,
    /// The cell value for each of the element's codes.
    values: [u8; 256],
    /// The codes up to the top symbol's are their own values, as is usual.
    are_own_values: bool,
}

fn value_of(number: Number, alphabet: &Alphabet) -> Option<u8> {
    match number {
        Number::Whole(number) => alphabet.value_of_number(number),
        Number::Nan => Some(0),
        Number::Other(_) => None,
    }
}

impl Numbers {
    pub fn new(element: Element, layout: Layout, roles: Roles) -> Self {
        let notation = &roles.notation;
        let values: [u8; 256] = std::array::from_fn(|code| {
            let number = element.number_of_code(code as u8);
            (number.and_then(|number| value_of(number, &notation.alphabet))).unwrap_or(UNREAD)
        });
        Self {
            element,
            layout,
            one_hot: OneHot::new(layout, notation.backend),
            are_own_values: (0..=layout.order).all(|code| usize::from(values[code]) == code),
            values,
            roles,
        }
    }

    fn grid_bytes(&self) -> usize {
        self.layout.grid_length() * self.element.bytes
    }

    pub fn record_bytes(&self) -> usize {
        self.layout.record_length() * self.element.bytes
    }

    fn largest(&self, bytes: &[u8]) -> u8 {
        dispatch!(self.roles.notation.backend, |_cpu| largest(bytes))
    }

    /// The cells of whole records, and whether none of them is [`UNREAD`].
    fn cells<'a>(&self, stored: &'a [u8], arena: &'a Bump) -> (&'a [u8], bool) {
        let backend = self.roles.notation.backend;
        let codes = self.element.codes(stored, backend, arena);
        let cells = match &self.one_hot {
            Some(one_hot) => one_hot.cells(codes, arena),
            None => match (self.largest(codes), self.values.first_chunk()) {
                (top, _) if self.are_own_values && usize::from(top) <= self.layout.order => {
                    return (codes, top < UNREAD);
                }
                (..16, Some(table)) => {
                    let cells = arena.alloc_slice_copy(codes);
                    dispatch!(backend, |cpu| cpu.translate(cells, table));
                    cells
                }
                _ => arena.alloc_slice_fill_iter(
                    codes.iter().map(|&code| self.values[usize::from(code)]),
                ),
            },
        };
        (cells, self.largest(cells) < UNREAD)
    }

    /// One cell of a stored grid, the slow way.
    fn cell(&self, stored: &[u8], index: usize, notation: &Notation) -> Result<u8, Defect> {
        if let Some(one_hot) = &self.one_hot {
            return one_hot.cell(self.element, stored, index);
        }
        let number =
            (self.element).number(&stored[index * self.element.bytes..][..self.element.bytes]);
        value_of(number, &notation.alphabet).ok_or_else(|| Defect::Symbol {
            index,
            text: Snippet::new(number.to_string().as_bytes()),
        })
    }

    /// One grid of a record, given what the quick way made of the record.
    fn grid<'a>(
        &self,
        number: usize,
        stored: &[u8],
        cells: &'a [u8],
        arena: &'a Bump,
    ) -> Parsed<'a> {
        let cells = &cells[number * self.layout.cell_count()..][..self.layout.cell_count()];
        let own = (self.roles.own_notation.as_ref()).filter(|_| number != self.roles.puzzle);
        if own.is_none() && !cells.contains(&UNREAD) {
            return Ok(cells);
        }
        let (stored, grid) = (
            &stored[number * self.grid_bytes()..],
            arena.alloc_slice_copy(cells),
        );
        for (index, cell) in grid.iter_mut().enumerate() {
            if own.is_some() || *cell == UNREAD {
                *cell = self.cell(stored, index, own.unwrap_or(&self.roles.notation))?;
            }
        }
        Ok(grid)
    }

    /// A malformed grid keeps its numbers, or has `?` for a cell that is not one-hot.
    fn faulty_line(&self, stored: &[u8]) -> String {
        let notation = &self.roles.notation;
        let name = |index| {
            self.cell(stored, index, notation)
                .map_or("?", |it| notation.alphabet.name(it))
        };
        let names: Vec<_> = match self.one_hot {
            Some(_) => (0..self.layout.cell_count())
                .map(|index| name(index).to_owned())
                .collect(),
            None => self
                .element
                .numbers(stored)
                .map(|it| it.to_string())
                .collect(),
        };
        names.join(" ")
    }
}

/// Each grid is a line of text.
impl Tabulator for Arc<Numbers> {
    fn add<'a>(&self, record: Raw<'a>, rows: &mut Rows<'a>) {
        let (arena, mut line) = (rows.arena, Vec::new());
        let (cells, _) = self.cells(record.bytes, arena);
        for (number, own) in record.bytes.chunks(self.grid_bytes()).enumerate() {
            line.clear();
            match self.grid(number, record.bytes, cells, arena) {
                Ok(grid) => self.roles.notation.alphabet.write(grid, &mut line),
                Err(_) => line = self.faulty_line(own).into(),
            }
            rows.push_copy(number as u32, &line);
        }
    }
}

#[inline(always)]
fn largest(bytes: &[u8]) -> u8 {
    let mut most = 0;
    for &byte in bytes {
        most = most.max(byte);
    }
    most
}

/// As many whole records of this length as the batch has room for.
pub(super) fn take_records<'a>(
    cursor: &mut Cursor<'a>,
    length: usize,
    room: usize,
) -> io::Result<&'a [u8]> {
    match cursor.rest.len() / length {
        0 if cursor.after != After::MoreText => Err(refusal("the array is cut off")),
        count => Ok(cursor.advance(count.min(room) * length, 0)),
    }
}

impl Reader for Numbers {
    fn notation(&self) -> &Arc<Notation> {
        &self.roles.notation
    }

    fn cut(&self, window: &[u8]) -> usize {
        window.len() - window.len() % self.record_bytes()
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        let (roles, arena, cell_count) = (&self.roles, batch.arena, self.layout.cell_count());
        let run = take_records(cursor, self.record_bytes(), batch.room())?;
        let ((cells, is_read), stride) = (self.cells(run, arena), self.layout.grids * cell_count);
        if is_read && !batch.spec.raw && roles.own_notation.is_none() {
            match (roles.puzzle, roles.solution) {
                (puzzle, Some(solution)) => {
                    batch.push_pairs(
                        cells,
                        stride,
                        0,
                        [puzzle * cell_count, solution * cell_count],
                    );
                    return Ok(());
                }
                (0, None) => {
                    batch.push_run(cells, stride, 0);
                    return Ok(());
                }
                _ => {}
            }
        }
        for (stored, cells) in run.chunks(self.record_bytes()).zip(cells.chunks(stride)) {
            let grid = |number| self.grid(number, stored, cells, arena);
            batch.push(Record {
                solution: roles.solution.map(grid),
                ..Record::new(0, stored, grid(roles.puzzle))
            });
        }
        Ok(())
    }
}
