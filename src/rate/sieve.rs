//! Tells which families have a subset that removes something.
//!
//! Most have none, and a search of each would spend its time on mispredicted branches. Here every
//! choice of sets is tried in all families at once, one in each half of a word. Adding 511 to the
//! nine bits of a half takes 1 from them, and carries into bit 9 unless they are empty.

use super::bits::{count, ones};
use super::board::{Board, NINE};
use super::subsets::Family;
use crate::simd::{Backend, MAX_WORDS, Widths, Words, dispatch};

const HALVES: usize = 2 * MAX_WORDS;
type Halves = [u32; MAX_WORDS];

/// Of the families with at least `least_open` options.
pub(super) fn with_subsets<'a, const SIZE: usize>(
    board: &Board,
    families: &'a [Family],
    least_open: usize,
    backend: Backend,
) -> impl Iterator<Item = &'a Family> + use<'a, SIZE> {
    let (mut sets, mut indices, mut used) = ([[0; MAX_WORDS]; 9], [0u8; HALVES], 0);
    let halves: &mut [[u16; HALVES]; 9] = bytemuck::cast_mut(&mut sets);
    for (index, family) in (0..).zip(families) {
        let mut open = 0;
        for (halves, &constraint) in halves.iter_mut().zip(family) {
            halves[used % HALVES] = board.options(constraint);
            open |= board.options(constraint);
        }
        indices[used % HALVES] = index;
        used += usize::from(count(open) >= least_open);
    }
    let carries = dispatch!(backend, |cpu| mark::<SIZE, _>(cpu, &sets, used.div_ceil(2)));
    let carries: [u16; HALVES] = bytemuck::cast(carries);
    let marked = (0..HALVES).fold(0, |all, half| {
        all | u32::from(carries[half] >> 9 & 1) << half
    });
    ones(marked & ((1 << used) - 1)).map(move |half| &families[usize::from(indices[half])])
}

#[inline(always)]
fn mark<const SIZE: usize, C: Widths>(cpu: C, sets: &[Halves; 9], words: usize) -> Halves {
    let [none, lowest, full] =
        [0, 1, NINE].map(|half| C::Wide::splat(cpu.into(), u32::from(half) * 0x1_0001));
    let (choices, used) = &const { choices(SIZE) };
    // The union of each choice among the first four sets, and from 16 on among the last five.
    let (mut unions, mut subsets, mut carries) = ([none; 48], [none; 48], [0; MAX_WORDS]);
    for word in (0..words).step_by(C::Wide::LANES) {
        for (index, set) in sets.iter().enumerate() {
            let set = C::Wide::load(cpu.into(), &set[word..]);
            // A set of fewer than two is in no subset, so it counts as full there.
            let is_several = ((set & (set + full)) + full) >> 9 & lowest;
            let member = set | (full + is_several) & full;
            let (first, bit) = if index < 4 {
                (0, 1 << index)
            } else {
                (16, 1 << (index - 4))
            };
            for choice in first..first + bit {
                unions[bit + choice] = unions[choice] | set;
                subsets[bit + choice] = subsets[choice] | member;
            }
        }
        let mut marks = none;
        for &[low, high] in &choices[..*used] {
            let (low, high) = (usize::from(low % 16), usize::from(high % 32));
            let taken = subsets[low] | subsets[16 + high];
            let others = unions[15 - low] | unions[47 - high];
            let excess = (0..SIZE).fold(taken, |left, _| left & (left + full));
            marks = marks | ((taken & others) + full) & !(excess + full);
        }
        marks.store(&mut carries[word..]);
    }
    carries
}

/// The ways to choose so many of nine, as the low four bits and the high five, and their number.
const fn choices(size: usize) -> ([[u8; 2]; 126], usize) {
    let (mut all, mut count, mut bits) = ([[0; 2]; 126], 0, 0u16);
    while bits <= NINE {
        if bits.count_ones() as usize == size {
            all[count] = [bits as u8 % 16, (bits / 16) as u8];
            count += 1;
        }
        bits += 1;
    }
    (all, count)
}
