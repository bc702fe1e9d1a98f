//! The minlex form, on usual puzzles and on the grids that have the most ties.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use sudokulint::{Grid, Shape};

/// Enough that the branch predictor cannot learn them.
const GRIDS: usize = 2000;
const BLOCK_GRID: &str =
    "315426798426798315798315426153264987264987153987153264531642879642879531879531642";

/// Fills the cells from `index` on at random.
fn fill(cells: &mut [u8; 81], index: usize, random: &mut impl Rng) -> bool {
    if index == cells.len() {
        return true;
    }
    let units = |at: usize| [at / 9, at % 9, at / 27 * 3 + at % 9 / 3];
    let sees = |&other: &usize| std::iter::zip(units(index), units(other)).any(|(a, b)| a == b);
    let used = (0..index)
        .filter(sees)
        .fold(0, |used, other| used | 1 << cells[other]);
    let mut symbols: Vec<u8> = (1..=9).filter(|symbol| used >> symbol & 1 == 0).collect();
    symbols.sort_by_cached_key(|_| random.next_u32());
    symbols.into_iter().any(|symbol| {
        cells[index] = symbol;
        fill(cells, index + 1, random)
    })
}

/// The grids with only the cells that `keep` accepts by index.
fn cut(grids: &[[u8; 81]], mut keep: impl FnMut(usize) -> bool) -> Vec<Grid> {
    let cut = |cells: &[u8; 81]| {
        let kept: [u8; 81] = std::array::from_fn(|at| if keep(at) { cells[at] } else { 0 });
        Grid::new(Shape::CLASSIC, kept).unwrap()
    };
    grids.iter().map(cut).collect()
}

fn minlex(criterion: &mut Criterion) {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut full = vec![[0; 81]; GRIDS];
    assert!(full.iter_mut().all(|cells| fill(cells, 0, random)));
    let cases = [
        (
            "about 25 clues",
            cut(&full, |_| random.next_u32() % 81 < 25),
        ),
        (
            "about 50 clues",
            cut(&full, |_| random.next_u32() % 81 < 50),
        ),
        ("80 clues", cut(&full, |index| index != 0)),
        ("full", cut(&full, |_| true)),
        ("empty", cut(&full[..1], |_| false)),
        (
            "one full row a band",
            cut(&full[..20], |index| index % 27 < 9),
        ),
        ("block grid", vec![BLOCK_GRID.parse().unwrap()]),
    ];
    let mut group = criterion.benchmark_group("minlex");
    for (name, grids) in cases {
        group.throughput(Throughput::Elements(grids.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                for grid in &grids {
                    black_box(grid.canonical().unwrap());
                }
            });
        });
    }
    group.finish();
}

criterion_group!(benches, minlex);
criterion_main!(benches);
