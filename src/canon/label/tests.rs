//! The labeller against brute force and published counts.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64;

use super::*;
use crate::canon::samples::*;
use crate::matrix::block_indices;
use crate::support::random::Random;

/// A small part of the default, so that a search that has lost its short cuts fails.
const BUDGET: u64 = 500_000;

fn latin(order: usize) -> Shape {
    Shape::new(Kind::Latin, order).unwrap()
}

fn isotopy(shape: Shape) -> Labeller {
    Labeller::new(shape, Backend::default(), BUDGET).unwrap()
}

fn main_class(shape: Shape) -> Labeller {
    Labeller::of_main_classes(shape, Backend::default(), BUDGET).unwrap()
}

fn form(labeller: &mut Labeller, cells: &[u8]) -> Vec<u8> {
    let mut form = cells.to_vec();
    assert!(labeller.form(cells, &mut form), "undecided: {cells:?}");
    form
}

/// Disguises share the grid's form and invariant, and the way to the form is allowed and true.
fn assert_canonical(shape: Shape, cells: &[u8], random: &mut Random) {
    let main_class = Labeller::of_main_classes(shape, Backend::default(), BUDGET);
    for mut labeller in [Some(isotopy(shape)), main_class].into_iter().flatten() {
        let mut other = random_transformation(shape, random).apply(cells);
        let is_main_class = labeller.conjugates.len() == 6;
        if is_main_class {
            other = random_conjugate(&other, random);
        }
        let mut found = other.clone();
        let way = labeller.way_to_form(&other, &mut found).expect("a form");
        assert_eq!(found, form(&mut labeller, cells), "{shape}: {cells:?}");
        assert_eq!(way.apply(&other), found);
        assert_eq!(way.inverse().apply(&found), other);
        assert_eq!(labeller.invariant(&other), labeller.invariant(cells));
        if !is_main_class {
            assert_allowed(shape, &way);
        }
    }
}

fn sudoku_shapes() -> [Shape; 9] {
    [
        (1, 1),
        (1, 5),
        (2, 4),
        (4, 2),
        (2, 5),
        (3, 4),
        (4, 4),
        (2, 12),
        (5, 5),
    ]
    .map(|(height, width)| Shape::sudoku(height, width).unwrap())
}

fn block_grid(shape: Shape, symbols: &[u8]) -> Vec<u8> {
    let (height, width) = shape.box_size().unwrap();
    Vec::from_iter(block_indices(height, width).map(|index| symbols[index]))
}

/// Grids of each shape, from empty to full.
fn random_grids(random: &mut Random) -> Vec<(Shape, Vec<u8>)> {
    let orders = (1..=12).chain([15, 16, 17, 23, 32]);
    let mut grids = Vec::new();
    for shape in orders.map(latin).chain(sudoku_shapes()) {
        let (order, count) = (shape.order(), shape.cell_count());
        let full = random_grid(shape, count, random);
        for clues in [1, order / 2, order, count / 4, count / 2, count - 1, count] {
            grids.push((shape, blanked(full.clone(), clues, random)));
        }
    }
    grids
}

#[test]
fn disguises_of_random_grids_get_one_form() {
    let random = &mut Random::new(1, 0);
    for (shape, cells) in random_grids(random) {
        assert_canonical(shape, &cells, random);
    }
}

#[test]
fn every_back_end_counts_intercalates_by_their_definition() {
    let random = &mut Random::new(2, 0);
    for (order, share) in [
        (1, 4),
        (4, 4),
        (7, 4),
        (8, 3),
        (13, 2),
        (16, 3),
        (16, 4),
        (18, 3),
    ] {
        let cells = random_grid(latin(order), order * order * share / 4, random);
        let at = |row: usize, column: usize| cells[row * order + column];
        let places = || (0..order * order).map(|index| (index / order, index % order));
        for backend in Backend::available() {
            let counts = intercalates::count(&cells, order, backend);
            for (a, c) in places().filter(|&(a, c)| at(a, c) != 0) {
                let closes =
                    |&(b, d): &_| at(b, d) == at(a, c) && at(a, d) == at(b, c) && at(b, c) != 0;
                assert_eq!(
                    usize::from(counts[a][c]),
                    places().filter(closes).count(),
                    "{backend}"
                );
            }
        }
    }
}

