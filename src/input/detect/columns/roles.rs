//! Guesses the order, and which field plays which role.

use super::sketched::Sketched;
use crate::input::detect::names::{self, Rank};

/// The order of the field with the best name. Without names the largest wins, since an id can look
/// like a small grid.
pub(super) fn find_order(
    fields: &[Sketched<'_>],
    given: Option<usize>,
    min_order: usize,
) -> Option<usize> {
    let is_sole = |index| given == Some(index) || fields.len() == 1;
    let candidates = fields.iter().enumerate().filter_map(|(index, field)| {
        let order = field.order(min_order)?;
        let is_plausible = field.holds_grids(order)
            || (is_sole(index) && !field.holds_grids(9) && field.is_empty_or_damaged());
        let is_plausible = is_plausible
            && (order >= 4 || is_sole(index) || !fields.iter().any(|field| field.holds_grids(9)));
        is_plausible.then_some((
            !is_sole(index),
            names::as_puzzle(field.name),
            names::as_solution(field.name),
            std::cmp::Reverse(order),
        ))
    });
    candidates.min().map(|candidate| candidate.3.0)
}

pub(super) fn choose_puzzle(
    fields: &[Sketched<'_>],
    order: usize,
    solution: Option<usize>,
) -> Option<usize> {
    let best = |admits: &dyn Fn(&Sketched<'_>) -> bool| {
        let candidates = fields
            .iter()
            .enumerate()
            .filter(|&(index, field)| Some(index) != solution && admits(field));
        candidates
            .min_by_key(|(_, field)| names::as_puzzle(field.name))
            .map(|(index, _)| index)
    };
    let is_named = |field: &Sketched<'_>| names::as_puzzle(field.name) != Rank::Unknown;
    let is_solution = |field: &Sketched<'_>| names::as_solution(field.name) != Rank::Unknown;
    (best(&|field| is_named(field) && field.holds_grids(order)))
        .or_else(|| {
            best(&|field| {
                is_named(field)
                    && field.is_empty_or_damaged()
                    && !field.sketches.iter().all(|sketch| sketch.cells == 0)
            })
        })
        .or_else(|| best(&|field| !is_solution(field) && field.holds_grids(order)))
        .or_else(|| best(&|field| is_named(field) && field.is_empty_or_damaged()))
        .or_else(|| best(&|field| !is_solution(field) && field.has_some_grids(order)))
        .or_else(|| best(&|field| names::as_puzzle(field.name) == Rank::Exact))
        // A file of solutions alone. Beside a puzzle that is wrapped in prose, it is for the user to say.
        .or_else(|| {
            best(&|field| field.holds_grids(order)).filter(|_| !fields.iter().any(is_named))
        })
}

pub(super) fn choose_solution(
    fields: &[Sketched<'_>],
    order: usize,
    puzzle: usize,
) -> Option<usize> {
    let candidates = fields
        .iter()
        .enumerate()
        .filter(|&(index, _)| index != puzzle)
        .filter_map(|(index, field)| {
            let (rank, holds_grids) = (names::as_solution(field.name), field.holds_grids(order));
            let is_candidate = match rank {
                Rank::Exact => true,
                Rank::Usual => holds_grids || field.is_empty_or_damaged(),
                Rank::Unknown => holds_grids && names::as_puzzle(field.name) == Rank::Unknown,
            };
            is_candidate.then_some((rank == Rank::Unknown, !holds_grids, rank, index))
        });
    candidates.min().map(|candidate| candidate.3)
}

/// In a file of solutions or answers, the last grid is the one that follows a repeated puzzle.
pub(super) fn choose_partner(
    fields: &[Sketched<'_>],
    order: usize,
    rank: fn(&str) -> Rank,
) -> Option<usize> {
    let candidates = fields
        .iter()
        .enumerate()
        .filter(|(_, field)| rank(field.name) != Rank::Unknown || field.has_some_grids(order));
    candidates
        .rev()
        .min_by_key(|(_, field)| {
            (
                rank(field.name),
                names::as_puzzle(field.name) != Rank::Unknown,
            )
        })
        .map(|(index, _)| index)
}
