//! Finds the cells behind a conflict.

use crate::grid::{Shape, Unit};

/// Two cells of one unit that hold the same symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Conflict {
    pub unit: Unit,
    /// The unit's number, from 0.
    pub number: usize,
    pub cells: [usize; 2],
}

/// The first conflict in the first family of units that has one.
pub(crate) fn any_conflict(shape: Shape, cells: &[u8]) -> Option<Conflict> {
    (shape.units().iter()).find_map(|&unit| first_conflict(shape, unit, cells))
}

/// The first conflict in the first unit of this family that has one.
pub(crate) fn first_conflict(shape: Shape, unit: Unit, cells: &[u8]) -> Option<Conflict> {
    // Where each symbol was last seen, as the unit's number from 1 and the cell.
    let mut seen = [(0_u8, 0_u16); 256];
    for number in 0..shape.order() {
        for index in shape
            .unit_cells(unit, number)
            .filter(|&index| cells[index] != 0)
        {
            let (last_unit, last_index) = &mut seen[usize::from(cells[index])];
            if usize::from(*last_unit) == number + 1 {
                return Some(Conflict {
                    unit,
                    number,
                    cells: [usize::from(*last_index), index],
                });
            }
            (*last_unit, *last_index) = (number as u8 + 1, index as u16);
        }
    }
    None
}
