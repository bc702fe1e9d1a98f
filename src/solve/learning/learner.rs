//! Conflict-driven clause learning over a [`Cover`].
//!
//! Each contradiction is traced back to a clause that rules out its cause everywhere, so the search
//! does not refute the same thing again under guesses that had no part in it. A solution is ruled
//! out in the same way once it is counted.

use super::activity::Activity;
use super::clauses::Clauses;
use super::cover::Cover;
use super::lesson::{History, Lesson};
use super::trail::{Conflict, Literal, Reason, Trail};
use crate::solve::problem::{Flow, Tally};

/// A step is this many literals settled, read or traced, or clauses visited.
const WORK_PER_STEP: u64 = 4;

/// The conflicts in the shortest run between two restarts.
const SHORTEST_RUN: u64 = 50;

/// The fewest conflicts between two thinnings of the clauses.
const THINNING_GAP: u64 = 1_000;

pub(super) struct Learner<'a> {
    cover: &'a Cover<'a>,
    trail: Trail<'a>,
    /// How much of the trail has had its consequences drawn.
    propagated: usize,
    clauses: Clauses,
    activity: Activity,
    /// The choices that guesses aim for: those of the longest trail without a conflict this turn.
    preferred: Vec<bool>,
    longest: usize,
    lesson: Lesson,
    conflicts: u64,
    restarts: u64,
    next_restart: u64,
    next_thinning: u64,
    work: u64,
}

impl<'a> Learner<'a> {
    pub fn new(cover: &'a Cover) -> Self {
        let choices = cover.choice_count();
        let mut trail = Trail::new(cover);
        for group in (0..cover.group_count()).filter(|&group| cover.whole(group) == 1) {
            for only in cover.choices(group, 1) {
                if trail.is_open(only) {
                    trail.push(Literal::taken(only), Reason::None);
                }
            }
        }
        let mut clauses = Clauses::new(choices);
        for pair in &cover.exclusions {
            clauses.add(&pair.map(|choice| !Literal::taken(choice as usize)), 0);
        }
        Self {
            cover,
            trail,
            propagated: 0,
            clauses,
            activity: Activity::new(choices),
            preferred: vec![false; choices],
            longest: 0,
            lesson: Lesson::new(choices),
            conflicts: 0,
            restarts: 0,
            next_restart: 0,
            next_thinning: THINNING_GAP,
            work: choices as u64,
        }
    }

    /// For each group, the choices not yet refuted.
    pub fn possible(&mut self) -> &[u64] {
        self.undo_to(0);
        &self.trail.possible
    }

    /// Steers the search towards these choices.
    pub fn prefer(&mut self, choices: impl Iterator<Item = usize>) {
        self.preferred.fill(false);
        choices.for_each(|choice| self.preferred[choice] = true);
    }

    /// Goes on for about `steps`, to the next contradiction. `Break` when the search is over.
    pub fn search(&mut self, steps: u64, tally: &mut Tally) -> Flow {
        let pause = tally.attempt.steps.saturating_add(steps);
        self.longest = 0;
        loop {
            tally.spend(self.work / WORK_PER_STEP)?;
            self.work %= WORK_PER_STEP;
            if let Err(conflict) = self.propagate() {
                let Some(&consistent) = self.trail.guesses.last() else {
                    return Flow::Break(());
                };
                self.remember_if_longest(consistent);
                self.learn_from(conflict);
                if tally.attempt.steps >= pause {
                    return Flow::Continue(());
                }
            } else if self.conflicts >= self.next_restart {
                self.restart();
            } else if let Some(literal) = self.next_guess() {
                self.trail.guess(literal);
            } else {
                let taken = self.trail.literals.iter().filter(|it| it.is_taken());
                tally.add(|| self.cover.grid(taken.map(|literal| literal.choice())))?;
                self.rule_out_solution()?;
            }
        }
    }

    fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(&literal) = self.trail.literals.get(self.propagated) {
            self.propagated += 1;
            self.work += 1;
            self.trail.propagate(literal)?;
            (self.clauses).propagate(!literal, &mut self.trail, &mut self.work)?;
        }
        Ok(())
    }

    /// Fills the cell of the most active open choice.
    fn next_guess(&mut self) -> Option<Literal> {
        if self.trail.literals.len() == self.cover.choice_count() {
            return None;
        }
        while !self.trail.is_open(self.activity.top()?) {
            self.activity.pop();
            self.work += 1;
        }
        let active = self.activity.top()?;
        let cell = self.cover.seats(active)[0].group();
        let mut choices = self.cover.choices(cell, self.trail.possible[cell]);
        let preferred = choices.find(|&choice| self.preferred[choice]);
        Some(Literal::taken(preferred.unwrap_or(active)))
    }

    fn remember_if_longest(&mut self, length: usize) {
        if length > self.longest {
            self.longest = length;
            self.work += length as u64 / 8;
            for literal in &self.trail.literals[..length] {
                self.preferred[literal.choice()] = literal.is_taken();
            }
        }
    }

    fn undo_to(&mut self, depth: usize) {
        (self.trail).undo_to(depth, |literal| self.activity.insert(literal.choice()));
        self.propagated = self.propagated.min(self.trail.literals.len());
    }

    fn restart(&mut self) {
        self.undo_to(0);
        self.restarts += 1;
        self.next_restart = self.conflicts + SHORTEST_RUN * luby(self.restarts);
        if self.conflicts >= self.next_thinning {
            self.clauses.thin();
            self.next_thinning = self.conflicts + THINNING_GAP + 10 * self.conflicts.isqrt();
        }
    }

    /// `Break` if the solution rests on no guess, and so is the last.
    fn rule_out_solution(&mut self) -> Flow {
        if self.trail.depth() == 0 {
            return Flow::Break(());
        }
        self.lesson.deny_guesses(&self.trail);
        // The clause is kept for good. At a step a literal, the budget bounds their memory.
        self.work += self.trail.depth() as u64 * WORK_PER_STEP;
        self.apply_lesson(0);
        Flow::Continue(())
    }

    fn learn_from(&mut self, conflict: Conflict) {
        let (cover, trail, clauses) = (self.cover, &self.trail, &self.clauses);
        self.lesson.trace(
            History {
                cover,
                trail,
                clauses,
            },
            conflict,
        );
        self.conflicts += 1;
        self.work += self.lesson.work;
        for &choice in &self.lesson.met {
            self.activity.bump(choice);
        }
        self.activity.decay();
        for &clause in &self.lesson.clauses {
            self.clauses.mark_used(clause);
        }
        let same_depth = |&a: &_, &b: &_| trail.depth_of(a) == trail.depth_of(b);
        self.apply_lesson(self.lesson.literals.chunk_by(same_depth).count() as u32);
    }

    /// Goes back to where the lesson demands its first literal.
    fn apply_lesson(&mut self, span: u32) {
        let (depth, reason) = match self.lesson.literals.get(1) {
            Some(&second) => {
                let clause = self.clauses.add(&self.lesson.literals, span);
                (self.trail.depth_of(second), Reason::Clause(clause))
            }
            None => (0, Reason::None),
        };
        self.undo_to(depth);
        self.trail.push(self.lesson.literals[0], reason);
    }
}

/// Term `index`, from 1, of 1, 1, 2, 1, 1, 2, 4, ...: run lengths that suit any spread of luck.
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}
