//! `split`, and the level `exact-solution`.

use serde_json::{Value, json};

use crate::samples::{Folder, PUZZLE, SOLUTION, fill};
use crate::support::root;

fn transposed(grid: &str) -> String {
    (0..81)
        .map(|cell| &grid[cell % 9 * 9 + cell / 9..][..1])
        .collect()
}

/// Each puzzle comes again, transposed, and with one more clue, which is transposed too.
fn planted() -> Vec<String> {
    let pairs = std::fs::read_to_string(root().join("data/pairs.csv")).unwrap();
    let family = |pair: &str| {
        let (puzzle, solution) = pair.split_once(',').unwrap();
        let blank = puzzle.find('.').unwrap();
        let easier = puzzle.replacen('.', &solution[blank..=blank], 1);
        [
            puzzle.into(),
            puzzle.into(),
            transposed(puzzle),
            transposed(&easier),
            easier,
        ]
    };
    pairs.lines().skip(1).flat_map(family).collect()
}

fn split(folder: &Folder, puzzles: &[String], options: &str) -> [String; 2] {
    folder.write("in", puzzles.join("\n"));
    let outcome = folder.run(&format!(
        "split in --parts a=0.6,b=40% --output out/{{part}}.txt --format json {options}"
    ));
    let parts = ["a", "b"].map(|part| folder.read(&format!("out/{part}.txt")));
    let size = |index: usize| outcome.json()["parts"][index]["records"].clone();
    assert_eq!(
        [0, 1].map(size),
        parts.each_ref().map(|part| json!(part.lines().count()))
    );
    assert_eq!(
        (outcome.status, parts.concat().lines().count()),
        (0, puzzles.len())
    );
    parts
}

#[test]
fn nothing_matches_between_the_parts() {
    let (folder, puzzles) = (Folder::with(&[]), planted());
    let levels = ["exact", "isomorphic", "exact-solution", "solution"];
    let leaks = levels.map(|level| {
        let [first, _] = split(&folder, &puzzles, &format!("--match {level}"));
        assert!((500..700).contains(&first.lines().count()));
        levels.map(|level| {
            folder
                .run(&format!(
                    "check out/a.txt --against out/b.txt --match {level}"
                ))
                .status
        })
    });
    assert_eq!(
        leaks,
        [[0, 1, 1, 1], [0, 0, 1, 1], [0, 1, 0, 1], [0, 0, 0, 0]]
    );
}

#[test]
fn a_part_follows_from_the_seed_and_the_record_alone() {
    let (folder, mut puzzles) = (Folder::with(&[]), planted());
    let before = split(&folder, &puzzles[..300], "--seed 7");
    assert_ne!(split(&folder, &puzzles[..300], "--seed 8"), before);
    puzzles.reverse();
    for (before, after) in before
        .iter()
        .zip(split(&folder, &puzzles, "--seed 7 --threads 3"))
    {
        assert!(
            after
                .lines()
                .rev()
                .take(before.lines().count())
                .eq(before.lines())
        );
    }
}

/// Users have stored these parts.
#[test]
fn the_parts_never_change() {
    let (folder, puzzles) = (
        Folder::with(&[]),
        Vec::from_iter(planted().into_iter().step_by(5).take(24)),
    );
    let pattern = |level| {
        let [first, _] = split(&folder, &puzzles, &format!("--seed 1 --match {level}"));
        String::from_iter(
            puzzles
                .iter()
                .map(|puzzle| if first.contains(puzzle) { 'a' } else { 'b' }),
        )
    };
    assert_eq!(
        ["exact", "isomorphic", "exact-solution", "solution"].map(pattern),
        [
            "baaabaaababbaaaabbbbaaab",
            "bbaababbaaaaaabbbbaaaaaa",
            "aabbbbabbbaababaaaababab",
            "abbaaaabaabaaaaaabaabbaa"
        ]
    );
}

