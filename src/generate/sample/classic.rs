//! Random 9×9 Sudoku grids, without backtracking.
//!
//! Each box gives each digit a row and a column. The rules for rows bind only the boxes of a band,
//! and those for columns only the boxes of a stack. So the columns of all boxes can be drawn first,
//! and rows to suit them always exist (Kőnig's edge-colouring theorem): every grid can come up.
//!
//! That alone slights grids whose columns admit many choices of rows. Redrawing the columns to suit
//! the rows is a step of Gibbs sampling, which takes nearly all of that bias away.

use crate::support::random::Random;

/// For one box, the row (or column) of each digit as 1, 2 or 3, in two bits a digit. Of any two
/// different lines, `a ^ b` is the third.
type Lines = u32;

/// The digits of one column (or row) of a box, as their shifts in [`Lines`].
type Triad = [u8; 3];

/// The ways to put a triad's digits on three different lines.
const ORDERS: [[u8; 3]; 6] = [
    [1, 2, 3],
    [1, 3, 2],
    [2, 1, 3],
    [2, 3, 1],
    [3, 1, 2],
    [3, 2, 1],
];

/// Follows the six [`ORDERS`], for a triad that has none left.
const NO_ORDER: usize = 6;

/// For the lines that a triad's digits have in another box, the two orders that avoid them. There
/// are none when all three digits share a line.
const AVOIDING: [[u8; 2]; 64] = {
    let mut table = [[NO_ORDER as u8; 2]; 64];
    let mut entry = 0;
    while entry < 64 * 6 {
        let (taken, order) = (entry / 6, entry % 6);
        let ([a, b, c], lines) = (ORDERS[order], taken as u8);
        if a != lines & 3 && b != lines >> 2 & 3 && c != lines >> 4 {
            table[taken] = [order as u8, table[taken][0]];
        }
        entry += 1;
    }
    table
};

pub(super) fn fill(random: &mut Random, cells: &mut [u8]) {
    // One is indexed by band and stack, the other by stack and band.
    let given = crossing_lines([(); 3].map(|()| free_lines(random)), random);
    let drawn = crossing_lines(given, random);
    // What bias is left should not tell rows from columns.
    let (rows, columns) = if random.below(2) == 1 {
        (given, drawn)
    } else {
        (drawn, given)
    };
    for band in 0..3 {
        for stack in 0..3 {
            for digit in 0..9 {
                let line = |lines: Lines| (lines >> (2 * digit) & 3) as usize - 1;
                let row = 3 * band + line(rows[band][stack]);
                cells[9 * row + 3 * stack + line(columns[stack][band])] = digit + 1;
            }
        }
    }
}

/// The columns of one stack's boxes, uniform among all 1680 × 56 that repeat no digit.
fn free_lines(random: &mut Random) -> [Lines; 3] {
    let mut shifts = [0, 2, 4, 6, 8, 10, 12, 14, 16];
    random.shuffle(&mut shifts);
    let place =
        |lines: [Lines; 9]| (0..9).fold(0, |all, digit| all | lines[digit] << shifts[digit]);
    let first = place([1, 1, 1, 2, 2, 2, 3, 3, 3]);
    // Of the 56 ways to go on, two keep each triad together. The rest split one digit from each.
    let choice = random.below(56);
    let next = match choice / 2 {
        0 => place([2, 2, 2, 3, 3, 3, 1, 1, 1]),
        _ => place([2, 2, 3, 3, 3, 1, 1, 1, 2]),
    };
    let second = [next, first ^ next][choice % 2];
    [first, second, first ^ second]
}

/// Rows for every band to suit the columns of every stack, or the reverse.
fn crossing_lines(stacks: [[Lines; 3]; 3], random: &mut Random) -> [[Lines; 3]; 3] {
    let mut bands = [[0; 3]; 3];
    for (band, rows) in bands.iter_mut().enumerate() {
        let [left, middle, right] = [stacks[0][band], stacks[1][band], stacks[2][band]];
        *rows = band_rows([triads(left), triads(middle), triads(right)], random);
    }
    bands
}

fn triads(lines: Lines) -> [Triad; 3] {
    const LOW_BITS: Lines = 0x15555;
    let (low, high) = (lines & LOW_BITS, lines >> 1 & LOW_BITS);
    let mut triads = [[0; 3]; 3];
    for (triad, mut digits) in triads
        .iter_mut()
        .zip([low & !high, high & !low, low & high])
    {
        for shift in triad {
            *shift = digits.trailing_zeros() as u8;
            digits &= digits - 1;
        }
    }
    triads
}

