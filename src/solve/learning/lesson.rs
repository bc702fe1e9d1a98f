//! Traces a contradiction back to a clause that rules out its cause.

use std::cmp::Reverse;

use super::clauses::Clauses;
use super::cover::Cover;
use super::trail::{Conflict, Literal, Reason, Trail};

/// How many deductions back to look for proof that a literal adds nothing to a clause.
const REACH: u32 = 2;

/// All that is needed to say why a literal holds.
#[derive(Clone, Copy)]
pub(super) struct History<'a> {
    pub cover: &'a Cover<'a>,
    pub trail: &'a Trail<'a>,
    pub clauses: &'a Clauses,
}

impl History<'_> {
    /// Whether `test` holds for one of the literals from which `reason` demands `literal`.
    #[inline]
    fn any_cause(
        self,
        reason: Reason,
        literal: Literal,
        mut test: impl FnMut(Literal) -> bool,
    ) -> bool {
        let mut test_other = |other: Literal| other != literal && test(!other);
        match reason {
            Reason::None => false,
            Reason::Rival(rival) => test_other(!rival),
            Reason::Group(group) => {
                let whole = self.cover.whole(group as usize);
                let choices = self.cover.choices(group as usize, whole);
                choices.map(Literal::taken).any(test_other)
            }
            Reason::Clause(clause) => {
                let literals = self.clauses.literals(clause);
                literals.iter().copied().any(test_other)
            }
        }
    }
}

/// A new clause, and what went into it.
#[derive(Default)]
pub(super) struct Lesson {
    /// Deepest first. All are false, and only the first is of the current depth.
    pub literals: Vec<Literal>,
    /// The choices met on the way.
    pub met: Vec<usize>,
    /// The clauses met on the way.
    pub clauses: Vec<u32>,
    /// The literals looked at.
    pub work: u64,
    is_met: Vec<bool>,
}

impl Lesson {
    pub fn new(choice_count: usize) -> Self {
        let is_met = vec![false; choice_count];
        Self {
            is_met,
            ..Self::default()
        }
    }

    /// The clause that the guesses in force do not all hold.
    pub fn deny_guesses(&mut self, trail: &Trail) {
        let guesses = trail.guesses.iter().rev();
        self.literals.clear();
        self.literals.extend(guesses.map(|&at| !trail.literals[at]));
    }

    /// Goes back along the trail until one literal of the current depth accounts for a conflict.
    pub fn trace(&mut self, history: History, (mut reason, mut literal): Conflict) {
        let trail = history.trail;
        for choice in self.met.drain(..) {
            self.is_met[choice] = false;
        }
        self.literals.clear();
        self.clauses.clear();
        self.work = 0;

        let mut untraced = self.meet(trail, !literal);
        let mut at = trail.literals.len();
        loop {
            if let Reason::Clause(clause) = reason {
                self.clauses.push(clause);
            }
            history.any_cause(reason, literal, |cause| {
                untraced += self.meet(trail, cause);
                false
            });
            at -= 1;
            while !self.is_met[trail.literals[at].choice()] {
                at -= 1;
            }
            literal = trail.literals[at];
            reason = trail.reason(literal);
            untraced -= 1;
            if untraced == 0 {
                break;
            }
        }

        let mut literals = std::mem::take(&mut self.literals);
        literals.retain(|&literal| !self.is_implied(history, !literal, REACH));
        literals.push(!literal);
        literals.sort_by_key(|&literal| Reverse(trail.depth_of(literal)));
        self.literals = literals;
    }

    /// Notes a cause of the conflict. The result is 1 if it is new and has to be traced further.
    fn meet(&mut self, trail: &Trail, cause: Literal) -> usize {
        self.work += 1;
        // One taken choice strikes many, so naming it in their place makes for shorter clauses.
        let cause = match trail.reason(cause) {
            Reason::Rival(rival) => rival,
            _ => cause,
        };
        let depth = trail.depth_of(cause);
        if depth == 0 || self.is_met[cause.choice()] {
            return 0;
        }
        self.is_met[cause.choice()] = true;
        self.met.push(cause.choice());
        if depth < trail.depth() {
            self.literals.push(!cause);
        }
        usize::from(depth == trail.depth())
    }

    /// Whether a literal follows from those met, within `reach` more deductions.
    fn is_implied(&mut self, history: History, literal: Literal, reach: u32) -> bool {
        let reason = history.trail.reason(literal);
        reason != Reason::None
            && !history.any_cause(reason, literal, |cause| {
                self.work += 1;
                let known = self.is_met[cause.choice()] || history.trail.depth_of(cause) == 0;
                !(known || reach > 0 && self.is_implied(history, cause, reach - 1))
            })
    }
}
