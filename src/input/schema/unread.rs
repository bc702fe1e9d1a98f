//! Knows a column of sound puzzles in a form that is not read. They must not pass for faulty ones.

use std::io;

use super::column::Column;
use super::sample::most;
use super::sketch::Sketcher;
use crate::grid::{MAX_ORDER, square_side};
use crate::input::limits::unread_form;
use crate::input::notation::tokens::{rows, split_row};

const AS_ARRAY: &str = "which is read only in an array; write the column with \
    `numpy.save(\"grids.npy\", [list(value) for value in column])`";

/// The values that tell a column's form.
const TRIED: usize = 16;

/// The least order whose grids cannot be taken for the rows of a larger one.
const MIN_ORDER: usize = 6;

pub(super) fn refuse_unread(column: &Column<'_>, sketcher: &Sketcher) -> io::Result<()> {
    let are = |test: &dyn Fn(&[u8]) -> bool| most(column.texts().take(TRIED), test);
    let (form, advice) = match () {
        () if are(&|text| is_one_hot(text, sketcher)) => ("one-hot, a form", AS_ARRAY),
        // A bare list may be of a model's answers, and each of those gets its own finding.
        () if column.name.is_empty() => return Ok(()),
        () if are(&is_raw) => ("raw bytes, a form", AS_ARRAY),
        () if are(&|text| text.starts_with(b"{\"")) => (
            "JSON objects,",
            "which are not read in a table; write that column alone, a value on each line",
        ),
        () if are(&|text| is_list_of_grids(text, sketcher)) => (
            "lists of grids,",
            "which are not read in a table; give each grid a row, as pandas does with `frame.explode(NAME)`",
        ),
        () => return Ok(()),
    };
    Err(unread_form(format_args!("the puzzles are {form} {advice}")))
}

/// A list of ones and zeros, with n or n + 1 of them for each cell.
fn is_one_hot(text: &[u8], sketcher: &Sketcher) -> bool {
    let fits = |count| (4..=MAX_ORDER).any(|n| [n, n + 1].map(|it| it * n * n).contains(&count));
    text.starts_with(b"[") && {
        let marks = text.iter().filter(|byte| byte.is_ascii_digit());
        marks.clone().all(|&mark| mark <= b'1') && {
            let sketch = sketcher.sketch(text);
            sketch.top == 1
                && fits(sketch.cells)
                && sketch.cells - sketch.blanks > sketch.cells.isqrt() / 2
        }
    }
}

/// The byte 5 for the symbol 5.
fn is_raw(text: &[u8]) -> bool {
    let is_cell = |order, byte: &u8| usize::from(*byte) <= order;
    square_side(text.len()).is_some_and(|order| {
        (4..32).contains(&order)
            && text.iter().all(|byte| is_cell(order, byte))
            && text.iter().any(|&byte| byte > 0)
    })
}

fn is_list_of_grids(text: &[u8], sketcher: &Sketcher) -> bool {
    if !text.starts_with(b"[") {
        return false;
    }
    let mut items: Vec<_> = rows(text).collect();
    if let [row] = items[..] {
        split_row(row, &mut items);
    }
    let is_grid = |item: &&[u8]| sketcher.sketch(item).order() >= Some(MIN_ORDER);
    items.len() > 1 && most(items.iter().take(TRIED), is_grid)
}
