//! The engine of last resort, for any order: clause learning, taking turns with local search.

mod activity;
mod clauses;
mod cover;
mod learner;
mod lesson;
mod trail;
mod walk;

use super::problem::{Flow, Problem, Tally};
use crate::grid::RuleSet;
use cover::Cover;
use learner::Learner;
use walk::Walk;

/// The length of the first turn of clause learning, in steps. Each is half as long again.
const FIRST_TURN: u64 = 20_000;

/// Counts from 0, with the steps that another engine may have left. The rules have no sums.
pub(super) fn count(rules: &RuleSet, problem: Problem, tally: &mut Tally) {
    tally.attempt.found = 0;
    tally.attempt.gave_up = false;
    if let Some(cover) = Cover::new(rules, problem) {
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
        // The walk knows only the groups.
        if tally.attempt.found == found && cover.exclusions.is_empty() {
            let walk = walk.get_or_insert_with(|| Walk::new(cover));
            walk.search(learner.possible(), turn / 2, tally)?;
            learner.prefer(walk.taken());
        }
        turn = turn.saturating_add(turn / 2);
    }
}
