//! `export`, and `--keep` under names that promise a form. `python/tests/test_tables.py` has other
//! libraries read the files.

use serde_json::json;

use crate::samples::{Folder, PUZZLE, SOLUTION, fill, rows};
use crate::support::root;

const FORMS: &[&str] = &[
    "txt",
    "csv",
    "tsv.gz",
    "jsonl.zst",
    "npy",
    #[cfg(feature = "parquet")]
    "parquet",
    #[cfg(feature = "parquet")]
    "arrow",
];

#[track_caller]
fn assert_exports(input: &str, arguments: &str, expected: &str) -> String {
    let folder = Folder::with(&[("in", input)]);
    let outcome = folder.run(&format!("export in --output {arguments}"));
    assert!(outcome.status < 2, "{}", outcome.stderr);
    assert_eq!(
        folder.read(arguments.split(' ').next().unwrap()),
        fill(expected)
    );
    outcome.stdout
}

#[test]
fn every_form_reads_back_as_the_same_corpus() {
    let folder = Folder::with(&[("pairs.csv", "quiz;answer\n{P};{S}\n{C};{S}\n{O};{S}\n")]);
    let fixtures = [
        "int64.npy",
        "one-hot.npy",
        "string-pairs.npy",
        "folders/stored.npz",
        #[cfg(feature = "parquet")]
        "lists.parquet",
        #[cfg(feature = "parquet")]
        "struct.parquet",
        #[cfg(feature = "parquet")]
        "stores/dictionary.arrows",
        #[cfg(feature = "parquet")]
        "stores/cells.parquet",
    ];
    let mut names = vec!["pairs.csv".to_owned()];
    for path in fixtures.map(|name| root().join("tests/fixtures").join(name)) {
        names.push(path.file_name().unwrap().to_str().unwrap().into());
        folder.write(names.last().unwrap(), std::fs::read(&path).unwrap());
    }
    let figures = |arguments: &str| {
        let report = folder
            .run(&format!("{arguments} --fingerprint --format json"))
            .json();
        assert_eq!(report["errors"], json!([]), "{arguments}");
        ["/fingerprint", "/counts", "/checks/1"].map(|field| report.pointer(field).cloned())
    };
    for name in names {
        for form in FORMS {
            let expected = figures(&format!("export {name} --output out.{form}"));
            assert_eq!(
                figures(&format!("check out.{form}")),
                expected,
                "{name} as {form}"
            );
        }
    }
}

#[test]
fn variants_keep_their_rules_or_are_refused() {
    let (folder, variants) = (Folder::with(&[]), root().join("data/variants"));
    for name in ["f-puzzles.json", "jigsaw.csv", "killer.csv", "named.csv"] {
        folder.write(name, std::fs::read(variants.join(name)).unwrap());
        let fingerprint = |name: &str| {
            folder
                .run(&format!("check {name} --fingerprint --format json"))
                .json()["fingerprint"]
                .clone()
        };
        for form in FORMS {
            let outcome = folder.run(&format!("export {name} --output out.{form}"));
            match *form {
                "txt" | "npy" => outcome.assert_error("rules of its own"),
                _ => assert_eq!(
                    fingerprint(&format!("out.{form}")),
                    fingerprint(name),
                    "{name} as {form}"
                ),
            }
        }
    }
}

#[test]
fn csv_has_every_value_as_it_is() {
    let rows = "007,{P}, a \n=1+1,{O},\"x,\"\"y\"\"\nz\"\n\"#3\",{P},\n";
    assert_exports(
        &format!("id,puzzle,note\n{rows}"),
        "o.csv",
        &format!("id,puzzle,note\n{rows}"),
    );
    assert_exports(
        "id; puzzle\r\n1,5; {P}\r\n",
        "o.csv",
        "id,puzzle\n\"1,5\",{P}\n",
    );
    assert_exports(
        "7,{P},{S}\n",
        "o.tsv",
        "column_1\tpuzzle\tsolution\n7\t{P}\t{S}\n",
    );
    assert_exports(
        "a,puzzle,a\n1,{P},2\n",
        "o.jsonl",
        "{\"a\":\"1\",\"puzzle\":\"{P}\",\"a_2\":\"2\"}\n",
    );
}

#[test]
fn remarks_and_titles_are_columns() {
    assert_exports(
        "{P} # hard\n{O}\n",
        "o.csv",
        "puzzle,remark\n{P},hard\n{O},\n",
    );
    assert_exports("{P} # hard\r\n{O}", "o.txt", "{P} # hard\n{O}\n");
    let grid = rows(PUZZLE, str::to_owned).concat();
    assert_exports(
        &format!("Grid 01\n{grid}Grid 02\n{grid}"),
        "o.csv",
        "puzzle,title\n{P},Grid 01\n{P},Grid 02\n",
    );

    let lines = "{P}\n".repeat(2000);
    let report = assert_exports(
        &format!("{lines}{{O}} late\n"),
        "o.csv",
        &format!("puzzle\n{lines}{{O}}\n"),
    );
    assert!(
        report.contains("lost-values: it lacks the column \"remark\""),
        "{report}"
    );
}

