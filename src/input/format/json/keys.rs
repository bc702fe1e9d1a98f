//! What the keys of a bank say: `easy`, `puzzle_2`, `hardSolution`, `data`.

use crate::input::schema::names::{self, Rank, is_among, is_level, words};

/// These hold records, and say nothing about them.
const WRAPPERS: &str = "puzzles boards grids sudokus squares quizzes problems games levels data items records results rows";

/// `hard2` for `hardPuzzle2`: what tells a key from the others of its series.
fn mark(key: &str) -> String {
    let levels = words(key).filter(|word| is_level(word));
    levels
        .chain(key.matches(|mark: char| mark.is_ascii_digit()))
        .collect()
}

/// `puzzle` for `hardPuzzle2`.
fn stem(key: &str) -> impl Iterator<Item = &str> {
    words(key).filter(|word| !is_level(word))
}

/// Whether they are of one series: `easy` and `hard`, `p1` and `p2`, or two dates.
pub(super) fn are_alike(key: &str, other: &str) -> bool {
    stem(key).eq(stem(other)) && !mark(key).is_empty() && !mark(other).is_empty()
}

pub(super) fn has_level(key: &str) -> bool {
    words(key).any(is_level)
}

/// Whether it is a level or a number, and nothing else.
pub(super) fn is_mark(key: &str) -> bool {
    stem(key).next().is_none() && !mark(key).is_empty()
}

pub(super) fn is_wrapper(key: &str) -> bool {
    is_among(WRAPPERS, key)
}

pub(super) fn is_puzzle(key: &str) -> bool {
    names::as_puzzle(key) != Rank::Unknown
}

/// Whether grids under this key are a solver's working or a variant's rules, where there are others.
pub(super) fn is_aside(key: &str) -> bool {
    names::is_working(key) || names::rules_field(key).is_some()
}

/// `solution` for `hardSolutions`.
pub(super) fn solution_name(key: &str) -> Option<String> {
    let word = words(key).find(|word| is_solution_word(word))?;
    Some(word.to_ascii_lowercase().trim_end_matches('s').to_owned())
}

/// `solution_2`, but not `solution_count`.
pub(super) fn is_plainly_solution(key: &str) -> bool {
    matches!(stem(key).collect::<Vec<_>>()[..], [word] if is_among("solution solutions", word))
}

/// What a puzzle's key and its solution's have in common: `hard2` for `hardPuzzle2`.
pub(super) fn label(key: &str) -> String {
    let is_own = |word: &&str| !is_puzzle(word) && !is_wrapper(word) && !is_solution_word(word);
    let digits = key.matches(|mark: char| mark.is_ascii_digit());
    words(key)
        .filter(is_own)
        .chain(digits)
        .collect::<String>()
        .to_ascii_lowercase()
}

fn is_solution_word(word: &str) -> bool {
    names::as_prediction(word) != Rank::Unknown || is_among("responses completions truth", word)
}
