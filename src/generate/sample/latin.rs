//! The Jacobson-Matthews walk on Latin squares.
//!
//! A square is a cube of (row, column, symbol) points with a single 1 on every line. A move adds 1
//! at four corners of a box in that cube and takes 1 from the other four. The corner opposite the
//! start may fall to -1: such a square is improper, and the next move starts from there.

use crate::support::random::Random;

/// A point of the cube: a row, a column and a symbol.
type Point = [u8; 3];

/// A random Latin square whose symbols count from 0.
pub(super) fn walk(order: usize, random: &mut Random) -> Vec<u8> {
    let mut cube = Cube::cyclic(order);
    // The length is counted in proper squares. Making a fixed number of moves and then waiting for
    // a proper square would favour the squares that end long improper stretches.
    let length = if order == 1 { 0 } else { order * order + 16 };
    for _ in 0..length {
        cube.move_to_next_proper(random);
    }
    let [.., symbols] = cube.lines;
    symbols
}

struct Cube {
    order: usize,
    /// For each axis, where the 1 is on each line along it.
    lines: [Vec<u8>; 3],
}

impl Cube {
    fn cyclic(order: usize) -> Self {
        let lines = [(); 3].map(|()| vec![0; order * order]);
        let mut cube = Self { order, lines };
        for row in 0..order {
            for column in 0..order {
                let point = [row, column, (row + column) % order].map(|value| value as u8);
                for axis in 0..3 {
                    *cube.line(axis, point) = point[axis];
                }
            }
        }
        cube
    }

    /// The place of the 1 on the line along an axis through a point.
    #[inline(always)]
    fn line(&mut self, axis: usize, point: Point) -> &mut u8 {
        let (major, minor) = [(1, 2), (0, 2), (0, 1)][axis];
        &mut self.lines[axis][usize::from(point[major]) * self.order + usize::from(point[minor])]
    }

    fn move_to_next_proper(&mut self, random: &mut Random) {
        let mut near = self.random_zero(random);
        // Each line through `near` has two 1s to choose from: the one in `lines`, and this spare.
        // The first move has no choice, because it puts the spare there itself.
        let mut spare = near;
        let mut coins = 0;
        loop {
            let mut far = near;
            for axis in 0..3 {
                let ones = [*self.line(axis, near), spare[axis]];
                let coin = (coins >> axis & 1) as usize;
                far[axis] = ones[coin];
                *self.line(axis, near) = ones[1 - coin];
            }
            // The three other corners that gain a 1 are the neighbours of `far`.
            for kept in 0..3 {
                let mut corner = far;
                corner[kept] = near[kept];
                for axis in [(kept + 1) % 3, (kept + 2) % 3] {
                    *self.line(axis, corner) = far[axis];
                }
            }
            if *self.line(2, far) == far[2] {
                return (0..3).for_each(|axis| *self.line(axis, far) = near[axis]);
            }
            (near, spare, coins) = (far, near, random.bits());
        }
    }

    fn random_zero(&mut self, random: &mut Random) -> Point {
        let mut point =
            [self.order, self.order, self.order - 1].map(|bound| random.below(bound) as u8);
        point[2] += u8::from(point[2] >= *self.line(2, point));
        point
    }
}
