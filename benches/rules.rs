//! The rule check in cache: each back end against the three-pass counting check.
//!
//! The back ends are timed through the public API, so their figures include detection, cutting the
//! text into lines, checking its symbols and the tally.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sudokulint::{Backend, Checker, GenerateMode, Generator, Shape};

/// 16 MB: within the last-level cache, and enough to dwarf the start of a run.
const PUZZLES: u64 = 200_000;

/// The usual way: count each digit in each row, then in each column, then in each box.
fn three_passes(grid: &[u8]) -> bool {
    let pass = |cell: fn(usize, usize) -> usize| {
        (0..9).all(|unit| {
            let mut counts = [0_u8; 9];
            for step in 0..9 {
                if let digit @ b'1'..=b'9' = grid[cell(unit, step)] {
                    counts[usize::from(digit - b'1')] += 1;
                }
            }
            counts.iter().all(|&count| count <= 1)
        })
    };
    pass(|row, step| row * 9 + step)
        && pass(|column, step| step * 9 + column)
        && pass(|square, step| square / 3 * 27 + square % 3 * 3 + step / 3 * 9 + step % 3)
}

fn rule_check(criterion: &mut Criterion) {
    let generator = Generator::new(Shape::CLASSIC, 1).mode(GenerateMode::Partial);
    let mut text = Vec::new();
    generator
        .write(PUZZLES, &mut text, |_| std::ops::ControlFlow::Continue(()))
        .unwrap();

    let mut group = criterion.benchmark_group("rules");
    group
        .throughput(Throughput::Elements(PUZZLES))
        .sample_size(20);
    group.bench_function("three passes", |bencher| {
        bencher.iter(|| assert!(black_box(&text).chunks_exact(82).all(three_passes)));
    });
    for backend in Backend::available() {
        let checker = Checker::new().backend(backend).threads(1);
        group.bench_function(backend.name(), |bencher| {
            bencher.iter(|| assert!(checker.check_bytes(&text).unwrap().passed()))
        });
    }
}

criterion_group!(benches, rule_check);
criterion_main!(benches);
