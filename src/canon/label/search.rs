//! Tells apart the points that refining leaves alike: pin one, refine, and so on, in every way.
//!
//! Each path ends in a *leaf*, where all points differ. Its *trace* is the digest of each colouring
//! on the way. The form is that of the leaf with the least trace, and then the least cells.
//!
//! A path ends early once its trace is above the best. Two leaves with one form give an
//! *automorphism*, and branches that those map onto each other need only one visit. That is what
//! makes symmetric squares quick.

use std::cmp::Ordering;
use std::mem::swap;
use std::ops::ControlFlow::{self, Break, Continue};

use super::Conjugate;
use super::colouring::Colouring;
use super::labelling::{Labelling, Permutations};
use super::square::Square;
use crate::support::bits::ones;

/// More are seldom found, and dropping one only loses a short cut.
const MAX_AUTOMORPHISMS: usize = 256;

#[derive(Default)]
pub(super) struct Leaf {
    /// The axis and the point of each pin.
    path: Vec<(usize, u8)>,
    trace: Vec<u64>,
    pub labelling: Labelling,
    pub form: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Search {
    current: Leaf,
    /// Its trace is empty before the first.
    best: Leaf,
    automorphisms: Vec<Permutations>,
}

enum Stop {
    /// The rest of the branch below so many pins is an image of one that has been visited.
    BackTo(usize),
    OutOfSteps,
}

impl Search {
    /// The best leaf for one conjugate. Each pin takes as many steps as the order.
    pub fn run(
        &mut self,
        square: &Square,
        root: &Colouring,
        conjugate: Conjugate,
        steps: &mut u64,
    ) -> Option<&Leaf> {
        self.best.trace.clear();
        self.automorphisms.clear();
        let mut root = root.clone();
        root.mark_axes(conjugate);
        let outcome = self.visit(square, &root, conjugate, steps);
        outcome.is_continue().then_some(&self.best)
    }

    fn visit(
        &mut self,
        square: &Square,
        colouring: &Colouring,
        conjugate: Conjugate,
        steps: &mut u64,
    ) -> ControlFlow<Stop> {
        let (trace, best) = (&mut self.current.trace, &self.best.trace);
        trace.push(colouring.digest(square.order, conjugate));
        let outcome = if !best.is_empty() && trace[..] > best[..trace.len().min(best.len())] {
            Continue(())
        } else if let Some(target) = colouring.target(square, conjugate) {
            self.branch(square, colouring, target, conjugate, steps)
        } else {
            self.current.labelling = Labelling::new(square, colouring, conjugate);
            self.reach_leaf(square)
        };
        self.current.trace.pop();
        outcome
    }

    fn branch(
        &mut self,
        square: &Square,
        colouring: &Colouring,
        (axis, class): (usize, u32),
        conjugate: Conjugate,
        steps: &mut u64,
    ) -> ControlFlow<Stop> {
        let (depth, mut done) = (self.current.path.len(), 0);
        while let Some(point) = ones(class & !done).next() {
            match steps.checked_sub(square.order as u64) {
                Some(left) => *steps = left,
                None => return Break(Stop::OutOfSteps),
            }
            let mut child = colouring.clone();
            child.pin(axis, point, depth + 1);
            child.refine(square);
            self.current.path.push((axis, point as u8));
            let outcome = self.visit(square, &child, conjugate, steps);
            self.current.path.pop();
            if !matches!(outcome, Break(Stop::BackTo(pins)) if pins == depth) {
                outcome?;
            }
            done = self.orbits(axis, done | square.twins(axis, point));
        }
        Continue(())
    }

    /// These points, and their images under the known automorphisms that keep the pins in place.
    fn orbits(&self, axis: usize, mut points: u32) -> u32 {
        let path = &self.current.path;
        loop {
            let before = points;
            for images in self.automorphisms.iter().filter(|it| maps(it, path, path)) {
                points = ones(points).fold(points, |all, point| all | 1 << images[axis][point]);
            }
            if points == before {
                return points;
            }
        }
    }

    fn reach_leaf(&mut self, square: &Square) -> ControlFlow<Stop> {
        let (leaf, best) = (&mut self.current, &mut self.best);
        leaf.labelling.write_form(square, &mut leaf.form);
        let rank = (&leaf.trace, &leaf.form).cmp(&(&best.trace, &best.form));
        if best.trace.is_empty() || rank == Ordering::Less {
            best.path.clone_from(&leaf.path);
            best.trace.clone_from(&leaf.trace);
            best.labelling = leaf.labelling;
            swap(&mut best.form, &mut leaf.form);
        } else if rank == Ordering::Equal {
            let images = best.labelling.onto(&leaf.labelling);
            if self.automorphisms.len() < MAX_AUTOMORPHISMS {
                self.automorphisms.push(images);
            }
            // Only a collision of hashes could make this false.
            if maps(&images, &best.path, &leaf.path) {
                let pairs = best.path.iter().zip(&leaf.path);
                return Break(Stop::BackTo(pairs.take_while(|(a, b)| a == b).count()));
            }
        }
        Continue(())
    }
}

fn maps(images: &Permutations, from: &[(usize, u8)], to: &[(usize, u8)]) -> bool {
    let image = |&(axis, point): &(usize, u8)| (axis, images[axis][usize::from(point)]);
    from.iter().map(image).eq(to.iter().copied())
}
