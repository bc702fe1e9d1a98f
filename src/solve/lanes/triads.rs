//! One round of deductions on a 9×9 board in every lane, without a branch.
//!
//! A triad is the three cells that a box shares with a row or a column. A band has 3×3 row triads,
//! and each digit takes one in every row and every box of the band: a permutation. Keeping only the
//! triads that some permutation uses removes a placed digit from its row, and covers locked
//! candidates of both sorts. Stacks and column triads are treated the same way.

use super::Round;
use super::classic::{CARRIES, FIELD, FULL, LOWEST, WORDS};
use crate::simd::Words;

type Square<V> = [[V; 3]; 3];

#[inline(always)]
pub(super) fn round<V: Words>(cpu: V::Cpu, boards: &mut [u32]) -> Round {
    let boards = &mut boards[..WORDS * V::LANES];
    let fields = Fields::<V>::new(cpu);
    let zero = V::splat(cpu, 0);
    let at = |stack: usize, row: usize, column: usize| (row * 9 + stack * 3 + column) * V::LANES;

    // Naked singles leave the rest of their box.
    let mut cells = [[[zero; 3]; 3]; 3];
    let mut row_triads = [[zero; 3]; 3];
    let mut open = zero;
    thrice!(|stack| {
        let (cells, mut singles) = (&mut cells[stack], [[zero; 3]; 3]);
        thrice!(|row| thrice!(|column| {
            let digits = V::load(cpu, &boards[at(stack, row, column)..]);
            let but_one = digits & (digits - fields.lowest);
            open = open | but_one;
            cells[row][column] = digits;
            singles[row][column] = digits & !fields.where_any(but_one);
        }));
        let placed = [any(singles[0]), any(singles[1]), any(singles[2])];
        thrice!(|row| {
            thrice!(|column| {
                let taken = others(placed, row) | others(singles[row], column);
                cells[row][column] = cells[row][column] & !taken;
            });
            row_triads[stack][row] = any(cells[row]);
        });
    });

    // Or the compiler spills a copy of each word to compare with, instead of reading it again.
    std::hint::black_box(&mut *boards);

    let mut usable = [[zero; 3]; 3];
    thrice!(|stack| {
        let [next, last] = [row_triads[(stack + 1) % 3], row_triads[(stack + 2) % 3]];
        usable[stack] = in_permutation(row_triads[stack], next, last);
    });
    // A carry stays set in `alive` while every digit has a place and every cell a digit.
    let mut alive = any(usable[0]) + fields.lowest;
    let mut changed = zero;

    thrice!(|stack| {
        let (cells, rows) = (&mut cells[stack], usable[stack]);
        let (mut alone_in_row, mut column_triads) = ([zero; 3], [zero; 3]);
        thrice!(|row| {
            alone_in_row[row] = rows[row] & !others(rows, row) & !repeated(cells[row]);
            thrice!(|column| cells[row][column] = cells[row][column] & rows[row]);
        });
        thrice!(|column| column_triads[column] = any(column_of(cells, column)));
        let (next, last) = (rotated(column_triads, 1), rotated(column_triads, 2));
        let columns = in_permutation(column_triads, next, last);
        alive = alive & (any(columns) + fields.lowest);

        // A hidden single, alone in the only triad left for it, clears its cell.
        thrice!(|column| {
            let required = columns[column] & !others(columns, column);
            let alone_in_column = required & !repeated(column_of(cells, column));
            thrice!(|row| {
                let digits = cells[row][column] & columns[column];
                let hidden = digits & (alone_in_row[row] | alone_in_column);
                let digits = digits & (hidden | !fields.where_any(hidden));
                alive = alive & (digits + fields.full);
                let words = &mut boards[at(stack, row, column)..];
                changed = changed | (digits ^ V::load(cpu, words));
                digits.store(words);
            });
        });
    });

    Round {
        dead: !(!alive & fields.carries).zero_lanes(),
        solved: open.zero_lanes(),
        unchanged: changed.zero_lanes(),
    }
}

/// A loop over 0, 1 and 2 that is sure to be unrolled, so that small arrays become registers.
macro_rules! thrice {
    (|$index:ident| $body:expr) => {{
        let $index: usize = 0;
        $body;
        let $index: usize = 1;
        $body;
        let $index: usize = 2;
        $body;
    }};
}
use thrice;

/// Arithmetic on the three fields of a word at once.
struct Fields<V> {
    lowest: V,
    full: V,
    carries: V,
}

impl<V: Words> Fields<V> {
    #[inline(always)]
    fn new(cpu: V::Cpu) -> Self {
        Self {
            lowest: V::splat(cpu, LOWEST),
            full: V::splat(cpu, FULL),
            carries: V::splat(cpu, CARRIES),
        }
    }

    /// All digits in each field that has any.
    #[inline(always)]
    fn where_any(&self, digits: V) -> V {
        let carries = (digits + self.full) & self.carries;
        carries - (carries >> (FIELD - 1))
    }
}

#[inline(always)]
fn any<V: Words>([a, b, c]: [V; 3]) -> V {
    a | b | c
}

#[inline(always)]
fn repeated<V: Words>([a, b, c]: [V; 3]) -> V {
    a & b | c & (a | b)
}

#[inline(always)]
fn others<V: Words>(three: [V; 3], index: usize) -> V {
    three[(index + 1) % 3] | three[(index + 2) % 3]
}

#[inline(always)]
fn column_of<V: Words>(square: &Square<V>, column: usize) -> [V; 3] {
    [square[0][column], square[1][column], square[2][column]]
}

/// Gives each band the fields of the band `by` further on. Bits 30 and 31 are left as litter.
#[inline(always)]
fn rotated<V: Words>(mut triads: [V; 3], by: usize) -> [V; 3] {
    thrice!(|line| triads[line] = triads[line] >> (by * FIELD) | triads[line] << ((3 - by) * FIELD));
    triads
}

/// The digits of a box's triads that leave the other two boxes a line each.
#[inline(always)]
fn in_permutation<V: Words>(mut triads: [V; 3], next: [V; 3], last: [V; 3]) -> [V; 3] {
    thrice!(|line| {
        let (a, b) = ((line + 1) % 3, (line + 2) % 3);
        triads[line] = triads[line] & (next[a] & last[b] | next[b] & last[a]);
    });
    triads
}
