//! Dense arrays of integers.

mod npy;
mod numbers;

use std::io;
use std::sync::Arc;

use crate::grid::{MAX_ORDER, square_side};
use crate::input::description::Description;
use crate::input::limits::{SAMPLE_BYTES, SAMPLE_RECORDS, refusal};
use crate::input::notation::Notation;
use crate::input::options::ReadOptions;
use crate::input::piece::Opened;
use crate::input::schema::{Census, Plan, order};
use crate::input::source::Content;
use crate::input::split::Splitter;
use crate::settings::InputFormat;
use numbers::Numbers;

pub(super) use npy::Array;
#[cfg(feature = "embed")]
pub(super) use numbers::Element;

pub(super) fn open_npy<'a>(content: Content<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    open(npy::open(content)?, options)
}

pub(super) fn open<'a>(mut array: Array<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    options.refuse_columns("an array")?;
    let (element, size) = (array.element, array.bytes());
    let sample = array.feed.window(SAMPLE_BYTES)?.bytes;
    let order =
        order_of(&array.dimensions, element.numbers(sample), options)?.ok_or_else(|| {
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
        ..Description::new(InputFormat::Npy, &Plan::of_grids(Arc::clone(&notation)))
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
fn order_of(
    dimensions: &[u64],
    mut numbers: impl Iterator<Item = i64>,
    options: &ReadOptions,
) -> io::Result<Option<usize>> {
    let mut is_one_grid = |width: usize| match options.order() {
        Some(given) => Ok(given == width),
        None if square_side(width).is_none() => Ok(true),
        None => {
            let clue = |number| {
                usize::try_from(number)
                    .ok()
                    .filter(|rank| (1..=width).contains(rank))
            };
            let rows: Vec<Vec<_>> = (0..width)
                .map(|_| numbers.by_ref().take(width).filter_map(clue).collect())
                .collect();
            order::weigh(width, &rows, options.grid.kind, false).are_rows(width)
        }
    };
    let order = match *dimensions
        .iter()
        .map(|&length| length as usize)
        .collect::<Vec<_>>()
    {
        [rows, columns] if rows == columns && rows <= MAX_ORDER && is_one_grid(rows)? => Some(rows),
        [cells] | [_, cells] => square_side(cells),
        [_, rows, columns] if rows == columns => Some(rows),
        _ => None,
    };
    Ok(order.filter(|&order| {
        (1..=MAX_ORDER).contains(&order) && options.order().is_none_or(|given| given == order)
    }))
}
