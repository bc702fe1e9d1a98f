//! Settles the roles of the fields from the first records.

use std::io;

use super::columns::tabular;
use super::leaves::{MAX_LEAVES, leaves};
use super::selector::{Selector, Step, dotted};
use super::syntax::content;
use crate::input::description::Description;
use crate::input::format::sample::Sample;
use crate::input::limits::refusal;
use crate::input::schema::{self, Field, Fields, most, names};
use crate::settings::InputFormat;

/// The most values in the sample. The fields beyond get no role, and are judged as if they had come late.
const MAX_VALUES: usize = 1 << 19;

pub(super) fn settle(
    sample: &Sample<'_>,
    records: &[&[u8]],
    format: InputFormat,
    are_unfolded: bool,
) -> io::Result<(Selector, Description)> {
    let (mut paths, mut fields) = (Vec::<Vec<Step>>::new(), Vec::<Field<'_>>::new());
    let (max_fields, mut next) = (MAX_LEAVES.min(MAX_VALUES / records.len().max(1)), 0);
    let is_whole =
        |path: &[Step], list: &[u8]| schema::is_one_field(&dotted(path), list, sample.options);
    for (row, record) in records.iter().enumerate() {
        for (path, value) in leaves(&sample.sketcher, &is_whole, record, MAX_LEAVES) {
            // Records mostly have their fields in one order.
            let index = (next..paths.len())
                .chain(0..next)
                .find(|&index| paths[index] == path)
                .unwrap_or(paths.len());
            next = paths.len().min(index + 1);
            if index == paths.len() && index < max_fields {
                fields.push(Field {
                    name: dotted(&path),
                    values: vec![None; records.len()],
                });
                paths.push(path);
            }
            if let (Some(field), true) = (fields.get_mut(index), value != b"null") {
                field.values[row] = Some(content(value));
            }
        }
    }
    if sample.options.purpose.is_for_score() {
        // A request that has failed has null in place of the object with its answer.
        let is_parent = |path: &[Step]| {
            paths
                .iter()
                .any(|other| other.len() > path.len() && other.starts_with(path))
        };
        let is_void = |field: &Field<'_>| field.values.iter().all(Option::is_none);
        let kept = paths
            .iter()
            .cloned()
            .zip(fields)
            .filter(|(path, field)| !(is_void(field) && is_parent(path)));
        (paths, fields) = kept.unzip();
    }
    if fields.is_empty() {
        (paths, fields) = (vec![Vec::new()], vec![Field::default()]);
    }
    let fields = Fields {
        all: fields,
        are_columns: false,
    };
    let plan = schema::choose(&fields, sample.options)?;

    // Keys that are numbers, or the keys of a lone object, may stand for records.
    let is_numbered = |step: &Step| {
        matches!(step, Step::Name(name) if name.iter().all(u8::is_ascii_digit))
            || matches!(step, Step::Index(_))
    };
    let puzzle = plan.puzzle.fields.start;
    // `solve` has no use for the solution in `[puzzle, solution]`.
    let is_unwanted_solution = |other: usize| {
        let order = plan.notation.shape.order();
        let values = fields.all[other].values.iter().flatten();
        plan.has_settled_solutions
            && !plan.may_be_solutions
            && most(values, |text| sample.sketcher.sketch(text).is_full(order))
    };
    let is_other_record = |&&other: &&usize| {
        (paths[puzzle].iter().any(is_numbered)
            || (records.len() == 1
                && (!names::is_known(&fields.all[puzzle].name)
                    || paths[other].last() == paths[puzzle].last())))
            && !is_unwanted_solution(other)
    };
    if let (Some(&other), None) = (
        plan.unchecked.iter().find(is_other_record),
        &sample.options.column,
    ) {
        return Err(refusal(format_args!(
            "one record holds many grids ({}, {}, ...); write an array of records, as pandas does with orient=\"records\", or choose one with --column",
            fields.label(puzzle),
            fields.label(other)
        )));
    }

    let mut description = Description {
        first_line: Some(1),
        tabular: tabular(&plan, &paths, are_unfolded),
        ..Description::new(format, &plan)
    };
    let in_use: Vec<_> = plan
        .grids()
        .map(|grid| &fields.all[grid.fields.start].name)
        .collect();
    description.framing.form = format!("JSON with the fields {in_use:?}");
    Ok((Selector::new(plan, &paths), description))
}
