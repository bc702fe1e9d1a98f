//! The names that collections give their puzzles and solutions.

/// How surely a name says what its field is. Less is surer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Exact,
    Usual,
    Unknown,
}

const PUZZLES: &[&str] = &[
    "puzzles",
    "quizzes",
    "quiz",
    "question",
    "questions",
    "input",
    "inputs",
    "board",
    "grid",
    "sudoku",
    "problem",
    "square",
    "latin_square",
];
const SOLUTIONS: &[&str] = &[
    "solutions",
    "answer",
    "answers",
    "output",
    "outputs",
    "solved",
    "label",
    "labels",
    "target",
];
const PREDICTIONS: &[&str] = &[
    "prediction",
    "predictions",
    "predicted",
    "pred",
    "response",
    "completion",
];

fn rank(name: &str, exact: &[&str], usual: &[&str]) -> Rank {
    let last = name
        .rsplit('.')
        .next()
        .unwrap_or(name)
        .trim_matches([' ', '#', '*']);
    let is_in = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(last));
    match () {
        () if is_in(exact) => Rank::Exact,
        () if is_in(usual) => Rank::Usual,
        () => Rank::Unknown,
    }
}

pub(super) fn as_puzzle(name: &str) -> Rank {
    rank(name, &["puzzle"], PUZZLES)
}

pub(super) fn as_solution(name: &str) -> Rank {
    rank(name, &["solution"], SOLUTIONS)
}

pub(super) fn as_prediction(name: &str) -> Rank {
    rank(name, PREDICTIONS, &[SOLUTIONS, &["solution"]].concat())
}

pub(super) fn is_known(name: &str) -> bool {
    as_puzzle(name).min(as_prediction(name)) != Rank::Unknown
}
