//! Writes out the types of Python's keywords. `SNAPSHOTS=overwrite cargo test keywords` renews them.

use super::{Added, Arity, Definition, Job, Match, OPTIONS};

const HEAD: &str = r#""""The keywords of each function. The test in `src/settings/keywords.rs` writes this file."""

import os
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias, TypedDict

StrPath: TypeAlias = str | os.PathLike[str]
"#;

/// Each class has its base's keywords too.
const CLASSES: &[(&str, Option<&str>, &[Job])] = &[
    ("GridOptions", None, &[Job::Grade, Job::Generate]),
    (
        "ReadOptions",
        Some("GridOptions"),
        &[Job::Canon, Job::Score],
    ),
    ("SolveOptions", Some("ReadOptions"), &[Job::Solve]),
    ("RecordOptions", Some("SolveOptions"), &[Job::CheckEach]),
    ("ExportOptions", Some("RecordOptions"), &[Job::Export]),
    ("CheckOptions", Some("ExportOptions"), &[Job::Check]),
    ("SplitOptions", Some("SolveOptions"), &[Job::Split]),
    ("ScoreOptions", Some("ReadOptions"), &[Job::Score]),
    ("GradeOptions", Some("GridOptions"), &[Job::Grade]),
    ("GenerateOptions", Some("GridOptions"), &[Job::Generate]),
];

fn is_keyword(option: &Definition, class: &str) -> bool {
    let (.., jobs) = CLASSES.iter().find(|(name, ..)| *name == class).unwrap();
    // These are parameters of their own, since they change what a function returns.
    let is_parameter = matches!(
        option.name,
        "with_solutions" | "output" | "add" | "parts" | "seed"
    ) || (option.name == "match" && class == "RecordOptions");
    // A result for each record is of one input, which may have none.
    let is_idle = matches!(option.name, "glob" | "allow_empty")
        && matches!(class, "ReadOptions" | "SolveOptions" | "RecordOptions");
    !is_parameter && !is_idle && jobs.iter().all(|job| option.jobs.contains(job))
}

fn python_type(option: &Definition) -> String {
    let choices = (option.choices)();
    let one = match option.placeholder {
        None => return "bool".into(),
        _ if matches!(option.name, "solutions" | "against") => return "Any".into(),
        Some("KIND" | "MODE" | "STYLE") => &format!("Literal{choices:?}"),
        Some("LEVEL") => "Match",
        Some("N") => "int",
        Some("RATE") => "float",
        Some("FILE" | "PATH") => "StrPath",
        Some("COLUMN" | "MARK" | "SIZE") => "str | int",
        Some("SYMBOLS") => "str | range",
        Some("RxC") => "str | tuple[int, int]",
        Some("N|MIN..MAX") => "int | str | range | tuple[int | None, int | None]",
        Some("MIN..MAX") => "float | str | tuple[float | None, float | None]",
        Some("N|mixed") => r#"int | Literal["mixed"]"#,
        Some("N|all") => r#"int | Literal["all"]"#,
        Some(_) => "str",
    };
    match option.arity {
        Arity::Many => format!("{one} | Iterable[{one}] | None"),
        _ => format!("{one} | None"),
    }
}

#[test]
fn the_keywords_of_python_are_those_of_the_table() {
    let mut text = HEAD.to_owned();
    // One a line, as ruff wants a list that is too long for one.
    text += &format!("Match: TypeAlias = Literal{:#?}\n", Match::SPELLINGS);
    let columns = Added::SPELLINGS;
    text += &format!("Added: TypeAlias = Literal{columns:?}\n");
    for (class, base, _) in CLASSES {
        let parent = base.unwrap_or("TypedDict");
        text += &format!("\n\nclass {class}({parent}, total=False):\n");
        for option in OPTIONS.iter().filter(|option| is_keyword(option, class)) {
            if !base.is_some_and(|base| is_keyword(option, base)) {
                text += &format!("    {}: {}\n", option.name, python_type(option));
            }
        }
    }
    text += "\n";
    for (constant, arity) in [("SWITCHES", Arity::Switch), ("REPEATABLE", Arity::Many)] {
        text += &format!("\n{constant} = {{\n");
        for option in OPTIONS.iter().filter(|option| option.arity == arity) {
            text += &format!("    {:?},\n", option.name);
        }
        text += "}\n";
    }
    let file = snapbox::file!["../../python/sudokulint/_keywords.py": Text];
    snapbox::assert_data_eq!(text, file.raw());
}
