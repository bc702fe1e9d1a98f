//! Tells a table's header from a title above it, and from a damaged first row.

use super::fields::filled_width;
use super::rows::{Row, has_known_name, is_data, is_numbering};
use crate::input::format::sample::Sample;
use crate::input::limits::{MAX_NUMBER_LENGTH, MAX_TITLES};
use crate::input::notation::tokens::empty_if_missing;
use crate::input::schema::{commonest, is_cut_grid, names};
use crate::input::text::{is_null_word, is_spreadsheet_error, trim};
use crate::support::escape::text_of;

/// The rows at the top, before the first that holds a grid.
pub(super) struct Top<'a> {
    sample: &'a Sample<'a>,
    rows: &'a [Row<'a>],
    /// The index of the first row that holds a grid, or else the number of rows.
    first_data: usize,
    /// The usual number of fields from there on.
    pub width: usize,
}

impl<'a> Top<'a> {
    pub fn new(sample: &'a Sample<'a>, rows: &'a [Row<'a>]) -> Self {
        let first_data = rows.iter().position(|row| is_data(sample, row));
        let widths = rows[first_data.unwrap_or(0)..]
            .iter()
            .map(|row| filled_width(&row.fields));
        Self {
            sample,
            rows,
            first_data: first_data.unwrap_or(rows.len()),
            width: commonest(widths).unwrap_or(1),
        }
    }

    /// The header's index among the rows. Known names count for most, and then the width.
    pub fn header(&self) -> Option<usize> {
        let is_value = |field: &&[u8]| {
            is_null_word(field)
                || str::from_utf8(field).is_ok_and(|text| text.parse::<f64>().is_ok())
        };
        let place = |row: &Row<'_>| {
            let width = filled_width(&row.fields);
            let is_wide = width + 1 >= self.width && width >= self.width.min(2);
            let are_names = || {
                !row.fields.iter().any(is_value)
                    && !self.is_damaged(row)
                    && !self.has_marks_for_grid(row)
            };
            // In `sudoku,53..7`, the name is a value if the rows below have it too.
            let has_known_name = has_known_name(self.sample, row)
                && !self.recurs(row, |field| names::is_known(&text_of(field)));
            match () {
                () if has_known_name && is_wide => Some(0),
                () if has_known_name && width > 1 => Some(1),
                () if self.width > 1 && is_wide && (is_numbering(&row.fields) || are_names()) => {
                    Some(2)
                }
                () => None,
            }
        };
        let above = self.rows[..self.first_data.min(MAX_TITLES + 2)]
            .iter()
            .enumerate();
        above
            .filter_map(|(index, row)| Some((place(row)?, index)))
            .min()
            .map(|(_, index)| index)
    }

    /// Whether a header may as well be a row with a word for its grid: `p1,lost,easy`.
    pub fn is_doubtful(&self, header: &Row<'_>) -> bool {
        !has_known_name(self.sample, header) && self.recurs(header, has_letter)
    }

    /// The index of the first record, in a table without a header.
    pub fn first_record(&self, has_cell_columns: bool) -> usize {
        let is_cells = |row: &Row<'_>| {
            (row.fields.len() > MAX_NUMBER_LENGTH
                || (has_cell_columns && trim(row.raw).len() > MAX_NUMBER_LENGTH))
                && row
                    .fields
                    .iter()
                    .all(|field| empty_if_missing(field).len() <= 2)
        };
        let is_record = |row: &Row<'_>| {
            is_cells(row)
                || (self.width > 1 && filled_width(&row.fields) == self.width)
                || self.is_damaged(row)
                || self.starts_with_id(row, has_cell_columns)
        };
        let first = self.rows[..self.first_data].iter().position(is_record);
        first.unwrap_or(if self.first_data < self.rows.len() {
            self.first_data
        } else {
            0
        })
    }

    /// `p1,6.3....19,easy`, or `p1,,easy` and `p1` above `p2,...`.
    fn is_damaged(&self, row: &Row<'_>) -> bool {
        let is_no_name = |field: &[u8]| {
            is_spreadsheet_error(field)
                || field.iter().filter(|byte| byte.is_ascii_digit()).count() > MAX_NUMBER_LENGTH
        };
        row.fields.iter().any(|field| is_cut_grid(field))
            || self.at_grids(row).any(is_no_name)
            || (self.recurs(row, has_letter) && !self.at_grids(row).all(has_letter))
    }

    /// `0a7f 7.8.15` above `1c02 ...`: an id like the next one, and then no word. In
    /// `p1,E,C,3`, the letter is a cell.
    fn starts_with_id(&self, row: &Row<'_>, has_cell_columns: bool) -> bool {
        let next = self.rows.get(self.first_data).map(|model| model.fields[0]);
        let is_id = |field: &[u8]| field.len() > 1 && field.iter().any(u8::is_ascii_digit);
        matches!(row.fields[..], [id, cells, ..] if is_id(id)
        && next.is_some_and(|next| is_id(next) && next.len() == id.len())
        && !cells.is_empty()
        && (!has_letter(cells) || (has_cell_columns && cells.len() == 1)))
    }

    /// `p1,???,easy` and `p1,6.3.2,easy`.
    fn has_marks_for_grid(&self, row: &Row<'_>) -> bool {
        self.at_grids(row)
            .any(|field| !field.is_empty() && !has_letter(field))
    }

    /// A row's fields in the columns where the first good row has grids.
    fn at_grids<'r>(&self, row: &Row<'r>) -> impl Iterator<Item = &'r [u8]> {
        let model = self
            .rows
            .get(self.first_data)
            .map_or(&[][..], |model| &model.fields);
        let places = (0..model.len())
            .filter(|&index| self.sample.sketcher.sketch(model[index]).is_grid_like());
        places.map(|index| row.fields.get(index).copied().unwrap_or_default())
    }

    /// Whether one of these fields is found again in its column, perhaps with other numbers in it.
    fn recurs(&self, row: &Row<'_>, admits: impl Fn(&[u8]) -> bool) -> bool {
        fn words(field: &[u8]) -> impl Iterator<Item = &[u8]> {
            let parts =
                field.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit());
            parts.map(|part| if part[0].is_ascii_digit() { b"0" } else { part })
        }
        row.fields
            .iter()
            .enumerate()
            .filter(|(_, field)| admits(field))
            .any(|(index, field)| {
                self.rows[self.first_data..].iter().any(|below| {
                    below
                        .fields
                        .get(index)
                        .is_some_and(|value| words(value).eq(words(field)))
                        && is_data(self.sample, below)
                })
            })
    }
}

fn has_letter(field: &[u8]) -> bool {
    field
        .iter()
        .any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
}
