//! A walk on Sudoku grids of any box size, by cycle switches.
//!
//! Two rows of one band hold the same symbols, so they fall into cycles: sets of columns in which
//! the two rows hold the same symbols. Swapping the rows within a cycle keeps every row, column and
//! box whole. The same goes for two columns of one stack, and for two symbols within a set of cells
//! that shares no unit with their other cells. A switch undoes itself, so the walk favours none of
//! the grids that it can reach.

use crate::matrix::block_indices;
use crate::support::random::Random;

/// In place of a coin that has not been tossed yet.
const UNSEEN: u8 = 2;

/// A random grid whose symbols count from 0, and whose boxes are at least 2×2.
pub(super) fn walk(height: usize, width: usize, random: &mut Random) -> Vec<u8> {
    let order = height * width;
    let mut grid: Vec<_> = block_indices(height, width)
        .map(|index| index as u8)
        .collect();
    // A round draws about `order * log(order)` coins, and a grid holds about `order` times as many.
    for _ in 0..order + 20 {
        switch_symbols(&mut grid, height, width, random);
        for lines in [height, width] {
            switch_rows(&mut grid, order, lines, random);
            transpose(&mut grid, order);
        }
    }
    if height == width && random.below(2) == 1 {
        transpose(&mut grid, order);
    }
    grid
}

/// Pairs off the rows of each band at random, and switches each pair's cycles.
fn switch_rows(grid: &mut [u8], order: usize, band_height: usize, random: &mut Random) {
    let mut partners = [0; 128];
    let partners = &mut partners[..band_height];
    (partners.iter_mut().zip(0u8..)).for_each(|(partner, row)| *partner = row);
    for band in grid.chunks_exact_mut(band_height * order) {
        random.shuffle(partners);
        for &pair in partners.as_chunks::<2>().0 {
            let spans = pair.map(|row| usize::from(row) * order..usize::from(row + 1) * order);
            let [upper, lower] = band.get_disjoint_mut(spans).expect("the rows differ");
            switch_cycles(upper, lower, random);
        }
    }
}

/// Swaps two rows within each of their cycles, or not, on the toss of a coin.
fn switch_cycles(upper: &mut [u8], lower: &mut [u8], random: &mut Random) {
    let mut below = [0; 256];
    for (&symbol, &under) in upper.iter().zip(&*lower) {
        below[usize::from(symbol)] = under;
    }
    let mut coins = [UNSEEN; 256];
    for (above, under) in upper.iter_mut().zip(lower) {
        let mut symbol = usize::from(*above);
        if coins[symbol] == UNSEEN {
            let coin = random.below(2) as u8;
            while coins[symbol] == UNSEEN {
                coins[symbol] = coin;
                symbol = below[symbol].into();
            }
        }
        let change = (*above ^ *under) * coins[symbol];
        *above ^= change;
        *under ^= change;
    }
}

/// Pairs off the symbols at random, and swaps each pair in some sets of rows. Without this, boxes of
/// two rows would keep the parity of the columns for ever, and many grids be out of reach.
fn switch_symbols(grid: &mut [u8], height: usize, width: usize, random: &mut Random) {
    let order = height * width;
    let box_of = |row: u8, column: u8| {
        usize::from(row / height as u8) * height + usize::from(column / width as u8)
    };
    // For each symbol: its column in each row, its row in each column, and its row in each box.
    let mut places = vec![[0; 3]; grid.len()];
    for (line, row) in grid.chunks_exact(order).zip(0..=u8::MAX) {
        for (&symbol, column) in line.iter().zip(0..=u8::MAX) {
            let places = &mut places[usize::from(symbol) * order..];
            places[usize::from(row)][0] = column;
            places[usize::from(column)][1] = row;
            places[box_of(row, column)][2] = row;
        }
    }
    let mut symbols: Vec<_> = places.chunks_exact(order).collect();
    random.shuffle(&mut symbols);
    let mut linked = Vec::with_capacity(order + 1);
    for [first, second] in symbols.as_chunks().0 {
        let mut seen = [false; 256];
        for start in 0..order {
            let swap = random.below(2) == 1;
            linked.push(start);
            while let Some(row) = linked.pop() {
                if std::mem::replace(&mut seen[row], true) {
                    continue;
                }
                let (column, other_column) = (first[row][0], second[row][0]);
                if swap {
                    grid[row * order..].swap(column.into(), other_column.into());
                }
                linked.push(second[usize::from(column)][1].into());
                linked.push(second[box_of(row as u8, column)][2].into());
            }
        }
    }
}

fn transpose(grid: &mut [u8], order: usize) {
    for row in 0..order {
        for column in 0..row {
            grid.swap(row * order + column, column * order + row);
        }
    }
}
