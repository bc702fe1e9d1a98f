//! The minlex form against brute force and known counts.

use std::collections::{BTreeMap, HashSet};

use super::*;
use crate::canon::samples::{
    assert_allowed, complete, minlex_shapes as shapes, random_grid, random_transformation,
};
use crate::support::random::Random;

const BLOCK_GRID: &str =
    "315426798426798315798315426153264987264987153987153264531642879642879531879531642";

/// Every order of the lines that keeps each group of `size` together.
fn line_orders(order: usize, size: usize) -> Vec<Vec<usize>> {
    (0..order).fold(vec![Vec::new()], |prefixes, at| {
        let longer = prefixes.iter().flat_map(|prefix: &Vec<usize>| {
            (0..order)
                .filter(|line| !prefix.contains(line))
                .filter(|line| at % size == 0 || prefix[at - 1] / size == line / size)
                .map(|line| [prefix, &[line][..]].concat())
        });
        longer.collect()
    })
}

/// The smallest of all arrangements, and how many of them give it.
fn brute_force(shape: Shape, cells: &[u8]) -> (Vec<u8>, usize) {
    let (order, (height, width)) = (shape.order(), shape.box_size().unwrap());
    let (row_orders, column_orders) = (line_orders(order, height), line_orders(order, width));
    let (mut best, mut ties) = (vec![u8::MAX; cells.len()], 0);
    for &(down, across) in &[(order, 1), (1, order)][..1 + usize::from(height == width)] {
        for rows in &row_orders {
            'arrangement: for columns in &column_orders {
                let (mut labels, mut used, mut smaller, mut at) = ([0; 10], 0, false, 0);
                for row in rows {
                    for column in columns {
                        let symbol = usize::from(cells[row * down + column * across]);
                        if symbol != 0 && labels[symbol] == 0 {
                            used += 1;
                            labels[symbol] = used;
                        }
                        if !smaller && labels[symbol] > best[at] {
                            continue 'arrangement;
                        }
                        smaller |= labels[symbol] < best[at];
                        best[at] = labels[symbol];
                        at += 1;
                    }
                }
                ties = if smaller { 1 } else { ties + 1 };
            }
        }
    }
    (best, ties)
}

fn assert_minlex(shape: Shape, cells: &[u8]) {
    let expected = brute_force(shape, cells).0;
    for backend in Backend::available() {
        let mut form = vec![0; cells.len()];
        Minlexer::new(shape, backend)
            .unwrap()
            .minlex(cells, &mut form);
        assert_eq!(form, expected, "{backend}: {cells:?}");
    }
}

/// The block grid with only the cells that `keep` accepts by row, column and symbol.
fn block_grid_where(keep: impl Fn(usize, usize, u8) -> bool) -> Vec<u8> {
    let cells = BLOCK_GRID.bytes().map(|digit| digit - b'0').enumerate();
    cells
        .map(|(at, symbol)| {
            if keep(at / 9, at % 9, symbol) {
                symbol
            } else {
                0
            }
        })
        .collect()
}

#[test]
fn order_9_equals_brute_force_from_empty_to_full() {
    assert_eq!(2 * line_orders(9, 3).len().pow(2), 3_359_232);
    for clues in [
        0, 1, 2, 4, 7, 11, 17, 21, 24, 27, 32, 40, 50, 60, 70, 76, 79, 80, 81, 81, 81,
    ] {
        let cells = random_grid(Shape::CLASSIC, clues, &mut Random::new(1, clues as u64));
        assert_minlex(Shape::CLASSIC, &cells);
    }
}

#[test]
#[ignore = "slow: run it with --release"]
fn order_9_equals_brute_force_at_every_clue_count() {
    let random = &mut Random::new(7, 0);
    for clues in (0..=81).flat_map(|clues| [clues; 12]) {
        assert_minlex(Shape::CLASSIC, &random_grid(Shape::CLASSIC, clues, random));
    }
}

#[test]
fn small_orders_equal_brute_force() {
    let random = &mut Random::new(2, 0);
    for &shape in &shapes()[..3] {
        for clues in (0..=shape.cell_count()).flat_map(|clues| [clues; 8]) {
            assert_minlex(shape, &random_grid(shape, clues, random));
        }
    }
}

#[test]
fn grids_with_blank_or_full_lines_equal_brute_force() {
    let random = &mut Random::new(6, 0);
    for shape in shapes() {
        let (order, (height, _)) = (shape.order(), shape.box_size().unwrap());
        for round in 0..if order == 9 { 6 } else { 200 } {
            let mut cells = random_grid(shape, shape.cell_count(), random);
            let rows_at_once = if round % 2 == 0 { height } else { 1 };
            for rows in cells.chunks_mut(rows_at_once * order) {
                if random.below(2) == 0 {
                    rows.fill(0);
                }
            }
            assert_minlex(shape, &random_transformation(shape, random).apply(&cells));
        }
    }
}

