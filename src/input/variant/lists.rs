//! Cages or regions as lists of their cells.
//!
//! ```text
//! [{"sum": 3, "cells": [0, 1]}, ...]    [[3, [[1, 1], [1, 2]]], ...]    [["r1c1", "r1c2"], ...]
//! ```

use super::nested::{Item, Items};
use crate::grid::{Flaw, parse_integer};
use crate::input::text::is_among;

// Keys, in any letter case.
pub(super) const SUMS: &str = "sum total value target";
pub(super) const CELLS: &str =
    "cells cell positions coords coordinates indices indexes squares members";
/// KenKen's cages have one of these, and other rules than a killer's.
pub(super) const OPERATIONS: &str = "op operation operator";
pub(super) const ROWS: &str = "row r y";
pub(super) const COLUMNS: &str = "col column c x";

const UNREAD_CELL: Flaw =
    Flaw::Other("a cell of the rules is no index, no pair of row and column, and not like r1c1");
const UNREAD_LIST: Flaw = Flaw::Other(
    "the cages or regions are neither a map of labels nor a list with the cells of each",
);

/// A cell as it is written, counted from 0 or from 1.
#[derive(Clone, Copy)]
pub(super) enum Spot {
    Index(i64),
    Pair([i64; 2]),
    /// `r1c1`
    Name([i64; 2]),
}

impl Spot {
    /// None outside the grid.
    pub fn cell(self, first: u8, order: usize) -> Option<usize> {
        let within = |number: i64, count: usize| {
            usize::try_from(number - i64::from(first))
                .ok()
                .filter(|&number| number < count)
        };
        match self {
            Self::Index(index) => within(index, order * order),
            Self::Pair([row, column]) | Self::Name([row, column]) => {
                Some(within(row, order)? * order + within(column, order)?)
            }
        }
    }
}

/// One cage or region.
pub(super) struct Group<'a> {
    /// Empty if it has none.
    pub sum: &'a [u8],
    /// Where its cells end in [`Groups::spots`].
    end: usize,
}

#[derive(Default)]
pub(super) struct Groups<'a> {
    groups: Vec<Group<'a>>,
    pub spots: Vec<Spot>,
    pub has_operations: bool,
}

impl<'a> Groups<'a> {
    pub fn read(items: Items<'_, 'a>) -> Result<Self, Flaw> {
        let mut all = Self::default();
        for item in items.unwrapped().iter() {
            let Item::List(group) = item else {
                return Err(UNREAD_LIST);
            };
            let sum = all.read_group(group)?;
            all.groups.push(Group {
                sum,
                end: all.spots.len(),
            });
        }
        Ok(all)
    }

    /// Takes its own numbers for the rows, and those of the other for the columns.
    pub fn pair_with(&mut self, columns: &Self) -> Result<(), Flaw> {
        let ends = |groups: &Self| Vec::from_iter(groups.groups.iter().map(|group| group.end));
        (ends(self) == ends(columns))
            .then_some(())
            .ok_or(UNREAD_CELL)?;
        for (spot, &column) in self.spots.iter_mut().zip(&columns.spots) {
            let (Spot::Index(row), Spot::Index(column)) = (*spot, column) else {
                return Err(UNREAD_CELL);
            };
            *spot = Spot::Pair([row, column]);
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.groups.len()
    }

    /// Each one's sum and cells.
    pub fn iter(&self) -> impl Iterator<Item = (&'a [u8], &[Spot])> {
        self.groups.iter().scan(0, |start, group| {
            Some((
                group.sum,
                &self.spots[std::mem::replace(start, group.end)..group.end],
            ))
        })
    }

    /// Returns its sum.
    fn read_group(&mut self, group: Items<'_, 'a>) -> Result<&'a [u8], Flaw> {
        let (mut sum, mut items) = (&[][..], group.iter());
        if group.has_keys() {
            for (key, value) in group.members() {
                match key {
                    _ if is_among(SUMS, key) => sum = value.word(),
                    _ if is_among(CELLS, key) => self.read_cells(value.unwrapped())?,
                    _ => self.has_operations |= is_among(OPERATIONS, key),
                }
            }
            return Ok(sum);
        }
        match [items.next(), items.next(), items.next()] {
            [Some(Item::Word(sum)), Some(Item::List(cells)), None]
            | [Some(Item::List(cells)), Some(Item::Word(sum)), None] => {
                self.read_cells(cells).map(|()| sum)
            }
            _ => self.read_cells(group).map(|()| sum),
        }
    }

    fn read_cells(&mut self, cells: Items<'_, '_>) -> Result<(), Flaw> {
        for item in cells.iter() {
            self.spots.push(spot(item).ok_or(UNREAD_CELL)?);
        }
        Ok(())
    }
}

fn spot(item: Item<'_, '_>) -> Option<Spot> {
    match item {
        Item::Word([b'r' | b'R', name @ ..]) => {
            let (row, column) = name.split_at(name.iter().position(|byte| b"cC".contains(byte))?);
            Some(Spot::Name([
                parse_integer(row)?,
                parse_integer(&column[1..])?,
            ]))
        }
        Item::Word(index) => parse_integer(index).map(Spot::Index),
        Item::List(object) if object.has_keys() => {
            let number = |keys| {
                parse_integer(
                    object
                        .members()
                        .find(|(key, _)| is_among(keys, key))?
                        .1
                        .word(),
                )
            };
            Some(Spot::Pair([number(ROWS)?, number(COLUMNS)?]))
        }
        Item::List(pair) => {
            let mut items = pair.iter();
            let [Some(Item::Word(row)), Some(Item::Word(column)), None] =
                [items.next(), items.next(), items.next()]
            else {
                return None;
            };
            Some(Spot::Pair([parse_integer(row)?, parse_integer(column)?]))
        }
    }
}