#[test]
fn json_keeps_its_values_and_gains_late_columns() {
    let first = r#"{"puzzle":"{P}","n":1.50,"meta":{"tag":"\u00e9"}}"#;
    let input = format!("{first}\n{}\n", r#"{"late":[1, null],"puzzle":"{O}"}"#);
    assert_exports(&input, "o.jsonl", &input);
    assert_exports(
        &input,
        "o.csv",
        "puzzle,n,meta.tag,late\n{P},1.50,é,\n{O},,,\"[1, null]\"\n",
    );
    assert_exports(
        r#"[["{P}", "{S}"], ["{P}", "{S}"]]"#,
        "o.csv",
        "puzzle,solution\n{P},{S}\n{P},{S}\n",
    );
    assert_exports(
        r#"<games><game id="1" data="{P}"/><game data="{O}" by="a&amp;b"/></games>"#,
        "o.csv",
        "id,data,by\n1,{P},\n,{O},a&b\n",
    );
}

#[test]
fn a_faulty_record_comes_out_whole_and_in_its_place() {
    assert_exports(
        "id,puzzle\n1,{P}\n2,{O},x\n\"3,{P}\n4\n5,{C}\n",
        "o.csv --add codes",
        "id,puzzle,codes\n1,{P},\n,\"2,{O},x\",bad-record\n,\"\"\"3,{P}\",bad-record\n4,,bad-record\n5,{C},row-conflict\n",
    );
    assert_exports(
        "[{\"puzzle\": \"{P}\"},\n {\"puzzle\" 1},\n {\"puzzle\": \"{O}\"}]",
        "o.jsonl",
        "{\"puzzle\":\"{P}\"}\n{\"puzzle\":\"{\\\"puzzle\\\" 1}\"}\n{\"puzzle\":\"{O}\"}\n",
    );
    assert_exports(
        "id,puzzle\n1,{P}\n2,\n3,{P} x\n",
        "o.txt",
        "{P}\nnull\n\"{P} x\"\n",
    );
    let long = "7".repeat(3 << 20);
    assert_exports(
        &format!("{{P}}\n{long}\n{{O}}\n"),
        "o.csv --add clues",
        &format!("puzzle,clues\n{{P}},32\n{long},\n{{O}},32\n"),
    );
}

#[test]
fn computed_columns_add_no_check() {
    let empty = ".".repeat(81);
    let folder = Folder::with(&[(
        "in",
        &format!("puzzle,clues\n{{P}},a\n{empty},b\n{{C}},c\n{{P}},d\n"),
    )]);
    let outcome = folder.run("export in --output o.jsonl --add clues,solutions,rating,codes --add canonical,solution --duplicates --complete --ignore incomplete --format json");
    assert_eq!(
        outcome.json()["counts"],
        json!({"row-conflict": 1, "duplicate": 1})
    );
    let rows: Vec<serde_json::Value> = folder
        .read("o.jsonl")
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    let column = |name: &str| json!(Vec::from_iter(rows.iter().map(|row| &row[name])));
    let first_line = |command: &str| {
        folder
            .run(&format!("{command} in"))
            .stdout
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    let (rating, form): (f64, _) = (first_line("rate").parse().unwrap(), first_line("canon"));
    assert_eq!(column("clues"), json!(["a", "b", "c", "d"]));
    assert_eq!(column("clues_2"), json!([32, 0, 33, 32]));
    assert_eq!(column("solutions"), json!([1, 2, 0, 1]));
    assert_eq!(column("rating"), json!([rating, null, null, rating]));
    assert_eq!(
        column("codes"),
        json!([[], [], ["row-conflict"], ["duplicate"]])
    );
    assert_eq!(column("canonical"), json!([form, empty, null, form]));
    assert_eq!(
        (&rows[0]["solution"], &rows[2]["solution"]),
        (&json!(SOLUTION), &json!(null))
    );
}

#[test]
fn solutions_and_folders_come_along() {
    let folder = Folder::with(&[("level=easy/in.txt", "{P}\n{O}\n{C}\n"), ("s", "{S}\n12\n")]);
    folder.run("export level=easy --solutions s --output o.csv");
    assert_eq!(
        folder.read("o.csv"),
        fill("puzzle,solution,level\n{P},{S},easy\n{O},12,easy\n{C},,easy\n")
    );

    let report = folder
        .run("check level=easy --solutions s --keep k.txt.gz --reject r.txt")
        .stdout;
    assert!(
        report.contains("r.txt: it has the puzzles alone"),
        "{report}"
    );
    assert_eq!(folder.read("r.txt"), fill("{O}\n{C}\n"));
    folder.run("export k.txt.gz --output k.txt");
    assert_eq!(folder.read("k.txt"), fill("{P},{S}\n"));
    folder
        .run("check level=easy --solutions s --reject r.npy")
        .assert_error("record 2 of");
}

#[test]
fn a_compressed_file_has_what_its_name_promises() {
    let folder = Folder::with(&[("in", "id;puzzle\r\n1;{P}\r\n2;{C}\r\n")]);
    folder.run("check in --keep k.csv.gz --reject r.jsonl.zst");
    let bytes = |name| std::fs::read(folder.path().join(name)).unwrap();
    let kept = std::io::read_to_string(flate2::read::GzDecoder::new(&bytes("k.csv.gz")[..]));
    assert_eq!(kept.unwrap(), fill("id;puzzle\r\n1;{P}\r\n"));
    let rejected = zstd::decode_all(&bytes("r.jsonl.zst")[..]).unwrap();
    assert_eq!(
        rejected,
        fill("{\"id\":\"2\",\"puzzle\":\"{C}\"}\n").as_bytes()
    );
}

#[test]
fn several_inputs_go_together_by_their_columns() {
    let folder = Folder::with(&[
        ("a", "id,quiz\n1,{P}\n"),
        ("b", "puzzle,id\n{O},2\n"),
        ("c", "{P}\n"),
        ("d", "1...34..2.4....1\n"),
    ]);
    assert_eq!(folder.run("export a b c --output o.csv").status, 0);
    assert_eq!(folder.read("o.csv"), fill("id,quiz\n1,{P}\n2,{O}\n,{P}\n"));
    folder
        .run("export c a --output x.csv")
        .assert_error("its column \"id\" is not among those of c");
    folder
        .run("export c d --output x.csv")
        .assert_error("one layout");
    assert_eq!(
        folder.run("export c d --output o.csv --size mixed").status,
        0
    );
}

#[test]
fn nothing_is_written_when_the_job_fails() {
    let folder = Folder::with(&[("in.csv", "id,puzzle\n1,{P}\n2,12\n"), ("old.npy", "old")]);
    for (arguments, cause) in [
        (
            "--output old.npy",
            "it cannot hold record 2 of in.csv: it is malformed",
        ),
        (
            "--output new/o.txt --strict",
            "it has no place for the column \"id\"",
        ),
        ("--output o.json", "cannot tell the form"),
        ("--output ./in.csv", "it is the input"),
        ("--output o.csv missing", "missing"),
        ("--output o.csv --add size", "size"),
    ] {
        folder
            .run(&format!("export in.csv {arguments}"))
            .assert_error(cause);
    }
    assert_eq!(folder.names(), ["in.csv", "old.npy"]);
    assert_eq!(folder.read("old.npy"), "old");
}

#[test]
fn a_file_does_not_depend_on_the_threads_or_the_checks() {
    let folder = Folder::with(&[("in", &"{P},{S}\n{C},{S}\n".repeat(40_000))]);
    for form in FORMS.iter().filter(|form| !form.contains('.')) {
        let file = |options: &str| {
            assert_eq!(
                folder
                    .run(&format!("export in --output o.{form} {options}"))
                    .status,
                1
            );
            std::fs::read(folder.path().join(format!("o.{form}"))).unwrap()
        };
        assert!(
            file("--threads 1") == file("--threads 3 --solvable"),
            "{form}"
        );
    }
}

#[test]
fn tsv_with_lists_as_pandas_writes_it() {
    let list = |grid: &str| {
        format!(
            "{:?}",
            Vec::from_iter(grid.bytes().map(|mark| mark.saturating_sub(b'0')))
        )
    };
    let (puzzle, solution) = (list(PUZZLE), list(SOLUTION));
    crate::samples::assert_reads(
        &format!(
            "puzzle\tsolution\n{}",
            format!("{puzzle}\t{solution}\n").repeat(3)
        ),
        3,
        &[],
    );
}

#[test]
fn no_two_columns_have_one_name() {
    assert_exports(
        "{\"puzzle\":\"{P}\",\"m\":{\"a\":1},\"m.a\":2,\"Clues\":3}\nnull\n",
        "o.csv --add clues",
        "puzzle,m.a,m.a_2,Clues,clues_2\n{P},1,2,3,32\nnull,,,,\n",
    );
}

#[test]
fn a_first_line_that_may_pass_for_a_title_earns_a_warning() {
    let report = assert_exports(
        "id,puzzle\n,todo\n,{P}\n,{O}\n",
        "o.txt",
        "todo\n{P}\n{O}\n",
    );
    assert!(
        report.contains("lost-values: its first record is malformed"),
        "{report}"
    );
}

#[test]
fn variants_have_no_canonical_column() {
    let line = "export in --output out.csv --add canonical --rules diagonal";
    Folder::with(&[("in", "{P}\n")])
        .run(line)
        .assert_error("no canonical form");
}
