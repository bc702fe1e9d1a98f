use std::collections::HashMap;

use super::*;
use crate::generate::tests::has_conflict;

fn samples(shape: Shape, count: u64) -> impl Iterator<Item = Vec<u8>> {
    (0..count).map(move |stream| {
        let mut cells = vec![0; shape.cell_count()];
        fill(shape, &mut Random::new(1, stream), &mut cells);
        cells
    })
}

/// Relabels a grid so that its first row counts up, then sorts the rows of each band, and the bands.
/// Equally many grids share each result.
fn reduced(mut cells: Vec<u8>, shape: Shape) -> Vec<u8> {
    let order = shape.order();
    let first_row = cells[..order].to_vec();
    for cell in &mut cells {
        *cell = first_row.iter().position(|symbol| symbol == cell).unwrap() as u8;
    }
    let height = shape.box_size().map_or(1, |(height, _)| height);
    let mut rows: Vec<_> = cells.chunks(order).collect();
    let mut bands: Vec<_> = rows.chunks_mut(height).collect();
    bands.iter_mut().for_each(|band| band.sort());
    bands.sort();
    bands.iter().flat_map(|band| band.concat()).collect()
}

/// Every outcome comes up, and the chi-squared statistic is within four standard deviations.
fn assert_uniform(grids: impl Iterator<Item = Vec<u8>>, outcomes: usize) {
    let mut counts = HashMap::new();
    grids.for_each(|grid| *counts.entry(grid).or_insert(0.0) += 1.0);
    assert_eq!(counts.len(), outcomes);
    let expected = counts.values().sum::<f64>() / outcomes as f64;
    let statistic: f64 = counts
        .values()
        .map(|count| (count - expected).powi(2) / expected)
        .sum();
    let freedom = outcomes as f64 - 1.0;
    assert!(
        statistic <= freedom + 4.0 * (2.0 * freedom).sqrt(),
        "{statistic} for {outcomes} outcomes"
    );
}

fn shape(kind: Kind, order: usize) -> Shape {
    Shape::new(kind, order).unwrap()
}

#[test]
fn grids_of_every_shape_are_full_and_valid() {
    let boxes = (1..=6).flat_map(|height| (1..=6).map(move |width| (height, width)));
    let sudokus = boxes
        .chain([(2, 31), (10, 10)])
        .map(|(h, w)| Shape::sudoku(h, w).unwrap());
    let others = [Kind::Latin, Kind::RowLatin, Kind::ColumnLatin]
        .into_iter()
        .flat_map(|kind| (1..=12).chain([64]).map(move |order| shape(kind, order)));
    for shape in sudokus.chain(others) {
        for cells in samples(shape, 1 + 20_000 / shape.order().pow(3).max(20) as u64) {
            assert!(
                cells
                    .iter()
                    .all(|&cell| (1..=shape.order()).contains(&cell.into()))
            );
            assert!(!has_conflict(shape, &cells), "{shape}");
        }
    }
}

#[test]
fn the_smallest_grids_are_equally_likely() {
    for (shape, outcomes) in [
        (shape(Kind::Sudoku, 4), 288),
        (shape(Kind::Latin, 2), 2),
        (shape(Kind::Latin, 3), 12),
        (shape(Kind::Latin, 4), 576),
        (shape(Kind::RowLatin, 3), 216),
        (shape(Kind::ColumnLatin, 3), 216),
    ] {
        assert_uniform(samples(shape, 30 * outcomes as u64), outcomes);
    }
}

/// Order 4 shows the stopping bias at its worst: one reduced square in four is the Klein group's.
#[test]
fn reduced_grids_are_equally_likely() {
    for (shape, outcomes, count) in [
        (shape(Kind::Latin, 4), 4, 10_000),
        (shape(Kind::Latin, 5), 56, 10_000),
        (Shape::sudoku(2, 3).unwrap(), 28_200_960 / 720 / 8, 60_000),
        (Shape::sudoku(3, 2).unwrap(), 28_200_960 / 720 / 12, 50_000),
    ] {
        assert_uniform(
            samples(shape, count).map(|cells| reduced(cells, shape)),
            outcomes,
        );
    }
}

/// The 2×2 subsquares. A random grid has about `order² / 4` in all, whereas isomorphs of the grids
/// that the walks start from have none, or of the order of `order³`.
fn intercalates(cells: &[u8], order: usize) -> usize {
    let rows: Vec<_> = cells.chunks(order).collect();
    let in_pair = |upper: &[u8], lower: &[u8]| {
        let mut below = [0; 256];
        (upper.iter().zip(lower)).for_each(|(&symbol, &under)| below[usize::from(symbol)] = under);
        (upper.iter().zip(lower))
            .filter(|&(&symbol, &under)| below[usize::from(under)] == symbol)
            .count()
            / 2
    };
    (0..order)
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .map(|(a, b)| in_pair(rows[a], rows[b]))
        .sum()
}

#[test]
fn large_grids_keep_no_trace_of_where_the_walk_began() {
    for (kind, order) in [
        (Kind::Sudoku, 49),
        (Kind::Sudoku, 64),
        (Kind::Sudoku, 255),
        (Kind::Latin, 63),
        (Kind::Latin, 64),
    ] {
        let shape = shape(kind, order);
        for cells in samples(shape, 1) {
            assert!(!has_conflict(shape, &cells));
            let share = intercalates(&cells, order) as f64 / shape.cell_count() as f64;
            assert!((0.21..0.30).contains(&share), "{shape}: {share}");
        }
    }
}

/// Row and column switches alone never change this when boxes have two rows.
#[test]
fn columns_come_in_both_parities() {
    for width in [3, 4, 7] {
        let (shape, order) = (Shape::sudoku(2, width).unwrap(), 2 * width);
        let is_odd = |cells: &Vec<u8>| {
            let smaller_below = |cell: usize| {
                cells[cell..]
                    .iter()
                    .step_by(order)
                    .filter(|&&other| other < cells[cell])
                    .count()
            };
            (0..cells.len()).map(smaller_below).sum::<usize>() % 2 == 1
        };
        let odd = samples(shape, 400).filter(is_odd).count();
        assert!((60..340).contains(&odd), "{shape}: {odd}");
    }
}
