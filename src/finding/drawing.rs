//! A grid to show as evidence.

use serde::{Deserialize, Serialize};

use crate::grid::{Alphabet, PartKind, RuleSet, Unit};

/// What a drawing shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// The record's grid.
    Puzzle,
    /// The solution that came with the record.
    GivenSolution,
    /// A solution that the solver found.
    Solution,
    /// The grid of the record that this one matches.
    Twin,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Drawing {
    pub role: Role,
    pub order: usize,
    pub box_size: Option<(usize, usize)>,
    /// One line, as [`Alphabet::write`] has it, with `.` for a blank.
    pub line: String,
    /// Indices of the cells to point out.
    pub marked: Vec<usize>,
    /// Set for a variant that has something to draw.
    pub figures: Option<Box<Figures>>,
}

impl Drawing {
    /// Each cell's text, in row order.
    pub fn cells(&self) -> Vec<&str> {
        match self.line.contains(' ') || self.order == 1 {
            true => self.line.split(' ').collect(),
            false => self.line.split_inclusive(|_| true).collect(),
        }
    }
}

/// A variant's regions, cages and extra units, cell by cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Figures {
    order: usize,
    cells: Vec<Figure>,
}

/// What one cell is in. Each number counts from 1, and 0 is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Figure {
    /// Or its box.
    pub region: u16,
    pub cage: u16,
    /// In a cage's first cell.
    pub sum: Option<i64>,
    /// The last extra unit that it is in. The units of `disjoint` would cover all, and are left out.
    pub unit: u16,
}

impl Figures {
    pub(super) fn new(rules: &RuleSet, alphabet: &Alphabet) -> Option<Self> {
        let shape = rules.shape();
        let drawn = || rules.groups().filter(|group| group.kind != PartKind::Place);
        drawn().next()?;
        let mut cells = vec![Figure::default(); shape.cell_count()];
        for (cell, figure) in cells
            .iter_mut()
            .enumerate()
            .filter(|_| shape.box_size().is_some())
        {
            figure.region = shape.unit_of(Unit::Box, cell) as u16 + 1;
        }
        for (group, number) in drawn().zip(1..) {
            for cell in group.indices() {
                let Figure {
                    region, cage, unit, ..
                } = &mut cells[cell];
                *match group.kind {
                    PartKind::Region => region,
                    PartKind::Cage => cage,
                    _ => unit,
                } = number;
            }
        }
        for cage in rules.sums() {
            let sum = alphabet.written_sum(cage.number.into(), cage.cells.len());
            cells[usize::from(cage.cells[0])].sum = Some(sum);
        }
        Some(Self {
            order: shape.order(),
            cells,
        })
    }

    /// None outside the grid. Rows and columns count from 0, and may have wrapped below it.
    pub fn at(&self, row: usize, column: usize) -> Option<Figure> {
        (row < self.order && column < self.order).then(|| self.cells[row * self.order + column])
    }

    pub fn has_cages(&self) -> bool {
        self.cells.iter().any(|figure| figure.cage != 0)
    }
}
