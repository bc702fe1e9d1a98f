//! A hash of a puzzle that no transformation changes.
//!
//! Each clue starts with a colour made of counts: how many symbols its row, column and box hold,
//! and how many each two of them share. Those depend on the symbols, so puzzles with one pattern
//! of clues already differ. Then, in rounds, a row, column, box or symbol takes the sum of its
//! clues' colours, and each clue a mix of those sums. Rows and columns are treated alike, for the
//! sake of transposition. The hash is the sum of the last colours.

use super::nibbles::set_bits;

const ROUNDS: usize = 2;

/// Where a clue stands, and what it is.
#[derive(Clone, Copy, Default)]
struct Clue {
    row: u8,
    column: u8,
    square: u8,
    symbol: u8,
}

/// A value for each row, column, box and symbol.
#[derive(Default)]
struct Sums {
    rows: [u64; 16],
    columns: [u64; 16],
    boxes: [u64; 16],
    symbols: [u64; 16],
}

impl Sums {
    #[inline(always)]
    fn of(&mut self, clue: Clue) -> [&mut u64; 4] {
        [
            &mut self.rows[usize::from(clue.row & 15)],
            &mut self.columns[usize::from(clue.column & 15)],
            &mut self.boxes[usize::from(clue.square & 15)],
            &mut self.symbols[usize::from(clue.symbol & 15)],
        ]
    }

    #[inline(always)]
    fn add(&mut self, clue: Clue, colour: u64) {
        for sum in self.of(clue) {
            *sum = sum.wrapping_add(colour);
        }
    }
}

/// The hash, or nothing for a grid so full that counts would tell too little.
#[inline(always)]
pub(super) fn refine_colours<const H: usize, const W: usize>(cells: &[u8]) -> Option<u64> {
    let order = H * W;
    let cells = &cells[..order * order];
    let mut filled = [0u64; 2];
    for (index, &cell) in cells.iter().enumerate() {
        filled[index / 64] |= u64::from(cell != 0) << (index % 64);
    }
    let count = (filled[0].count_ones() + filled[1].count_ones()) as usize;
    if count + order > cells.len() {
        return None;
    }
    let mut clues = [Clue::default(); 81];
    let indices = set_bits(filled[0]).chain(set_bits(filled[1]).map(|index| index + 64));
    let mut held = Sums::default();
    for (clue, index) in clues.iter_mut().zip(indices) {
        let (row, column) = (index / order, index % order);
        *clue = Clue {
            row: row as u8,
            column: column as u8,
            square: (row / H * H + column / W) as u8,
            symbol: cells[index],
        };
        held.add(*clue, 1 << (clue.symbol & 15));
    }
    let clues = &clues[..count];
    let mut sums = Sums::default();
    for &clue in clues {
        let [row, column, square, _] = held.of(clue).map(|symbols| *symbols);
        let size = |symbols: u64| u64::from(symbols.count_ones());
        let along = |line: u64| size(line) << 4 | size(line & square);
        sums.add(
            clue,
            mix(along(row), along(column), size(square), size(row & column)),
        );
    }
    let mut hash = 0u64;
    for _ in 0..ROUNDS {
        let mut next = Sums::default();
        hash = 0;
        for &clue in clues {
            let [row, column, square, symbol] = sums.of(clue).map(|sum| *sum);
            let colour = mix(row, column, square, symbol);
            next.add(clue, colour);
            hash = hash.wrapping_add(colour);
        }
        sums = next;
    }
    Some(hash)
}

/// Mixes four values; the first two may be exchanged.
#[inline(always)]
fn mix(row: u64, column: u64, square: u64, symbol: u64) -> u64 {
    let fold = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    const ODD: [u64; 3] = [
        0x9e37_79b9_7f4a_7c15,
        0xd1b5_4a32_d192_ed03,
        0x8cb9_2ba7_2f3d_8dd7,
    ];
    fold(
        fold(row ^ ODD[0], column ^ ODD[0]) ^ square.wrapping_mul(ODD[1]),
        symbol ^ ODD[2],
    )
}
