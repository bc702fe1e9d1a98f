//! The rules and thresholds of detection, each on small examples.

use super::order::{self, Lines};
use super::*;
use crate::grid::Kind;
use crate::input::notation::Notation;
use crate::input::options::{Purpose, ReadOptions};

const P: &str = "..925..4.458...9.2.7..49..5..3..6......7..1.....59.4.....12.8.9.2...463.91...35..";
const S: &str = "639251748458367912172849365583416297294738156761592483346125879825974631917683524";
const O: &str = "987..1.....2.84.3.4.15..8..5..8...71.9...7...1..3..658...41..........5.33.87..2.4";

/// `{P}` is a puzzle, `{S}` its solution, `{O}` another, and `{rows}` the puzzle with labels.
fn fill(template: &str) -> String {
    let rows = (0..9).map(|row| format!("Row {}: {}\n", row + 1, &P[9 * row..][..9]));
    let parts = [
        ("{P}", P),
        ("{S}", S),
        ("{O}", O),
        ("{T}", &S.chars().rev().collect::<String>()),
        ("{half}", &O[..40]),
        ("{most}", &O[..41]),
        ("{tail}", &O[1..]),
        ("{os}", &O.replace('.', "o")),
        (
            "{moves}",
            &format!(
                "{:?}",
                (0..50)
                    .map(|cell| [cell / 9 + 1, cell % 9 + 1, cell * 7 % 9 + 1])
                    .collect::<Vec<_>>()
            ),
        ),
        ("{spaces}", &O.replace('.', " ")),
        (
            "{mask}",
            &P.replace('.', "0").replace(|mark| mark != '0', "1"),
        ),
        (
            "{list}",
            &format!(
                "{:?}",
                P.bytes()
                    .map(|byte| byte.saturating_sub(b'0'))
                    .collect::<Vec<_>>()
            ),
        ),
        ("{rows}", &rows.collect::<String>()),
        (
            "{coordinates}",
            "r1c3=9, r1c4=2, r1c5=5, r1c8=4, r2c1=4, r2c2=5",
        ),
    ];
    parts
        .iter()
        .fold(template.to_owned(), |text, (name, part)| {
            text.replace(name, part)
        })
}

#[track_caller]
fn assert_outcomes(leftover: impl Fn(&[u8]) -> Leftover<'_>, examples: &[(Outcome, &[&str])]) {
    for (expected, templates) in examples {
        for template in *templates {
            assert_eq!(
                judge(leftover(fill(template).as_bytes()), &Notation::classic()),
                *expected,
                "{template}"
            );
        }
    }
}

#[test]
fn titles() {
    assert_outcomes(
        |text| Leftover::Title {
            text,
            is_usual_number: false,
        },
        &[
            (
                Outcome::Record,
                &[
                    "...9.42....6",
                    ".5",
                    "553|...|.19",
                    "53__7",
                    "004300209",
                    "6.3..19,easy",
                    "p1,5,.,3",
                    "5.3E+80",
                    "#VALUE!",
                    "\"NaN\"",
                    "..6.... # ED=7.2",
                    "\"{os}\"",
                    "{spaces}\tfrom a book",
                ],
            ),
            (
                Outcome::Grids,
                &[
                    "6.3",
                    "5 3 0 0",
                    "║ 2 ║",
                    "3.4;easy",
                    "p1 5 3 0 0 7 0 0 0 0",
                    "The first, of which we are fond, is {most}",
                ],
            ),
            (Outcome::Rules, &["Variant: diagonal", "Cages:"]),
            (
                Outcome::Note,
                &[
                    "Variant: classic",
                    "Grid 01",
                    "17,000 puzzles",
                    "Set 1, 2, 3, 4, 5, 6",
                    "Made 2024 01 15 12 30 00",
                    "第1题",
                    "15.03.2024",
                    "1.0.4",
                    "2024-01-15",
                    "--- 2024 ---",
                    "The first is {half}",
                    "puzzle",
                ],
            ),
        ],
    );
}

#[test]
fn comments() {
    let dots = format!("#{}", ".".repeat(80));
    assert_outcomes(
        |text| Leftover::Comment {
            text,
            is_row: false,
        },
        &[
            (Outcome::Record, &["#{tail}", "#{tail} ED=1.2"]),
            (
                Outcome::Grids,
                &[
                    "# {tail}",
                    "# {most}",
                    "# see {O}",
                    "#{P},{S}",
                    "// {\"puzzle\": \"{O}\"}",
                ],
            ),
            (
                Outcome::Note,
                &["#{O}", "# {O}", "## {O}  hard", "# {list}"],
            ),
            (
                Outcome::Ordinary,
                &["# {half}", "# 3 puzzles, rated 2.5 to 4.0", &dots],
            ),
        ],
    );
}

