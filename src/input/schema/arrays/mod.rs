//! Gives roles to the arrays of an .npz. Unlike the columns of a table, they may be several splits:
//!
//! ```text
//! x_train (900, 81)   y_train (900, 81)   x_test (100, 81)   y_test (100, 81)   seed ()
//! ```
//!
//! So every array of puzzles is checked, each with the array of its solutions if there is one.

mod evidence;
mod pairing;

use std::io;

use super::judge::Outcome;
use super::leftovers::Leftovers;
use super::names;
use crate::input::limits::{is_no_grids, no_grids, refusal, unread_form};
use crate::input::options::{Purpose, ReadOptions};
use crate::settings::ColumnChoice;
use evidence::ArrayRole;
pub(crate) use evidence::{ArraySample, GridSample, Name};
pub(crate) use pairing::Split;

/// The most names that a message lists.
const MAX_LISTED: usize = 20;

pub(crate) struct Choice {
    /// At least one.
    pub splits: Vec<Split>,
    /// About the arrays that are in none of them.
    pub note: Option<String>,
    pub leftovers: Leftovers,
}

pub(crate) fn choose(arrays: &[ArraySample], options: &ReadOptions) -> io::Result<Choice> {
    let archive = Archive::new(arrays);
    let purpose = &options.purpose;
    let given = match archive.find(purpose.column_option(), options.column.as_deref()) {
        // `--column` describes the checked inputs.
        Err(_) if matches!(purpose, Purpose::References) => None,
        found => found?,
    };
    let solution = archive.find(purpose.solution_option(), options.solution_column.name())?;
    let mut splits = match (given, solution) {
        _ if purpose.notation().is_some() => {
            let puzzles = given.map_or_else(|| archive.partner(purpose), Ok)?;
            vec![Split::alone(puzzles)]
        }
        _ => archive.splits(given, solution, &options.solution_column)?,
    };
    if splits.iter().any(|split| !archive.is_empty(split)) {
        splits.retain(|split| !archive.is_empty(split));
    }

    let mut is_used = vec![false; arrays.len()];
    (splits.iter().flat_map(Split::arrays)).for_each(|index| is_used[index] = true);
    let unused = || (0..arrays.len()).filter(|&index| !is_used[index]);
    let mut leftovers = Leftovers::default();
    for index in unused() {
        let is_settled = given.is_some()
            || purpose.notation().is_some()
            || (options.solution_column != ColumnChoice::Detect
                && (archive.is_solutions(index)
                    || arrays[index].name.role == ArrayRole::Predictions));
        let place = format!("array {}", arrays[index].name.text);
        if arrays[index].name.is_of_rules() {
            leftovers.add_field(place, Outcome::Rules);
        } else if archive.may_hold_grids(index) && !arrays[index].is_mask() && !is_settled {
            leftovers.add_field(place, Outcome::Grids);
        }
    }
    let note = (unused().next()).map(|_| format!("arrays not used: {}", archive.list(unused())));
    Ok(Choice {
        splits,
        note,
        leftovers,
    })
}

struct Archive<'a> {
    arrays: &'a [ArraySample],
    /// Those of the arrays with grids in them.
    orders: Vec<usize>,
}

impl<'a> Archive<'a> {
    fn new(arrays: &'a [ArraySample]) -> Self {
        let mut archive = Self {
            arrays,
            orders: Vec::new(),
        };
        let with_grids = archive.all().filter(|&index| archive.has_grids(index));
        archive.orders = (with_grids.filter_map(|index| arrays[index].order())).collect();
        archive.orders.sort_unstable();
        archive.orders.dedup();
        archive
    }

    fn all(&self) -> std::ops::Range<usize> {
        0..self.arrays.len()
    }

    fn list(&self, indices: impl Iterator<Item = usize>) -> String {
        let mut names = indices.map(|index| self.arrays[index].name.text.as_str());
        let mut listed: Vec<_> = names.by_ref().take(MAX_LISTED).collect();
        listed.extend(names.next().map(|_| "..."));
        listed.join(", ")
    }

