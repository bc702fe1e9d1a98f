//! Where a job's records are.

use std::path::PathBuf;

use super::records::read_only;
use super::{Caller, Options, Warned};
use crate::engine::read_options;
use crate::input::memory::{Dense, Frame};
use crate::input::{Input, Origin, Purpose};
use crate::settings::{Job, Plan};
use crate::support::error::Error;

const TABLE: &str = "(data)";

/// The records of a job.
pub enum Source<'a> {
    /// Files and folders.
    Paths(&'a [PathBuf]),
    /// A dense array of numbers or strings.
    Array(Dense<'a>),
    /// A table, or one column.
    Table(Frame),
    /// The bytes of a file, such as JSON or an .npz.
    File(&'a [u8]),
    /// Arrays or tables that are inputs of their own, with their names.
    Splits(Vec<(&'a str, Source<'a>)>),
}

/// The rule check does so much sooner than threads are started.
const SMALL_BYTES: usize = 256 << 10;
const SMALL_ROWS: usize = 2000;

impl<'a> Source<'a> {
    /// Whether it is in memory, and has few records.
    pub fn is_small(&self) -> bool {
        match self {
            Self::Paths(_) | Self::Splits(_) => false,
            Self::Array(Dense { bytes, .. }) | Self::File(bytes) => bytes.len() <= SMALL_BYTES,
            Self::Table(frame) => frame.rows() <= SMALL_ROWS,
        }
    }

    pub(super) fn into_inputs(self, plan: &Plan) -> Vec<Input<'a>> {
        let styles = [plan.style, plan.solution_style];
        let (name, origin) = match self {
            Self::Paths(paths) => return paths.iter().map(|path| Input::path(path)).collect(),
            Self::Splits(splits) => {
                let inputs_of = |(name, split): (&'a str, Self)| {
                    let inputs = split.into_inputs(plan).into_iter();
                    inputs.map(move |Input { origin, .. }| Input {
                        name: name.into(),
                        origin,
                    })
                };
                return splits.into_iter().flat_map(inputs_of).collect();
            }
            Self::Array(array) => (
                "(array)",
                Origin::Records(Box::new(move |options| array.open(options))),
            ),
            Self::File(bytes) => (TABLE, Origin::Bytes(bytes)),
            Self::Table(frame) => (
                TABLE,
                Origin::Records(Box::new(move |options| frame.open(styles, options))),
            ),
        };
        let name = name.into();
        vec![Input { name, origin }]
    }
}

/// The options under which any part of a table is read as the whole is, with nothing detected.
/// A switch that is named must be turned off.
/// What they settle earns no later warning, so the table is read for its warnings here.
pub fn settle(
    source: Source<'_>,
    options: &Options,
    caller: Caller<'_>,
) -> Warned<Vec<(&'static str, String)>> {
    let Source::Table(frame) = source else {
        return Err(Error::invalid("expected a table or a column"));
    };
    let plan = options.plan_for_each(Job::CheckEach)?;
    let read = &read_options(&plan, Purpose::Puzzles, false);
    let styles = [plan.style, plan.solution_style];
    let chosen = (frame.plan(styles, read)).map_err(|error| Error::input(TABLE, error))?;

    let (shape, alphabet) = (chosen.notation.shape, &chosen.notation.alphabet);
    let symbols = match alphabet.has_one_character_symbols() {
        true => alphabet.line(&(1..=shape.order() as u8).collect::<Vec<_>>()),
        false => alphabet.summary(),
    };
    let mut settled = vec![
        ("kind", shape.kind().to_string()),
        // A blank of several characters makes a line spaced.
        ("symbols", symbols.replace(' ', "")),
        ("blank", alphabet.name(0).to_owned()),
    ];
    // With several orders, the box and the symbols are those of one, which the caller may have chosen.
    let is_mixed = chosen.notation.is_mixed();
    settled.retain(|&(name, _)| !(is_mixed && name == "symbols" && plan.symbols.is_some()));
    if plan.restore_zeros && !chosen.notation.restores_zeros {
        settled.push(("restore_zeros", String::new()));
    }
    let box_size = shape.box_size().filter(|&(rows, _)| !is_mixed && rows > 1);
    settled.extend(box_size.map(|(rows, columns)| ("box", format!("{rows}x{columns}"))));
    for (column_option, style_option, column) in [
        ("column", "style", Some(&chosen.puzzle)),
        (
            "solution_column",
            "solution_style",
            chosen.solution.as_ref(),
        ),
    ] {
        // Cages that stand for their puzzle are found again.
        if column.is_some_and(|grid| chosen.rules.has(grid.fields.start)) {
            continue;
        }
        let name = column.map_or("none", |grid| frame.name(grid.fields.start));
        settled.push((column_option, name.to_owned()));
        // Without a style, each part is sampled, and so finds its columns of one cell each.
        let in_one_field = column.filter(|grid| grid.fields.len() == 1);
        settled.extend(in_one_field.map(|grid| (style_option, grid.style.to_string())));
    }
    settled.extend(chosen.rules.settled(|field| frame.name(field)));
    Ok((
        settled,
        read_only(Source::Table(frame.clone()), &plan, caller)?,
    ))
}
