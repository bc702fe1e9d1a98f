//! The rule check: no symbol twice in a unit, and a solution that completes its puzzle.
//!
//! Grids are judged where they lie, as bytes of a [`Coding`]. The readers have already made sure
//! that every byte is a symbol or a blank.
//!
//! | Kernel | Used for |
//! |---|---|
//! | `nine` | Order 9, one grid per vector lane |
//! | `small` | Orders 4 to 16 with any box and alphabet, one grid per vector lane |
//! | `scalar` | The scalar back end, and all other orders |
//! | `extras` | Beside `nine` and `small`: the variant rules that all records have |
//! | `variant` | Beside `scalar`: any variant rules, such as a record's own |
//!
//! The kernels only say which codes apply. `locate` finds the cells, for the few that get listed.

mod extras;
mod lanes;
mod locate;
mod nine;
mod scalar;
mod small;
#[cfg(test)]
mod tests;
mod variant;
#[cfg(test)]
mod variant_tests;

use crate::finding::{Code, Codes};
use crate::grid::{Coding, Grid, RuleSet, Shape, Unit};
use crate::simd::{Backend, Scalar, Simd, dispatch};

pub(crate) use locate::{Conflict, any_conflict, first_conflict};
pub(crate) use variant::{Breach, first_breach};

/// Well-formed grids to judge.
#[derive(Clone, Copy)]
pub(crate) struct Grids<'a> {
    pub puzzles: &'a [&'a [u8]],
    /// Empty, or one for each puzzle.
    pub solutions: &'a [&'a [u8]],
    pub run: Run<'a>,
    /// Memory that the caller will read next, to be fetched meanwhile.
    pub upcoming: &'a [u8],
}

/// The first puzzles again, if each starts a record of the same length. They are loaded sooner so.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run<'a> {
    pub text: &'a [u8],
    pub stride: usize,
}

/// What is known of each of a run of records.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Verdicts {
    pub codes: Vec<Codes>,
    pub clues: Vec<u16>,
}

/// The rule check for one shape and coding.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    shape: Shape,
    coding: Coding,
    backend: Backend,
    /// Those of all records. They have no cages and no marks.
    common: RuleSet,
    extras: Option<extras::Extras>,
    scalar: scalar::Masks,
    nine: Option<nine::Tables>,
    small: Option<small::Tables>,
}

impl Rules {
    pub fn new(common: &RuleSet, coding: &Coding, backend: Backend) -> Self {
        let shape = common.shape();
        Self {
            shape,
            coding: coding.clone(),
            backend,
            common: common.clone(),
            extras: extras::Extras::new(common),
            scalar: scalar::Masks::new(coding),
            nine: nine::Tables::new(shape, coding),
            small: small::Tables::new(shape, coding),
        }
    }

    /// Appends a verdict for each puzzle.
    pub fn check(&self, grids: Grids<'_>, verdicts: &mut Verdicts) {
        assert!(grids.solutions.is_empty() || grids.solutions.len() == grids.puzzles.len());
        dispatch!(self.backend, |cpu| cpu.check(self, grids, verdicts));
    }

    /// The same under other rules of this shape, without vectors.
    pub fn check_under(&self, rules: &RuleSet, grids: Grids<'_>, verdicts: &mut Verdicts) {
        scalar::check(self, rules, grids, verdicts);
    }
}

/// The conflict codes of the families of units that are judged.
fn family_codes(rules: &RuleSet) -> Codes {
    let codes = rules.families().iter().map(|&unit| conflict_code(unit));
    codes.fold(Codes::NONE, |codes, code| codes | code.into())
}

pub(crate) fn conflict_code(unit: Unit) -> Code {
    match unit {
        Unit::Row => Code::RowConflict,
        Unit::Column => Code::ColumnConflict,
        Unit::Box => Code::BoxConflict,
    }
}

/// Whether the order is 9 and its boxes, if it has any, are 3×3.
fn is_nine(shape: Shape) -> bool {
    shape.order() == 9 && shape.box_size().is_none_or(|size| size == (3, 3))
}

/// Picks a back end's best kernel.
trait ChooseKernel {
    fn check(self, rules: &Rules, grids: Grids<'_>, verdicts: &mut Verdicts);
}

impl ChooseKernel for Scalar {
    fn check(self, rules: &Rules, grids: Grids<'_>, verdicts: &mut Verdicts) {
        scalar::check(rules, &rules.common, grids, verdicts);
    }
}

impl<S: Simd> ChooseKernel for S {
    #[inline(always)]
    fn check(self, rules: &Rules, grids: Grids<'_>, verdicts: &mut Verdicts) {
        match (&rules.nine, &rules.small) {
            (Some(tables), _) => lanes::check::<S, _, 81>(self, tables, rules, grids, verdicts),
            (_, Some(tables)) if rules.shape.order() <= 6 => {
                lanes::check::<S, _, 36>(self, tables, rules, grids, verdicts)
            }
            (_, Some(tables)) => lanes::check::<S, _, 256>(self, tables, rules, grids, verdicts),
            _ => scalar::check(rules, &rules.common, grids, verdicts),
        }
    }
}

impl Grid {
    /// Whether no unit holds a symbol twice. Only filled cells are judged, so a valid grid need
    /// not be solvable.
    ///
    /// ```
    /// use sudokulint::Grid;
    ///
    /// assert!("1...34..2.4....1".parse::<Grid>()?.is_valid());
    /// assert!(!"1..134..2.4.....".parse::<Grid>()?.is_valid());
    /// # Ok::<(), sudokulint::Error>(())
    /// ```
    pub fn is_valid(&self) -> bool {
        any_conflict(self.shape(), self.cells()).is_none()
    }
}

impl RuleSet {
    /// As [`Grid::is_valid`], under these rules. They allow no grid of another shape.
    pub fn allows(&self, grid: &Grid) -> bool {
        let has_conflict = |&unit| first_conflict(self.shape(), unit, grid.cells()).is_some();
        grid.shape() == self.shape()
            && !self.families().iter().any(has_conflict)
            && first_breach(self, grid.cells(), Codes::CONFLICTS).is_none()
    }
}
