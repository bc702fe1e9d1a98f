//! `sudokulint.toml`, `check --all`, and the `settings` of a report.

use serde_json::{Value, json};

use crate::samples::Folder;
use crate::support::{root, run_in};

const SETTINGS: &str = r#"
duplicates = true
match = "exact"
report = ["all.json"]

[[corpus]]
paths = ["easy", "more.txt"]
expect-records = 3

[[corpus]]
paths = "hard.txt"
duplicates = false
clues = "17..32"
ignore = ["row-conflict"]
fingerprint = true
report = "hard.md"
keep = "kept.txt"
"#;

fn project(settings: &str) -> Folder {
    Folder::with(&[
        ("sudokulint.toml", settings),
        ("easy/a.txt", "{P}\n{O}\n"),
        ("more.txt", "{P}\n"),
        ("hard.txt", "{O}\n{O}\n{C}\n"),
    ])
}

fn fits_schema(settings: &Value) -> bool {
    let schema = std::fs::read(root().join("docs/settings.schema.json")).unwrap();
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler
        .add_resource("urn:settings", serde_json::from_slice(&schema).unwrap())
        .unwrap();
    let index = compiler.compile("urn:settings", &mut schemas).unwrap();
    schemas.validate(settings, index).is_ok()
}

#[test]
fn each_corpus_has_its_own_checks_in_one_report() {
    let folder = project(SETTINGS);
    let outcome = run_in(
        &folder.path().join("easy"),
        &["check", "--all", "--format", "json"],
        b"",
    );
    let report = outcome.json();
    assert_eq!(
        (outcome.status, outcome.findings().join(" ")),
        (1, "duplicate@1 clue-count@3".into())
    );
    assert_eq!(report["findings"][0]["path"], "../more.txt");
    assert_eq!(report["totals"]["records"], 6);
    let corpora = &report["corpora"];
    assert_eq!(
        corpora[0]["checks"],
        json!(["rules", "duplicates", "records"])
    );
    assert_eq!(
        (&corpora[0]["matching"]["distinct"], &corpora[1]["passed"]),
        (&json!(2), &json!(false))
    );
    assert_eq!(
        corpora[1]["fingerprint"],
        folder
            .run("check hard.txt --fingerprint --format json")
            .json()["fingerprint"]
    );

    assert_eq!(folder.read("all.json").parse::<Value>().unwrap(), report);
    assert!(
        folder.read("hard.md").contains("clue-count")
            && !folder.read("hard.md").contains("more.txt")
    );
    assert_eq!(folder.read("kept.txt").lines().count(), 2);
    for format in ["text", "markdown", "html", "junit"] {
        let shown = folder.run(&format!("check --all --format {format}")).stdout;
        assert!(shown.contains("hard.txt: failed, 3 records"), "{shown}");
    }
}

#[test]
fn the_command_line_wins_and_only_it_has_the_file_read() {
    let folder = project(SETTINGS);
    let counts = |arguments: &str| {
        folder
            .run(&format!("check --format json {arguments}"))
            .json()["counts"]
            .clone()
    };
    assert_eq!(
        counts("--all --clues 0..81 --ignore duplicate"),
        json!({"row-conflict": 1})
    );
    assert_eq!(counts("easy more.txt"), json!({}));
    assert_eq!(
        counts("--config sudokulint.toml easy more.txt"),
        json!({"duplicate": 1})
    );
    folder.run("check --all easy").assert_error("give none");
    let listed = folder
        .run("check --all --max-findings 1 --format json")
        .json();
    assert_eq!(
        (
            listed["findings"].as_array().unwrap().len(),
            &listed["findings_omitted"]
        ),
        (1, &json!(1))
    );
}

#[test]
fn a_corpus_that_cannot_be_read_stops_no_other() {
    let folder =
        project("[[corpus]]\npaths = ['missing']\n[[corpus]]\npaths = ['hard.txt']\nkeep = 'k'\n");
    let outcome = folder.run("check --all --format json");
    outcome.assert_error("missing");
    assert_eq!(outcome.json()["counts"]["row-conflict"], 1);
    assert!(!folder.names().contains(&"k".into()));
}

