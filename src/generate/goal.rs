//! How far a puzzle is from what was asked for.

use std::cmp::Ordering;

use super::recipe::{Recipe, clues_as_range};
use crate::rate::{Rater, Rating};
use crate::solve::DEFAULT_BUDGET;
use crate::support::error::{Error, Result};

/// The steps of rating that one record may take. Counting them, not seconds, makes failures repeat.
const STEPS_PER_RECORD: u64 = 10_000_000;

/// Rating stops at the top of the range, so a harder puzzle counts as missing it by this much.
const TENTHS_TOO_HARD: u8 = 5;

/// By how much a puzzle misses. The first field matters most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Miss {
    pub clues: usize,
    /// Symmetry has kept a clue that could go.
    pub is_not_minimal: bool,
    pub tenths: u8,
}

pub(super) struct Goal<'a> {
    recipe: &'a Recipe<'a>,
    /// With the lowest rating that passes.
    rater: Option<(Rater, Rating)>,
    steps_before: u64,
    nearest: Option<(Miss, usize, Option<Rating>)>,
}

impl<'a> Goal<'a> {
    pub fn new(recipe: &'a Recipe) -> Result<Self> {
        let settings = recipe.settings;
        let rater = settings.rating.map(|range| -> Result<_> {
            let (least, most) = range.ends()?;
            let rater = Rater::new(settings.shape, settings.backend, DEFAULT_BUDGET)?;
            Ok((rater.up_to(most), least))
        });
        Ok(Self {
            recipe,
            rater: rater.transpose()?,
            steps_before: 0,
            nearest: None,
        })
    }

    pub fn start_record(&mut self) {
        (self.steps_before, self.nearest) = (self.steps(), None);
    }

    fn steps(&self) -> u64 {
        (self.rater.as_ref()).map_or(0, |(rater, _)| rater.steps_taken())
    }

    pub fn has_steps_left(&self) -> bool {
        self.steps() - self.steps_before < STEPS_PER_RECORD
    }

    /// The miss, and whether the puzzle was found too easy or too hard.
    pub fn judge(&mut self, puzzle: &[u8], clues: usize, is_not_minimal: bool) -> (Miss, Ordering) {
        let allowed = &self.recipe.allowed;
        let mut miss = Miss {
            clues: clues.abs_diff(clues.clamp(*allowed.start(), *allowed.end())),
            is_not_minimal,
            tenths: 0,
        };
        let (mut rating, mut side) = (None, Ordering::Equal);
        if let Some((rater, least)) = self.rater.as_mut().filter(|_| miss == Miss::default()) {
            rating = rater.rate(puzzle)[0].map(|difficulty| difficulty.rating);
            (miss.tenths, side) = match rating {
                Some(rating) if rating < *least => (least.0 - rating.0, Ordering::Less),
                Some(_) => (0, Ordering::Equal),
                None => (TENTHS_TOO_HARD, Ordering::Greater),
            };
        }
        if self.nearest.is_none_or(|(nearest, ..)| miss <= nearest) {
            self.nearest = Some((miss, clues, rating));
        }
        (miss, side)
    }

    pub fn out_of_reach(&self) -> Error {
        let settings = self.recipe.settings;
        let wishes = [
            settings
                .clues
                .as_ref()
                .map(|range| format!("--clues {}", clues_as_range(range))),
            settings.rating.map(|range| format!("a rating of {range}")),
            settings
                .symmetry
                .map(|symmetry| format!("--symmetry {symmetry}")),
            Some(format!("--mode {}", settings.mode)),
        ];
        let wishes = Vec::from_iter(wishes.into_iter().flatten()).join(" with ");
        let cause = match self.nearest {
            Some((Miss { clues: 1.., .. }, clues, _)) => {
                let advice = settings
                    .clues
                    .as_ref()
                    .map_or("try --mode unique", |_| "widen the range");
                format!("the nearest puzzle found has {clues} clues; {advice}")
            }
            Some((
                Miss {
                    is_not_minimal: true,
                    ..
                },
                ..,
            )) => "each puzzle found has a clue to spare; try --mode unique".into(),
            Some((.., Some(rating))) => {
                format!("the nearest puzzle found is rated {rating}; widen the range")
            }
            Some((.., None)) => {
                "the puzzles found are harder, or far easier; widen the range".into()
            }
            None => "the search ran out of steps; try --mode unique, with more clues or no --clues"
                .into(),
        };
        Error::invalid(format!(
            "cannot reach {wishes} for a {}: {cause}",
            settings.shape
        ))
    }
}
