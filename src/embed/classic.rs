//! `is_valid` on a few 9×9 boards that leave nothing to detect. Settling a notation would take many
//! times as long as checking them.

use crate::grid::Shape;
use crate::rules::any_conflict;

/// The cells of a 9×9 board.
pub const CLASSIC_CELLS: usize = 81;

/// A byte for each board, as from [`is_valid`](super::is_valid) without options, unless the boards
/// could be read in another way. Each cell is a character.
pub fn are_valid_classic(boards: &[[u8; CLASSIC_CELLS]]) -> Option<Vec<u8>> {
    let marks = boards.as_flattened();
    let count = |marks: &[u8], wanted| marks.iter().filter(|&&mark| mark == wanted).count();
    // Beside dots, 0 may be a symbol. Many ones may be a mask of cells.
    let is_plain = marks.iter().all(|mark| matches!(mark, b'.' | b'0'..=b'9'))
        && (count(marks, b'.') == 0 || count(marks, b'0') == 0)
        && boards
            .iter()
            .all(|board| count(board, b'1') <= Shape::CLASSIC.order());
    let is_valid = |board: &[u8; CLASSIC_CELLS]| {
        let cells = board.map(|mark| mark.saturating_sub(b'0'));
        u8::from(any_conflict(Shape::CLASSIC, &cells).is_none())
    };
    is_plain.then(|| boards.iter().map(is_valid).collect())
}
