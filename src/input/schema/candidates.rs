//! Knows grids of candidates, or pencil marks, which are not read. They must not pass for faulty puzzles.

use std::io;

use crate::input::limits::refusal;

/// The orders that are written so. At others, `12` may be a symbol.
const ORDERS: [usize; 4] = [4, 6, 8, 9];

/// `rows` are those of the first grids, or whole grids.
pub(crate) fn refuse_candidates<'a>(
    rows: impl Iterator<Item = &'a [u8]> + Clone,
) -> io::Result<()> {
    let count = |test: fn(&[u8]) -> bool| rows.clone().filter(|row| test(row)).count();
    let half = rows.clone().count() / 2;
    let edit = match () {
        () if count(is_by_position) > half => r"s/.{9}/& /g; s/[.0]//g; s/[1-9]{2,}/./g",
        () if count(is_by_cell) > half.min(ORDERS[3] / 2) && count(is_by_cell) * 4 > half => {
            "s/[1-9]{2,}/./g"
        }
        () => return Ok(()),
    };
    Err(refusal(format_args!(
        "these are grids of candidates, which are not read; keep the cells that have one, as sed -E '{edit}' does for a text file of 9×9 grids"
    )))
}

/// `1.3..6...` for the first cell, and so on.
fn is_by_position(text: &[u8]) -> bool {
    let is_cell = |cell: &[u8]| {
        let is_own = |(mark, digit): (&u8, u8)| *mark == digit || b".0".contains(mark);
        cell.iter().zip(b'1'..).all(is_own) && cell.iter().any(|mark| *mark > b'0')
    };
    ORDERS
        .iter()
        .any(|&order| text.len() == order.pow(3) && text.chunks(order).all(is_cell))
}

/// `| 5 3 124 | 26 7 2468 | 1489 1249 248 |`, or all rows.
fn is_by_cell(text: &[u8]) -> bool {
    if text
        .iter()
        .any(|&byte| byte == b'0' || byte == b'.' || byte.is_ascii_alphabetic())
    {
        return false;
    }
    let cells = text
        .split(|byte| !byte.is_ascii_digit())
        .filter(|cell| !cell.is_empty());
    let fits = |&order: &usize| {
        [order, order * order].contains(&cells.clone().count())
            && cells.clone().all(|cell| {
                cell.is_sorted_by(|left, right| left < right)
                    && usize::from(cell[cell.len() - 1] - b'0') <= order
            })
    };
    // Dots or dashes for blanks would cut a plain row into such groups too.
    let is_spaced =
        |gap: &[u8]| gap[0].is_ascii_digit() || gap.iter().any(|byte| b" ,\t|".contains(byte));
    cells.clone().filter(|cell| cell.len() > 1).count() > 1
        && text
            .chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit())
            .skip(1)
            .take(ORDERS[0])
            .all(is_spaced)
        && cells
            .clone()
            .any(|cell| cell.len() != cells.clone().next().map_or(0, <[u8]>::len))
        && ORDERS.iter().any(fits)
}
