//! The engines for any kind and order: a quick one first, and a strong one for what that leaves.

mod activity;
mod clauses;
mod cover;
mod learn;
mod lesson;
mod lines;
mod sweep;
mod trail;
mod walk;

use super::problem::{Flow, Problem, Tally};
use crate::grid::Shape;
use cover::Cover;
use learn::Learner;
use sweep::Sweep;
use walk::Walk;

/// The length of the first turn of clause learning, in steps. Each is half as long again.
const FIRST_TURN: u64 = 20_000;

/// The engine to try first.
pub(super) struct Quick {
    shape: Shape,
    sweep: Sweep,
}

impl Quick {
    pub fn new(shape: Shape) -> Self {
        let sweep = Sweep::new(shape);
        Self { shape, sweep }
    }

    pub fn run(&mut self, problem: Problem, tally: &mut Tally) {
        match *self.shape.units() {
            [unit] => lines::count(self.shape, unit, problem, tally),
            _ => drop(self.sweep.run(problem, tally)),
        }
    }
}

/// Starts afresh, with the steps that remain, on a problem that another engine gave up on.
pub(super) fn take_over(shape: Shape, problem: Problem, tally: &mut Tally) {
    tally.attempt.found = 0;
    tally.attempt.gave_up = false;
    if let Some(cover) = Cover::new(shape, problem) {
        let _ = take_turns(&cover, tally);
    }
}

/// Clause learning gives every verdict. Local search, which is far better at filling a large and
/// sparse grid, only suggests to it where to look.
fn take_turns(cover: &Cover, tally: &mut Tally) -> Flow {
    let mut learner = Learner::new(cover);
    let mut walk = None;
    let mut turn = FIRST_TURN;
    loop {
        let found = tally.attempt.found;
        learner.search(turn, tally)?;
        if tally.attempt.found == found {
            let walk = walk.get_or_insert_with(|| Walk::new(cover));
            walk.search(learner.possible(), turn / 2, tally)?;
            learner.prefer(walk.taken());
        }
        turn = turn.saturating_add(turn / 2);
    }
}
