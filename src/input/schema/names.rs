//! What the name of a field says about it. Nested names are dotted: `meta.puzzle`, `cages.1.sum`.

/// How surely a name says what its field is. Less is surer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Exact,
    Usual,
    Unknown,
}

// The usual names give a field its role.
const PUZZLES: &str = "puzzles quizzes quiz question questions input inputs board grid sudoku problem square latin_square";
const SOLUTIONS: &str =
    "solution solutions answer answers output outputs solved label labels target";
const PREDICTIONS: &str = "prediction predictions predicted pred response completion";

// These parts of names give no role. They only raise a doubt about the field that has it.
const PUZZLE_HINTS: &str = "puzzle quiz question input board grid problem prompt given clue hint unsolved initial start mask mission cage";
const PREDICTION_HINTS: &str =
    "pred generat respon resps complet output answer guess attempt reply";

// Matched against the last word of a name, as in `killer_cages`.
const RULES: &str = "cages regions sums rules variant variants constraints thermo thermos thermometer thermometers \
    arrows kropki sandwich inequalities jigsaw killer diagonal diagonals windoku knight antiknight consecutive";

// Matched against any word of a name.
const COUNTS: &str = "n num number count total";
const METADATA: &str = "id name title model solver method strategy source author url license date time created timestamp \
    difficulty level category type split status reason error note notes comment description system instruction instructions role";

fn is_among(names: &str, name: &str) -> bool {
    names
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(name))
}

fn last_step(name: &str) -> &str {
    name.rsplit('.')
        .next()
        .unwrap_or(name)
        .trim_matches([' ', '#', '*'])
}

fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(|mark: char| !mark.is_ascii_alphabetic())
        .filter(|word| !word.is_empty())
}

fn has_part(parts: &str, name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    parts.split(' ').any(|part| name.contains(part))
}

fn rank(name: &str, exact: &str, usual: &str) -> Rank {
    match last_step(name) {
        step if is_among(exact, step) => Rank::Exact,
        step if is_among(usual, step) => Rank::Usual,
        _ => Rank::Unknown,
    }
}

pub(crate) fn as_puzzle(name: &str) -> Rank {
    rank(name, "puzzle", PUZZLES)
}

pub(crate) fn as_solution(name: &str) -> Rank {
    rank(name, "solution", SOLUTIONS)
}

pub(crate) fn as_prediction(name: &str) -> Rank {
    rank(name, PREDICTIONS, SOLUTIONS)
}

pub(crate) fn is_known(name: &str) -> bool {
    as_puzzle(name).min(as_prediction(name)) != Rank::Unknown
}

/// Whether even a short value may be puzzle data under this name.
pub(super) fn is_telling(name: &str) -> bool {
    is_known(name) || rules_field(name).or(grid_field(name)).is_some()
}

pub(super) fn hints_at_puzzle(name: &str) -> bool {
    has_part(PUZZLE_HINTS, last_step(name))
}

pub(super) fn hints_at_prediction(name: &str) -> bool {
    has_part(PREDICTION_HINTS, name) && !is_metadata(name)
}

pub(super) fn is_metadata(name: &str) -> bool {
    words(last_step(name)).any(|word| is_among(METADATA, word))
}

/// `meta` for `meta.puzzle`.
pub(super) fn parent(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(parent, _)| parent)
}

/// The name up to each of its steps, with the rest.
fn prefixes(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let inner = name
        .match_indices('.')
        .map(|(dot, _)| (&name[..dot], &name[dot + 1..]));
    inner.chain([(name, "")])
}

/// The field named for rules that this one is, or is a part of: `cages` for `cages.1.sum`.
pub(crate) fn rules_field(name: &str) -> Option<&str> {
    let is_rules = |step| {
        words(step)
            .next_back()
            .is_some_and(|word| is_among(RULES, word))
            && !words(step).any(|word| is_among(COUNTS, word))
    };
    prefixes(name)
        .map(|(prefix, _)| prefix)
        .find(|prefix| is_rules(last_step(prefix)))
}

/// The field named for grids that this one is a cell of: `puzzle` for `puzzle.r1c1`, and `grid` for
/// `grid.1.2.value`.
pub(crate) fn grid_field(name: &str) -> Option<&str> {
    let is_cell = |(prefix, rest): &(&str, &str)| {
        let step = rest.split('.').next().unwrap_or_default();
        (is_known(prefix) || hints_at_puzzle(prefix))
            && step.contains(|mark: char| mark.is_ascii_digit())
    };
    prefixes(name).find(is_cell).map(|(prefix, _)| prefix)
}