#[test]
fn pyproject_counts_only_with_its_table() {
    let folder = Folder::with(&[
        (
            "pyproject.toml",
            "[project]\nname = 'a'\n[[tool.sudokulint.corpus]]\npaths = ['a.txt']\n",
        ),
        ("a.txt", "{C}\n"),
        ("inner/pyproject.toml", "[tool.ruff]\n"),
    ]);
    assert_eq!(
        run_in(&folder.path().join("inner"), &["check", "--all"], b"").status,
        1
    );
    folder
        .run("check --config inner/pyproject.toml")
        .assert_error("no [tool.sudokulint]");
}

#[test]
fn a_mistake_is_named_before_anything_is_checked() {
    let corpus = "[[corpus]]\npaths = ['hard.txt']\n";
    for (settings, cause) in [
        (
            format!("{corpus}unique_solution = true"),
            "corpus 1: the key \"unique_solution\" is unknown; write unique-solution",
        ),
        (
            format!("speed = 1\n{corpus}"),
            "the key \"speed\" is unknown",
        ),
        (format!("{corpus}all = true"), "the key \"all\" is unknown"),
        (
            format!("{corpus}strict = 'no'"),
            "strict takes true or false",
        ),
        (
            format!("{corpus}rating = '9..1'"),
            "rating: expected a rating",
        ),
        (
            format!("{corpus}match = 'exact'"),
            "corpus 1: --match needs",
        ),
        (format!("{corpus}strict ="), "sudokulint.toml: line 3"),
        (
            format!("{corpus}[[corpus]]\nstrict = true"),
            "corpus 2: it needs its files",
        ),
        (format!("keep = 'k'\n{corpus}{corpus}"), "two outputs"),
        (
            format!("{corpus}keep = 'more.txt'\n[[corpus]]\npaths = 'more.txt'"),
            "it is the input",
        ),
        ("[corpus]\npaths = ['hard.txt']".into(), "two brackets"),
        (
            format!("{corpus}keep = 'sudokulint.toml'"),
            "it is the input",
        ),
        ("strict = true".into(), "no [[corpus]]"),
    ] {
        let outcome = project(&settings).run("check --all");
        outcome.assert_error(cause);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn the_settings_of_a_report_repeat_its_run() {
    let folder = project("");
    let options = "--box 3x3 --size 9 --rules anti-king --clues 20.. --duplicates --against more.txt --match exact \
        --solution-column none --ignore pair-conflict,changed-file --symmetry any --budget 99999 --strict --threads 1";
    let mut first = folder
        .run(&format!("check hard.txt --format json {options}"))
        .json();
    let settings = first["settings"].as_object().unwrap();
    assert!(
        fits_schema(&json!({"corpus": [settings]})) && settings.len() == 15,
        "{settings:?}"
    );
    for wrong in [
        json!({"speed": 1}),
        json!({"corpus": [{}]}),
        json!({"match": "near"}),
        json!({"strict": 1}),
    ] {
        assert!(!fits_schema(&wrong), "{wrong}");
    }
    let keys = String::from_iter(
        settings
            .iter()
            .map(|(key, value)| format!("{key} = {value}\n")),
    );
    folder.write("again.toml", format!("[[corpus]]\n{keys}"));
    let mut again = folder.run("check --config again.toml --format json").json();
    assert_eq!(again["settings"]["corpus"][0], first["settings"]);
    for field in ["settings", "run", "corpora"] {
        (first[field], again[field]) = (Value::Null, Value::Null);
    }
    assert_eq!(again, first);
}

#[test]
fn a_stop_in_one_corpus_leaves_the_next_passed() {
    let corpora =
        "[[corpus]]\npaths = 'hard.txt'\nfail-fast = true\n[[corpus]]\npaths = 'more.txt'\n";
    let report = project(corpora).run("check --all --format markdown").stdout;
    assert!(report.contains("| more.txt | passed |"), "{report}");
}

#[test]
fn only_another_file_has_its_settings_under_tool() {
    let folder = project("[[corpus]]\npaths = 'more.txt'\n[tool.other]\n");
    folder.run("check --all").assert_error("tool");
}
