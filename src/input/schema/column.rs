//! A column is a field, or a run of fields with one cell each. This is the evidence about one.

use std::borrow::Cow;
use std::ops::Range;

use super::cells::stem;
use super::names::{self, Rank};
use super::sample::{Fields, are_alike, commonest, most};
use super::sketch::{Sketch, Sketcher};
use crate::input::notation::Style;

type Text<'a> = Option<Cow<'a, [u8]>>;

/// What a column's values are, at some order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    /// Most are grids, or nearly. A name vouches for a column, so that one grid is enough.
    Grids,
    /// Half are what damage has left of grids.
    Damaged,
    /// A few are grids.
    SomeGrids,
    Empty,
    Other,
}

pub(super) struct Column<'a> {
    pub name: &'a str,
    pub fields: Range<usize>,
    pub values: Cow<'a, [Text<'a>]>,
    /// Of the values that are there.
    sketches: Vec<Sketch>,
}

impl<'a> Column<'a> {
    /// Every field is in one column.
    pub fn all(fields: &'a Fields<'a>, runs: &[Range<usize>], sketcher: &Sketcher) -> Vec<Self> {
        let (mut columns, mut start) = (Vec::new(), 0);
        while let Some(first) = fields.all.get(start) {
            let run = runs.iter().find(|run| run.start == start);
            let range = run.cloned().unwrap_or(start..start + 1);
            let joined = |row: usize| {
                let cells = fields.all[range.clone()]
                    .iter()
                    .map(|field| field.value(row).unwrap_or_default());
                Some(cells.collect::<Vec<_>>().join(&b',').into())
            };
            let (name, values) = match run {
                Some(_) => (
                    stem(&first.name),
                    (0..first.values.len()).map(joined).collect(),
                ),
                None => (&*first.name, Cow::from(&first.values)),
            };
            let sketches = values
                .iter()
                .flatten()
                .map(|text| sketcher.sketch(text))
                .collect();
            start = range.end;
            columns.push(Self {
                name,
                fields: range,
                values,
                sketches,
            });
        }
        columns
    }

    pub fn is_run(&self) -> bool {
        self.fields.len() > 1
    }

    /// One of its values, in which the empty fields of a run show as cells: `5,.,3` for `5,,3`.
    pub fn with_marked_blanks<'t>(&self, text: &'t [u8]) -> Cow<'t, [u8]> {
        if !self.is_run() {
            return text.into();
        }
        let cells = text.split(|&byte| byte == b',');
        let cells = cells.map(|cell| if cell.is_empty() { b"." } else { cell });
        cells.collect::<Vec<_>>().join(&b',').into()
    }

    pub fn texts(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.values
            .iter()
            .flatten()
            .map(|text| &**text)
            .filter(|text| !text.is_empty())
    }

    pub fn most_values(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        most(self.values.iter(), |value| {
            value.as_deref().is_some_and(&test)
        })
    }

    pub fn is_constant(&self) -> bool {
        are_alike(&self.values)
    }

    /// The commonest length that is a square gives the order; 9 wins a tie.
    pub fn order(&self, min_order: usize) -> Option<usize> {
        let orders = self
            .sketches
            .iter()
            .filter_map(Sketch::order)
            .filter(|&order| order >= min_order);
        commonest(orders.map(|order| (order == 9, order))).map(|(_, order)| order)
    }

    fn count(&self, test: impl Fn(&Sketch) -> bool) -> usize {
        self.sketches.iter().filter(|sketch| test(sketch)).count()
    }

    pub fn content(&self, order: usize) -> Content {
        let (near, is_named) = (
            self.count(|sketch| sketch.is_near(order)),
            names::is_known(self.name),
        );
        // Without a name, it takes more cells than an id or a seed has digits.
        let is_damaged = match is_named {
            true => self.is_empty_or_damaged(),
            false => {
                self.count(Sketch::is_grid_like) * 2 >= self.values.len()
                    && self.count(|sketch| sketch.is_most_of(order)) > 0
            }
        };
        match () {
            () if near * 2 > self.values.len() || (near > 0 && is_named) => Content::Grids,
            () if self.count(|sketch| sketch.cells > 0) == 0 => Content::Empty,
            () if is_damaged => Content::Damaged,
            () if self.has_grids(order) => Content::SomeGrids,
            () => Content::Other,
        }
    }

    /// Whether half of the values are nothing, or remains of grids, rather than words or numbers.
    pub fn is_empty_or_damaged(&self) -> bool {
        self.count(|sketch| sketch.cells == 0 || sketch.is_grid_like()) * 2 >= self.sketches.len()
    }

    pub fn has_grids(&self, order: usize) -> bool {
        self.count(|sketch| sketch.order() == Some(order)) > 0
    }

    /// Whether most of its grids have blanks.
    pub fn has_blanks(&self, order: usize) -> bool {
        let grids = self
            .sketches
            .iter()
            .filter(|sketch| sketch.is_near(order) || sketch.is_most_of(order));
        most(grids, |sketch| !sketch.is_full(order))
    }

    /// Whether it says with ones and zeros which cells are given.
    pub fn is_mask(&self, order: usize) -> bool {
        most(&self.sketches, |sketch| {
            sketch.top == 1 && sketch.cells - sketch.blanks > order
        })
    }

    pub fn seems_solved(&self, order: usize) -> bool {
        names::as_solution(self.name) != Rank::Unknown
            || (names::as_puzzle(self.name) != Rank::Exact
                && self.has_grids(order)
                && !self.has_blanks(order))
    }

    pub fn style(&self, order: usize) -> Style {
        let near = self.sketches.iter().filter(|sketch| sketch.is_near(order));
        let mut others = [Style::Separated, Style::Wrapped, Style::Marks].into_iter();
        let usual = others.find(|&style| most(near.clone(), |sketch| sketch.style == style));
        usual.unwrap_or(Style::Plain)
    }
}
