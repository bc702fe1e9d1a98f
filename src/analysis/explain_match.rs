//! Writes out a match: both records, and what turns one into the other.

use crate::canon::{Canonicaliser, Transformation};
use crate::dedup::{Evidence, Found};
use crate::finding::{Code, Entry, Place, Rearrangement, Role};
use crate::grid::{Alphabet, Kind, RuleSet, Shape};
use crate::settings::Match;
use crate::simd::Backend;

pub(crate) fn match_code(found: &Found) -> Code {
    match (found.level, found.overlap) {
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
    let [own, theirs] = evidence.solutions.as_ref().unwrap_or(&evidence.cells);
    let transformation = match found.level {
        Match::Exact | Match::ExactSolution => None,
        _ => Canonicaliser::new(shape, Backend::SCALAR)
            .ok()
            .and_then(|mut canon| canon.transformation(theirs, own)),
    };
    let recipe = transformation
        .as_ref()
        .map(|steps| recipe(steps, alphabets))
        .unwrap_or_default();
    let message = match found.level {
        Match::Exact if evidence.is_variant => format!("the same cells and rules as {other}"),
        Match::Exact => format!("the same cells as {other}"),
        Match::ExactSolution => format!("the same solution as {other}"),
        Match::Isomorphic => {
            format!("isomorphic to {other}; to get this record from that one, {recipe}")
        }
        Match::Solution => format!(
            "its solution is isomorphic to that of {other}; to get this solution from that one, {recipe}"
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
    let from_one = |lines: Vec<u8>| lines.into_iter().map(|line| line + 1).collect();
    entry.other = Some(Box::new(other));
    entry.transformation = transformation.map(|steps| {
        Box::new(Rearrangement {
            transposed: steps.transposed,
            rows: from_one(steps.rows),
            columns: from_one(steps.columns),
            symbols: steps.symbols[1..].to_vec(),
        })
    });
    entry
}

fn recipe(steps: &Transformation, [own, theirs]: [&Alphabet; 2]) -> String {
    let lines = |lines: &[u8]| {
        lines
            .iter()
            .map(|line| (line + 1).to_string())
            .collect::<String>()
    };
    let all: Vec<u8> = (1..steps.symbols.len() as u8).collect();
    format!(
        "{}take rows {} and columns {}, and write {} for {}",
        if steps.transposed { "transpose, " } else { "" },
        lines(&steps.rows),
        lines(&steps.columns),
        own.line(&steps.symbols[1..]),
        theirs.line(&all)
    )
}
