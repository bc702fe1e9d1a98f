//! The report formats of real runs, read back by real parsers. Their layout is held by the
//! snapshots in `src/output/report/snapshots`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{root, run, run_in};

/// Checks a report against the published schema. Fields that the schema lacks fail here, though
/// it allows them for the sake of later versions.
fn validator() -> impl Fn(&Value) -> Result<(), String> {
    fn close(schema: &mut Value) {
        if let Value::Object(fields) = schema {
            fields.values_mut().for_each(close);
            if fields.contains_key("properties") {
                fields.insert("additionalProperties".into(), false.into());
            }
        }
    }
    let mut schema = read_json(&root().join("docs/report.schema.json"));
    close(&mut schema);
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:report", schema).unwrap();
    let index = compiler.compile("urn:report", &mut schemas).unwrap();
    move |report| {
        schemas
            .validate(report, index)
            .map_err(|error| format!("{error:#}"))
    }
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn csv_rows(table: &str) -> Vec<csv::StringRecord> {
    let rows = csv::Reader::from_reader(table.as_bytes()).into_records();
    rows.map(Result::unwrap).collect()
}

/// An attribute of each element of this name.
fn xml_attributes(xml: &str, element: &str, attribute: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let nodes = document
        .descendants()
        .filter(|node| node.has_tag_name(element));
    nodes
        .map(|node| node.attribute(attribute).unwrap().into())
        .collect()
}

#[test]
fn stored_reports_fit_the_schema_and_damaged_ones_do_not() {
    let validate = validator();
    for name in ["clean.json", "faulty.json", "rated.json"] {
        validate(&read_json(
            &root().join("src/output/report/snapshots").join(name),
        ))
        .unwrap();
    }
    // Users have reports like this one, so it is never to be rewritten.
    let stored = read_json(&root().join("tests/cli/report-schema-1.json"));
    validate(&stored).unwrap();
    for (pointer, value) in [
        ("/schema", json!(2)),
        ("/totals", json!({"records": 1})),
        ("/counts", json!({"bad-length": 0})),
        ("/findings/0/code", json!("bad-luck")),
        ("/findings/0/line", json!(0)),
        ("/errors/0", json!({"path": null, "message": "", "more": 1})),
    ] {
        let mut damaged = stored.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        assert!(validate(&damaged).is_err(), "{pointer}");
    }
}

#[test]
fn real_runs_fit_the_schema() {
    let validate = validator();
    for (arguments, pointer) in [
        ("clean.txt", "/files/0/box"),
        (". --max-findings all", "/errors/0"),
        ("empty.txt --allow-empty", "/passed"),
        (
            "repeats.txt --fingerprint --duplicates --match exact-solution",
            "/fingerprint",
        ),
        (
            "latin-from-zero.txt --kind latin --expect-records 99",
            "/counts/record-count",
        ),
        (
            "one-ambiguous.txt --minimal --ignore not-minimal",
            "/findings/0/solutions/1",
        ),
        (
            "isomorphs.txt --duplicates --against train.txt",
            "/findings/1/transformation",
        ),
        (
            "wrong-solutions.csv --group-by 1 --fail-fast --clues 17..80",
            "/groups/0",
        ),
    ] {
        let arguments = format!("check --format json {arguments}");
        let arguments: Vec<_> = arguments.split(' ').collect();
        let report = run_in(&root().join("tests/cases"), &arguments, b"").json();
        assert!(
            report.pointer(pointer).is_some(),
            "no {pointer} in {report}"
        );
        validate(&report).unwrap_or_else(|error| panic!("{arguments:?}: {error}"));
    }
    let settings = "[[corpus]]\npaths = 'in'\nfingerprint = true\nduplicates = true";
    let folder =
        crate::samples::Folder::with(&[("in", "{P}\n{C}\n"), ("sudokulint.toml", settings)]);
    for arguments in [
        "check --all",
        "split in --parts a=1 --output {part}.csv",
        "export in --output o.txt --add clues",
    ] {
        validate(&folder.run(&format!("{arguments} --format json")).json()).unwrap();
    }
}

#[test]
fn formats_agree_on_the_findings_and_errors() {
    let written = |format| {
        let outcome = run(&[
            "check",
            "tests/cases",
            "--max-findings",
            "all",
            "--format",
            format,
        ]);
        assert_eq!(outcome.status, 2);
        outcome
    };
    let report = written("json").json();
    let findings = report["findings"].as_array().unwrap();
    let codes: Vec<_> = findings
        .iter()
        .map(|finding| finding["code"].as_str().unwrap())
        .collect();
    let errors = report["errors"].as_array().unwrap().len();
    assert!(codes.len() > 20 && errors > 0);

    let rows = csv_rows(&written("csv").stdout);
    let row_codes: Vec<_> = rows.iter().map(|row| &row[3]).collect();
    assert_eq!(row_codes, [codes.clone(), vec!["error"; errors]].concat());
    for (row, finding) in rows.iter().zip(findings) {
        assert_eq!(finding["path"], row[0]);
        assert_eq!(finding["line"], json!(row[1].parse::<u64>().ok()));
    }
    let xml = written("junit").stdout;
    assert_eq!(xml_attributes(&xml, "failure", "type"), codes);
    assert_eq!(xml_attributes(&xml, "error", "message").len(), errors);
    assert_eq!(
        written("github").stdout.matches("::error ").count(),
        codes.len() + errors
    );
    assert_eq!(
        written("html").stdout.matches("<article ").count(),
        codes.len()
    );
}

#[test]
#[cfg(unix)]
fn hostile_names_values_and_cells_stay_text() {
    const NAME: &str = "=1+1,\"<img src=x>&|\n::error::\x1b[2J.csv";
    const PRINTED_NAME: &str = "=1+1,\"<img src=x>&|\\x0A::error::\\x1B[2J.csv";
    const GROUP: &str = "<script>\x07\u{ffff}]]>";
    let folder = tempfile::tempdir().unwrap();
    let good = format!("{},{GROUP}\n", "1".to_owned() + &".".repeat(80));
    let bad = format!("<img src=x>\x1b{},{GROUP}\n", ".".repeat(69));
    fs::write(
        folder.path().join(NAME),
        format!("puzzle,source\n{good}{good}{good}{bad}"),
    )
    .unwrap();

    let [text, json, csv, junit, github, markdown, html] =
        ["text", "json", "csv", "junit", "github", "markdown", "html"].map(|format| {
            let arguments = ["check", NAME, "--group-by", "source", "--format", format];
            let outcome = run_in(folder.path(), &arguments, b"");
            assert_eq!(outcome.status, 1, "{}", outcome.stderr);
            assert!(
                !outcome.stdout.contains(['\x1b', '\x07', '\u{ffff}']),
                "{format}"
            );
            outcome.stdout
        });
    assert!(
        text.starts_with(&format!("{PRINTED_NAME}:5: bad-symbol: ")),
        "{text}"
    );
    let json: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(
        [&json["findings"][0]["path"], &json["groups"][0]["value"]],
        [NAME, GROUP]
    );
    assert_eq!(csv_rows(&csv)[0][0], format!("'{PRINTED_NAME}"));
    assert_eq!(xml_attributes(&junit, "testcase", "file"), [PRINTED_NAME]);
    assert!(
        github.starts_with("::error file==1+1%2C") && github.lines().count() == 2,
        "{github}"
    );
    for page in [markdown, html] {
        assert!(page.contains("&lt;img") && page.contains("&lt;script"));
        assert!(!page.contains("<img") && !page.contains("<script"));
    }
}

#[test]
fn each_report_file_has_its_own_format_and_limit() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "check --quiet --report r.txt --report r.json --report r.csv --report r.xml \
                     --report r.md --report r.html";
    let arguments: Vec<_> = arguments.split(' ').collect();
    let conflicts = format!("1..1{}\n", ".".repeat(77)).repeat(1001);
    assert_eq!(
        run_in(folder.path(), &arguments, conflicts.as_bytes()).status,
        1
    );

    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(
        read("r.txt").contains("981 findings not listed") && read("r.txt").contains("Failed: ")
    );
    assert_eq!(
        read_json(&folder.path().join("r.json"))["findings_omitted"],
        1
    );
    assert_eq!(&csv_rows(&read("r.csv"))[1000][3], "omitted");
    assert_eq!(
        xml_attributes(&read("r.xml"), "failure", "type")[1000],
        "omitted"
    );
    assert_eq!(read("r.md").matches("| `row-conflict` |").count(), 1 + 1000);
    assert_eq!(
        read("r.html").matches("<td class=\"marked\">1").count(),
        2 * 1000
    );
}
