//! Settles a dense array of integers.

use std::io;
use std::sync::Arc;

use super::symbols::Census;
use super::{SAMPLE_BYTES, SAMPLE_RECORDS, refuse_column_options};
use crate::grid::{Kind, MAX_ORDER};
use crate::input::format::npy::Array;
use crate::input::format::numbers::Numbers;
use crate::input::split::Splitter;
use crate::input::{Description, InputFormat, Notation, Opened, ReadOptions, refusal};

pub(crate) fn open<'a>(mut array: Array<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    refuse_column_options(options, "an array")?;
    let (element, size) = (array.element, array.bytes());
    let sample = array.feed.window(SAMPLE_BYTES)?.bytes;
    let top = element
        .numbers(sample)
        .take(MAX_ORDER * MAX_ORDER)
        .max()
        .unwrap_or(0);
    let order = order_of(&array.dimensions, top, options).ok_or_else(|| {
        let expected = options
            .order()
            .map_or("(N, n*n) or (N, n, n)".to_owned(), |order| {
                format!("(N, {}) or (N, {order}, {order})", order * order)
            });
        let found = array
            .dimensions
            .iter()
            .map(u64::to_string)
            .collect::<Vec<_>>()
            .join(", ");
        refusal(format_args!(
            "the array has the shape ({found}), expected {expected}"
        ))
    })?;

    let mut census = Census::new(order);
    let digits: Vec<String> = (0..=MAX_ORDER + 1)
        .map(|number| number.to_string())
        .collect();
    let token = |number: i64| {
        if number == -1 {
            ""
        } else {
            usize::try_from(number)
                .ok()
                .and_then(|index| digits.get(index))
                .map_or("no cell", String::as_str)
        }
    };
    for grid in sample
        .chunks_exact(order * order * element.bytes)
        .take(SAMPLE_RECORDS)
    {
        census.add_puzzle(
            &element
                .numbers(grid)
                .map(|number| token(number).as_bytes())
                .collect::<Vec<_>>(),
        );
    }
    let notation = Arc::new(Notation::clone(&*census.for_numbers().settle(options)?).for_numbers());
    let mut description = Description {
        size,
        ..Description::new(InputFormat::Npy, &notation)
    };
    if description.notation.alphabet.is_bytewise() {
        description.framing.form = InputFormat::Lines.to_string();
    }
    let pieces = Box::new(Splitter::new(
        array.feed,
        Arc::new(Numbers::new(notation, element)),
    ));
    Ok(Opened {
        description,
        pieces,
    })
}

/// A square array is one grid, unless its numbers are those of smaller grids, one a row.
fn order_of(dimensions: &[u64], top: i64, options: &ReadOptions) -> Option<usize> {
    let side = |cells: u64| Some(cells.isqrt()).filter(|side| side * side == cells);
    let is_one_grid = |order: u64| match options.order() {
        Some(given) => given as u64 == order,
        None => side(order).is_none_or(|side| {
            top > side as i64 + 1 || (side < 4 && options.grid.kind == Kind::Sudoku)
        }),
    };
    let order = match *dimensions {
        [rows, columns] if rows == columns && is_one_grid(rows) => rows,
        [cells] | [_, cells] => side(cells)?,
        [_, rows, columns] if rows == columns => rows,
        _ => return None,
    };
    usize::try_from(order).ok().filter(|&order| {
        (1..=MAX_ORDER).contains(&order) && options.order().is_none_or(|given| given == order)
    })
}
