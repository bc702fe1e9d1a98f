//! Counting to two, one grid at a time, in each of the solver's engines.
//! `scripts/compare_solver.py` times whole files, where puzzles share a vector.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use sudokulint::{Grid, Kind, Shape, Solved};

fn shuffled(count: usize, random: &mut impl Rng) -> Vec<usize> {
    let mut items: Vec<_> = (0..count).collect();
    items.sort_by_cached_key(|_| random.next_u64());
    items
}

/// A solution of a grid that has each symbol once, in a random cell.
fn full_grid(shape: Shape, random: &mut impl Rng) -> Vec<u8> {
    loop {
        let mut cells = vec![0; shape.order().pow(2)];
        for (cell, value) in (shuffled(cells.len(), random).into_iter()).zip(1..=shape.order()) {
            cells[cell] = value as u8;
        }
        if let Solved::Solution(grid) = Grid::new(shape, cells).unwrap().solve().unwrap() {
            return grid.cells().to_vec();
        }
    }
}

fn with_holes(shape: Shape, percent_kept: usize, random: &mut impl Rng) -> Grid {
    let mut cells = full_grid(shape, random);
    for &cell in &shuffled(cells.len(), random)[cells.len() * percent_kept / 100..] {
        cells[cell] = 0;
    }
    Grid::new(shape, cells).unwrap()
}

fn minimal(random: &mut impl Rng) -> Grid {
    let mut puzzle = Grid::new(Shape::CLASSIC, full_grid(Shape::CLASSIC, random)).unwrap();
    for cell in shuffled(81, random) {
        let mut cells = puzzle.cells().to_vec();
        cells[cell] = 0;
        let sparser = Grid::new(Shape::CLASSIC, cells).unwrap();
        if sparser.count_solutions(2).unwrap() == Some(1) {
            puzzle = sparser;
        }
    }
    puzzle
}

fn count_to_two(criterion: &mut Criterion) {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let minimal: Vec<_> = (0..1000).map(|_| minimal(random)).collect();
    let mut cases = vec![("minimal 9x9".to_owned(), minimal)];
    for (kind, order, percent_kept, count) in [
        (Kind::Sudoku, 6, 35, 1000),
        (Kind::Sudoku, 16, 40, 50),
        (Kind::Sudoku, 25, 46, 5),
        (Kind::Sudoku, 49, 10, 1),
        (Kind::Latin, 30, 58, 5),
    ] {
        let shape = Shape::new(kind, order).unwrap();
        let grids = (0..count).map(|_| with_holes(shape, percent_kept, random));
        let name = format!("{kind} of order {order}, {percent_kept}% filled");
        cases.push((name, grids.collect()));
    }
    let mut group = criterion.benchmark_group("count to two");
    group.sample_size(10);
    for (name, grids) in cases {
        group.throughput(Throughput::Elements(grids.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                for grid in &grids {
                    black_box(grid.count_solutions(2).unwrap());
                }
            });
        });
    }
    group.finish();
}

criterion_group!(benches, count_to_two);
criterion_main!(benches);
