//! The one model of a table: named fields with their first values, as text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::Hash;
use std::io;
use std::ops::Range;

use crate::input::limits::refusal;

/// The most names that an error lists.
const MAX_LISTED: usize = 20;

/// A field with its value in each sampled record; `None` where that is absent or null. A
/// field of long values may have fewer records sampled than the others.
#[derive(Clone, Debug, Default)]
pub(crate) struct Field<'a> {
    /// Dotted if nested. Empty in a table without a header.
    pub name: String,
    pub values: Vec<Option<Cow<'a, [u8]>>>,
}

impl Field<'_> {
    pub fn value(&self, row: usize) -> Option<&[u8]> {
        self.values.get(row)?.as_deref()
    }

    pub fn borrowed(&self) -> Field<'_> {
        let values = self
            .values
            .iter()
            .map(|value| Some(value.as_deref()?.into()));
        Field {
            name: self.name.clone(),
            values: values.collect(),
        }
    }

    pub fn is_constant(&self) -> bool {
        are_alike(&self.values)
    }
}

pub(crate) struct Fields<'a> {
    pub all: Vec<Field<'a>>,
    /// Otherwise the fields are those of objects, which have names and no places.
    pub are_columns: bool,
}

impl<'a> Fields<'a> {
    /// For a format whose records are grids and nothing else.
    pub fn of_grids(grids: impl Iterator<Item = &'a [u8]>) -> Self {
        let values = grids.map(|grid| Some(grid.into())).collect();
        Self {
            all: vec![Field {
                name: String::new(),
                values,
            }],
            are_columns: true,
        }
    }

    pub fn noun(&self) -> &'static str {
        if self.are_columns { "column" } else { "field" }
    }

    /// What an option calls a field.
    pub fn label(&self, index: usize) -> String {
        match self.all[index].name.as_str() {
            "" => (index + 1).to_string(),
            name => name.to_owned(),
        }
    }

    /// What a note calls a field, or a run of them.
    pub fn place(&self, range: &Range<usize>) -> String {
        let (noun, first) = (self.noun(), self.label(range.start));
        match range.len() {
            1 => format!("{noun} {first}"),
            _ => format!(
                "{noun}s {first} to {}, one cell a {noun}",
                self.label(range.end - 1)
            ),
        }
    }

    pub fn labels(&self) -> String {
        let listed = (0..self.all.len().min(MAX_LISTED)).map(|index| self.label(index));
        let more = (self.all.len() > MAX_LISTED).then(|| "...".to_owned());
        listed.chain(more).collect::<Vec<_>>().join(", ")
    }

    /// The field that an option names: by name, in any letter case, or by position from 1.
    pub fn find(&self, option: &str, wanted: Option<&str>) -> io::Result<Option<usize>> {
        let Some(wanted) = wanted else {
            return Ok(None);
        };
        let names = || self.all.iter().map(|field| &field.name);
        let position = wanted
            .parse::<usize>()
            .ok()
            .and_then(|position| position.checked_sub(1));
        let found = (names().position(|name| name == wanted))
            .or_else(|| names().position(|name| name.eq_ignore_ascii_case(wanted)))
            .or(position.filter(|&index| index < self.all.len()));
        found.map(Some).ok_or_else(|| {
            refusal(format_args!(
                "{option} {wanted}: there is no such column; the columns are {}",
                self.labels()
            ))
        })
    }
}

/// Whether several records all have the same value, as they have the same instructions.
pub(super) fn are_alike(values: &[impl PartialEq]) -> bool {
    values.len() > 1 && values.iter().all(|value| *value == values[0])
}

/// The commonest item. Of several, the greatest.
pub(crate) fn commonest<T: Ord + Hash + Copy>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts = HashMap::<T, usize>::new();
    items
        .into_iter()
        .for_each(|item| *counts.entry(item).or_default() += 1);
    counts
        .into_iter()
        .max_by_key(|&(item, count)| (count, item))
        .map(|(item, _)| item)
}

/// The one meaning of "most" in detection: more than half.
pub(crate) fn most<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> bool {
    items
        .into_iter()
        .map(|item| if test(item) { 1 } else { -1 })
        .sum::<isize>()
        > 0
}