#[test]
fn a_record_that_cannot_be_matched_is_a_finding_and_in_no_part() {
    let ambiguous = ".".repeat(81);
    let folder = Folder::with(&[(
        "in",
        &format!("id,puzzle\n1,{{P}}\n2,{{C}}\n3,12\n4,{ambiguous}\n"),
    )]);
    let outcome = folder.run("split in --parts all=1,none=0 --match solution --output {part}/p.csv --reject r.jsonl --format json");
    assert_eq!(
        (outcome.status, &outcome.json()["unmatched"]),
        (1, &json!(2))
    );
    assert_eq!(
        folder.read("all/p.csv"),
        fill(&format!("id,puzzle\n1,{{P}}\n4,{ambiguous}\n"))
    );
    assert_eq!(folder.read("none/p.csv"), "id,puzzle\n");
    let ids = folder
        .read("r.jsonl")
        .lines()
        .map(|line| line.parse::<Value>().unwrap()["id"].clone())
        .collect::<Value>();
    assert_eq!(ids, json!(["2", "3"]));
}

#[test]
fn all_parts_appear_together_or_none() {
    let folder = Folder::with(&[
        ("b.txt", "{P}\n{O}\n"),
        ("old/a.txt", "old"),
        ("old/b.txt/in-the-way", ""),
    ]);
    for (arguments, cause) in [
        ("--output old/{part}.txt", "old/b.txt"),
        ("--output {part}.txt", "it is the input"),
        ("--output new/deep/{part}.txt missing", "missing"),
        ("--output new.txt", "{part}"),
        (
            "--output new/{part}.txt --ignore row-conflict",
            "only the codes of warnings",
        ),
        (
            "--output new/{part}.txt --kind row-latin",
            "only with --match exact",
        ),
    ] {
        folder
            .run(&format!("split b.txt --parts a=0.5,b=0.5 {arguments}"))
            .assert_error(cause);
    }
    assert_eq!(
        (folder.names(), folder.read("old/a.txt")),
        (vec!["b.txt".into(), "old".into()], "old".into())
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_no_part() {
    let folder = Folder::with(&[("in", "{P}\n{O}\n")]);
    let forms = [
        "csv",
        "txt.gz",
        "npy",
        #[cfg(feature = "parquet")]
        "parquet",
        #[cfg(feature = "parquet")]
        "arrow",
    ];
    for form in forms {
        let full = folder.path().join(format!("b.{form}"));
        std::os::unix::fs::symlink("/dev/full", &full).unwrap();
        folder
            .run(&format!(
                "split in --parts a=0.5,b=0.5 --output {{part}}.{form}"
            ))
            .assert_error("No space left");
        std::fs::remove_file(full).unwrap();
        assert_eq!(folder.names(), ["in"]);
    }
}

#[test]
fn exact_solution_matches_equal_solutions_at_any_order() {
    let corpus = [PUZZLE, SOLUTION, &transposed(PUZZLE), PUZZLE].join("\n");
    let folder = Folder::with(&[
        ("nine", &corpus),
        ("latin", "12.2.....\n1.3.3....\n.........\n"),
    ]);
    let findings = |arguments: &str| {
        folder
            .run(&format!(
                "check --format json --match exact-solution {arguments}"
            ))
            .findings()
    };
    assert_eq!(
        findings("--duplicates nine"),
        ["shared-solution@2", "duplicate@4"]
    );
    assert_eq!(
        findings("--duplicates --kind latin --size 3 latin"),
        ["shared-solution@2"]
    );
    folder.write("other", SOLUTION);
    assert_eq!(
        findings("nine --against other"),
        [
            "overlap-solution@1",
            "overlap-duplicate@2",
            "overlap-solution@4"
        ]
    );
}

#[test]
fn a_record_whose_solution_is_undecided_is_in_no_part() {
    let folder = Folder::with(&[("in", &format!("{{P}}\n{}\n", ".".repeat(81)))]);
    let line = "split in --parts a=0.5,b=0.5 --output {part}.txt --match solution --reject left";
    let report = folder
        .run(&format!("{line} --budget 1 --format json"))
        .json();
    assert_eq!(report["counts"], json!({"undecided": 1}));
    assert_eq!(folder.read("left"), ".".repeat(81) + "\n");
    assert_eq!(folder.read("a.txt") + &folder.read("b.txt"), fill("{P}\n"));
}