#[test]
fn fields_without_a_role() {
    let field = |name| {
        move |text: &[u8]| -> Outcome {
            judge(
                Leftover::Field {
                    name,
                    text,
                    checked: [P.as_bytes(), S.as_bytes()],
                },
                &Notation::classic(),
            )
        }
    };
    let (floats, hash) = (
        format!("{:?}", [0.123_456_789_012; 9]),
        "0123456789abcdef".repeat(4),
    );
    let places = format!("{:?}", (0..81).collect::<Vec<_>>());
    for (name, expected, templates) in [
        (
            "x",
            Outcome::Grids,
            &["{O}", "{most}", "{spaces}", "Solve {O}.", "{P} or {O}"][..],
        ),
        (
            "x",
            Outcome::Ordinary,
            &[
                "{P}",
                "{list}",
                "Solve this 9x9:\n{rows}",
                "{P} gives {S}",
                "{half}",
                "{mask}",
                "{coordinates}",
            ],
        ),
        (
            "x",
            Outcome::Ordinary,
            &[&floats, &hash, &places, "{moves}", "killer"],
        ),
        ("question", Outcome::Grids, &["{coordinates}"]),
        ("label", Outcome::Ordinary, &["hard", "3"]),
        ("solution", Outcome::Grids, &["unknown"]),
        ("solution", Outcome::Ordinary, &["", "null"]),
        ("solution.r1c1", Outcome::Grids, &["5"]),
        ("killer_cages.1.sum", Outcome::Rules, &["12"]),
        ("killerCages", Outcome::Rules, &["[[1, 2]]"]),
        ("groups.3.sum", Outcome::Rules, &["12"]),
        ("puzzle_type", Outcome::Rules, &["Killer", "jigsaw 9x9"]),
        ("meta", Outcome::Rules, &["{\"cages\": [{\"sum\": 3}]}"]),
        ("symmetry_type", Outcome::Ordinary, &["diagonal"]),
        (
            "rules",
            Outcome::Ordinary,
            &[
                "Normal sudoku rules apply.",
                "[\"row\", \"column\", \"box\"]",
            ],
        ),
        (
            "rules",
            Outcome::Rules,
            &["Normal sudoku rules apply. Digits in a cage sum to its clue."],
        ),
        ("variant", Outcome::Rules, &["diagonal"]),
        (
            "rules",
            Outcome::Ordinary,
            &["", "Classic", "[\"standard\"]", "[]", "false"],
        ),
        ("num_constraints", Outcome::Ordinary, &["324"]),
    ] {
        for template in templates {
            let (text, checked) = (fill(template), [P.as_bytes(), S.as_bytes()]);
            assert_eq!(field(name)(text.as_bytes()), expected, "{name}: {template}");
            // Templates take this short cut in place of the judgment.
            let is_spared = !names::is_telling(name)
                && is_harmless(text.as_bytes(), &checked, &Notation::classic());
            assert!(
                !is_spared || expected == Outcome::Ordinary,
                "{name}: {template}"
            );
        }
    }
}

