//! Grids and transformations for tests.

use super::{Conjugate, Transformation};
use crate::generate::fill;
use crate::grid::Shape;
use crate::support::random::Random;

pub(crate) fn minlex_shapes() -> [Shape; 4] {
    [(2, 2), (2, 3), (3, 2), (3, 3)].map(|(rows, columns)| Shape::sudoku(rows, columns).unwrap())
}

/// Visits the completions of `cells`, trying symbols in the given order, while `visit` says so.
pub(crate) fn complete(
    shape: Shape,
    cells: &mut [u8],
    symbols: &mut impl FnMut() -> Vec<u8>,
    visit: &mut impl FnMut(&[u8]) -> bool,
) -> bool {
    let Some(index) = cells.iter().position(|&cell| cell == 0) else {
        return visit(cells);
    };
    let peers =
        (shape.units().iter()).flat_map(|&unit| shape.unit_cells(unit, shape.unit_of(unit, index)));
    let used = peers.fold(0_u64, |used, peer| used | 1 << cells[peer]);
    let go_on = symbols()
        .into_iter()
        .filter(|symbol| used >> symbol & 1 == 0)
        .all(|symbol| {
            cells[index] = symbol;
            complete(shape, cells, symbols, visit)
        });
    cells[index] = 0;
    go_on
}

fn shuffled(values: impl Iterator<Item = usize>, random: &mut Random) -> Vec<u8> {
    let mut values: Vec<u8> = values.map(|value| value as u8).collect();
    random.shuffle(&mut values);
    values
}

/// A random full grid with all but `clues` cells blanked.
pub(crate) fn random_grid(shape: Shape, clues: usize, random: &mut Random) -> Vec<u8> {
    let mut grid = vec![0; shape.cell_count()];
    fill(shape, random, &mut grid);
    blanked(grid, clues, random)
}

pub(crate) fn blanked(mut grid: Vec<u8>, clues: usize, random: &mut Random) -> Vec<u8> {
    let mut indices = Vec::from_iter(0..grid.len());
    random.shuffle(&mut indices);
    indices[clues..].iter().for_each(|&index| grid[index] = 0);
    grid
}

/// An isomorphism of a Sudoku, or an isotopy of a Latin square.
pub(crate) fn random_transformation(shape: Shape, random: &mut Random) -> Transformation {
    let sources = group_sizes(shape).map(|size| {
        (shuffled(0..shape.order() / size, random)
            .into_iter()
            .map(usize::from))
        .flat_map(|group| shuffled(group * size..(group + 1) * size, random))
        .collect()
    });
    Transformation {
        conjugate: Conjugate::transposing(transposes(shape) && random.below(2) == 1),
        sources,
    }
}

pub(crate) fn random_conjugate(cells: &[u8], random: &mut Random) -> Vec<u8> {
    let transformation = Transformation {
        conjugate: Conjugate::ALL[random.below(6)],
        ..Transformation::identity(cells.len().isqrt())
    };
    transformation.apply(cells)
}

/// Requires an isomorphism or an isotopy.
pub(crate) fn assert_allowed(shape: Shape, transformation: &Transformation) {
    let conjugates = &Conjugate::ALL[..1 + usize::from(transposes(shape))];
    assert!(conjugates.contains(&transformation.conjugate));
    for (points, size) in transformation.sources.iter().zip(group_sizes(shape)) {
        let group = |point: &u8| usize::from(*point) / size;
        let mut runs = points.chunk_by(|a, b| group(a) == group(b));
        assert!(runs.all(|run| run.len() == size), "{transformation:?}");
    }
}

fn group_sizes(shape: Shape) -> [usize; 3] {
    let (height, width) = shape.box_size().unwrap_or((1, 1));
    [height, width, 1]
}

fn transposes(shape: Shape) -> bool {
    shape
        .box_size()
        .is_some_and(|(height, width)| height == width)
}

/// The addition table of the product of cyclic groups of these orders.
pub(crate) fn group_table(factors: &[usize]) -> Vec<u8> {
    let order: usize = factors.iter().product();
    let add = |index: usize| {
        let (mut sum, mut unit) = (0, 1);
        for factor in factors {
            sum += (index / order / unit + index % order / unit) % factor * unit;
            unit *= factor;
        }
        sum as u8 + 1
    };
    (0..order * order).map(add).collect()
}
