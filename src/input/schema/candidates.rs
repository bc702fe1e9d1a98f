//! Knows drawn grids of candidates, which are not read. They must not pass for faulty puzzles.

use std::io;

use crate::input::limits::refusal;

/// The orders that are written so. At others, `12` may be a symbol.
const ORDERS: [usize; 4] = [4, 6, 8, 9];

/// `rows` are those of the first grids, or whole grids.
pub(crate) fn refuse_candidates<'a>(
    rows: impl Iterator<Item = &'a [u8]> + Clone,
) -> io::Result<()> {
    let count = rows.clone().filter(|row| is_by_cell(row)).count();
    let half = rows.clone().count() / 2;
    if count <= half.min(ORDERS[3] / 2) || count * 4 <= half {
        return Ok(());
    }
    Err(refusal(
        "these are grids of candidates, which are read only as lines of n³ characters; keep the cells that have one, as sed -E 's/[1-9]{2,}/./g' does for a text file of 9×9 grids",
    ))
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
