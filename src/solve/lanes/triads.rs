//! One round of deductions on a 9×9 board in every lane, without a branch.
//!
//! A triad is the three cells that a box shares with a row or a column. A band has 3×3 row triads,
//! and each digit takes one in every row and every box of the band: a permutation. Keeping only the
//! triads that some permutation uses removes a placed digit from its row, and covers locked
//! candidates of both sorts. Stacks and column triads are treated the same way.

use super::Round;
use super::classic::WORDS;
use crate::simd::Words;
use crate::simd::fields::{FIELD, Fields};
use crate::simd::threes::{any, column_of, others, repeated, thrice};

/// The loops over the stacks stay rolled, and go through memory, so that each fits 16 registers.
#[inline(always)]
pub(super) fn round<V: Words>(cpu: V::Cpu, boards: &mut [u32]) -> Round {
    let (boards, last_sum) = boards[..(WORDS + 1) * V::LANES].split_at_mut(WORDS * V::LANES);
    let (fields, zero) = (Fields::<V>::new(cpu), V::splat(cpu, 0));
    let at = |row: usize, column: usize| (row * 9 + column) * V::LANES;

    // Naked singles leave the rest of their box.
    let (mut row_triads, mut filled) = ([[zero; 3]; 3], fields.full);
    for stack in 0..3 {
        let words = &mut boards[3 * stack * V::LANES..][..at(2, 3)];
        let mut singles = [[zero; 3]; 3];
        thrice!(|row| thrice!(|column| {
            let digits = V::load(cpu, &words[at(row, column)..]);
            singles[row][column] = digits & fields.where_empty(digits & (digits - fields.lowest));
        }));
        let placed = [any(singles[0]), any(singles[1]), any(singles[2])];
        filled = filled & any(placed);
        std::hint::black_box(&mut *words);
        thrice!(|row| {
            let mut cells = [zero; 3];
            thrice!(|column| {
                let words = &mut words[at(row, column)..];
                let taken = others(placed, row) | others(singles[row], column);
                cells[column] = V::load(cpu, words) & !taken;
                cells[column].store(words);
            });
            row_triads[stack][row] = any(cells);
        });
    }

    let mut usable = [[zero; 3]; 3];
    thrice!(|stack| {
        let [next, last] = [row_triads[(stack + 1) % 3], row_triads[(stack + 2) % 3]];
        usable[stack] = in_permutation(row_triads[stack], next, last);
    });
    // A carry stays set in `alive` while every digit has a place and every cell a digit.
    let mut alive = any(usable[0]) + fields.lowest;
    let mut sum = zero;

    for stack in 0..3 {
        let (words, rows) = (
            &mut boards[3 * stack * V::LANES..][..at(2, 3)],
            usable[stack],
        );
        let mut cells = [[zero; 3]; 3];
        let (mut alone_in_row, mut column_triads) = ([zero; 3], [zero; 3]);
        thrice!(|row| {
            thrice!(
                |column| cells[row][column] = V::load(cpu, &words[at(row, column)..]) & rows[row]
            );
            alone_in_row[row] = !(others(rows, row) | repeated(cells[row]));
        });
        thrice!(|column| column_triads[column] = any(column_of(&cells, column)));
        let (next, last) = (rotated(column_triads, 1), rotated(column_triads, 2));
        let columns = in_permutation(column_triads, next, last);
        alive = alive & (any(columns) + fields.lowest);

        // A hidden single, alone in the only triad left for it, clears its cell.
        thrice!(|column| {
            let alone_in_column = !(others(columns, column) | repeated(column_of(&cells, column)));
            thrice!(|row| {
                let digits = cells[row][column] & columns[column];
                let digits = digits & fields.or_all(digits & (alone_in_row[row] | alone_in_column));
                alive = alive & (digits + fields.full);
                sum = sum + digits;
                digits.store(&mut words[at(row, column)..]);
            });
        });
    }

    let change = sum ^ V::load(cpu, last_sum);
    sum.store(last_sum);
    Round {
        dead: !(!alive & fields.carries).zero_lanes(),
        solved: (filled ^ fields.full).zero_lanes(),
        unchanged: change.zero_lanes(),
    }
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
