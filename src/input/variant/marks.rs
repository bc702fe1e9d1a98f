//! A grid of pencil marks: n characters for each cell, with each symbol in its own place or a blank
//! there. `1.3..6...` is a cell that may hold 1, 3 or 6. A cell with one mark is a clue.

use crate::grid::{DEFAULT_SYMBOLS, Flaw, RuleSet};

/// Damage may spoil one in so many cells. In a sound grid of as many cells, half would be spoilt.
const DAMAGE: usize = 8;

fn is_blank(mark: u8) -> bool {
    matches!(mark, b'.' | b'0' | b'-' | b'_')
}

/// The order, if the text is such a grid.
#[inline]
pub(crate) fn order_of(text: &[u8]) -> Option<usize> {
    let order = (4..=DEFAULT_SYMBOLS.len()).find(|order| order.pow(3) >= text.len())?;
    let is_spoilt =
        |cell: &&[u8]| misplaced(cell).is_some() || cell.iter().all(|&mark| is_blank(mark));
    (order.pow(3) == text.len()
        && text.chunks(order).filter(is_spoilt).count() * DAMAGE <= order * order)
        .then_some(order)
}

/// The first character of a cell that is neither a blank nor the symbol of its place.
pub(crate) fn misplaced(cell: &[u8]) -> Option<usize> {
    let is_misplaced =
        |(&mark, symbol): (&u8, &u8)| !is_blank(mark) && mark.to_ascii_uppercase() != *symbol;
    cell.iter().zip(DEFAULT_SYMBOLS).position(is_misplaced)
}

/// A cell's only mark, or else a blank.
pub(crate) fn clue(cell: &[u8]) -> &[u8] {
    let mut marks = cell.chunks(1).filter(|mark| !is_blank(mark[0]));
    marks
        .next()
        .filter(|_| marks.next().is_none())
        .unwrap_or(b".")
}

/// Adds the marks of the cells that have no clue.
pub(crate) fn add_to(rules: &mut RuleSet, text: &[u8]) -> Result<(), Flaw> {
    let (shape, order) = (rules.shape(), rules.shape().order());
    let counts = Vec::from_iter(
        text.chunks(order)
            .map(|cell| cell.iter().filter(|&&mark| !is_blank(mark)).count()),
    );
    if let Some(cell) = text
        .chunks(order)
        .position(|cell| misplaced(cell).is_some())
    {
        return Err(Flaw::MisplacedMark(shape.cell(cell)));
    } else if let Some(cell) = counts.iter().position(|&count| count == 0) {
        return Err(Flaw::NoMark(shape.cell(cell)));
    }
    rules.add_marks(|cell, symbol| {
        counts[cell] == 1 || !is_blank(text[cell * order + usize::from(symbol) - 1])
    });
    Ok(())
}
