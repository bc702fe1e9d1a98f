//! `--group-by`: figures for each value of a column, up to a fixed number of values.

use hashbrown::HashMap;

use super::{Group, Tally};
use crate::analysis::GroupColumn;

/// Values beyond the first so many share one group, so that an id column cannot fill the memory.
const MAX_GROUPS: usize = 1000;
const OTHER: &str = "(other)";

#[derive(Debug, Default)]
pub(super) struct Groups<T> {
    known: HashMap<String, usize>,
    figures: Vec<T>,
    other: Option<T>,
}

impl<T: Default> Groups<T> {
    /// Has `add` count each item in its record's group. Surplus records are left out.
    pub fn add<I>(
        &mut self,
        column: &GroupColumn,
        items: impl Iterator<Item = I>,
        add: impl Fn(&mut T, I),
    ) {
        let mut slots: Vec<Option<usize>> = Vec::new();
        for (&id, item) in column.ids.iter().zip(items) {
            if id as usize == slots.len() {
                slots.push(self.slot(&column.values[id as usize]));
            }
            add(self.at(slots[id as usize]), item);
        }
    }

    pub fn of(&mut self, value: &str) -> &mut T {
        let slot = self.slot(value);
        self.at(slot)
    }

    fn at(&mut self, slot: Option<usize>) -> &mut T {
        slot.map_or_else(
            || self.other.get_or_insert_default(),
            |slot| &mut self.figures[slot],
        )
    }

    fn slot(&mut self, value: &str) -> Option<usize> {
        // A real value of that name joins the overflow, so that no two groups have one name.
        if self.figures.len() < MAX_GROUPS && value != OTHER && !self.known.contains_key(value) {
            self.known.insert(value.to_owned(), self.figures.len());
            self.figures.push(T::default());
        }
        self.known.get(value).copied()
    }

    /// Numbers by their value, then other text, then the overflow.
    pub fn into_sorted(mut self) -> Vec<(String, T)> {
        let mut groups: Vec<_> = self
            .known
            .into_iter()
            .map(|(value, slot)| (value, std::mem::take(&mut self.figures[slot])))
            .collect();
        let number = |value: &str| {
            value
                .parse::<f64>()
                .ok()
                .filter(|number| number.is_finite())
                .unwrap_or(f64::INFINITY)
        };
        groups.sort_by(|(left, _), (right, _)| {
            number(left)
                .total_cmp(&number(right))
                .then_with(|| left.cmp(right))
        });
        groups.extend(self.other.map(|figures| (OTHER.to_owned(), figures)));
        groups
    }
}

impl Groups<Tally> {
    pub fn into_report(self) -> Vec<Group> {
        let group = |(value, tally)| Group { value, tally };
        self.into_sorted().into_iter().map(group).collect()
    }
}
