//! The choices taken and struck so far, in order, and why.

use std::ops::Not;

use super::cover::Cover;

/// The claim that a choice is taken, or that it is struck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Literal(u32);

impl Literal {
    pub fn taken(choice: usize) -> Self {
        Self(choice as u32 * 2)
    }

    pub fn choice(self) -> usize {
        self.index() / 2
    }

    pub fn is_taken(self) -> bool {
        self.0.is_multiple_of(2)
    }

    /// A number below twice the number of choices.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Why a literal holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// It was guessed, or rests on no guess.
    None,
    /// This literal took another choice of the same group.
    Rival(Literal),
    /// It is the last choice left in this group.
    Group(u32),
    /// It is the last literal left in this clause.
    Clause(u32),
}

/// A rule, and the false literal that it demands.
pub(super) type Conflict = (Reason, Literal);

pub(super) struct Trail<'a> {
    cover: &'a Cover<'a>,
    pub literals: Vec<Literal>,
    /// Where each guess stands in `literals`.
    pub guesses: Vec<usize>,
    /// For each group, the choices not struck.
    pub possible: Vec<u64>,
    holds: Vec<bool>,
    /// For each settled choice, the number of guesses then in force, and the reason.
    origins: Vec<(u32, Reason)>,
}

impl<'a> Trail<'a> {
    pub fn new(cover: &'a Cover) -> Self {
        let groups = 0..cover.group_count();
        Self {
            cover,
            literals: Vec::new(),
            guesses: Vec::new(),
            possible: groups.map(|group| cover.whole(group)).collect(),
            holds: vec![false; 2 * cover.choice_count()],
            origins: vec![(0, Reason::None); cover.choice_count()],
        }
    }

    pub fn holds(&self, literal: Literal) -> bool {
        self.holds[literal.index()]
    }

    pub fn is_open(&self, choice: usize) -> bool {
        !self.holds(Literal::taken(choice)) && !self.holds(!Literal::taken(choice))
    }

    pub fn depth(&self) -> usize {
        self.guesses.len()
    }

    pub fn depth_of(&self, literal: Literal) -> usize {
        self.origins[literal.choice()].0 as usize
    }

    pub fn reason(&self, literal: Literal) -> Reason {
        self.origins[literal.choice()].1
    }

    pub fn guess(&mut self, literal: Literal) {
        self.guesses.push(self.literals.len());
        self.push(literal, Reason::None);
    }

    #[inline]
    pub fn push(&mut self, literal: Literal, reason: Reason) {
        self.holds[literal.index()] = true;
        self.origins[literal.choice()] = (self.depth() as u32, reason);
        self.literals.push(literal);
        self.toggle_if_struck(literal);
    }

    /// Keeps only the first `depth` guesses and what follows from them.
    pub fn undo_to(&mut self, depth: usize, mut undone: impl FnMut(Literal)) {
        let Some(&length) = self.guesses.get(depth) else {
            return;
        };
        for index in length..self.literals.len() {
            let literal = self.literals[index];
            self.holds[literal.index()] = false;
            self.toggle_if_struck(literal);
            undone(literal);
        }
        self.literals.truncate(length);
        self.guesses.truncate(depth);
    }

    #[inline]
    fn toggle_if_struck(&mut self, literal: Literal) {
        if !literal.is_taken() {
            for seat in self.cover.seats(literal.choice()) {
                self.possible[seat.group()] ^= seat.mask();
            }
        }
    }

    /// Applies the rule of each of its groups to a new literal.
    #[inline]
    pub fn propagate(&mut self, literal: Literal) -> Result<(), Conflict> {
        let cover = self.cover;
        for seat in cover.seats(literal.choice()) {
            let (group, possible) = (seat.group(), self.possible[seat.group()]);
            if literal.is_taken() {
                for rival in cover
                    .choices(group, possible & !seat.mask())
                    .map(Literal::taken)
                {
                    if self.holds(rival) {
                        return Err((Reason::Rival(literal), !rival));
                    }
                    self.push(!rival, Reason::Rival(literal));
                }
            } else if possible & possible.wrapping_sub(1) == 0 {
                let reason = Reason::Group(group as u32);
                match cover.choices(group, possible).next().map(Literal::taken) {
                    None => return Err((reason, !literal)),
                    Some(last) if !self.holds(last) => self.push(last, reason),
                    Some(_) => {}
                }
            }
        }
        Ok(())
    }
}
