//! Finds the runs of fields that hold one cell each.
//!
//! ```text
//! id,puzzle0,...,puzzle80,solution0,...,solution80     two runs, named puzzle and solution
//! 7,0,0,4,...                                          an id, and one run or two
//! ```

use std::ops::Range;

use super::sample::{Field, Fields, most};
use crate::grid::parse_integer;
use crate::input::notation::tokens::empty_if_missing;

/// Fewer fields of small numbers than this are ratings and counts.
pub(crate) const MIN_CELLS: usize = 16;

/// More names than this in one run are rows, as in `A1` to `P16`, rather than grids.
const MAX_GRIDS: usize = 8;

/// Whether a value can be a cell in a table so wide. One more than the order allows for value + 1.
fn is_cell(value: &[u8], width: usize) -> bool {
    parse_integer(value).map_or(empty_if_missing(value).len() <= 1, |number| {
        number <= width.isqrt().max(9) as i64 + 1
    })
}

pub(super) fn holds_cells(field: &Field<'_>, width: usize) -> bool {
    !most(&field.values, |value| {
        value.as_ref().is_some_and(|value| !is_cell(value, width))
    })
}

/// What the fields of a run have in common: `puzzle` for `puzzle_r1c1`.
pub(super) fn stem(name: &str) -> &str {
    let start = name
        .split(|mark: char| mark.is_ascii_digit())
        .next()
        .unwrap_or_default();
    let start = start
        .strip_suffix("_r")
        .or(start.strip_suffix(".r"))
        .unwrap_or(start);
    start.trim_end_matches(['_', '.', '[', ' ', '-'])
}

/// The stretches of fields that hold cells, whatever their length.
pub(super) fn stretches(fields: &Fields<'_>) -> Vec<Range<usize>> {
    let (all, mut stretches) = (&fields.all, Vec::new());
    let has_names = all.iter().any(|field| !field.name.is_empty());
    let is_numbered = |name: &str| {
        name.contains(|mark: char| mark.is_ascii_digit()) && !name.starts_with("Unnamed")
    };
    let are_cells: Vec<_> = (all.iter())
        .map(|field| (!has_names || is_numbered(&field.name)) && holds_cells(field, all.len()))
        .collect();
    let mut end = 0;
    for stretch in are_cells.chunk_by(bool::eq) {
        end += stretch.len();
        let range = end - stretch.len()..end;
        if !stretch[0] || range.len() < MIN_CELLS || all[range.clone()].iter().all(is_empty) {
            continue;
        }
        let parts: Vec<_> = all[range.clone()]
            .chunk_by(|left, right| stem(&left.name) == stem(&right.name))
            .collect();
        // A name such as `level2` may stand next to the cells.
        let grids = parts.iter().filter(|part| part.len() >= MIN_CELLS).count();
        if !(1..=MAX_GRIDS).contains(&grids) {
            stretches.push(range);
            continue;
        }
        // Short parts in a row are the rows of one grid: `A1` to `I9`, before `sol_0` to `sol_80`.
        let mut start = range.start;
        for parts in
            parts.chunk_by(|left, right| left.len() == right.len() && left.len() < MIN_CELLS)
        {
            let length = parts.len() * parts[0].len();
            stretches.extend((length >= MIN_CELLS).then_some(start..start + length));
            start += length;
        }
    }
    stretches
}

fn is_empty(field: &Field<'_>) -> bool {
    field.values.iter().flatten().all(|value| value.is_empty())
}

