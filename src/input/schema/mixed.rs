//! Settles a plan for `--size mixed`, from a sample that has several orders.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use super::game_ids::with_stated_box;
use super::names;
use super::plan::{Plan, Watch};
use super::sample::{Field, Fields};
use super::sketch::Sketcher;
use super::symbols::Census;
use crate::input::notation::{Style, Wrapped};
use crate::input::options::{Purpose, ReadOptions};

/// The records of the commonest order settle the roles, and those of each order its symbols.
pub(super) fn choose_mixed(
    fields: &Fields<'_>,
    options: &ReadOptions,
    choose: fn(&Fields<'_>, &ReadOptions) -> io::Result<Plan>,
) -> io::Result<Plan> {
    let ids = fields
        .all
        .iter()
        .flat_map(|field| field.values.iter().flatten());
    let ids = Vec::from_iter(ids.filter_map(|text| Wrapped::read(text)));
    // With an order that no box has, this settles only whether there are regions.
    let options = &with_stated_box(&ids, 0, options);
    let mut rows = rows_by_order(fields, options);
    let main = rows.iter().max_by_key(|(_, rows)| rows.len());
    let Some((order, own)) = main
        .map(|(&order, _)| order)
        .and_then(|order| rows.remove_entry(&order))
    else {
        // With one cell a column, all records have one order.
        let mut options = options.clone();
        options.grid.is_mixed = false;
        return choose(fields, &options);
    };
    let of_order = |field: &Field<'_>| Field {
        name: field.name.clone(),
        values: (own.iter().take_while(|&&row| row < field.values.len()))
            .map(|&row| field.value(row).map(|value| value.to_vec().into()))
            .collect(),
    };
    let own = Fields {
        all: fields.all.iter().map(of_order).collect(),
        are_columns: fields.are_columns,
    };
    let mut plan = choose(&own, &options.at_order(order))?;

    let sketcher = Sketcher::new(options);
    let has_answers = matches!(options.purpose, Purpose::PuzzlesWithAnswers);
    let settle = |(order, rows): (usize, Vec<usize>)| {
        let mut census = Census::new(order);
        let cells = |field: usize, row| {
            let (_, cells) = sketcher.cells(fields.all[field].value(row)?);
            (cells.len() == order * order).then_some(cells)
        };
        let field = &fields.all[plan.puzzle.fields.start];
        let wrapped = (rows.iter()).filter_map(|&row| Wrapped::read(field.value(row)?));
        let options = &with_stated_box(&wrapped.collect::<Vec<_>>(), order, options);
        for row in rows {
            cells(plan.puzzle.fields.start, row).inspect(|cells| census.add_puzzle(cells));
            (plan.solution.as_ref().filter(|_| !has_answers))
                .and_then(|grid| cells(grid.fields.start, row))
                .inspect(|cells| census.add_solution(cells));
        }
        census.settle(options)
    };
    let others = rows.into_iter().map(settle).collect::<io::Result<_>>()?;
    // Large orders may need the separators that small ones go without.
    for grid in [&mut plan.puzzle].into_iter().chain(&mut plan.solution) {
        let mut texts = fields.all[grid.fields.start].values.iter().flatten();
        let sketches = texts.by_ref().map(|text| sketcher.sketch(text));
        let mut large = sketches.filter(|sketch| sketch.order().is_some_and(|order| order > 9));
        if large.any(|sketch| sketch.style == Style::Separated) {
            grid.style = Style::Separated;
        }
    }
    let is_separated = plan.puzzle.style == Style::Separated;
    plan.notation = Arc::new(plan.notation.mixed(others, &options.grid, is_separated));
    plan.size = (fields.all.iter()).position(|field| names::is_size(&field.name));
    if let Some(field) = plan.size {
        plan.watches[field] = Watch::Never;
        plan.puzzle.has_stated_size = true;
    }
    Ok(plan)
}

/// The sampled records of each order, by the field that is likeliest to be the puzzle.
fn rows_by_order(fields: &Fields<'_>, options: &ReadOptions) -> BTreeMap<usize, Vec<usize>> {
    let sketcher = Sketcher::new(options);
    let is_order = |&order: &usize| {
        order >= sketcher.min_order.max(2)
            && options.grid.at_order(order).shape_of_order(order).is_ok()
    };
    let given = fields.find("", options.column.as_deref()).ok().flatten();
    let by_field = fields.all.iter().enumerate().map(|(index, field)| {
        let (mut rows, mut cells) = (BTreeMap::<_, Vec<_>>::new(), 0);
        for row in 0..field.values.len() {
            let order = field
                .value(row)
                .and_then(|text| sketcher.sketch(text).order());
            if let Some(order) = order.filter(is_order) {
                rows.entry(order).or_default().push(row);
                cells += order * order;
            }
        }
        let is_named = names::is_known(&field.name);
        ((cells > 0, given == Some(index), is_named, cells), rows)
    });
    let best = by_field.max_by_key(|(evidence, _)| *evidence);
    best.map(|(_, rows)| rows).unwrap_or_default()
}
