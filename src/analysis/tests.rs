//! Every column at once, on records of each kind.

use bumpalo::Bump;

use super::*;
use crate::finding::{Code, Codes};
use crate::grid::{Alphabet, Grid, Shape};
use crate::input::{Batch, BatchSpec, Defect, Notation, Record};
use crate::settings::{Match, Settings};
use crate::simd::Backend;

const UNIQUE: &str = "1...34..2.4....1";
const SOLUTION: &str = "1234341221434321";
/// One solution, a conflict, no solution, four solutions; and a malformed record goes last.
const PUZZLES: [&str; 4] = [
    UNIQUE,
    "1..134..2.4.....",
    "12....3...4.....",
    "1234....2143....",
];

fn cells(text: &str) -> Vec<u8> {
    text.parse::<Grid>().unwrap().cells().to_vec()
}

/// The batch goes in twice, since the columns of a piece grow batch by batch.
fn analyze(request: Request, answer: Option<&str>) -> Results {
    let (shape, arena) = (Shape::sudoku(2, 2).unwrap(), Bump::new());
    let alphabet = Alphabet::from_options(4, None, None).unwrap();
    let notation = Notation::new(shape, alphabet, Backend::default(), Vec::new()).for_numbers();
    let (puzzles, answer) = (PUZZLES.map(cells), answer.map(cells));
    let spec = BatchSpec {
        capacity: 5,
        raw: false,
    };
    let mut batch = Batch::new(&notation, &arena, spec);
    let parsed = puzzles.iter().map(|cells| Ok(&cells[..]));
    for puzzle in parsed.chain([Err(Defect::Missing)]) {
        let solution = answer.as_deref().map(Ok);
        batch.push(Record {
            solution,
            ..Record::new(0, &[], puzzle)
        });
    }
    let (mut analyzer, mut results) = (
        Analyzer::new(request, &Default::default(), &notation).unwrap(),
        Results::default(),
    );
    analyzer.analyze(&batch, 0, &mut results);
    analyzer.analyze(&batch, 0, &mut results);
    results
}

fn second_batch(column: &GridColumn) -> Vec<Option<Vec<u8>>> {
    column
        .iter()
        .skip(5)
        .map(|grid| grid.map(<[u8]>::to_vec))
        .collect()
}

#[test]
fn a_column_is_the_same_alone_and_among_others() {
    let settings = &Settings::new();
    let all = || Request {
        counts: Some(3),
        keys: Some(Match::Isomorphic),
        grades: true,
        ..Request::solutions(settings)
    };
    let (together, graded) = (analyze(all(), None), analyze(all(), Some(SOLUTION)));

    let counts = analyze(Request::counts(settings, 3), None).counts;
    assert_eq!(counts, [1, 0, 0, 3, 0].repeat(2));
    assert_eq!(together.counts, counts);

    let solutions = second_batch(&analyze(Request::solutions(settings), None).solutions);
    assert_eq!(solutions[..3], [Some(cells(SOLUTION)), None, None]);
    assert_eq!(second_batch(&together.solutions)[..3], solutions[..3]);
    assert_eq!(together.verdicts.codes[7], Codes::from(Code::NoSolution));

    let forms = second_batch(&analyze(Request::forms(settings), None).keys);
    let form = UNIQUE.parse::<Grid>().unwrap().canonical().unwrap();
    assert_eq!(forms[..2], [Some(form.cells().to_vec()), None]);
    assert_eq!(second_batch(&together.keys), forms);

    let grades = analyze(Request::grades(settings), Some(SOLUTION)).grades;
    let solved = Vec::from_iter(
        grades
            .iter()
            .map(|grade| (grade.is_solved(), grade.right_blanks)),
    );
    assert_eq!(
        solved[5..],
        [(true, 10), (false, 0), (false, 0), (true, 8), (false, 0)]
    );
    assert_eq!(graded.grades, grades);
}

#[test]
fn the_rule_check_fills_no_other_column() {
    let results = analyze(Request::checks(&Settings::new()), None);
    assert_eq!(results.verdicts.clues, [6, 6, 4, 8, NO_CLUES].repeat(2));
    assert!(results.counts.is_empty() && results.grades.is_empty() && results.lines.is_empty());
    assert_eq!(
        results.solutions.iter().chain(results.keys.iter()).count(),
        0
    );
}