/// The rows of a band's boxes, uniform among all that suit its columns. Every try is one of 216 × 8
/// equally likely ones, of which at least 96 succeed.
fn band_rows([left, middle, right]: [[Triad; 3]; 3], random: &mut Random) -> [Lines; 3] {
    // A box's rows are held three times in one word, so that a try needs no gathering of bits:
    //   bits 0..18 by digit | 20..38 by the middle box's triads | 40..58 by the right box's
    const MIDDLE: usize = 20;
    const RIGHT: usize = 40;
    const FIRST_OF_EACH_RIGHT_TRIAD: u64 = 0b000011_000011_000011 << RIGHT;
    const FAULT: u64 = 1 << 63;
    let mut ones = [0_u64; 32];
    for (start, triads) in [(MIDDLE, middle), (RIGHT, right)] {
        for (place, &shift) in triads.as_flattened().iter().enumerate() {
            ones[usize::from(shift)] |= 1 << shift | 1 << (start + 2 * place);
        }
    }
    let mut placings = [[FAULT; NO_ORDER + 1]; 6];
    for (placings, &[a, b, c]) in placings.iter_mut().zip([left, middle].as_flattened()) {
        let on = |line: u8, shift: u8| u64::from(line) * ones[usize::from(shift)];
        for (placing, &[x, y, z]) in placings.iter_mut().zip(&ORDERS) {
            *placing = on(x, a) | on(y, b) | on(z, c);
        }
    }
    let (left, middle) = placings.split_at(3);
    loop {
        let choice = random.below(216 * 8);
        let first = left[0][choice / 8 % 6] | left[1][choice / 48 % 6] | left[2][choice / 288];
        let mut second = 0;
        for (column, placings) in middle.iter().enumerate() {
            let taken = (first >> (MIDDLE + 6 * column) & 63) as usize;
            second |= placings[usize::from(AVOIDING[taken][choice >> column & 1])];
        }
        // Three lines are all different just when they cancel out.
        let third = first ^ second;
        if (third ^ third >> 2 ^ third >> 4) & (FIRST_OF_EACH_RIGHT_TRIAD | FAULT) == 0 {
            return [first, second, third].map(|rows| rows as Lines & ((1 << 18) - 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of ways to give rows to a band with these columns, by trying all.
    fn completions([left, middle, right]: [[Triad; 3]; 3]) -> f64 {
        let fillings = |triads: [Triad; 3]| {
            (0..216).map(move |choice| {
                let orders = [choice % 6, choice / 6 % 6, choice / 36].map(|order| ORDERS[order]);
                let digits = triads
                    .into_iter()
                    .flatten()
                    .zip(orders.into_iter().flatten());
                digits.fold(0, |all, (shift, row)| all | Lines::from(row) << shift)
            })
        };
        let mut third_fits = vec![false; 1 << 18];
        fillings(right).for_each(|rows| third_fits[rows as usize] = true);
        let seconds: Vec<_> = fillings(middle).collect();
        // The rows can be renamed in 6 ways, so the first triad's order is fixed.
        let pairs = fillings(left)
            .step_by(6)
            .flat_map(|first| seconds.iter().map(move |second| first ^ second));
        6.0 * pairs.filter(|&third| third_fits[third as usize]).count() as f64
    }

    /// Under the uniform distribution, a grid's columns come up in proportion to their number of
    /// completions. So the mean of its inverse is the number of column choices over that of grids.
    #[test]
    fn the_sample_recovers_the_published_number_of_grids() {
        const GRIDS: f64 = 6_670_903_752_021_072_936_960.0;
        let samples = 4000;
        let mut sum = 0.0;
        let mut cells = [0; 81];
        for stream in 0..samples {
            fill(&mut Random::new(1, stream), &mut cells);
            let triad = |top: usize| [0, 9, 18].map(|down| 2 * (cells[top + down] - 1));
            let band =
                |top: usize| [0, 3, 6].map(|left| [0, 1, 2].map(|step| triad(top + left + step)));
            sum += [0, 27, 54]
                .map(|top| 1.0 / completions(band(top)))
                .iter()
                .product::<f64>();
        }
        let estimate = (1680.0_f64 * 56.0).powi(3) * samples as f64 / sum;
        assert!((estimate / GRIDS - 1.0).abs() < 0.03, "{estimate:e}");
    }
}
