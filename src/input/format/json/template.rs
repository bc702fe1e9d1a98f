//! The fast path: records that are one before with other strings and numbers.

use std::ops::Range;

use bumpalo::Bump;

use super::members::is_container;
use super::selector::{Found, Selector, value_of};
use super::syntax::{Fault, Scanner};
use crate::input::record::Record;
use crate::input::schema::GridFields;
use crate::input::template::{
    Cells, Decode, Hole, Model, Surroundings, Syntax, Template, range_in,
};
use crate::simd::Scalar;

impl Selector {
    /// `found` are the record's fields.
    pub fn learn(
        &self,
        record: Record<'_>,
        found: &Found<'_>,
        surroundings: Surroundings,
    ) -> Option<Template> {
        let (plan, text) = (&self.plan, record.raw);
        plan.has_plain_grids().then_some(())?;
        let cells = |grid: &GridFields| {
            let values = grid
                .cells
                .iter()
                .map(|&field| range_in(text, found.values[field]?));
            cells_in(text, values.collect::<Option<_>>()?)
        };
        // A list of tags is one value, whose length may change.
        let is_short =
            |&&(list, limit): &&(&[u8], usize)| limit > 0 && short_items(list, limit).is_some();
        let lists = found.lists.iter().filter(is_short);
        let is_item = |value| (lists.clone()).any(|(list, _)| range_in(list, value).is_some());
        let watched = (found.watched.iter())
            .filter(|watched| !is_item(watched.value) && !self.may_hold_rules(watched))
            .map(|watched| {
                let (syntax, name) = (
                    syntax_of(watched.value, watched.depth),
                    self.name_of(watched),
                );
                (
                    watched.value,
                    Hole::watched(syntax, name.to_owned(), watched.min_length, text_of),
                )
            });
        let label = |field: Option<usize>, hole: fn(Syntax, Decode) -> Hole| {
            let value = found.values[field?].filter(|value| !is_container(value))?;
            Some((value, hole(syntax_of(value, 0), text_of)))
        };
        let holes =
            watched
                .chain(label(plan.group, Hole::group))
                .chain(label(plan.id, Hole::id))
                .chain((lists.clone()).map(|&(list, limit)| {
                    (list, Hole::unwatched(Syntax::Other(short_items, limit)))
                }))
                .map(|(value, hole)| Some((range_in(text, value)?, hole)));
        let model = Model {
            record,
            notation: &plan.notation,
            grids: plan.grids().map(cells).collect::<Option<_>>()?,
            holes: holes.collect::<Option<_>>()?,
            surroundings,
        };
        model.learn()
    }
}

fn text_of<'a>(value: &'a [u8], _: usize, arena: &'a Bump) -> Option<&'a [u8]> {
    Some(value_of(value, arena).text())
}

/// The quickest that takes this value. Any that it takes is entered, or not, as this one is.
fn syntax_of(value: &[u8], depth: usize) -> Syntax {
    fn length<const OPENER: u8>(text: &[u8], depth: usize) -> Option<usize> {
        let first = *text.first().filter(|first| !first.is_ascii_whitespace())?;
        let is_alike = first == OPENER || (OPENER == b'"' && !is_container(text));
        Some(
            Scanner::at_depth(text, depth)
                .value()
                .ok()
                .filter(|_| is_alike)?
                .len(),
        )
    }

    let takes_it = |syntax: &Syntax| syntax.length(Scalar, value, &mut 0) == Some(value.len());
    let quick = [Syntax::Number, Syntax::String].into_iter().find(takes_it);
    quick.unwrap_or(match value[0] {
        b'[' => Syntax::Other(length::<b'['>, depth),
        b'{' => Syntax::Other(length::<b'{'>, depth),
        _ => Syntax::Other(length::<b'"'>, depth),
    })
}

/// The length of the list at the start, if its items are neither containers nor `limit` bytes long.
fn short_items(text: &[u8], limit: usize) -> Option<usize> {
    text.starts_with(b"[").then_some(())?;
    let list = Scanner::new(text).value_with(|scanner, _| match scanner.value()? {
        item if item.len() < limit && !is_container(item) => Ok(()),
        _ => Err(Fault::Syntax),
    });
    list.ok().map(<[u8]>::len)
}

/// The strings of the values without their escapes, whose letters are no cells: `"53..\n6..1"`. Or
/// else the values themselves. None for a mix of strings and bare cells, which cannot change places.
fn cells_in(text: &[u8], values: Vec<Range<usize>>) -> Option<Cells> {
    let (mut ranges, mut has_bare_cells) = (Vec::new(), false);
    for value in &values {
        let (mut start, mut place) = (None, value.start);
        while place < value.end {
            let (byte, end) = (text[place], place);
            place += match &text[place..] {
                [b'\\', b'u', ..] => 6,
                [b'\\', ..] => 2,
                _ => 1,
            };
            match (byte, start) {
                (b'"', None) => start = Some(place),
                (b'"' | b'\\', Some(from)) => {
                    let is_string = text[from - 1] == b'"' && byte == b'"';
                    ranges.extend((from < end || is_string).then_some(from..end));
                    start = (byte == b'\\').then_some(place);
                }
                _ => has_bare_cells |= start.is_none() && byte.is_ascii_alphanumeric(),
            }
        }
    }
    match has_bare_cells {
        true => ranges.is_empty().then_some(Cells {
            ranges: values,
            allows: u8::is_ascii_digit,
        }),
        false => Some(Cells {
            ranges,
            allows: |byte| *byte != b'\\',
        }),
    }
}
