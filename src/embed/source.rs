//! Where a job's records are.

use std::path::PathBuf;

use super::options::{Options, STYLES};
use crate::input::memory::{Frame, Integers};
use crate::input::{Input, Origin, Style};
use crate::support::error::{Error, Result};

const TABLE: &str = "(data)";

/// The records of a job.
pub enum Source<'a> {
    /// Files and folders.
    Paths(&'a [PathBuf]),
    /// A dense array in row order, with its dimensions.
    Array(Integers<'a>, &'a [u64]),
    /// A table, or one column.
    Table(Frame),
    /// Arrays or tables that are inputs of their own, with their names.
    Splits(Vec<(&'a str, Source<'a>)>),
}

impl<'a> Source<'a> {
    pub(super) fn into_inputs(self, styles: [Option<Style>; 2]) -> Vec<Input<'a>> {
        let (name, origin) = match self {
            Self::Paths(paths) => return paths.iter().map(|path| Input::path(path)).collect(),
            Self::Splits(splits) => {
                let inputs_of = |(name, split): (&'a str, Self)| {
                    let inputs = split.into_inputs(styles).into_iter();
                    inputs.map(move |Input { origin, .. }| Input {
                        name: name.into(),
                        origin,
                    })
                };
                return splits.into_iter().flat_map(inputs_of).collect();
            }
            Self::Array(numbers, dimensions) => (
                "(array)",
                Origin::Records(Box::new(move |options| numbers.open(dimensions, options))),
            ),
            Self::Table(frame) => (
                TABLE,
                Origin::Records(Box::new(move |options| frame.open(styles, options))),
            ),
        };
        let name = name.into();
        vec![Input { name, origin }]
    }

    /// For records that are paired with others, one by one.
    pub(super) fn into_only_input(self, options: &Options) -> Result<Input<'a>> {
        let inputs = self.into_inputs(options.styles);
        let inputs = options.checker.corpus.list(inputs, &mut Vec::new())?;
        match <[Input<'_>; 1]>::try_from(inputs) {
            Ok([input]) => Ok(input),
            Err(all) => Err(Error::invalid(format!(
                "expected one file or split, not {}: its records are taken by position",
                all.len()
            ))),
        }
    }
}

/// The options under which any part of a table is read as the whole is, with nothing detected.
pub fn settle(source: Source<'_>, options: &Options) -> Result<Vec<(&'static str, String)>> {
    let Source::Table(frame) = source else {
        return Err(Error::invalid("expected a table or a column"));
    };
    let (read, styles) = (&options.checker.corpus.read, options.styles);
    read.grid.shape()?;
    let plan = frame.plan(styles, read);
    let chosen = plan.map_err(|error| Error::input(TABLE, error))?.0;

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
    let box_size = shape.box_size();
    settled.extend(box_size.map(|(rows, columns)| ("box", format!("{rows}x{columns}"))));
    for (column_option, style_option, column) in [
        ("column", "style", Some(chosen.puzzle)),
        ("solution_column", "solution_style", chosen.solution),
    ] {
        let name = column.map_or("none", |(index, _)| frame.name(index));
        settled.push((column_option, name.to_owned()));
        let is_used = |named: &(&str, Style)| column.is_some_and(|(_, style)| style == named.1);
        let style = STYLES.into_iter().find(is_used);
        settled.extend(style.map(|(name, _)| (style_option, name.to_owned())));
    }
    Ok(settled)
}