/// Swaps the symbols of one intercalate of the table of a group whose first factor is 2.
fn switched(mut table: Vec<u8>, row: usize, column: usize) -> Vec<u8> {
    let order = table.len().isqrt();
    for row in [2 * row, 2 * row + 1] {
        table.swap(row * order + 2 * column, row * order + 2 * column + 1);
    }
    table
}

#[test]
fn symmetric_squares_take_few_steps() {
    let random = &mut Random::new(3, 0);
    let groups: [&[usize]; 8] = [
        &[32],
        &[31],
        &[2; 5],
        &[3; 3],
        &[5, 5],
        &[2, 4, 4],
        &[2, 16],
        &[2, 3, 5],
    ];
    let mut squares = Vec::from(groups.map(group_table));
    squares.push(switched(group_table(&[2; 5]), 0, 0));
    squares.push(switched(switched(group_table(&[2, 2, 8]), 1, 2), 3, 5));
    let parts: [fn(usize, usize, u8) -> bool; 7] = [
        |_, _, _| false,
        |_, _, symbol| symbol == 1,
        |_, _, symbol| symbol != 1,
        |row, _, _| row < 2,
        |row, column, _| row / 4 == column / 4,
        |row, column, _| row + column > 0,
        |row, column, _| (row + column) % 2 == 0,
    ];
    for keep in parts {
        let cells = group_table(&[4, 2, 2, 2]).into_iter().enumerate();
        squares.push(
            cells
                .map(|(at, it)| it * u8::from(keep(at / 32, at % 32, it)))
                .collect(),
        );
    }
    for cells in squares {
        assert_canonical(latin(cells.len().isqrt()), &cells, random);
    }
}

#[test]
fn block_grids_of_one_shape_are_one_class_and_so_are_empty_ones() {
    let random = &mut Random::new(4, 0);
    for shape in sudoku_shapes() {
        let mut symbols = Vec::from_iter(1..=shape.order() as u8);
        let first = block_grid(shape, &symbols);
        random.shuffle(&mut symbols);
        let labeller = &mut isotopy(shape);
        assert_eq!(
            form(labeller, &block_grid(shape, &symbols)),
            form(labeller, &first)
        );
        assert_canonical(shape, &first, random);
        assert_canonical(shape, &vec![0; shape.cell_count()], random);
    }
}

#[test]
fn only_a_search_needs_a_budget() {
    let mut labeller = Labeller::new(latin(16), Backend::default(), 0).unwrap();
    assert!(!labeller.form(&group_table(&[16]), &mut [0; 256]));
    assert!(labeller.form(
        &random_grid(latin(16), 256, &mut Random::new(5, 0)),
        &mut [0; 256]
    ));
}

fn permutations(order: usize) -> Vec<Vec<usize>> {
    (0..order).fold(vec![Vec::new()], |shorter, next| {
        let with_next =
            |(before, at): (&Vec<usize>, usize)| [&before[..at], &[next], &before[at..]].concat();
        let places = shorter
            .iter()
            .flat_map(|before| (0..=next).map(move |at| (before, at)));
        places.map(with_next).collect()
    })
}

/// The smallest of all isotopes.
fn brute_force(cells: &[u8], permutations: &[Vec<usize>]) -> Vec<u8> {
    let (order, mut best) = (cells.len().isqrt(), vec![u8::MAX; cells.len()]);
    for rows in permutations {
        'isotope: for columns in permutations {
            let (mut labels, mut used, mut is_smaller) = ([0; 6], 0, false);
            for (at, best) in best.iter_mut().enumerate() {
                let value = usize::from(cells[rows[at / order] * order + columns[at % order]]);
                if value != 0 && labels[value] == 0 {
                    used += 1;
                    labels[value] = used;
                }
                if !is_smaller && labels[value] > *best {
                    continue 'isotope;
                }
                is_smaller |= labels[value] < *best;
                *best = labels[value];
            }
        }
    }
    best
}

/// Requires that two keys put grids into the same classes.
#[derive(Default)]
struct SameClasses([HashMap<Vec<u8>, Vec<u8>>; 2]);

impl SameClasses {
    fn add(&mut self, one: Vec<u8>, other: Vec<u8>) {
        assert_eq!(
            *self.0[0].entry(one.clone()).or_insert(other.clone()),
            other
        );
        assert_eq!(*self.0[1].entry(other).or_insert(one.clone()), one);
    }
}

