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
    // Without a branch on the cells, this rules out a sound unit. Bit 0 is the blank's.
    let may_have_one = |&number: &usize| {
        let (mut seen, mut repeated) = (0, 0);
        for value in shape.unit_cells(unit, number).map(|index| cells[index]) {
            let bit = 1_u64 << (value % 64);
            (seen, repeated) = (seen | bit, repeated | seen & bit);
        }
        repeated > 1 || shape.order() >= 64
    };
    (0..shape.order()).filter(may_have_one).find_map(|number| {
        let cells = first_repeat(shape.unit_cells(unit, number), |index| cells[index])?;
        Some(Conflict {
            unit,
            number,
            cells,
        })
    })
}

/// The first of these cells that has an earlier one's symbol, after that one.
pub(super) fn first_repeat(
    mut cells: impl Iterator<Item = usize>,
    value: impl Fn(usize) -> u8,
) -> Option<[usize; 2]> {
    // Each symbol's cell so far.
    let mut places = [None; 256];
    cells.find_map(|cell| {
        let earlier = places[usize::from(value(cell))].replace(cell as u16);
        Some([earlier.filter(|_| value(cell) != 0)?.into(), cell])
    })
}
