//! Writes out a match: both records, and what turns one into the other.

use crate::canon::{Conjugate, Transformation};
use crate::dedup::{Evidence, Found};
use crate::finding::{Code, Entry, Place, Rearrangement, Role};
use crate::grid::{Alphabet, Kind, RuleSet, Shape};
use crate::settings::Match;
use crate::simd::Backend;

pub(crate) fn match_code(found: &Found) -> Code {
    match (found.level, found.overlap) {
        _ if found.is_undecided => Code::Undecided,
        (Match::MainClass, false) => Code::SameMainClass,
        (Match::MainClass, true) => Code::OverlapMainClass,
        (Match::Exact, false) => Code::Duplicate,
        (Match::Isomorphic, false) => Code::Isomorph,
        (Match::Solution | Match::ExactSolution, false) => Code::SharedSolution,
        (Match::Exact, true) => Code::OverlapDuplicate,
        (Match::Isomorphic, true) => Code::OverlapIsomorph,
        (Match::Solution | Match::ExactSolution, true) => Code::OverlapSolution,
    }
}

/// The alphabets are dotted ones: first the record's, then the other's.
pub(crate) fn explain_match(
    found: &Found,
    evidence: &Evidence,
    other: Place,
    alphabets: [&Alphabet; 2],
) -> Entry {
    let shape = evidence.shape;
    if found.is_undecided {
        let message = "the budget ran out on its canonical form, or on that of a record that it may match; raise --budget";
        return Entry::new(Code::Undecided, message);
    }
    let [own, theirs] = evidence.solutions.as_ref().unwrap_or(&evidence.cells);
    let transformation = match found.level {
        Match::Exact | Match::ExactSolution => None,
        // The match shows that this class's form was found within the budget.
        level => (level.equivalence(shape, Backend::SCALAR, u64::MAX).ok())
            .and_then(|mut equivalence| equivalence.transformation(theirs, own)),
    };
    let recipe = transformation
        .as_ref()
        .map(|steps| recipe(steps, alphabets))
        .unwrap_or_default();
    let related = match shape.kind() {
        Kind::Latin => "isotopic to",
        _ => "isomorphic to",
    };
    let message = match found.level {
        Match::Exact if evidence.is_variant => format!("the same cells and rules as {other}"),
        Match::Exact => format!("the same cells as {other}"),
        Match::ExactSolution => format!("the same solution as {other}"),
        Match::Isomorphic => {
            format!("{related} {other}; to get this record from that one, {recipe}")
        }
        Match::MainClass => {
            format!("in the main class of {other}; to get this record from that one, {recipe}")
        }
        Match::Solution => format!(
            "its solution is {related} that of {other}; to get this solution from that one, {recipe}"
        ),
    };
    // The rules of a variant are not kept, so it is drawn without any.
    let plain = &RuleSet::new(
        Shape::new(Kind::Latin, shape.order())
            .ok()
            .filter(|_| evidence.is_variant)
            .unwrap_or(shape),
    );
    let mut entry = Entry::new(match_code(found), message)
        .with_drawing(Role::Puzzle, plain, alphabets[0], &evidence.cells[0])
        .with_drawing(Role::Twin, plain, alphabets[1], &evidence.cells[1]);
    entry.other = Some(Box::new(other));
    entry.transformation = transformation.map(|steps| {
        Box::new(Rearrangement {
            transposed: steps.conjugate == Conjugate::TRANSPOSE,
            conjugate: (!steps.conjugate.keeps_symbols()).then_some(steps.conjugate.0),
            rows: from_one(&steps.sources[0]),
            columns: from_one(&steps.sources[1]),
            symbols: from_one(&steps.images(2)),
        })
    });
    entry
}

fn from_one(points: &[u8]) -> Vec<u8> {
    points.iter().map(|point| point + 1).collect()
}

fn recipe(steps: &Transformation, [own, theirs]: [&Alphabet; 2]) -> String {
    let order = steps.sources[0].len();
    let numbers = |points: &[u8]| {
        let numbers = Vec::from_iter(from_one(points).iter().map(u8::to_string));
        numbers.join(if order > 9 { " " } else { "" })
    };
    let first = match steps.conjugate {
        Conjugate::IDENTITY => String::new(),
        Conjugate::TRANSPOSE => "transpose, ".to_owned(),
        Conjugate(axes) => format!(
            "read each cell's ({}) as (row, column, symbol), ",
            axes.map(|axis| Rearrangement::AXES[axis]).join(", ")
        ),
    };
    format!(
        "{first}take rows {} and columns {}, and write {} for {}",
        numbers(&steps.sources[0]),
        numbers(&steps.sources[1]),
        own.line(&from_one(&steps.images(2))),
        theirs.line(&Vec::from_iter(1..=order as u8))
    )
}
