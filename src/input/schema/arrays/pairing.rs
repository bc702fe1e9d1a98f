//! Finds the solutions of each array of puzzles.

use std::io;

use super::evidence::{ArrayRole, ArraySample};
use crate::input::limits::{refusal, unequal_lengths};

/// Arrays that are checked together, by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    pub puzzles: usize,
    pub solutions: Option<usize>,
}

impl Split {
    pub(super) fn alone(puzzles: usize) -> Self {
        Self {
            puzzles,
            solutions: None,
        }
    }

    pub(super) fn arrays(&self) -> impl Iterator<Item = usize> + use<> {
        [self.puzzles].into_iter().chain(self.solutions)
    }

    pub(super) fn has(&self, index: usize) -> bool {
        self.arrays().any(|own| own == index)
    }

    /// Fails unless the puzzles can be read, and the solutions are as many.
    pub(super) fn verify(&self, arrays: &[ArraySample]) -> io::Result<()> {
        let length = |index: usize| {
            let ArraySample { name, grids, .. } = &arrays[index];
            match grids {
                Ok(grids) => Ok((name.text.as_str(), grids.length)),
                Err(cause) => Err(refusal(format_args!("{}: {cause}", name.text))),
            }
        };
        let puzzles = length(self.puzzles)?;
        match self.solutions.map(length).transpose()? {
            Some(solutions) if solutions.1 != puzzles.1 => Err(unequal_lengths(puzzles, solutions)),
            _ => Ok(()),
        }
    }
}

/// A split for each of `puzzles`, in order. The evidence, best first:
///
/// 1. The names: `x_train` and `y_train`.
/// 2. The first solutions keep the clues of the first puzzles.
/// 3. Of the arrays that are left, only these two have their length and order. So solutions that
///    are all wrong are still taken for solutions.
pub(super) fn pair(arrays: &[ArraySample], puzzles: &[usize], keys: &[usize]) -> Vec<Split> {
    let plainly_paired = |&index: &usize| {
        let own = &arrays[index];
        let rank = |key: &ArraySample| {
            let is_named = key.name.role == ArrayRole::Solutions;
            let is_namesake = is_named && key.name.split == own.name.split;
            let solves = key.solves(own);
            (is_namesake || solves).then(|| {
                let is_as_long = key.length() == own.length();
                (
                    !is_namesake,
                    !key.name.is_sure(),
                    !is_as_long,
                    !is_named,
                    !solves,
                )
            })
        };
        let ranked = (keys.iter()).filter_map(|&key| Some((rank(&arrays[key])?, key)));
        Split {
            puzzles: index,
            solutions: (ranked.min().map(|(_, key)| key)).filter(|_| !own.has_own_solutions()),
        }
    };
    let mut splits: Vec<_> = puzzles.iter().map(plainly_paired).collect();

    let is_open =
        |split: &&Split| split.solutions.is_none() && !arrays[split.puzzles].has_own_solutions();
    let open: Vec<_> = (splits.iter().filter(is_open))
        .map(|split| split.puzzles)
        .collect();
    let is_free = |key: &usize| !splits.iter().any(|split| split.has(*key));
    let free: Vec<_> = keys.iter().copied().filter(is_free).collect();
    let only_alike = |index: usize, among: &[usize]| {
        let form = |index: usize| (arrays[index].length(), arrays[index].order());
        let mut alike = among.iter().filter(|&&other| form(other) == form(index));
        alike.next().filter(|_| alike.next().is_none()).copied()
    };
    for split in &mut splits {
        let own = &arrays[split.puzzles];
        let is_its = |&key: &usize| {
            let key = &arrays[key].name;
            // `y_test` is not of `x_train`, and two arrays of full grids are two collections.
            let is_of_other_split = (own.name.role, key.role)
                == (ArrayRole::Puzzles, ArrayRole::Solutions)
                && !(own.name.split.is_empty() || key.split.is_empty())
                && !key.split.iter().any(|word| own.name.split.contains(word));
            !is_of_other_split && (key.role == ArrayRole::Solutions || !own.is_solved())
        };
        let found = only_alike(split.puzzles, &free)
            .filter(|&key| only_alike(key, &open) == Some(split.puzzles));
        split.solutions = split.solutions.or(found.filter(is_its));
    }
    splits
}
