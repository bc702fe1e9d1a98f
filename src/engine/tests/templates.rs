//! Templates and scouts change no result. Pieces of one byte have neither, and show what the readers
//! make of a text by themselves.

use super::forms::{FORMS, Form};
use super::{check, outline, planted};
use crate::Checker;
use crate::grid::{Kind, Shape};
use crate::input::{BatchSpec, FITS, Input, Origin, ReadOptions, open};
use crate::simd::Backend;
use crate::support::escape::text_of;
use crate::support::random::Random;

/// Bytes and words that mean something to some reader.
const DAMAGE: [&str; 30] = [
    "",
    "0",
    "5",
    "12",
    ".",
    "-",
    "-1",
    "x",
    "N",
    "e",
    " ",
    "\t",
    ",",
    ";",
    "|",
    "\"",
    "\\",
    "# ",
    "\n",
    "\r",
    "\n\n",
    "[",
    "]",
    "{",
    "}",
    ":",
    "null",
    "é",
    "Grid 7\n",
    "530070000600195000098000060800060003400803001",
];

fn corpus(form: &Form, order: usize, count: usize, random: &mut Random) -> String {
    let shape = Shape::new(Kind::Sudoku, order).unwrap();
    let records: Vec<_> = (0..count)
        .map(|index| (form.record)(&planted(shape, random, false).0, index))
        .collect();
    form.start(order) + &records.join(form.between) + form.end
}

/// The report, and the records as `--keep` writes them.
fn outcome(checker: &Checker, text: &[u8]) -> String {
    let (folder, mut checker) = (tempfile::tempdir().unwrap(), checker.clone());
    let kept = checker
        .settings
        .keep
        .insert(folder.path().join("kept"))
        .clone();
    let report = outline(&check(&checker, Origin::Bytes(text)));
    format!(
        "{report:#}\n{}",
        text_of(&std::fs::read(kept).unwrap_or_default())
    )
}

#[test]
fn a_damaged_corpus_reads_the_same_with_and_without_them() {
    let (random, backends) = (&mut Random::new(14, 0), Backend::available());
    for (form, order) in FORMS
        .iter()
        .flat_map(|form| [4, 9, 9, 16].map(|order| (form, order)))
    {
        let text = corpus(form, order, 60, random)
            .replace('\n', ["\n", "\n", "\r\n", "\r"][random.below(4)]);
        let mut text = text.into_bytes();
        for _ in 0..random.below(24) {
            let start = text.len() / 8 + random.below(text.len() * 3 / 4);
            text.splice(
                start..start + random.below(3),
                DAMAGE[random.below(DAMAGE.len())].bytes(),
            );
        }
        let mut checker = Checker::new().threads(1);
        checker.piece_size = Some(1);
        let expected = outcome(&checker, &text);
        for size in [None, Some(500 + random.below(2000))] {
            checker = checker
                .threads(1 + random.below(3))
                .backend(backends[random.below(backends.len())]);
            checker.piece_size = size;
            let (name, found) = (form.name, outcome(&checker, &text));
            let difference = found
                .lines()
                .zip(expected.lines())
                .position(|(left, right)| left != right);
            let around = |text: &str| {
                text.lines()
                    .skip(difference.unwrap_or(0).saturating_sub(4))
                    .take(9)
                    .collect::<Vec<_>>()
                    .join("\n")
            };
            assert!(
                found == expected,
                "{name} at order {order}, in pieces of {size:?}:\n{}\nrather than\n{}",
                around(&found),
                around(&expected)
            );
        }
    }
}

/// The records that templates have read, the scouts that were sent, and all other pieces.
fn read_alone(text: &str, size: usize) -> (u32, usize, usize) {
    let (name, origin) = ("corpus".into(), Origin::Bytes(text.as_bytes()));
    let mut pieces = open(Input { name, origin }, &ReadOptions::default())
        .unwrap()
        .opened
        .pieces;
    let spec = BatchSpec {
        capacity: 64,
        raw: false,
    };
    let (mut scouts, mut others) = (0, 0);
    FITS.set(0);
    while let Some(piece) = pieces.next(size, spec).unwrap() {
        match piece.read(spec, &mut |_| ()).unwrap().bytes {
            0 => scouts += 1,
            _ => others += 1,
        }
    }
    (FITS.get(), scouts, others)
}

#[test]
fn the_everyday_forms_do_get_them() {
    let with_templates = [
        "spaced",
        "kaggle",
        "rated",
        "markdown",
        "cell columns",
        "empty cells",
        "aligned",
        "nulls",
        "spreadsheet",
        "empty strings",
        "euler",
        "size lines",
        "continuous",
        "framed",
        "strings",
        "row breaks",
        "nested",
        "array",
        "array of strings",
        "wrapped boards",
    ];
    let with_scouts = [
        "euler",
        "continuous",
        "framed",
        "array",
        "wrapped boards",
        "keyed by id",
        "opensudoku",
        "elements",
        "packs",
    ];
    for form in FORMS {
        let text = || corpus(form, 9, 600, &mut Random::new(1, 0));
        if with_templates.contains(&form.name) {
            assert!(read_alone(&text(), usize::MAX).0 > 500, "{}", form.name);
            assert_eq!(read_alone(&text(), 1).0, 0, "{}", form.name);
        }
        if with_scouts.contains(&form.name) {
            let (_, scouts, others) = read_alone(&text(), 1000);
            assert!(
                scouts * 10 > others * 8,
                "{}: {scouts} of {others}",
                form.name
            );
        }
    }
}