#[test]
fn symmetric_grids_equal_brute_force() {
    let block_grid = block_grid_where(|_, _, _| true);
    assert_eq!(brute_force(Shape::CLASSIC, &block_grid).1, 648);
    for cells in [
        block_grid,
        block_grid_where(|_, _, symbol| symbol == 1),
        block_grid_where(|_, _, symbol| symbol != 1),
        block_grid_where(|row, _, _| row >= 3),
        block_grid_where(|_, column, _| column < 3),
        block_grid_where(|row, _, _| row % 3 == 0),
        block_grid_where(|row, column, _| row / 3 == column / 3),
        block_grid_where(|row, column, _| row % 3 == column % 3),
    ] {
        assert_minlex(Shape::CLASSIC, &cells);
    }
}

#[test]
fn isomorphs_share_form_and_invariant_and_turn_into_each_other() {
    let random = &mut Random::new(3, 0);
    for shape in shapes() {
        let mut minlexer = Minlexer::new(shape, Backend::default()).unwrap();
        let (mut originals, mut isomorphs) = (Vec::new(), Vec::new());
        for clues in (0..=shape.cell_count()).flat_map(|clues| [clues; 12]) {
            let from = random_grid(shape, clues, random);
            let to = random_transformation(shape, random).apply(&from);
            originals.push(from.clone());
            isomorphs.push(to.clone());
            let form = &mut from.clone();
            let there = minlexer.way_to_minlex(&from, form);
            let found = there.then(&minlexer.way_to_minlex(&to, form).inverse());
            assert_eq!(found.apply(&from), to);
            assert_allowed(shape, &found);
        }
        // One more grid in front, so that each isomorph gets another lane than its original.
        isomorphs.insert(0, vec![0; shape.cell_count()]);
        let expected = invariants(shape, Backend::SCALAR, &originals);
        for backend in Backend::available() {
            assert_eq!(invariants(shape, backend, &isomorphs)[1..], expected);
        }
    }
}

fn invariants(shape: Shape, backend: Backend, grids: &[Vec<u8>]) -> Vec<u64> {
    let (mut minlexer, mut hashes) = (Minlexer::new(shape, backend).unwrap(), Vec::new());
    minlexer.invariants(grids.concat().chunks_exact(shape.cell_count()), &mut hashes);
    hashes
}

#[test]
fn the_invariant_separates_full_grids_and_puzzles_with_one_pattern() {
    let random = &mut Random::new(5, 0);
    let full: Vec<_> = (0..500)
        .map(|_| random_grid(Shape::CLASSIC, 81, random))
        .collect();
    let pattern = block_grid_where(|row, column, _| row % 3 == column % 3);
    let cut = |cells: &Vec<u8>| {
        cells
            .iter()
            .zip(&pattern)
            .map(|(&cell, &kept)| cell * kept.min(1))
            .collect()
    };
    for grids in [&full, &full.iter().map(cut).collect()] {
        let hashes = invariants(Shape::CLASSIC, Backend::default(), grids);
        assert_eq!(HashSet::<u64>::from_iter(hashes).len(), grids.len());
    }
}

/// The sizes of the classes of the full grids that start with `given`.
fn class_sizes(shape: Shape, given: &[u8]) -> Vec<usize> {
    let mut cells = [given, &vec![0; shape.cell_count() - given.len()]].concat();
    let mut minlexer = Minlexer::new(shape, Backend::default()).unwrap();
    let mut classes = BTreeMap::new();
    let mut symbols = || (1..=shape.order() as u8).collect();
    complete(shape, &mut cells, &mut symbols, &mut |cells| {
        let mut form = vec![0; cells.len()];
        minlexer.minlex(cells, &mut form);
        *classes.entry(form).or_default() += 1;
        true
    });
    let mut sizes: Vec<usize> = classes.into_values().collect();
    sizes.sort_unstable();
    sizes
}

#[test]
fn full_grids_fall_into_the_known_classes() {
    assert_eq!(class_sizes(shapes()[0], &[]), [96, 192]);
    for &shape in &shapes()[1..3] {
        // Relabelling gives any grid this first row, so each grid here stands for 6! of them.
        let sizes = class_sizes(shape, &[1, 2, 3, 4, 5, 6]);
        assert_eq!(
            (sizes.len(), sizes.iter().sum::<usize>() * 720),
            (49, 28_200_960)
        );
    }
}
