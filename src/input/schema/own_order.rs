//! One record's order, where `--size mixed` lets each have its own.

use super::sketch::Sketcher;
use crate::grid::{Shape, square_side};
use crate::input::notation::{Cause, Defect, Notation, Snippet, Value};
use crate::input::text::{is_cell_mark, trim};
use crate::input::variant::marks;

/// The notation of the order that has as many cells as the value.
pub(crate) fn notation_of<'n>(
    value: &Value<'_>,
    mixed: &'n Notation,
) -> Result<&'n Notation, Defect> {
    let found = match value {
        Value::Numbers(numbers) => numbers.len(),
        Value::Text(text) if text.iter().all(|&byte| is_cell_mark(byte)) => {
            marks::order_of(text).map_or(text.len(), |order| order * order)
        }
        Value::Text(text) | Value::List(text) => Sketcher::default().cells(text).1.len(),
        // No order has a grid for these.
        Value::Absent | Value::Null | Value::Other(_) => return Ok(mixed),
    };
    let order = square_side(found).filter(|&order| order > 1);
    match order.and_then(|order| mixed.of_order(order)) {
        Some(notation) => Ok(notation),
        None if found == 0 => Err(Defect::Length {
            found,
            cause: Cause::Unknown,
        }),
        None => Err(Defect::NoOrder { found }),
    }
}

/// Holds a `size` field to the shape: `6`, `6.0`, `6x6`, `2x3` for the box, or `36`. Words say nothing.
pub(super) fn check_size(size: &[u8], shape: Shape) -> Result<(), Defect> {
    let text = String::from_utf8_lossy(trim(size));
    let parts = text
        .trim_matches(['[', ']', '(', ')'])
        .split(['x', 'X', '×', '*', ',']);
    let numbers: Result<Vec<f64>, _> = parts.map(|part| part.trim().parse()).collect();
    let product = numbers.map(|numbers| numbers.into_iter().product::<f64>());
    let sizes = [shape.order(), shape.cell_count()].map(|size| size as f64);
    match product {
        Ok(product) if !product.is_nan() && !sizes.contains(&product) => {
            Err(Defect::StatedSize(Snippet::new(size)))
        }
        _ => Ok(()),
    }
}
