//! Local search over a [`Cover`]: serve a group that has no choice, and evict what is in the way.
//!
//! A move that evicts one choice only shifts a gap, and gaps vanish when they meet. The walk can
//! find a solution, but never shows that there is none.

use super::cover::{Cover, Seat};
use crate::solve::problem::{Flow, Tally};
use crate::support::random::Random;

const NOBODY: u32 = u32::MAX;

/// A step is this many choices weighed.
const CHOICES_PER_STEP: u64 = 4;

/// One in this many moves that would open more gaps than they close is made anyway.
const UPHILL_ODDS: usize = 30;

pub(super) struct Walk<'a> {
    cover: &'a Cover<'a>,
    random: Random,
    /// The choice taken in each group.
    holders: Vec<u32>,
    /// The groups without a holder, and each one's place in that list.
    vacant: Vec<u32>,
    places: Vec<u32>,
    /// For each choice, the move from which it may be taken again.
    barred_until: Vec<u64>,
    moves: u64,
}

impl<'a> Walk<'a> {
    pub fn new(cover: &'a Cover) -> Self {
        let groups = 0..cover.group_count() as u32;
        Self {
            cover,
            random: Random::new(0, 0),
            holders: vec![NOBODY; groups.len()],
            vacant: groups.clone().collect(),
            places: groups.collect(),
            barred_until: vec![0; cover.choice_count()],
            moves: 0,
        }
    }

    /// The choices now taken, some more than once.
    pub fn taken(&self) -> impl Iterator<Item = usize> {
        let holders = self.holders.iter().filter(|&&holder| holder != NOBODY);
        holders.map(|&holder| holder as usize)
    }

    /// Goes on for `steps` among the `possible` choices of each group. It stops at a solution.
    pub fn search(&mut self, possible: &[u64], steps: u64, tally: &mut Tally) -> Flow {
        let pause = tally.attempt.steps.saturating_add(steps);
        if self.vacant.is_empty() {
            // That solution has been handed over already.
            (0..self.holders.len()).for_each(|group| self.evict(self.holders[group]));
        }
        while !self.vacant.is_empty() && tally.attempt.steps < pause {
            let group = self.vacant[self.random.below(self.vacant.len())] as usize;
            let weighed = u64::from(possible[group].count_ones());
            tally.spend(1 + weighed / CHOICES_PER_STEP)?;
            self.serve(group, possible[group]);
        }
        Flow::Continue(())
    }

    fn serve(&mut self, group: usize, possible: u64) {
        self.moves += 1;
        let (mut best, mut best_rank) = (None, u64::MAX);
        for choice in self.cover.choices(group, possible) {
            if self.barred_until[choice] <= self.moves {
                let rank = self.evictions(choice) << 32 | self.random.bits() >> 32;
                if rank < best_rank {
                    (best, best_rank) = (Some(choice), rank);
                }
            }
        }
        let Some(choice) = best else { return };
        if best_rank >> 32 > 1 && self.random.below(UPHILL_ODDS) != 0 {
            return;
        }
        for seat in self.cover.seats(choice) {
            self.evict(self.holders[seat.group()]);
        }
        for seat in self.cover.seats(choice) {
            self.holders[seat.group()] = choice as u32;
            let place = self.places[seat.group()];
            self.vacant.swap_remove(place as usize);
            if let Some(&moved) = self.vacant.get(place as usize) {
                self.places[moved as usize] = place;
            }
        }
    }

    /// How many taken choices are in the way of this one.
    fn evictions(&self, choice: usize) -> u64 {
        let seats = self.cover.seats(choice);
        let holder = |seat: &Seat| self.holders[seat.group()];
        let is_new = |at: usize| {
            let own = holder(&seats[at]);
            (seats[..at].iter()).fold(own != NOBODY, |new, other| new & (holder(other) != own))
        };
        (0..seats.len()).map(|at| u64::from(is_new(at))).sum()
    }

    fn evict(&mut self, holder: u32) {
        if holder == NOBODY {
            return;
        }
        // For a few moves, and a varying few, so that the walk neither steps back nor cycles.
        self.barred_until[holder as usize] = self.moves + 2 + self.random.below(4) as u64;
        for seat in self.cover.seats(holder as usize) {
            self.holders[seat.group()] = NOBODY;
            self.places[seat.group()] = self.vacant.len() as u32;
            self.vacant.push(seat.group() as u32);
        }
    }
}
