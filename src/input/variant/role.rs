//! What a field says about a record's rules.

use super::lists::{CELLS, COLUMNS, OPERATIONS, ROWS, SUMS};
use super::named::{Names, UNCHECKED};
use crate::input::text::is_among;

/// How a field of names was found, which says what its other words mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trust {
    /// An option names it, so letters are flags too. Another word is a rule that is not checked.
    Given,
    /// The first records have the names of variants. Another word is such a rule too.
    Shown,
    /// They have none. Another word earns a warning.
    Doubted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RuleRole {
    Regions,
    Cages,
    /// The cages of f-puzzles, which need no sum.
    OpenCages,
    Sums,
    /// In a column store, the columns of cells like `{"row": 0, "col": 1}`. The cages have their rows.
    CageColumns,
    /// Further groups of cells that differ.
    Extras,
    /// The symbols that each cell may hold.
    Marks,
    Names(Trust),
    /// Its name is a rule, and its value says whether that holds.
    Switch,
    /// Its name is a rule that is not checked, and any value is an instance.
    Unchecked,
    /// It may speak of rules, as `type` does. That earns a warning unless they are in force.
    Remark,
    /// It is of no matter, as a cage's colour.
    Aside,
}

/// These may end a name without changing what it is: `region_map`, `cage_ids`.
const FORMS: &str = "map ids layout";

impl RuleRole {
    /// `words` are those of the name's last step, and the others are the last words of the steps before.
    pub(crate) fn of_name(
        step: &str,
        words: &[&str],
        [grandparent, parent]: [&str; 2],
    ) -> Option<Self> {
        let is = |names, word: &str| is_among(names, word);
        let (noun, is_singular_too) = match *words {
            [.., noun, form] if is(FORMS, form) => (noun, true),
            [.., noun] => (noun, false),
            [] => return None,
        };
        let is_many =
            |singular, plural| is(plural, noun) || (is_singular_too && is(singular, noun));
        Some(match step {
            "killercage" => Self::OpenCages,
            "extraregion" => Self::Extras,
            _ if matches!(*words, [extra, _] if is("extra", extra))
                && is("regions units", noun) =>
            {
                Self::Extras
            }
            "@marks" => Self::Marks,
            "@unchecked" => Self::Unchecked,
            // A column store has a list for each field of a cage.
            _ if is("extraregion", parent) && is(CELLS, step) => Self::Extras,
            _ if is("cages killercage", parent) => match step {
                _ if is(CELLS, step) => Self::Cages,
                _ if is(SUMS, step) => Self::Sums,
                _ if is(OPERATIONS, step) => Self::Unchecked,
                _ => Self::Aside,
            },
            _ if is("cages", grandparent) && is(CELLS, parent) => match step {
                _ if is(ROWS, step) => Self::Cages,
                _ if is(COLUMNS, step) => Self::CageColumns,
                _ => Self::Aside,
            },
            _ if is_many("region", "regions") => Self::Regions,
            _ if is_many("cage", "cages") => Self::Cages,
            _ if is("sums", noun) => Self::Sums,
            _ if is("rules variant variants constraints", noun) => Self::Names(Trust::Doubted),
            _ if is(UNCHECKED, noun) || is(UNCHECKED, parent) => Self::Unchecked,
            _ if step.len() > 1 && switch(step).are_variants() => Self::Switch,
            _ => return None,
        })
    }

    /// Whether a record has at most one field of it.
    pub(crate) fn is_single(self) -> bool {
        matches!(self, Self::Regions | Self::Cages | Self::Sums)
    }

    /// Whether a list or an object is one value here, whatever is in it.
    pub(crate) fn is_whole(self, value: &[u8]) -> bool {
        match self {
            Self::Names(_) => value.starts_with(b"["),
            Self::Switch | Self::Remark | Self::Aside => false,
            _ => true,
        }
    }
}

/// Whether a switch is on. None for any other value.
pub(crate) fn switch_state(text: &[u8]) -> Option<bool> {
    let is_on = is_among("true 1 1.0 yes y t on", text);
    (is_on || is_among("false 0 0.0 no n f off", text)).then_some(is_on)
}

/// The rule that a switch is named for: `antiknight`, `is_diagonal`, `rules.killer`.
pub(super) fn switch(name: &str) -> Names {
    let step = name.rsplit('.').next().unwrap_or(name);
    let rule = ["is_", "has_", "is", "has"]
        .iter()
        .find_map(|start| step.strip_prefix(start));
    Names::read(rule.unwrap_or(step).as_bytes(), false)
}
