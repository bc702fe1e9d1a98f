//! Which column plays which role. Each role has one table of evidence, best first.

use std::cmp::Reverse;

use super::column::{Column, Content};
use super::names::{self, Rank};
use crate::input::notation::Style;

/// The order of the column with the best name. Without names the largest wins, since an id can look
/// like a small grid.
pub(super) fn order(
    columns: &[Column<'_>],
    given: Option<usize>,
    min_order: usize,
) -> Option<usize> {
    let holds = |column: &Column<'_>, order| column.content(order) == Content::Grids;
    let has_classic = columns.iter().any(|column| holds(column, 9));
    let candidates = columns.iter().enumerate().filter_map(|(index, column)| {
        let (order, is_sole) = (
            column.order(min_order)?,
            given == Some(index) || columns.len() == 1,
        );
        let is_plausible = match is_sole {
            true => holds(column, order) || (!holds(column, 9) && column.is_empty_or_damaged()),
            false => holds(column, order) && (order >= 4 || !has_classic),
        };
        let (as_puzzle, as_solution) = (
            names::as_puzzle(column.name),
            names::as_solution(column.name),
        );
        is_plausible.then_some((!is_sole, as_puzzle, as_solution, Reverse(order)))
    });
    candidates.min().map(|(.., Reverse(order))| order)
}

/// The column with the least key. Of several, the first.
fn best<'a, K: Ord>(
    columns: &[Column<'a>],
    key: impl Fn(usize, &Column<'a>) -> Option<K>,
) -> Option<usize> {
    let keys = columns
        .iter()
        .enumerate()
        .filter_map(|(index, column)| Some((key(index, column)?, index)));
    keys.min().map(|(_, index)| index)
}

pub(super) fn puzzle(
    columns: &[Column<'_>],
    order: usize,
    solution: Option<usize>,
) -> Option<usize> {
    use {Content::*, Rank::*};

    best(columns, |index, column| {
        let rank = names::as_puzzle(column.name);
        let has_blanks = column.has_blanks(order) && !column.is_mask(order);
        let place = match (rank, names::as_solution(column.name), column.content(order)) {
            _ if Some(index) == solution => return None,
            (Exact | Usual, _, Grids) => 0,
            (Exact | Usual, _, Damaged) => 1,
            (Unknown, Unknown, Grids) if has_blanks => 2,
            (Unknown, Unknown, Damaged) if has_blanks => 3,
            (Unknown, Unknown, Grids) => 4,
            (Exact | Usual, _, Empty) => 5,
            (Unknown, Unknown, Damaged | SomeGrids) if column.has_grids(order) => 6,
            (Exact, ..) => 7,
            // A file of solutions alone.
            (Unknown, _, Grids) => 8,
            _ => return None,
        };
        // A link mostly repeats the puzzle beside it.
        Some((place, rank, column.style(order) == Style::Wrapped))
    })
}

pub(super) fn solution(columns: &[Column<'_>], order: usize, puzzle: usize) -> Option<usize> {
    use {Content::*, Rank::*};

    // Numbered counts or features may be as many as the cells of a small grid.
    let may_be_unnamed = |column: &Column<'_>| {
        names::as_puzzle(column.name) == Unknown
            && names::rules_field(column.name).is_none()
            && !column.is_mask(order)
            && !(column.has_blanks(order) && names::words(column.name).any(names::is_level))
            && column.style(order) != Style::Wrapped
            && (column.has_grids(order) || !column.most_values(|text| text.starts_with(b"<")))
            && (!column.is_run() || columns[puzzle].is_run() || column.seems_solved(order))
    };
    best(columns, |index, column| {
        let rank = names::as_solution(column.name);
        let place = match (rank, column.content(order)) {
            _ if index == puzzle => return None,
            (Exact | Usual, Grids) => 0,
            (Exact, _) | (Usual, Damaged | Empty) => 1,
            (Unknown, Grids) if may_be_unnamed(column) => 2,
            _ => return None,
        };
        // `easy.puzzle` goes with `easy.solution`, rather than with `hard.solution`.
        let is_apart = names::parent(column.name) != names::parent(columns[puzzle].name);
        Some((place, rank, is_apart))
    })
}

/// The column of a file of solutions or answers. The last grid is the one that follows a
/// repeated puzzle.
pub(super) fn partner(columns: &[Column<'_>], order: usize, is_for_answers: bool) -> Option<usize> {
    let rank = if is_for_answers {
        names::as_prediction
    } else {
        names::as_solution
    };
    best(columns, |index, column| {
        let (rank, has_grids) = (rank(column.name), column.has_grids(order));
        let is_puzzle = names::as_puzzle(column.name) != Rank::Unknown;
        let has_blanks = rank == Rank::Unknown && column.has_blanks(order);
        (rank != Rank::Unknown || has_grids).then_some((
            rank,
            !names::is_prediction(column.name),
            is_puzzle,
            is_for_answers && names::is_key(column.name),
            !has_grids,
            has_blanks,
            Reverse(index),
        ))
    })
}
