//! Opens one input: unwraps it, and has its format settle it.

mod npz;
mod unchanged;

use std::io;
use std::mem::take;
use std::sync::Arc;

use super::format;
use super::limits::refusal;
use super::options::{Purpose, ReadOptions};
use super::origin::{Arrays, Input, Origin};
use super::pair::pair_arrays;
use super::partition::Partition;
use super::piece::Opened;
use super::source::{Content, unwrap};
use crate::settings::{ColumnChoice, InputFormat};
use unchanged::Unchanged;

/// An input that is ready to be read. Of an .npz with several splits, that is the first.
pub(crate) struct Opening<'a> {
    pub name: Arc<str>,
    pub opened: Opened<'a>,
    pub other_splits: Vec<Input<'a>>,
}

pub(crate) fn open<'a>(input: Input<'a>, options: &ReadOptions) -> io::Result<Opening<'a>> {
    let (partition, group_by) = (Partition::of(&input.name), options.group_by.as_deref());
    let mut opening = match group_by.and_then(|key| partition.value(key)) {
        Some(group) => open_in_group(input, group, options)?,
        None => open_input(input, options)?,
    };
    partition.leave(group_by, &mut opening.opened.description);
    Ok(opening)
}

/// A column of the file's own comes before the folder of that name.
fn open_in_group<'a>(
    input: Input<'a>,
    group: &[u8],
    options: &ReadOptions,
) -> io::Result<Opening<'a>> {
    if let Some(Ok(opening)) = input.again().map(|input| open_input(input, options)) {
        return Ok(opening);
    }
    let options = ReadOptions {
        group_by: None,
        ..options.clone()
    };
    let mut opening = open_input(input, &options)?;
    opening.opened.description.group = Some(group.to_vec());
    Ok(opening)
}

fn open_input<'a>(input: Input<'a>, options: &ReadOptions) -> io::Result<Opening<'a>> {
    let Input { name, origin } = input;
    let opened = match origin {
        Origin::Path(path) => {
            let content = Content::of_path(&path, options.map_files)?;
            let unchanged = Unchanged::new(path, &content);
            let mut opening = unchanged.verify(open_content(name, content, options))?;
            opening.opened = unchanged.wrap(opening.opened);
            return Ok(opening);
        }
        Origin::Arrays(arrays) => open_arrays(&name, *arrays, options)?,
        #[cfg(feature = "embed")]
        Origin::Records(opener) => opener(options)?,
        origin => return open_content(name, origin.into_content()?, options),
    };
    Ok(Opening::of(name, opened))
}

fn open_content<'a>(
    name: Arc<str>,
    content: Content<'a>,
    options: &ReadOptions,
) -> io::Result<Opening<'a>> {
    let mut content = unwrap(content)?;
    let (notes, skipped) = (take(&mut content.notes), take(&mut content.skipped));
    let mut opening = match content.arrays.is_empty() {
        true => Opening::of(name, format::open(content, options)?),
        false => {
            let (mut splits, choice) = npz::split(&name, &content.arrays, options)?;
            let mut first = open_input(splits.remove(0), options)?;
            first.opened.description.notes.extend(choice.note);
            first.opened.description.leftovers.merge(choice.leftovers);
            first.other_splits = splits;
            first
        }
    };
    let description = &mut opening.opened.description;
    description.notes.splice(0..0, notes);
    for member in skipped {
        description.leftovers.add_file(&member.name, &member.start);
    }
    Ok(opening)
}

fn open_arrays<'a>(
    name: &Arc<str>,
    arrays: Arrays<'a>,
    options: &ReadOptions,
) -> io::Result<Opened<'a>> {
    let mut own = options.clone();
    if arrays.npz_key.is_some() {
        // These options have chosen the arrays, and say nothing of what is in them.
        (own.format, own.column) = (InputFormat::Auto, None);
        if own.solution_column.name().is_some() {
            own.solution_column = ColumnChoice::Off;
        }
    }
    let (name, origin) = (Arc::clone(name), arrays.puzzles);
    let mut puzzles = open_input(Input { name, origin }, &own)?.opened;
    if let Some(key) = arrays.npz_key {
        let description = &mut puzzles.description;
        let note = format!("{} in array {key}", options.purpose.role());
        description.notes.push(note);
        (description.format, description.puzzle_field) = (InputFormat::Npz, Some(key));
    }
    let Some(solutions) = arrays.solutions else {
        return Ok(puzzles);
    };
    let notation = Arc::clone(&puzzles.description.notation);
    let options = ReadOptions {
        purpose: match options.purpose {
            Purpose::PuzzlesWithAnswers => Purpose::Answers(notation),
            _ => Purpose::Solutions(notation),
        },
        ..options.plain()
    };
    let name = Arc::clone(&solutions.name);
    match open_input(solutions, &options) {
        Ok(solutions) => Ok(pair_arrays(puzzles, solutions.opened, name)),
        Err(error) => Err(refusal(format_args!("{name}: {error}"))),
    }
}

impl<'a> Opening<'a> {
    fn of(name: Arc<str>, opened: Opened<'a>) -> Self {
        Self {
            name,
            opened,
            other_splits: Vec::new(),
        }
    }
}