/// The names of the puzzle's and the solution's fields, or the error. A field is `name=value|value`.
fn roles(table: &str, purpose: Purpose) -> String {
    let table = fill(table);
    let field = |text| {
        let (name, values) = str::split_once(text, '=').unwrap();
        Field {
            name: name.to_owned(),
            values: values
                .split('|')
                .map(|value| Some(value.as_bytes().into()))
                .collect(),
        }
    };
    let fields = Fields {
        all: table.split(" & ").map(field).collect(),
        are_columns: true,
    };
    match choose(
        &fields,
        &ReadOptions {
            purpose,
            ..ReadOptions::default()
        },
    ) {
        Ok(plan) => plan
            .grids()
            .map(|grid| fields.label(grid.fields.start))
            .collect::<Vec<_>>()
            .join(" "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn puzzles_and_solutions() {
    for (table, expected) in [
        ("solution={S} & puzzle={P}", "puzzle solution"),
        ("a={S} & b={P}", "b a"),
        ("a={P}|{half} & b={S}|{S}", "a b"),
        ("input={half} & output={S}", "input output"),
        ("puzzle={P} & mask={mask}", "puzzle"),
        (
            "steps={coordinates}|{coordinates}, r2c3=8 & cells={S}|{S}",
            "cells",
        ),
        ("x={P} & y=<answer>{S}</answer>", "x"),
        (
            "easy.puzzle={P} & hard.solution={S} & easy.solution={S}",
            "easy.puzzle easy.solution",
        ),
        (
            "seed=170141183460469231731687303715884105727 & full={S}",
            "full",
        ),
        (
            "when=2024-01-15 12:30:45.123456 & clues=24 & solution={S}",
            "solution",
        ),
        (
            "prompt=Fill a 9x9 grid with 1 to 9|Fill a 9x9 grid with 1 to 9 & answer={S}|{S}",
            "answer",
        ),
    ] {
        assert_eq!(roles(table, Purpose::Puzzles), expected, "{table}");
    }
}

#[test]
fn solutions_never_stand_in_for_puzzles() {
    for hidden in [
        "x={spaces}",
        "x={rows}",
        "x={coordinates}",
        "x=..925..4",
        "task=b925b4a458c9a2a7b49b5b3b6f7b1",
        "prompt=r1c1=5",
        "puzzle.r1c1=5",
        "cages.1.sum=3",
        "{O}=1",
    ] {
        for name in ["solution", "grid", "y"] {
            let error = roles(&format!("{hidden} & {name}={{S}}"), Purpose::Puzzles);
            assert!(
                error.contains("seems to hold solutions"),
                "{hidden} beside {name}: {error}"
            );
        }
    }
}

#[test]
fn an_answer_key_never_stands_in_for_answers() {
    let answers = |table: &str| roles(table, Purpose::Answers(Notation::classic().into()));
    for rival in [
        "generation=no",
        "text=I give up.",
        "x=<answer>{O}</answer>",
        "submission={T}",
        "final_board={T}",
        "prediction.grid={T}",
        "model_output=<answer>{O}</answer>",
        "gpt={half}",
        "gpt-4o=",
        "Llama3_70b=no",
        "run2=ERROR",
        "result=failed",
        "reasoning=So it is {T}",
    ] {
        for key in ["solution", "ground_truth"] {
            let outcome = answers(&format!("{key}={{S}} & {rival}"));
            // Beside a name that can only be the key's, other grids are the answers.
            let is_chosen = key == "ground_truth" && rival.starts_with(&format!("{outcome}="));
            assert!(
                is_chosen || outcome.contains("--prediction-column"),
                "{rival} beside {key}: {outcome}"
            );
        }
    }
    for table in [
        "completion={S} & generation={T}",
        "expected={S} & actual=timeout",
        "answer={S}|{S}|{T} & text=It is {S}|It is {S}|I give up.",
    ] {
        assert!(answers(table).contains("--prediction-column"), "{table}");
    }
    for (table, expected) in [
        ("solution={S} & prediction=no", "prediction"),
        (
            "prompt=Solve {P} & output={S} & output_tokens=90 & model=the new big one",
            "output",
        ),
        (
            "output={S} & gpt4_seconds=3.5 & gpt4_status=error & extra=",
            "output",
        ),
        ("output={S}|{T} & gpt4_verdict=right|wrong", "output"),
        ("output={S}|{T} & gpt4_grade=A|C-", "output"),
        ("answer={S}|{T} & result=passed|failed", "answer"),
        ("={P} & ={S}", "2"),
        ("response={S} & prediction=no", "prediction"),
        ("model_answer={T} & ground_truth={S}", "model_answer"),
        (
            "answer={S} & generated_at=2024-01-15T10:00:00Z & response_format=text & stdout=solved in 3 ms",
            "answer",
        ),
        ("response={S} & ground_truth={T}", "response"),
        (
            "answer={S} & raw_response=I think it is {S} & reasoning=Row 1 must have a 6 & t=1710498151.123456",
            "answer",
        ),
    ] {
        assert_eq!(answers(table), expected, "{table}");
    }
}

#[test]
fn rows_or_small_grids() {
    let weigh = |line: &[usize], with_clues, count, is_stated| {
        let lines: Vec<_> = (0..count)
            .map(|index| {
                if index < with_clues {
                    line.to_vec()
                } else {
                    Vec::new()
                }
            })
            .collect();
        order::weigh(16, &lines, Kind::Sudoku, is_stated)
    };
    assert_eq!(weigh(&[1, 2, 3, 4], 16, 16, false), Lines::Grids);
    assert_eq!(weigh(&[1, 2, 3, 4], 16, 16, true), Lines::Grids);
    assert_eq!(weigh(&[1, 2, 3, 5], 40, 40, false), Lines::Grids);
    assert_eq!(weigh(&[1, 2, 7], 3, 32, false), Lines::Rows);
    assert_eq!(weigh(&[1, 5], 2, 16, false), Lines::Rows);
    assert_eq!(weigh(&[1], 2, 16, false), Lines::Either);
    assert_eq!(weigh(&[1], 2, 16, true), Lines::Rows);
    assert_eq!(weigh(&[1], 2, 17, false), Lines::Grids);
    for (title, expected) in [
        ("order 16", true),
        ("Size: 16x16", true),
        ("16", false),
        ("16 puzzles", false),
    ] {
        assert_eq!(order::is_stated(title.as_bytes(), 16), expected, "{title}");
    }
}
