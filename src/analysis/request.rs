//! What is asked about each record.

use std::ops::RangeInclusive;

use crate::finding::Codes;
use crate::grid::Symmetry;
use crate::input::Storage;
use crate::rate::RatingRange;
use crate::settings::{Added, Computed, Match, Proof, Settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    Rating,
    /// `ER/EP/ED` and the hardest technique.
    Full,
    Steps,
}

/// The checks to make and the columns of [`Results`](super::Results) to fill. The default asks for
/// nothing at all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// The rule check, which gives codes and clues. All else builds on it.
    pub rules: bool,
    /// Otherwise a Sudoku of an order without boxes needs regions.
    pub has_stated_box: bool,
    pub complete: bool,
    pub clues: Option<RangeInclusive<usize>>,
    pub symmetry: Option<Symmetry>,
    pub proof: Option<Proof>,
    pub rating: Option<RatingRange>,
    pub budget: u64,

    /// The number of solutions, up to this limit.
    pub counts: Option<u64>,
    pub solutions: bool,
    /// A grid that two records share exactly when they match at this level.
    pub keys: Option<Match>,
    /// Whether those must be canonical forms, which a variant has not.
    pub needs_form: bool,
    /// The codes of matches at this level, which the engine adds once it has seen all records.
    pub matching: Option<Match>,
    /// How good the given solutions are, as answers.
    pub grades: bool,
    /// How hard each puzzle is, and in how much detail that is told.
    pub difficulties: Option<Detail>,
    /// The column that gives the groups, unless it is one of the input's.
    pub groups: Option<Computed>,
    /// Ratings as with `difficulties`, though a puzzle without one does not fail.
    pub ratings: bool,
    /// The records' own bytes.
    pub raw: bool,
    /// The puzzles and the given solutions, as cell values.
    pub cells: bool,
    /// What each record adds to the corpus's fingerprint.
    pub hashes: bool,
    /// A number for each record that follows from this seed and its key.
    pub seed: Option<u64>,

    /// How many findings of the whole run to write out.
    pub max_findings: u64,
    /// Whether findings go without drawings of their records' own grids.
    pub omits_grids: bool,
    /// The codes that are never written out.
    pub unlisted: Codes,
}

impl Request {
    /// The checks of the settings, with no further columns.
    pub fn checks(settings: &Settings) -> Self {
        Self {
            rules: true,
            has_stated_box: settings.box_size.is_some(),
            complete: settings.complete,
            clues: settings.clues.clone(),
            proof: settings.proof(),
            budget: settings.budget,
            symmetry: settings.symmetry,
            rating: settings.rating,
            difficulties: settings.rates().then_some(Detail::Rating),
            groups: settings.computed_groups(),
            ..Self::default()
        }
    }

    /// A solution, or the code that says why there is none.
    pub fn solutions(settings: &Settings) -> Self {
        Self {
            proof: Some(Proof::Solvable),
            solutions: true,
            ..Self::checks(settings)
        }
    }

    pub fn counts(settings: &Settings, limit: u64) -> Self {
        Self {
            counts: Some(limit),
            ..Self::checks(settings)
        }
    }

    pub fn difficulties(settings: &Settings, detail: Detail) -> Self {
        Self {
            proof: Some(Proof::UniqueSolution),
            difficulties: Some(detail),
            ..Self::checks(settings)
        }
    }

    pub fn forms(settings: &Settings) -> Self {
        Self {
            keys: Some(settings.form_level()),
            needs_form: true,
            ..Self::checks(settings)
        }
    }

    /// Asks for what a column of `export` is made from.
    pub fn add(&mut self, column: Added, settings: &Settings) {
        match column {
            Added::Clues | Added::Codes => {}
            Added::Solution => self.solutions = true,
            Added::Solutions => self.counts = Some(2),
            Added::Canonical => self.keys = Some(settings.form_level()),
            Added::Rating => self.ratings = true,
        }
    }

    pub fn grades(settings: &Settings) -> Self {
        Self {
            grades: true,
            ..Self::checks(settings)
        }
    }

    /// The part that concerns a collection of `--against`. A conflict there is no fault: such a
    /// record can match nothing that is compared.
    pub fn for_references(&self) -> Self {
        Self {
            rules: true,
            has_stated_box: self.has_stated_box,
            budget: self.budget,
            matching: self.matching,
            unlisted: self.unlisted | Codes::CONFLICTS,
            ..Self::default()
        }
    }

    pub fn for_storage(&self, storage: &Storage) -> Self {
        Self {
            cells: self.cells || (self.raw && *storage == Storage::Grids),
            ..self.clone()
        }
    }

    pub(super) fn matches_solutions(&self) -> bool {
        (self.keys.into_iter().chain(self.matching)).any(Match::is_by_solution)
    }

    /// Whether puzzles are rated, if only to group them.
    pub fn rates(&self) -> bool {
        self.difficulties.is_some() || self.ratings || self.groups == Some(Computed::Rating)
    }

    /// How many solutions of each puzzle the solver looks for.
    pub(super) fn search_limit(&self) -> u64 {
        self.limit_for_verdict().max(2 * u64::from(self.rates()))
    }

    /// The part of that limit without which a record is undecided.
    pub(super) fn limit_for_verdict(&self) -> u64 {
        let needs_second = self.proof >= Some(Proof::UniqueSolution) || self.matches_solutions();
        let needs_first = needs_second || self.proof.is_some() || self.solutions;
        (u64::from(needs_first) + u64::from(needs_second)).max(self.counts.unwrap_or(0))
    }

    /// Whether a record takes far longer to analyse than to read, or leaves much behind.
    pub fn is_heavy(&self) -> bool {
        // Each piece holds its own findings until its turn comes.
        const MANY_FINDINGS: u64 = 2000;
        self.search_limit() > 0
            || self.keys.is_some()
            || self.grades
            || self.max_findings > MANY_FINDINGS
    }
}
