//! Takes JSON values apart into the fields that might be grids.

use super::members::elements;
use super::selector::Step;
use super::syntax::{Fault, Scanner, content};
use crate::grid::{Kind, square_side};
use crate::input::schema::order::{self, Lines};
use crate::input::schema::{MIN_CELLS, Sketcher, commonest};
use crate::input::text::is_prose;

/// The most fields that are taken from one record.
pub(super) const MAX_LEAVES: usize = 2048;

/// The items by which an array is judged.
const TRIED_ITEMS: usize = 32;

/// Whether an array's items are records, rather than the rows or cells of one grid.
pub(super) fn holds_records(sketcher: &Sketcher, items: &[&[u8]]) -> bool {
    let is_small_grid = |item: &[u8]| {
        let order = sketcher.order.filter(|order| (2..4).contains(order));
        order.is_some() && sketcher.sketch(&content(item)).order() == order
    };
    let is_record = |item: &&[u8]| match item {
        [b'{', ..] => true,
        [b'"', b'{', b'\\', ..] | [b'"', b'[', b'[' | b'{', ..] => true,
        _ if is_small_grid(item) => true,
        [b'"', ..] if sketcher.reads_prose && (is_prose(item) || item.contains(&b'<')) => true,
        _ if item.len() < MIN_CELLS => false,
        [b'[', rest @ ..] if rest.trim_ascii_start().starts_with(b"[") || rest.contains(&b'{') => {
            true
        }
        _ => {
            let is_list_with_grid = || {
                item[0] == b'['
                    && elements(&item[1..]).iter().any(|inner| {
                        inner.len() > MIN_CELLS && sketcher.sketch(&content(inner)).is_grid_like()
                    })
            };
            sketcher.sketch(&content(item)).is_grid_like() || is_list_with_grid()
        }
    };
    let tried = &items[..items.len().min(TRIED_ITEMS)];
    let count = tried.iter().filter(|item| is_record(item)).count();
    // A list of as many items as a grid has cells may be one, with a damaged cell.
    let may_be_cells = items.len() >= MIN_CELLS && square_side(items.len()).is_some();
    match tried.iter().any(|item| item.starts_with(b"{")) {
        true => true,
        false => {
            count > if may_be_cells { tried.len() / 2 } else { 0 } && !are_rows(sketcher, items)
        }
    }
}

/// As many items as each has cells may be the rows of one grid, even with a row or two lost.
fn are_rows(sketcher: &Sketcher, items: &[&[u8]]) -> bool {
    let width = commonest(
        items
            .iter()
            .take(TRIED_ITEMS)
            .map(|item| sketcher.sketch(&content(item)).cells),
    );
    let clues = |item: &&[u8]| sketcher.clues(&sketcher.cells(&content(item)).1);
    width
        .filter(|width| width.abs_diff(items.len()) <= 2)
        .is_some_and(|width| match sketcher.order {
            Some(order) => order == width,
            None => {
                order::weigh(
                    width,
                    &items.iter().map(clues).collect::<Vec<_>>(),
                    Kind::Sudoku,
                    false,
                ) != Lines::Grids
            }
        })
}

/// Whether the list or the object at this path is one field, whatever its items are.
type IsWhole<'a> = &'a dyn Fn(&[Step], &[u8]) -> bool;

/// The scalars in a value, and the arrays that may be one grid, with their paths.
pub(super) fn leaves<'a>(
    sketcher: &Sketcher,
    is_whole: IsWhole<'_>,
    value: &'a [u8],
    limit: usize,
) -> Vec<(Vec<Step>, &'a [u8])> {
    let mut leaves = Vec::new();
    collect(
        sketcher,
        is_whole,
        value,
        limit,
        &mut Vec::new(),
        &mut leaves,
    );
    leaves
}

fn collect<'a>(
    sketcher: &Sketcher,
    is_whole: IsWhole<'_>,
    value: &'a [u8],
    limit: usize,
    path: &mut Vec<Step>,
    leaves: &mut Vec<(Vec<Step>, &'a [u8])>,
) {
    let is_container = match value {
        [b'{', ..] => !is_whole(path, value),
        [b'[', rest @ ..] => !is_whole(path, value) && holds_records(sketcher, &elements(rest)),
        _ => false,
    };
    if !is_container {
        return leaves.push((path.clone(), value));
    }
    // The value is known to be sound, so the only fault is the one that ends the walk early.
    let _ = Scanner::new(value).value_with(|scanner, key| {
        path.push(Step::of(key));
        collect(sketcher, is_whole, scanner.value()?, limit, path, leaves);
        path.pop();
        if leaves.len() < limit {
            Ok(())
        } else {
            Err(Fault::Unfinished)
        }
    });
}