    /// The array that an option names: by name, by the words of its name, or by position from 1.
    fn find(&self, option: &str, wanted: Option<&str>) -> io::Result<Option<usize>> {
        let Some(wanted) = wanted else {
            return Ok(None);
        };
        let name = Name::new(wanted.strip_suffix(".npy").unwrap_or(wanted));
        let names = || self.arrays.iter().map(|array| &array.name);
        let found = (names().position(|other| other.text == name.text))
            .or_else(|| names().position(|other| other.has_words_of(&name)))
            .or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1))
            .filter(|&index| index < self.arrays.len());
        found.map(Some).ok_or_else(|| {
            refusal(format_args!(
                "{option} {wanted}: there is no such array; the arrays are {}",
                self.list(self.all())
            ))
        })
    }

    /// The ratings of 81 puzzles would pass for one board, as would the classes of 100 images.
    fn is_list_of_figures(&self, index: usize) -> bool {
        let array = &self.arrays[index];
        let Some(&[count @ (2..)]) = array.dimensions.as_deref() else {
            return false;
        };
        let is_as_long = |other: &ArraySample| match other.dimensions.as_deref() {
            Some([rows, _, ..]) if !array.name.is_sure() => *rows == count,
            _ => other.has_grids() && other.length() == Some(count),
        };
        array.length() == Some(1) && self.arrays.iter().any(is_as_long)
    }

    /// A matrix of 4×4 counts would too, beside 9×9 puzzles.
    fn is_stray_board(&self, index: usize) -> bool {
        let array = &self.arrays[index];
        let is_collection = |other: &&ArraySample| other.has_grids() && other.length() > Some(1);
        let mut collections = self.arrays.iter().filter(is_collection).peekable();
        (array.name.role, array.length()) == (ArrayRole::Unknown, Some(1))
            && collections.peek().is_some()
            && collections.all(|other| other.order() != array.order())
    }

    fn has_grids(&self, index: usize) -> bool {
        self.arrays[index].has_grids() && !self.is_list_of_figures(index)
    }

    fn may_hold_grids(&self, index: usize) -> bool {
        let array = &self.arrays[index];
        let is_wide = self.orders.iter().any(|&order| array.is_wide(order));
        self.has_grids(index)
            || (is_wide && !array.name.is_of_other_data() && array.length() != Some(0))
    }

    fn is_empty(&self, split: &Split) -> bool {
        self.arrays[split.puzzles].length() == Some(0)
    }

    fn is_solutions(&self, index: usize) -> bool {
        let array = &self.arrays[index];
        !array.has_own_solutions()
            && match array.name.role {
                ArrayRole::Solutions => true,
                ArrayRole::Unknown => array.is_solved(),
                ArrayRole::Puzzles | ArrayRole::Predictions => false,
            }
    }

    /// Whether its name says that it has puzzles or solutions, whatever became of them.
    fn is_vouched_for(&self, index: usize) -> bool {
        let array = &self.arrays[index];
        let opposite = match array.name.role {
            ArrayRole::Puzzles if array.name.is_sure() => return true,
            ArrayRole::Puzzles => ArrayRole::Solutions,
            ArrayRole::Solutions => ArrayRole::Puzzles,
            ArrayRole::Predictions | ArrayRole::Unknown => return false,
        };
        let is_model = |other: &ArraySample| other.has_grids() && array.is_misshapen_like(other);
        if self.arrays.iter().any(is_model) {
            return true;
        }
        let is_counterpart = |other: &ArraySample| {
            let is_wide = other.order().is_some_and(|order| array.is_wide(order));
            (other.name.role, &other.name.split) == (opposite, &array.name.split)
                && other.has_grids()
                && (is_wide || array.grids.is_ok())
        };
        // A flat array of `labels` or `solutions` has a class or a count for each puzzle.
        let has_strings = array.grids.as_ref().is_ok_and(|grids| grids.length > 1);
        (!array.is_flat() || has_strings)
            && (array.name.is_sure() || self.arrays.iter().any(is_counterpart))
    }

    /// The arrays of puzzles and of solutions.
    fn candidates(&self) -> io::Result<Vec<usize>> {
        let is_data = |&index: &usize| {
            let array = &self.arrays[index];
            let fits = |order| self.orders.is_empty() || self.orders.contains(&order);
            let is_malformed = array.order().is_some_and(fits) && !array.is_flat();
            self.has_grids(index)
                || self.is_vouched_for(index)
                || (is_malformed && !array.name.is_of_other_data())
        };
        let is_beside_the_data = |&index: &usize| {
            let array = &self.arrays[index];
            array.name.role == ArrayRole::Predictions
                || array.name.is_of_rules()
                || self.is_stray_board(index)
                || (array.is_mask() && !array.name.is_sure())
        };
        let (beside, data): (Vec<_>, Vec<_>) =
            self.all().filter(is_data).partition(is_beside_the_data);
        let found = if data.is_empty() { beside } else { data };
        if found.is_empty() {
            return Err(self.without_grids());
        }
        Ok(found)
    }

    fn without_grids(&self) -> io::Error {
        let causes = (self.arrays.iter().filter(|array| !array.is_flat()))
            .filter_map(|array| Some((&array.name, array.grids.as_ref().err()?)));
        let may_be_grids = |(name, cause): &(&Name, &io::Error)| {
            name.role == ArrayRole::Puzzles && !is_no_grids(cause)
        };
        let cause = causes.min_by_key(|cause| !may_be_grids(cause));
        let message = format!(
            "none of its arrays holds grids (there are {}){}",
            self.list(self.all()),
            cause.map_or(String::new(), |(name, cause)| format!(
                "; {}: {cause}",
                name.text
            ))
        );
        match cause.filter(may_be_grids) {
            Some(_) => unread_form(message),
            None => no_grids(message),
        }
    }

    fn splits(
        &self,
        puzzles: Option<usize>,
        solutions: Option<usize>,
        wanted: &ColumnChoice,
    ) -> io::Result<Vec<Split>> {
        let given = puzzles;
        let candidates = match (self.candidates(), given) {
            (Err(_), Some(_)) => Vec::new(),
            (found, _) => found?,
        };
        let (keys, others): (Vec<_>, Vec<_>) = (candidates.into_iter())
            .filter(|&index| ![given, solutions].contains(&Some(index)))
            .partition(|&index| self.is_solutions(index));
        let mut splits = match (given, solutions) {
            (Some(puzzles), Some(_)) => vec![Split { puzzles, solutions }],
            (None, Some(solutions)) => vec![self.puzzles_of(solutions, &others)?],
            // The other splits take their own solutions out of the choice.
            (Some(puzzles), None) => {
                pairing::pair(self.arrays, &[&[puzzles], &others[..]].concat(), &keys)
                    .into_iter()
                    .take(1)
                    .collect()
            }
            (None, None) => pairing::pair(self.arrays, &others, &keys),
        };
        if given.or(solutions).is_none() {
            let alone = self.solutions_alone(&splits, &keys, wanted)?;
            splits.extend(alone.into_iter().map(Split::alone));
        }
        for split in &mut splits {
            split.solutions.take_if(|_| *wanted == ColumnChoice::Off);
            split.verify(self.arrays)?;
        }
        Ok(splits)
    }

    /// The split of the solutions or answers that an option names.
    fn puzzles_of(&self, solutions: usize, candidates: &[usize]) -> io::Result<Split> {
        let mut paired = pairing::pair(self.arrays, candidates, &[solutions]);
        paired.retain(|split| split.solutions.is_some());
        let puzzles = match (&paired[..], candidates) {
            ([Split { puzzles, .. }], _) | (_, [puzzles]) => *puzzles,
            _ => {
                return Err(refusal(format_args!(
                    "no array plainly holds the puzzles of {}; name one with --column (there are {})",
                    self.arrays[solutions].name.text,
                    self.list(self.all())
                )));
            }
        };
        Ok(Split {
            puzzles,
            solutions: Some(solutions),
        })
    }

    /// The solutions that have no puzzles, and so are checked as grids of their own.
    fn solutions_alone(
        &self,
        splits: &[Split],
        keys: &[usize],
        wanted: &ColumnChoice,
    ) -> io::Result<Vec<usize>> {
        let mut alone = Vec::new();
        let is_paired = |index| {
            let is_its = |split: &Split| split.solutions.is_some() && split.has(index);
            splits.iter().any(is_its)
        };
        for &index in keys.iter().filter(|&&index| !is_paired(index)) {
            let key = &self.arrays[index];
            let is_named = key.name.role == ArrayRole::Solutions;
            let is_of_its_split =
                |split: &Split| self.arrays[split.puzzles].name.split == key.name.split;
            if is_named && splits.iter().any(is_of_its_split) {
                continue;
            }
            let may_be_its_puzzles = |&other: &usize| {
                let array = &self.arrays[other];
                let is_checked = splits.iter().any(|split| split.has(other));
                array.length().is_none_or(|own| Some(own) == key.length())
                    && array.name.role != ArrayRole::Predictions
                    && !array.name.is_of_rules()
                    && !keys.contains(&other)
                    && match is_checked {
                        true => is_named && *wanted == ColumnChoice::Detect && !is_paired(other),
                        false => self.may_hold_grids(other),
                    }
            };
            if let Some(other) = self.all().find(may_be_its_puzzles) {
                let (key, other) = (&key.name.text, &self.arrays[other]);
                let cause = other.grids.as_ref().err();
                return Err(refusal(format_args!(
                    "{key} seems to hold solutions, and {} may hold their puzzles{}; name a pair with --column \
                     and --solution-column, or check the solutions alone with --column {key}",
                    other.name.text,
                    cause.map_or(String::new(), |cause| format!(" ({cause})"))
                )));
            }
            alone.push(index);
        }
        Ok(alone)
    }

    /// The one array of a file of solutions or answers.
    fn partner(&self, purpose: &Purpose) -> io::Result<usize> {
        let is_for_answers = purpose.counts_every_line();
        let role = |index: usize| self.arrays[index].name.role;
        let mut found: Vec<_> = (self.all())
            .filter(|&index| self.may_hold_grids(index) || self.arrays.len() == 1)
            .collect();
        let best = [ArrayRole::Solutions, ArrayRole::Predictions][usize::from(is_for_answers)];
        if found.iter().any(|&index| role(index) == best) {
            found.retain(|&index| role(index) == best);
        } else if found.len() > 1 {
            found.retain(|&index| role(index) != ArrayRole::Puzzles);
        }
        match found[..] {
            [only] if !(is_for_answers && names::is_key(&self.arrays[only].name.text)) => Ok(only),
            _ => Err(refusal(format_args!(
                "no array plainly holds the {}s; {} (there are {})",
                purpose.role(),
                match is_for_answers {
                    true => "name one with --prediction-column",
                    false => "save them with numpy.save",
                },
                self.list(self.all())
            ))),
        }
    }
}
