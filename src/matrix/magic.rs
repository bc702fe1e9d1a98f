//! A normal magic square of every order that has one.

use crate::grid::{Kind, Shape};
use crate::support::error::{Error, Result};
use crate::support::random::Random;

/// The entries, from 1, in row order.
pub(super) fn square(order: usize) -> Result<Vec<usize>> {
    let cells = Shape::new(Kind::Latin, order)?.cell_count();
    let entry = match order % 4 {
        _ if order == 2 => return Err(Error::invalid("there is no magic square of order 2")),
        0 => doubly_even,
        2 => singly_even,
        _ => odd,
    };
    Ok((0..cells)
        .map(|index| entry(order, index / order, index % order) + 1)
        .collect())
}

/// The Siamese method in closed form: two orthogonal Latin squares are the digits in base `order`.
fn odd(order: usize, row: usize, column: usize) -> usize {
    (row + column + order.div_ceil(2)) % order * order + (row + 2 * column + 1) % order
}

/// Counts forwards, but backwards on the diagonals of every 4×4 block.
fn doubly_even(order: usize, row: usize, column: usize) -> usize {
    let index = row * order + column;
    if row % 4 == column % 4 || row % 4 + column % 4 == 3 {
        order * order - 1 - index
    } else {
        index
    }
}

/// Conway's LUX method: each entry of an odd square becomes a 2×2 block in one of three patterns.
fn singly_even(order: usize, row: usize, column: usize) -> usize {
    const L: [[usize; 2]; 2] = [[3, 0], [1, 2]];
    const U: [[usize; 2]; 2] = [[0, 3], [1, 2]];
    const X: [[usize; 2]; 2] = [[0, 3], [2, 1]];
    let (block_row, block_column, middle) = (row / 2, column / 2, order / 4);
    // Rows of L down to the middle, one of U, then X. The centre trades with the block below it.
    let pattern = match (block_row.checked_sub(middle), block_column == middle) {
        (None, _) | (Some(0), false) | (Some(1), true) => L,
        (Some(0), true) | (Some(1), false) => U,
        _ => X,
    };
    4 * odd(order / 2, block_row, block_column) + pattern[row % 2][column % 2]
}

/// Another magic square of the same entries. Reordering rows and columns alike, with opposite lines
/// kept opposite, keeps both diagonals; so do mirroring, transposing and taking complements.
pub(super) fn rearranged(square: &[usize], order: usize, random: &mut Random) -> Vec<usize> {
    let mut rows: Vec<_> = (0..order).collect();
    random.shuffle(&mut rows[..order / 2]);
    for near in 0..order / 2 {
        let far = order - 1 - near;
        rows[far] = order - 1 - rows[near];
        if random.below(2) == 1 {
            rows.swap(near, far);
        }
    }
    let [mirror, transpose, complement] = [(); 3].map(|()| random.below(2) == 1);
    let mut columns = rows.clone();
    if mirror {
        columns.reverse();
    }
    let (down, across) = if transpose { (1, order) } else { (order, 1) };
    (0..square.len())
        .map(|index| square[rows[index / order] * down + columns[index % order] * across])
        .map(|entry| {
            if complement {
                square.len() + 1 - entry
            } else {
                entry
            }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use crate::matrix::{Matrix, MatrixClass};

    #[test]
    fn every_order_but_two_has_a_normal_magic_square() {
        for order in (1..=30).filter(|&order| order != 2) {
            for seed in [None, Some(1), Some(2), Some(3)] {
                let found = Matrix::magic(order, seed).unwrap().classify().unwrap();
                assert!(
                    found.classes().contains(&MatrixClass::NormalMagic),
                    "{order} {seed:?}"
                );
                let sum = order * (order * order + 1) / 2;
                assert_eq!(found.sum(), Some(&*sum.to_string()));
            }
        }
        for order in [0, 2, 256] {
            assert!(Matrix::magic(order, None).is_err());
        }
    }

    #[test]
    fn seeds_reach_all_eight_of_order_three() {
        let squares = (0..100).map(|seed| Matrix::magic(3, Some(seed)).unwrap().to_string());
        assert_eq!(squares.collect::<HashSet<_>>().len(), 8);
    }
}
