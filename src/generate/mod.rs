//! Seeded corpora. Each record draws from its own random stream, so it depends on nothing but the
//! settings, the seed and its number.

mod blank;
mod corrupt;
mod dig;
mod goal;
mod orbits;
mod ordered;
mod recipe;
mod sample;
mod singles;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::ops::{ControlFlow, RangeInclusive};

use crate::grid::{Alphabet, Grid, NamedRules, Rule, Shape, Symmetry};
use crate::rate::RatingRange;
use crate::simd::Backend;
use crate::support::error::{Error, Result};
use crate::support::names::named_enum;
pub(crate) use recipe::clues_as_range;
use recipe::{Recipe, Record};
#[cfg(test)]
pub(crate) use sample::fill;

named_enum! {
    /// What a [`Generator`] makes.
    #[derive(Default)]
    pub enum GenerateMode {
        /// Full grids.
        Grid = "grid",
        /// Full grids with cells blanked: they have one solution or more.
        Partial = "partial",
        /// Puzzles with exactly one solution.
        #[default]
        Unique = "unique",
        /// Puzzles with exactly one solution, from which no clue can go.
        Minimal = "minimal",
    }
}

/// Makes random grids and puzzles. A seed gives the same ones on every platform and thread count.
///
/// ```
/// use std::ops::ControlFlow;
/// use sudokulint::{GenerateMode, Generator, Shape};
///
/// let generator = Generator::new(Shape::CLASSIC, 7).mode(GenerateMode::Unique).clues(30..=30);
/// let records = generator.records(3, |_done| ControlFlow::Continue(()))?;
///
/// let mut text = Vec::new();
/// generator.write(3, &mut text, |_done| ControlFlow::Continue(()))?;
/// assert_eq!(text[..81], *records[0].puzzle().to_string().as_bytes());
/// # Ok::<(), sudokulint::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    shape: Shape,
    seed: u64,
    mode: GenerateMode,
    clues: Option<RangeInclusive<usize>>,
    rating: Option<RatingRange>,
    symmetry: Option<Symmetry>,
    rules: NamedRules,
    regions: Option<String>,
    corrupt: f64,
    with_solutions: bool,
    symbols: Option<String>,
    blank: Option<String>,
    threads: usize,
    backend: Backend,
}

/// One record from a [`Generator`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generated {
    puzzle: Grid,
    solution: Grid,
    corrupted: bool,
}

impl Generated {
    /// The puzzle, or the full grid in [`GenerateMode::Grid`].
    pub fn puzzle(&self) -> &Grid {
        &self.puzzle
    }

    /// The full grid that the puzzle was made from. It is never corrupted.
    pub fn solution(&self) -> &Grid {
        &self.solution
    }

    /// Whether a conflict was planted in the puzzle.
    pub fn is_corrupted(&self) -> bool {
        self.corrupted
    }
}

impl Generator {
    /// A generator of puzzles with exactly one solution.
    pub fn new(shape: Shape, seed: u64) -> Self {
        Self {
            shape,
            seed,
            mode: GenerateMode::default(),
            clues: None,
            rating: None,
            symmetry: None,
            rules: NamedRules::default(),
            regions: None,
            corrupt: 0.0,
            with_solutions: false,
            symbols: None,
            blank: None,
            threads: 0,
            backend: Backend::default(),
        }
    }

    /// Sets what to make.
    pub fn mode(self, mode: GenerateMode) -> Self {
        Self { mode, ..self }
    }

    /// Requires every record's number of clues to be in this range.
    pub fn clues(self, range: RangeInclusive<usize>) -> Self {
        Self {
            clues: Some(range),
            ..self
        }
    }

    /// Requires every puzzle's rating, as [`Grid::rate`] gives it, to be in this range.
    pub fn rating(self, range: RangeInclusive<f64>) -> Self {
        self.ratings(range.into())
    }

    pub(crate) fn ratings(self, ratings: RatingRange) -> Self {
        Self {
            rating: Some(ratings),
            ..self
        }
    }

