//! What one field's sampled values look like.

use super::Field;
use crate::input::detect::commonest;
use crate::input::detect::names::{self, Rank};
use crate::input::detect::sketch::{Sketch, Sketcher};
use crate::input::notation::Style;

pub(super) struct Sketched<'f> {
    pub name: &'f str,
    pub sketches: Vec<Sketch>,
    field: &'f Field<'f>,
    sketcher: &'f Sketcher,
}

impl<'f> Sketched<'f> {
    pub fn new(field: &'f Field<'f>, sketcher: &'f Sketcher) -> Self {
        let sketches = field
            .values
            .iter()
            .flatten()
            .map(|text| sketcher.sketch(text))
            .collect();
        Self {
            name: &field.name,
            sketches,
            field,
            sketcher,
        }
    }

    fn most_values(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        let values = &self.field.values;
        values.iter().flatten().filter(|text| test(text)).count() * 2 > values.len()
    }

    /// Whether most values are text with a grid somewhere in it, as a model's prompts are.
    pub fn wraps_grids(&self, order: usize) -> bool {
        !self.holds_grids(order)
            && self.most_values(|text| self.sketcher.contains_grid(text, order))
    }

    /// Whether its name, or else its lack of blanks, says that it holds solutions.
    pub fn seems_solved(&self) -> bool {
        names::as_solution(self.name) != Rank::Unknown
            || (names::as_puzzle(self.name) == Rank::Unknown
                && self.most_values(|text| !self.sketcher.has_blanks(text)))
    }

    pub fn holds_cells(&self) -> bool {
        self.most_values(|text| text.len() <= 4)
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

    /// A name vouches for a field, so one grid is enough. Without one, most records must have it.
    pub fn holds_grids(&self, order: usize) -> bool {
        let count = self
            .sketches
            .iter()
            .filter(|sketch| sketch.is_near(order))
            .count();
        count * 2 > self.field.values.len() || (count > 0 && names::is_known(self.name))
    }

    pub fn has_some_grids(&self, order: usize) -> bool {
        self.sketches
            .iter()
            .any(|sketch| sketch.order() == Some(order))
    }

    /// Whether the values are nothing, or remains of grids, rather than words or small numbers.
    pub fn is_empty_or_damaged(&self) -> bool {
        self.sketches
            .iter()
            .filter(|sketch| sketch.cells == 0 || sketch.is_grid_like())
            .count()
            * 2
            >= self.sketches.len()
    }

    pub fn style(&self, order: usize) -> Style {
        let near = self.sketches.iter().filter(|sketch| sketch.is_near(order));
        match commonest(near.map(|sketch| sketch.style == Style::Plain)) {
            Some(false) => Style::Separated,
            _ => Style::Plain,
        }
    }
}
