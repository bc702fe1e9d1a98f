//! Solving as the scale does: take the first technique that makes progress, then start again.

use super::board::Board;
use super::chains::{dynamic, fixed};
use super::frame::Frame;
use super::scale::Technique::{self, *};
use super::search::{Deduction, Finder, Search};
use super::{Difficulty, Rater, aligned, grave, locked, loops, singles, subsets, wings};

/// Each search, in the order tried, with the easiest technique that it finds.
pub(super) const ORDER: &[(Technique, Finder)] = &[
    (LastCell, singles::last_cells),
    (BoxSingle, singles::in_boxes),
    (LineSingle, singles::in_lines),
    (DirectPointing, locked::direct::<true>),
    (DirectClaiming, locked::direct::<false>),
    (DirectPair, subsets::direct::<2>),
    (NakedSingle, singles::naked),
    (DirectTriple, subsets::direct::<3>),
    (Pointing, locked::find::<true>),
    (Claiming, locked::find::<false>),
    (NakedPair, subsets::naked::<2>),
    (XWing, subsets::fish::<2>),
    (HiddenPair, subsets::hidden::<2>),
    (NakedTriple, subsets::naked::<3>),
    (Swordfish, subsets::fish::<3>),
    (HiddenTriple, subsets::hidden::<3>),
    (XyWing, wings::find::<2>),
    (XyzWing, wings::find::<3>),
    (Rectangle1, loops::find),
    (NakedQuad, subsets::naked::<4>),
    (Jellyfish, subsets::fish::<4>),
    (HiddenQuad, subsets::hidden::<4>),
    (Grave1, grave::find),
    (AlignedPair, aligned::pairs),
    (XCycle, fixed::simple),
    (AlignedTriple, aligned::triples),
    (Nishio, dynamic::nishio),
    (Multiple, fixed::multiple),
    (Dynamic, dynamic::find::<0>),
    (DynamicPlus, dynamic::find::<1>),
    (NestedStatic, dynamic::find::<2>),
    (NestedMultiple, dynamic::find::<3>),
    (NestedDynamic, dynamic::find::<4>),
    (NestedTwice, dynamic::find::<5>),
];

/// The entries of [`ORDER`] up to 4.4.
const BASIC: usize = {
    let mut index = 0;
    while !matches!(ORDER[index].0, Rectangle1) {
        index += 1;
    }
    index
};

/// The technique that, with singles, finds all that this one does.
fn covered_by(technique: Technique) -> Option<Technique> {
    match technique {
        LastCell | BoxSingle | LineSingle | NakedSingle => Some(NakedSingle),
        DirectClaiming => Some(DirectPointing),
        DirectPointing => Some(Pointing),
        DirectPair => Some(HiddenPair),
        DirectTriple => Some(HiddenTriple),
        _ => None,
    }
}

/// A puzzle on its way to the solution.
///
/// Up to 4.4, no step spoils another. So all that one search finds are taken together, and those
/// that cannot raise the rating in any order. Beyond that the order can matter, and the board is
/// turned to the minlex form first, so that isomorphs go the same way.
pub(super) struct Path<'a> {
    puzzle: &'a [u8],
    board: Board,
    frame: Option<Frame>,
    so_far: Difficulty,
    /// The techniques up to this one are known to find nothing.
    exhausted: Technique,
}

impl<'a> Path<'a> {
    pub fn new(puzzle: &'a [u8]) -> Self {
        Self {
            exhausted: NoStep,
            ..Self::after_lanes(puzzle, Board::new(puzzle), Difficulty::NONE)
        }
    }

    pub fn after_lanes(puzzle: &'a [u8], board: Board, so_far: Difficulty) -> Self {
        Self {
            puzzle,
            board,
            frame: None,
            so_far,
            exhausted: NakedSingle,
        }
    }

    /// Hands each step to `take`, if there is one. There is no result if the budget runs out, or
    /// above the ceiling.
    pub fn solve(
        mut self,
        rater: &mut Rater,
        mut take: Option<&mut dyn FnMut(&Deduction)>,
    ) -> Option<Difficulty> {
        (rater.search.steps_left, rater.search.explains) = (rater.budget, take.is_some());
        while !self.board.is_solved() {
            let technique = self.find(rater)?;
            let (deductions, explains) = (&mut rater.search.deductions, take.is_some());
            if deductions[0].rating > rater.ceiling {
                return None;
            }
            // One of these can remove what another needs. Easy steps read better one at a time.
            if matches!(technique, Rectangle1 | Grave1) || (explains && technique < Rectangle1) {
                deductions.truncate(1);
            }
            for (index, deduction) in deductions.iter_mut().enumerate() {
                deduction.is_further = index > 0;
                if self.apply(deduction)
                    && let Some(take) = &mut take
                {
                    (self.frame.iter()).for_each(|frame| frame.turn_back(deduction));
                    take(deduction);
                }
            }
            if self.is_free(NakedSingle, &rater.search) {
                self.board.place_singles();
            }
            self.exhausted = NoStep;
        }
        Some(self.so_far)
    }

    /// Whether nobody can tell if a step is taken by this technique or by an easier one.
    fn is_free(&self, technique: Technique, search: &Search) -> bool {
        !search.explains && self.so_far.has_placed() && technique.rating() <= self.so_far.rating
    }

    /// Whether a technique is tried out of turn. These are found often, and soon.
    fn goes_first(&self, technique: Technique, search: &Search) -> bool {
        matches!(
            technique,
            Pointing | Claiming | NakedPair | XyWing | XyzWing
        ) && self.is_free(technique, search)
    }

    /// Runs searches until one has deductions, and returns its entry in [`ORDER`].
    fn find(&mut self, rater: &mut Rater) -> Option<Technique> {
        let search = &mut rater.search;
        for &(technique, finder) in &ORDER[..BASIC] {
            if self.goes_first(technique, search)
                && search.run(finder, &self.board, self.so_far.rating)
            {
                return Some(technique);
            }
        }
        for (index, &(technique, finder)) in ORDER.iter().enumerate() {
            let is_covered = covered_by(technique).is_some_and(|cover| self.is_free(cover, search));
            if technique <= self.exhausted || is_covered || self.goes_first(technique, search) {
                continue;
            }
            // The basic searches are few and quick, so they take nothing from the budget.
            if technique.rating() > rater.ceiling || (index >= BASIC && !search.spend()) {
                return None;
            }
            if index == BASIC && self.frame.is_none() {
                let frame = Frame::minlex(self.puzzle, &mut rater.minlexer);
                (self.board, self.frame) = (frame.turn(&self.board), Some(frame));
            }
            if search.run(finder, &self.board, self.so_far.rating) {
                return (index < BASIC || search.steps_left > 0).then_some(technique);
            }
        }
        None
    }

    /// Cuts a deduction down to what is still news, and applies that. Says whether there was any.
    fn apply(&mut self, deduction: &mut Deduction) -> bool {
        let board = &mut self.board;
        deduction.facts.retain(|fact| {
            let is_news = board.has(fact.candidate());
            match (is_news, fact.is_on()) {
                (true, true) => board.place(fact.candidate()),
                (true, false) => board.remove(fact.candidate()),
                (false, _) => {}
            }
            is_news
        });
        if let Some(fact) = deduction.facts.first() {
            (self.so_far).add_step(deduction.technique, deduction.rating, fact.is_on());
        }
        !deduction.facts.is_empty()
    }
}
