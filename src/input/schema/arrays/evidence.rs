//! What an array's name, shape and first records say about it.

use std::io;

use crate::input::schema::names::{self, Rank};
use crate::input::schema::sample::most;

/// Unlike `inputs` and `labels`, these are never the names of other data.
const SURE_NAMES: &str = "puzzle puzzles quiz quizzes sudoku sudokus solution solutions";

/// One array of an archive.
pub(crate) struct ArraySample {
    pub name: Name,
    /// `None` if they do not say how much it holds.
    pub dimensions: Option<Vec<u64>>,
    /// Or why it cannot be read as grids.
    pub grids: io::Result<GridSample>,
}

pub(crate) struct GridSample {
    pub order: usize,
    /// The number of records in the whole array.
    pub length: u64,
    /// The cell values of the first records. `None` where one is malformed.
    pub first: Vec<Option<Vec<u8>>>,
    pub has_solutions: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ArrayRole {
    Puzzles,
    Solutions,
    Predictions,
    Unknown,
}

/// `y_train` has the role of solutions, in the split `train`.
pub(crate) struct Name {
    pub text: String,
    words: Vec<String>,
    pub(super) role: ArrayRole,
    pub(super) split: Vec<String>,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let is_one_word = |left: &u8, right: &u8| match left {
            b'0'..=b'9' => right.is_ascii_digit(),
            b'a'..=b'z' => right.is_ascii_lowercase(),
            b'A'..=b'Z' => right.is_ascii_alphabetic(),
            _ => !left.is_ascii() && !right.is_ascii(),
        };
        let mut words: Vec<_> = (text.as_bytes().chunk_by(is_one_word))
            .filter(|word| word[0].is_ascii_alphanumeric() || !word[0].is_ascii())
            .map(|word| String::from_utf8_lossy(word).to_lowercase())
            .flat_map(parted)
            .collect();
        words.sort();
        // `pred_labels` are predictions, and `solved_puzzles` solutions.
        let role = [
            ArrayRole::Predictions,
            ArrayRole::Solutions,
            ArrayRole::Puzzles,
        ]
        .into_iter()
        .find(|&role| words.iter().any(|word| role_of(word) == role));
        let is_of_split = |word: &&String| role_of(word) == ArrayRole::Unknown && *word != "data";
        Self {
            text: text.to_owned(),
            role: role.unwrap_or(ArrayRole::Unknown),
            split: words.iter().filter(is_of_split).cloned().collect(),
            words,
        }
    }

    /// The split, if this is a name for puzzles.
    pub fn split_of_puzzles(&self) -> Option<&[String]> {
        (self.role == ArrayRole::Puzzles).then_some(&self.split)
    }

    pub fn split_of_solutions(&self) -> Option<&[String]> {
        (self.role == ArrayRole::Solutions).then_some(&self.split)
    }

    /// `train.puzzles` also means `puzzles_train`.
    pub(super) fn has_words_of(&self, other: &Self) -> bool {
        self.words == other.words
    }

    fn has_word(&self, known: &str) -> bool {
        self.words.iter().any(|word| names::is_among(known, word))
    }

    pub(super) fn is_sure(&self) -> bool {
        self.split.is_empty() && self.has_word(SURE_NAMES)
    }

    /// `regions`, or `cage_ids`.
    pub(super) fn is_of_rules(&self) -> bool {
        names::rules_field(&self.text).is_some() || self.has_word("cage cages region regions")
    }

    pub(super) fn is_of_other_data(&self) -> bool {
        names::is_metadata(&self.text)
            || names::is_working(&self.text)
            || self.has_word("meta metadata info args params ids names")
    }
}

/// `x` and `tr` for `xtr`; `train` and `inputs` for `traininputs`.
fn parted(word: String) -> Vec<String> {
    for role in ["inputs", "labels"] {
        if let Some(split) = word.strip_suffix(role).filter(|split| !split.is_empty()) {
            return vec![split.to_owned(), role.to_owned()];
        }
    }
    match word.split_at_checked(1) {
        Some((role @ ("x" | "y"), split))
            if names::is_among("tr te va train test val valid dev", split) =>
        {
            vec![role.to_owned(), split.to_owned()]
        }
        _ => vec![word],
    }
}

