//! A new number for each point, and the grid that results.

use std::array::from_fn;

use super::colouring::Colouring;
use super::square::Square;
use super::{Conjugate, MAX_ORDER, Transformation};

/// By axis, a permutation of its points. Those past the order stay in place.
pub(super) type Permutations = [[u8; MAX_ORDER]; 3];

#[derive(Clone, Copy)]
pub(super) struct Labelling {
    conjugate: Conjugate,
    /// The points of each of the square's own axes, in their new order.
    sorted: Permutations,
}

impl Default for Labelling {
    fn default() -> Self {
        Self {
            conjugate: Conjugate::IDENTITY,
            sorted: [from_fn(|point| point as u8); 3],
        }
    }
}

impl Labelling {
    /// Sorts by colours that all differ. A band or a stack goes by its least one.
    pub fn new(square: &Square, colouring: &Colouring, conjugate: Conjugate) -> Self {
        let mut sorted = Self::default().sorted;
        for (axis, points) in sorted.iter_mut().enumerate() {
            let (colours, size) = (&colouring.0[axis][..square.order], square.group_sizes[axis]);
            let mut least = [0; MAX_ORDER];
            for (least, group) in least.chunks_mut(size).zip(colours.chunks(size)) {
                least.fill(group.iter().copied().fold(u64::MAX, u64::min));
            }
            points[..square.order].sort_unstable_by_key(|&point| {
                (least[usize::from(point)], colours[usize::from(point)])
            });
        }
        Self { conjugate, sorted }
    }

    pub fn write_form(&self, square: &Square, form: &mut Vec<u8>) {
        let labels = self.onto(&Self::default());
        form.clear();
        form.resize(square.order * square.order, 0);
        for entry in &square.entries {
            let label = |axis: usize| labels[axis][usize::from(entry.points[axis])];
            let [row, column, symbol] = self.conjugate.0.map(label);
            form[usize::from(row) * square.order + usize::from(column)] = symbol + 1;
        }
    }

    /// Sends each point to the one that has its number in `other`.
    pub fn onto(&self, other: &Self) -> Permutations {
        let mut images = [[0; MAX_ORDER]; 3];
        for (axis, images) in images.iter_mut().enumerate() {
            for (&point, &image) in self.sorted[axis].iter().zip(&other.sorted[axis]) {
                images[usize::from(point)] = image;
            }
        }
        images
    }

    pub fn transformation(&self, order: usize) -> Transformation {
        Transformation {
            conjugate: self.conjugate,
            sources: (self.conjugate.0).map(|axis| self.sorted[axis][..order].to_vec()),
        }
    }
}
