//! Takes JSON values apart into the fields that might be grids.

use crate::grid::square_side;
use crate::input::detect::SAMPLE_RECORDS;
use crate::input::detect::sketch::Sketcher;
use crate::input::format::json::Step;
use crate::input::format::json_recovery::Recovery;
use crate::input::format::json_syntax::{Fault, Scanner, content};
use crate::support::escape::text_of;

/// The most fields that are taken from one value.
const MAX_LEAVES: usize = 2048;

/// A path as `--column` takes it. Positions count from 1.
pub(super) fn dotted(path: &[Step]) -> String {
    let name = |step: &Step| match step {
        Step::Name(name) => text_of(name),
        Step::Index(index) => (index + 1).to_string(),
    };
    path.iter().map(name).collect::<Vec<_>>().join(".")
}

/// The first values of a sequence, up to a `]` or the end of the text. Broken ones are left out.
pub(super) fn elements(text: &[u8]) -> Vec<&[u8]> {
    let (mut values, mut position) = (Vec::new(), 0);
    for _ in 0..SAMPLE_RECORDS {
        let gap = text[position..]
            .iter()
            .take_while(|byte| b" \t\r\n,".contains(byte))
            .count();
        let indent = text[position..position + gap]
            .iter()
            .rev()
            .position(|byte| b"\r\n".contains(byte));
        position += gap;
        let rest = &text[position..];
        position += match Scanner::new(rest).value() {
            _ if matches!(rest, [] | [b']', ..]) => break,
            Ok(value) => {
                values.push(value);
                value.len()
            }
            Err(Fault::Unfinished) => break,
            Err(_) => Recovery::new(rest[0], indent)
                .find_end(rest)
                .unwrap_or(rest.len()),
        };
    }
    values
}

/// Whether an array's items are records, rather than the rows or cells of one grid.
pub(super) fn holds_records(sketcher: &Sketcher, items: &[&[u8]]) -> bool {
    let is_record = |item: &&[u8]| match item {
        [b'{', ..] => true,
        _ if item.len() < 16 => false,
        [b'[', rest @ ..] if rest.trim_ascii_start().starts_with(b"[") || rest.contains(&b'{') => {
            true
        }
        _ => {
            let sketch = sketcher.sketch(&content(item));
            // As many items as each has cells are rows, unless their symbols are those of small grids.
            let may_be_row =
                sketch.cells.abs_diff(items.len()) <= 2 && sketch.top > sketch.cells.isqrt();
            let is_list_with_grid = || {
                item[0] == b'['
                    && elements(&item[1..]).iter().any(|inner| {
                        inner.len() > 16 && sketcher.sketch(&content(inner)).is_grid_like()
                    })
            };
            (sketch.is_grid_like() && !may_be_row) || is_list_with_grid()
        }
    };
    let tried = &items[..items.len().min(32)];
    let (count, is_square) = (
        tried.iter().filter(|item| is_record(item)).count(),
        items.len() >= 16 && square_side(items.len()).is_some(),
    );
    if is_square && !tried.iter().any(|item| item.starts_with(b"{")) {
        count * 2 > tried.len()
    } else {
        count > 0
    }
}

/// The scalars in a value, and the arrays that may be one grid, with their paths.
pub(super) fn leaves<'a>(sketcher: &Sketcher, value: &'a [u8]) -> Vec<(Vec<Step>, &'a [u8])> {
    let mut leaves = Vec::new();
    collect(sketcher, value, &mut Vec::new(), &mut leaves);
    leaves
}

fn collect<'a>(
    sketcher: &Sketcher,
    value: &'a [u8],
    path: &mut Vec<Step>,
    leaves: &mut Vec<(Vec<Step>, &'a [u8])>,
) {
    let is_container = value.starts_with(b"{")
        || (value.starts_with(b"[") && holds_records(sketcher, &elements(&value[1..])));
    if !is_container {
        return leaves.push((path.clone(), value));
    }
    // The value is known to be sound, so the only fault is the one that ends the walk early.
    let _ = Scanner::new(value).value_with(|scanner, key| {
        path.push(Step::of(key));
        collect(sketcher, scanner.value()?, path, leaves);
        path.pop();
        if leaves.len() < MAX_LEAVES {
            Ok(())
        } else {
            Err(Fault::Unfinished)
        }
    });
}

pub(super) fn has_grid(sketcher: &Sketcher, value: &[u8]) -> bool {
    let is_grid = |leaf: &[u8]| {
        sketcher
            .sketch(&content(leaf))
            .order()
            .is_some_and(|order| order >= sketcher.min_order.max(3))
    };
    let is_one_row =
        |leaf: &[u8]| leaf.len() == value.len() && sketcher.sketch(&content(leaf)).cells < 16;
    leaves(sketcher, value)
        .iter()
        .any(|(_, leaf)| is_grid(leaf) && !is_one_row(leaf))
}
