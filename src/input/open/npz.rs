//! NumPy's .npz: a zip archive of .npy files. Each split in it is an input of its own.

use std::io::{self, Read};
use std::sync::Arc;

use crate::input::format::{self, npy_dimensions};
use crate::input::limits::{SAMPLE_BYTES, refusal};
use crate::input::options::ReadOptions;
use crate::input::origin::{Arrays, Input, Origin};
use crate::input::peek::Peek;
use crate::input::schema::arrays::{self, ArraySample, Choice, GridSample, Name, Split};
use crate::input::source::{Content, Member, unwrap};
use crate::settings::InputFormat;

/// One input for each of the choice's splits.
pub(super) fn split<'a>(
    name: &Arc<str>,
    members: &[Member],
    options: &ReadOptions,
) -> io::Result<(Vec<Input<'a>>, Choice)> {
    if ![InputFormat::Auto, InputFormat::Npz, InputFormat::Npy].contains(&options.format) {
        return Err(refusal(format_args!(
            "this is not {}, as --input-format says",
            options.format
        )));
    }
    let plain = options.plain();
    let sample = |member: &Member| {
        sample(member, &plain).map_err(|error| refusal(format_args!("{}: {error}", member.name)))
    };
    let samples = members.iter().map(sample).collect::<io::Result<Vec<_>>>()?;
    let choice = arrays::choose(&samples, options)?;
    let input = |split: &Split| Input {
        name: match choice.splits.len() {
            1 => Arc::clone(name),
            _ => format!("{name}/{}", members[split.puzzles].name).into(),
        },
        origin: Origin::Arrays(Box::new(Arrays {
            puzzles: Origin::Member(members[split.puzzles].clone()),
            solutions: split.solutions.map(|index| Input {
                name: format!("array {}", samples[index].name.text).into(),
                origin: Origin::Member(members[index].clone()),
            }),
            npz_key: Some(samples[split.puzzles].name.text.clone()),
        })),
    };
    Ok((choice.splits.iter().map(input).collect(), choice))
}

/// Fails if the array is damaged, but not if it is something other than grids.
fn sample(member: &Member, options: &ReadOptions) -> io::Result<ArraySample> {
    let dimensions = npy_dimensions(Content::of_member(member)?);
    let grids = match format::open(unwrap(Content::of_member(member)?)?, options) {
        Ok(opened) => {
            let peek = Peek::of(opened)?;
            let stated = dimensions.iter().flatten().next().copied();
            Ok(GridSample {
                order: peek.description.notation.shape.order(),
                length: (stated.filter(|_| !peek.is_whole)).unwrap_or(peek.grids.len() as u64),
                has_solutions: peek.description.has_solutions,
                first: peek.grids,
            })
        }
        Err(error) => {
            let feed = Content::of_member(member)?.feed;
            io::copy(
                &mut Read::take(feed, 2 * SAMPLE_BYTES as u64),
                &mut io::sink(),
            )?;
            Err(error)
        }
    };
    Ok(ArraySample {
        name: Name::new(member.name.strip_suffix(".npy").unwrap_or(&member.name)),
        dimensions,
        grids,
    })
}