#[test]
fn classes_to_order_5_are_those_of_brute_force() {
    let random = &mut Random::new(6, 0);
    for (order, rounds) in [(1, 2), (2, 10), (3, 30), (4, 40), (5, 6)] {
        let (shape, permutations) = (latin(order), permutations(order));
        let [mut isotopes, mut conjugates] = <[SameClasses; 2]>::default();
        for clues in (0..=order * order).flat_map(|clues| vec![clues; rounds]) {
            let cells = random_grid(shape, clues, random);
            let least = Conjugate::ALL.map(|conjugate| {
                let turn = Transformation {
                    conjugate,
                    ..Transformation::identity(order)
                };
                let cells = turn.apply(&cells);
                let least = brute_force(&cells, &permutations);
                isotopes.add(form(&mut isotopy(shape), &cells), least.clone());
                least
            });
            conjugates.add(
                form(&mut main_class(shape), &cells),
                least.into_iter().min().unwrap(),
            );
        }
    }
}

#[test]
fn classes_of_small_sudoku_are_those_of_the_minlex_form() {
    let random = &mut Random::new(7, 0);
    for shape in minlex_shapes() {
        let mut minlexer = crate::canon::Minlexer::new(shape, Backend::default()).unwrap();
        let (mut classes, count) = (SameClasses::default(), shape.cell_count());
        for clues in [2, 3, 4, 5, count - 2, count]
            .into_iter()
            .flat_map(|clues| [clues; 100])
        {
            let cells = random_grid(shape, clues, random);
            let mut minlex = cells.clone();
            minlexer.minlex(&cells, &mut minlex);
            classes.add(form(&mut isotopy(shape), &cells), minlex);
        }
    }
}

/// Builds the classes row by row, from one rectangle of each class with a row less.
#[test]
fn the_numbers_of_classes_to_order_7_are_the_published_ones() {
    for (order, counts) in (1..).zip([(1, 1), (1, 1), (1, 1), (2, 2), (2, 2), (22, 12), (564, 147)])
    {
        let (shape, rows) = (latin(order), permutations(order));
        let (labeller, mut classes) = (&mut isotopy(shape), vec![vec![0; order * order]]);
        for row in 0..order {
            let mut longer = HashMap::new();
            for mut cells in classes {
                let mut used = [0_u8; 7];
                for (at, value) in cells[..row * order].iter().enumerate() {
                    used[at % order] |= 1 << (value - 1);
                }
                let fits = |next: &&Vec<usize>| {
                    next.iter().zip(used).all(|(it, used)| used >> it & 1 == 0)
                };
                for next in rows.iter().filter(fits) {
                    (cells[row * order..].iter_mut().zip(next))
                        .for_each(|(cell, &it)| *cell = it as u8 + 1);
                    longer
                        .entry(form(labeller, &cells))
                        .or_insert_with(|| cells.clone());
                }
            }
            classes = longer.into_values().collect();
        }
        let labeller = &mut main_class(shape);
        let main_classes = HashSet::<_>::from_iter(classes.iter().map(|it| form(labeller, it)));
        assert_eq!((classes.len(), main_classes.len()), counts);
    }
}

#[test]
fn the_invariant_separates_random_grids() {
    let random = &mut Random::new(8, 0);
    for (shape, clues) in [
        (latin(9), 81),
        (latin(9), 30),
        (Shape::sudoku(3, 4).unwrap(), 50),
    ] {
        let mut labeller = isotopy(shape);
        let hashes = (0..300).map(|_| labeller.invariant(&random_grid(shape, clues, random)));
        assert_eq!(HashSet::<u64>::from_iter(hashes).len(), 300);
    }
}

/// Users store forms, so this number never changes.
#[test]
fn the_forms_keep_their_bytes() {
    let mut grids = random_grids(&mut Random::new(9, 0));
    for table in [
        group_table(&[2, 4]),
        switched(group_table(&[2, 2, 3]), 1, 2),
        group_table(&[29]),
    ] {
        grids.push((latin(table.len().isqrt()), table));
    }
    let symbols = Vec::from_iter(1..=25);
    grids.extend(sudoku_shapes().map(|shape| (shape, block_grid(shape, &symbols))));
    let mut forms = Vec::new();
    for (shape, cells) in grids {
        forms.extend(form(&mut isotopy(shape), &cells));
        if shape.kind() == Kind::Latin {
            forms.extend(form(&mut main_class(shape), &cells));
        }
    }
    assert_eq!(xxh3_64(&forms), 2_559_424_211_231_834_026);
}