    /// Requires every pattern of clues to have this symmetry.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self {
            symmetry: Some(symmetry),
            ..self
        }
    }

    /// Adds a variant's rule.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.rules.insert(rule);
        self
    }

    /// Sets jigsaw regions, as [`RuleSet::with_regions`](crate::RuleSet::with_regions) takes them.
    pub fn regions(self, map: impl Into<String>) -> Self {
        Self {
            regions: Some(map.into()),
            ..self
        }
    }

    /// Plants a conflict in each puzzle with this probability, from 0 to 1.
    pub fn corrupt(self, rate: f64) -> Self {
        Self {
            corrupt: rate,
            ..self
        }
    }

    /// Makes [`write`](Self::write) give CSV with the header `puzzle,solution`.
    pub fn with_solutions(self, with_solutions: bool) -> Self {
        Self {
            with_solutions,
            ..self
        }
    }

    /// Sets the symbols that are written: a string such as `ABCD`, or a range such as `0..15`.
    pub fn symbols(self, symbols: impl Into<String>) -> Self {
        Self {
            symbols: Some(symbols.into()),
            ..self
        }
    }

    /// Sets the mark that is written for a blank, instead of `.`.
    pub fn blank(self, mark: impl Into<String>) -> Self {
        Self {
            blank: Some(mark.into()),
            ..self
        }
    }

    /// Sets the number of worker threads; 0, the default, is one a core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Makes the first `count` records.
    ///
    /// `progress` gets the number done, on the calling thread and several times a second even when
    /// none is finished. It can break to end the run with [`Error::Interrupted`].
    ///
    /// # Errors
    /// When the settings disagree, or a range is not reached.
    pub fn records(
        &self,
        count: u64,
        progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Vec<Generated>> {
        let add = |batch: &mut Vec<Generated>, record: Record| {
            batch.push(Generated {
                puzzle: Grid::new(self.shape, record.puzzle)?,
                solution: Grid::new(self.shape, record.solution)?,
                corrupted: record.corrupted,
            });
            Ok(())
        };
        let mut records = Vec::new();
        let deliver = |batch| {
            records.extend(batch);
            Ok(())
        };
        ordered::run(&Recipe::new(self)?, count, add, deliver, progress)?;
        Ok(records)
    }

    /// Writes the first `count` records, a line each, and returns how many it corrupted. Memory
    /// does not grow with the count. `progress` is as for [`records`](Self::records).
    ///
    /// # Errors
    /// When the settings disagree, a range is not reached, or writing fails.
    pub fn write(
        &self,
        count: u64,
        mut out: impl Write,
        progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<u64> {
        let (recipe, alphabet) = (Recipe::new(self)?, self.alphabet()?);
        let failed = |source| Error::write("the records", source);
        if self.with_solutions {
            out.write_all(b"puzzle,solution\n").map_err(failed)?;
        }
        let add = |(text, corrupted): &mut (Vec<u8>, u64), record: Record| {
            alphabet.write(record.puzzle, text);
            if self.with_solutions {
                text.push(b',');
                alphabet.write(record.solution, text);
            }
            text.push(b'\n');
            *corrupted += u64::from(record.corrupted);
            Ok(())
        };
        let mut total = 0;
        let deliver = |(text, corrupted): (Vec<u8>, u64)| {
            total += corrupted;
            out.write_all(&text).map_err(failed)
        };
        ordered::run(&recipe, count, add, deliver, progress)?;
        out.flush().map_err(failed)?;
        Ok(total)
    }

    /// Refuses marks that would make the lines read as something else.
    fn alphabet(&self) -> Result<Alphabet> {
        let (symbols, blank) = (self.symbols.as_deref(), self.blank.as_deref());
        for (option, marks) in [("--symbols", symbols), ("--blank", blank)] {
            let is_syntax = |mark: &char| mark.is_whitespace() || "#,;\"|".contains(*mark);
            if let Some(mark) = marks.unwrap_or_default().chars().find(is_syntax) {
                return Err(Error::invalid(format!(
                    "{option} may not hold {mark:?}: the records could not be read back"
                )));
            }
        }
        Alphabet::from_options(self.shape.order(), symbols, blank)
    }
}
