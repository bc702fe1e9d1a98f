//! Says which part of a variant a grid breaks.

use crate::finding::Code;
use crate::grid::{Alphabet, PartKind, Shape};
use crate::rules::Breach;

pub(super) fn describe(
    breach: &Breach<'_>,
    grid: &[u8],
    shape: Shape,
    alphabet: &Alphabet,
) -> String {
    let Breach { part, code, cells } = breach;
    let (symbol, cell) = (
        |at: usize| alphabet.name(grid[cells[at]]),
        |at: usize| shape.cell(cells[at]),
    );
    let first = shape.cell(part.indices().next().unwrap_or(0));
    if *code == Code::CageSum {
        let filled = part.indices().filter(|&cell| grid[cell] != 0);
        let ranks = filled.clone().map(|cell| u32::from(grid[cell])).sum();
        let so_far = if filled.clone().count() < cells.len() {
            " already"
        } else {
            ""
        };
        return format!(
            "the sum {}{so_far} in the cage of {first}, expected {}",
            alphabet.written_sum(ranks, filled.count()),
            alphabet.written_sum(part.number.into(), cells.len()),
        );
    }
    let group = match part.kind {
        PartKind::Unmarked => {
            return format!(
                "{} at {}, which has no such pencil mark",
                symbol(0),
                cell(0)
            );
        }
        PartKind::Consecutive => {
            return format!(
                "{} beside {}, at {} and {}",
                symbol(0),
                symbol(1),
                cell(0),
                cell(1)
            );
        }
        PartKind::Knight => "a knight's move apart".to_owned(),
        PartKind::King => "a king's move apart".to_owned(),
        PartKind::Place => "at one place within the boxes".to_owned(),
        PartKind::Diagonal => format!("on the diagonal from {first}"),
        PartKind::Window => format!("in the window of {first}"),
        PartKind::Region => format!("in the region of {first}"),
        PartKind::Cage => format!("in the cage of {first}"),
        PartKind::Extra | PartKind::Unchecked => format!("in the extra region of {first}"),
    };
    format!(
        "{} twice {group}, at {} and {}",
        symbol(0),
        cell(0),
        cell(1)
    )
}
