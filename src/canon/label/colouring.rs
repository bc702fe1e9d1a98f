//! A colour for each point, and refining them.
//!
//! Colours are hashes. Where two collide, points stay alike that could have been told apart, which
//! costs search but never gives a wrong form.

use super::square::Square;
use super::{Conjugate, MAX_ORDER};
use crate::support::bits::ones;

/// By axis and point. The colour of a *pinned* point is even, and never changes.
#[derive(Clone)]
pub(super) struct Colouring(pub [[u64; MAX_ORDER]; 3]);

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
pub(super) fn mix(word: u64) -> u64 {
    let product = u128::from(word ^ 0x2d35_8dcc_aa6c_78a5) * u128::from(ODD);
    product as u64 ^ (product >> 64) as u64
}

impl Colouring {
    pub const PLAIN: Self = Self([[1; MAX_ORDER]; 3]);

    /// Sets a point apart from all others, as the next of so many that are pinned.
    pub fn pin(&mut self, axis: usize, point: usize, pinned: usize) {
        self.0[axis][point] = (pinned as u64).wrapping_mul(ODD) << 1;
    }

    /// Makes the axes differ, by their places in a conjugate. Nothing may be pinned yet.
    pub fn mark_axes(&mut self, conjugate: Conjugate) {
        for (place, axis) in (0..).zip(conjugate.0) {
            let mark = mix(place) << 1;
            self.0[axis].iter_mut().for_each(|colour| *colour ^= mark);
        }
    }

    /// One round: each point takes in its entries, with the colours of their other points, and
    /// then its band or stack.
    pub fn spread(&mut self, square: &Square) {
        let mut sums = self.0;
        for entry in &square.entries {
            let points = entry.points.map(|point| usize::from(point) % MAX_ORDER);
            let colours = [0, 1, 2].map(|axis| self.0[axis][points[axis]]);
            let hash = mix(colours
                .into_iter()
                .fold(entry.weight.into(), u64::wrapping_add));
            for (sums, point) in sums.iter_mut().zip(points) {
                sums[point] = sums[point].wrapping_add(hash);
            }
        }
        for ((colours, sums), size) in self.0.iter_mut().zip(&mut sums).zip(square.group_sizes) {
            let sums = &mut sums[..square.order];
            if size > 1 {
                for group in sums.chunks_exact_mut(size) {
                    let total = sum(group.iter().copied().map(mix));
                    group.iter_mut().for_each(|own| *own = mix(*own ^ total));
                }
            }
            for (colour, &sum) in colours.iter_mut().zip(&*sums) {
                if *colour & 1 == 1 {
                    *colour = mix(sum) | 1;
                }
            }
        }
    }

    /// Spreads until that tells no more points apart, and says whether they all differ.
    pub fn refine(&mut self, square: &Square) -> bool {
        let mut repeats = usize::MAX;
        loop {
            self.spread(square);
            let before = std::mem::replace(&mut repeats, self.repeats(square.order));
            if repeats == 0 || repeats >= before {
                return repeats == 0;
            }
        }
    }

    /// How many points have the colour of an earlier one of their axis.
    fn repeats(&self, order: usize) -> usize {
        let of_axis = |colours: &[u64; MAX_ORDER]| {
            let is_repeat = |&point: &usize| colours[..point].contains(&colours[point]);
            (1..order).filter(is_repeat).count()
        };
        self.0.iter().map(of_axis).sum()
    }

    /// A hash of the colours that each axis of the conjugate has.
    pub fn digest(&self, order: usize, conjugate: Conjugate) -> u64 {
        let of_axis = |axis: usize| sum(self.0[axis][..order].iter().copied());
        (conjugate.0.into_iter()).fold(0, |digest, axis| mix(digest ^ of_axis(axis)))
    }

    /// The axis and the set of like points of which to pin one, unless they all differ.
    ///
    /// A point tells most if it shares entries with points that stand alone: the third point of
    /// each then stands alone too. Of such classes, the largest gives the shallowest search.
    pub fn target(&self, square: &Square, conjugate: Conjugate) -> Option<(usize, u32)> {
        let (mut classes, mut alone) = ([[0_u32; MAX_ORDER]; 3], [0_u32; 3]);
        for (axis, colours) in self.0.iter().enumerate() {
            let colours = &colours[..square.order];
            for (point, own) in colours.iter().enumerate() {
                let like = colours.iter().rev().map(|other| u32::from(other == own));
                classes[axis][point] = like.fold(0, |class, bit| class << 1 | bit);
                alone[axis] |= u32::from(classes[axis][point].is_power_of_two()) << point;
            }
        }
        let mut touching = [0_u32; 3];
        for entry in &square.entries {
            let has_alone = (0..3).fold(0, |any, axis| any | alone[axis] >> entry.points[axis]) & 1;
            (0..3).for_each(|axis| touching[axis] |= has_alone << entry.points[axis]);
        }
        let shared = |axis: usize| {
            ones(!alone[axis])
                .take_while(|&point| point < square.order)
                .map(move |point| (axis, point))
        };
        let (axis, point) =
            (conjugate.0.into_iter().flat_map(shared)).max_by_key(|&(axis, point)| {
                let size = classes[axis][point].count_ones();
                (touching[axis] >> point & 1, size, self.0[axis][point])
            })?;
        Some((axis, classes[axis][point]))
    }
}

fn sum(words: impl Iterator<Item = u64>) -> u64 {
    words.fold(0, u64::wrapping_add)
}
