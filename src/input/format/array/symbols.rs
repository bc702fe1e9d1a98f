//! Has the schema settle the symbols of an array of numbers, and the roles within a pair.

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::element::{Element, Number};
use super::layout::Layout;
use super::numbers::Roles;
use super::one_hot::OneHot;
use crate::grid::MAX_ORDER;
use crate::input::limits::{SAMPLE_RECORDS, refusal};
use crate::input::options::ReadOptions;
use crate::input::schema::{self, Census, Field, Fields, Plan};

pub(super) fn settle(
    layout: Layout,
    element: Element,
    sample: &[u8],
    options: &ReadOptions,
) -> io::Result<(Plan, Roles)> {
    let one_hot = OneHot::new(layout, options.backend);
    let mut plan = match layout.grids {
        1 => {
            options.refuse_columns("an array")?;
            let sample = if one_hot.is_some() { &[] } else { sample };
            Plan::of_grids(census(layout, element, sample).settle(options)?)
        }
        _ => plan_of_pairs(layout, element, sample, options)?,
    };
    if let Some(one_hot) = one_hot {
        // A channel's place is its symbol's rank, whatever the symbols are called.
        plan.notation = census(layout, element, &[]).settle(options)?;
        plan.notes.insert(0, one_hot.note());
        plan.solution
            .iter_mut()
            .for_each(|grid| grid.own_notation = None);
    }
    plan.notation = Arc::new((*plan.notation).clone().for_numbers());
    let roles = Roles {
        notation: Arc::clone(&plan.notation),
        puzzle: plan.puzzle.fields.start,
        solution: plan.solution.as_ref().map(|grid| grid.fields.start),
        own_notation: plan
            .solution
            .as_ref()
            .and_then(|grid| grid.own_notation.clone()),
    };
    Ok((plan, roles))
}

fn census(layout: Layout, element: Element, sample: &[u8]) -> Census {
    let digits: Vec<_> = (0..=MAX_ORDER + 1)
        .map(|number| number.to_string())
        .collect();
    let token = |number| match number {
        Number::Whole(-1) | Number::Nan => "",
        _ => (number.whole())
            .and_then(|number| digits.get(usize::try_from(number).ok()?))
            .map_or("no cell", String::as_str),
    };
    let mut census = Census::new(layout.order);
    for grid in sample
        .chunks_exact(layout.cell_count() * element.bytes)
        .take(SAMPLE_RECORDS)
    {
        let cells = element.numbers(grid).map(|number| token(number).as_bytes());
        census.add_puzzle(cells);
    }
    census.for_numbers()
}

/// The two grids are the columns 1 and 2 of a table without a header.
fn plan_of_pairs(
    layout: Layout,
    element: Element,
    sample: &[u8],
    options: &ReadOptions,
) -> io::Result<Plan> {
    if let Some(name) = &options.group_by {
        return Err(refusal(format_args!(
            "--group-by {name}: the array holds only grids"
        )));
    }
    let (arena, one_hot) = (Bump::new(), OneHot::new(layout, options.backend));
    let text = |grid: &[u8]| {
        let cells: Vec<_> = match &one_hot {
            Some(one_hot) => {
                let cells = one_hot.cells(element.codes(grid, options.backend, &arena), &arena);
                cells.iter().map(u8::to_string).collect()
            }
            None => element
                .numbers(grid)
                .map(|number| number.to_string())
                .collect(),
        };
        Some(cells.join(",").into_bytes().into())
    };
    let length = layout.grid_length() * element.bytes;
    let field = |number: usize| Field {
        name: String::new(),
        values: (sample.chunks_exact(2 * length).take(SAMPLE_RECORDS))
            .map(|pair| text(&pair[number * length..][..length]))
            .collect(),
    };
    let fields = Fields {
        all: vec![field(0), field(1)],
        are_columns: true,
    };
    let mut options = options.at_order(layout.order);
    if sample.is_empty() {
        options.column.get_or_insert_with(|| "1".to_owned());
    }
    schema::choose(&fields, &options)
}