fn role_of(word: &str) -> ArrayRole {
    match word {
        "x" | "xs" | "unsolved" | "boards" | "grids" | "sudokus" => ArrayRole::Puzzles,
        "y" | "ys" | "targets" => ArrayRole::Solutions,
        "preds" | "logits" => ArrayRole::Predictions,
        _ if names::is_prediction(word) => ArrayRole::Predictions,
        _ if names::as_solution(word) != Rank::Unknown => ArrayRole::Solutions,
        _ if names::as_puzzle(word) != Rank::Unknown => ArrayRole::Puzzles,
        _ => ArrayRole::Unknown,
    }
}

impl ArraySample {
    pub(super) fn order(&self) -> Option<usize> {
        Some(self.grids.as_ref().ok()?.order)
    }

    pub(super) fn length(&self) -> Option<u64> {
        match &self.grids {
            Ok(grids) => Some(grids.length),
            Err(_) => self.dimensions.as_ref()?.first().copied(),
        }
    }

    pub(super) fn has_own_solutions(&self) -> bool {
        self.grids.as_ref().is_ok_and(|grids| grids.has_solutions)
    }

    fn first(&self) -> &[Option<Vec<u8>>] {
        self.grids.as_ref().map_or(&[], |grids| &grids.first)
    }

    pub(super) fn has_grids(&self) -> bool {
        self.first().iter().any(Option::is_some)
    }

    /// Whether it has one dimension or none, as a list of ids, of ratings or of strings has.
    pub(super) fn is_flat(&self) -> bool {
        self.dimensions.as_ref().is_some_and(|all| all.len() < 2)
    }

    /// The number of values in a record.
    fn width(&self) -> Option<u64> {
        let axes = self.dimensions.as_ref()?.iter().skip(1);
        Some(axes.fold(1, |all, &one| one.saturating_mul(all)))
    }

    /// Whether each record has values for all the cells of a grid, or may have.
    pub(super) fn is_wide(&self, order: usize) -> bool {
        (self.width()).is_none_or(|width| width > 1 && width.is_multiple_of((order * order) as u64))
    }

    /// Whether its records have nearly as many values as these grids, or are all in one row.
    pub(super) fn is_misshapen_like(&self, other: &Self) -> bool {
        let (Ok(grids), Err(_)) = (&other.grids, &self.grids) else {
            return false;
        };
        let cells = (grids.order * grids.order) as u64;
        match self.dimensions.as_deref() {
            Some(&[values]) => grids.length > 0 && values == grids.length.saturating_mul(cells),
            Some([_, _, ..]) => (self.width()).is_some_and(|it| it.abs_diff(cells) <= cells / 4),
            _ => false,
        }
    }

    /// As many zeros as the order are a symbol if the top one is absent.
    pub(super) fn is_solved(&self) -> bool {
        most(self.first().iter().flatten(), |grid| {
            let (order, blanks) = (grid.len().isqrt(), count(grid, 0));
            blanks == 0 || (blanks == order && count(grid, order as u8) == 0)
        })
    }

    /// Whether it has only ones and zeros, as when it says which cells are given.
    pub(super) fn is_mask(&self) -> bool {
        let is_mask = |grid: &Vec<u8>| {
            let is_blank = self.name.role == ArrayRole::Unknown && count(grid, 0) == grid.len();
            is_blank || (grid.iter().all(|&cell| cell < 2) && count(grid, 1) > grid.len().isqrt())
        };
        most(self.first().iter().flatten(), is_mask)
            || (!self.has_grids() && self.name.has_word("mask masks"))
    }

    /// Whether most of its first grids keep the clues of these puzzles.
    pub(super) fn solves(&self, puzzles: &Self) -> bool {
        most(self.first().iter().zip(puzzles.first()), |pair| {
            let (Some(solution), Some(puzzle)) = pair else {
                return false;
            };
            let keeps = |(&cell, &clue): (&u8, &u8)| clue == 0 || clue == cell;
            solution.len() == puzzle.len()
                && solution.iter().zip(puzzle).all(keeps)
                && (1..puzzle.len()).contains(&count(puzzle, 0))
        })
    }
}

fn count(grid: &[u8], value: u8) -> usize {
    grid.iter().filter(|&&cell| cell == value).count()
}