/// The runs, in order. `starts` are the fields that options name: one that holds cells starts a run.
pub(super) fn runs(
    fields: &Fields<'_>,
    starts: &[usize],
    order: Option<usize>,
) -> Vec<Range<usize>> {
    let mut runs: Vec<_> = stretches(fields)
        .into_iter()
        .flat_map(|stretch| grids_in(&fields.all, stretch, order))
        .collect();
    runs.retain(|run| has_order(fields, run));
    for &start in starts {
        if runs.iter().any(|run| run.start == start) {
            continue;
        }
        let run = start..start + order.unwrap_or(9).pow(2);
        let holds_cells = |field| holds_cells(field, fields.all.len());
        let is_run = (fields.all.get(run.clone())).is_some_and(|run| {
            run.len() >= MIN_CELLS && holds_cells(&run[0]) && most(run, holds_cells)
        });
        let taken = if is_run { run } else { start..start + 1 };
        runs.retain(|other| other.end <= taken.start || taken.end <= other.start);
        runs.extend(is_run.then_some(taken));
    }
    runs.sort_by_key(|run| run.start);
    runs
}

/// One grid or two, perhaps after an id and before the empty field of a trailing separator.
fn grids_in(
    fields: &[Field<'_>],
    stretch: Range<usize>,
    order: Option<usize>,
) -> Vec<Range<usize>> {
    let numbers = fields[0]
        .values
        .iter()
        .map(|value| parse_integer(value.as_deref()?));
    let has_id = stretch.start == 0
        && numbers
            .collect::<Option<Vec<_>>>()
            .is_some_and(|ids| ids.is_sorted_by(|above, below| above < below));
    let [id, padding] = [has_id, is_empty(&fields[stretch.end - 1])].map(usize::from);
    for (front, back) in [(0, 0), (0, padding), (id, 0), (id, padding)] {
        let (start, count) = (stretch.start + front, stretch.len() - front - back);
        for grids in [1, 2] {
            let cells = order.unwrap_or((count / grids).isqrt()).pow(2);
            if cells * grids == count && count >= MIN_CELLS {
                return (0..grids)
                    .map(|grid| start + grid * cells..start + (grid + 1) * cells)
                    .collect();
            }
        }
    }
    Vec::new()
}

/// The keys of objects come in any order, so only their names can say what that of the cells is.
pub(super) fn has_order(fields: &Fields<'_>, run: &Range<usize>) -> bool {
    let places = || {
        fields.all[run.clone()]
            .iter()
            .map(|field| (stem(&field.name), numbers(&field.name)))
    };
    fields.are_columns
        || places().is_sorted_by(|left, right| left < right)
        || order_by_name(fields, run).is_some()
}

/// The fields of a run, in the order of their cells.
pub(super) fn in_order(fields: &Fields<'_>, run: &Range<usize>) -> Vec<usize> {
    order_by_name(fields, run).unwrap_or_else(|| run.clone().collect())
}

/// Sorting leaves `c0,c1,c10`, and a loop may write `r1c1,r2c1`. In `cell_2_1` and `B1`, nothing says
/// which is the row, so those are taken as they stand.
fn order_by_name(fields: &Fields<'_>, run: &Range<usize>) -> Option<Vec<usize>> {
    let place = |index: usize| {
        let name = &fields.all[index].name;
        let labels = name
            .split(|mark: char| mark.is_ascii_digit())
            .filter(|label| !label.is_empty());
        let axis = |label: &str| {
            label
                .split(['_', '.', ' '])
                .rfind(|word| !word.is_empty())
                .map(str::to_ascii_lowercase)
        };
        let axes: Vec<_> = labels.filter_map(axis).collect();
        let side = run.len().isqrt() as u64;
        match (
            &numbers(name)[..],
            &axes.iter().map(String::as_str).collect::<Vec<_>>()[..],
        ) {
            (&[cell], _) => Some(cell),
            (&[row, column], ["r" | "row", "c" | "col" | "column"]) => {
                row.checked_mul(side)?.checked_add(column)
            }
            _ => None,
        }
    };
    let mut places = run
        .clone()
        .map(|index| Some((place(index)?, index)))
        .collect::<Option<Vec<_>>>()?;
    places.sort_unstable();
    let is_whole = places.is_sorted_by(|left, right| left.0.checked_add(1) == Some(right.0));
    is_whole.then(|| places.into_iter().map(|(_, index)| index).collect())
}

fn numbers(name: &str) -> Vec<u64> {
    name.split(|mark: char| !mark.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect()
}
