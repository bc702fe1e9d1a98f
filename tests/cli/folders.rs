//! Folders and archives, as training pipelines and Spark leave them.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::arrays::{npy, numbers};
use crate::samples::{CONFLICT, Folder, OTHER, PUZZLE, SOLUTION, fill};
use crate::support::{Outcome, pipe, root};

/// A folder with a copy of these files or folders of `tests/fixtures/folders`.
fn copy_of(names: &[&str]) -> Folder {
    let (folder, fixtures) = (Folder::with(&[]), root().join("tests/fixtures/folders"));
    let entries = (names.iter()).flat_map(|name| walkdir::WalkDir::new(fixtures.join(name)));
    for entry in entries.map(Result::unwrap) {
        if let Ok(bytes) = std::fs::read(entry.path()) {
            let name = entry.path().strip_prefix(&fixtures).unwrap();
            folder.write(name.to_str().unwrap(), bytes);
        }
    }
    folder
}

fn zipped(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = zip::write::SimpleFileOptions::default();
        archive.start_file(name.as_ref(), options).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn uint8(shape: &str, numbers: &[u8]) -> Vec<u8> {
    npy("|u1", shape, numbers)
}

fn array(grids: &[&str]) -> Vec<u8> {
    uint8(&format!("{}, 81", grids.len()), &numbers(grids))
}

/// A folder with `a.npz`.
fn npz(arrays: &[(&str, &[&str])]) -> Folder {
    let member = |&(name, grids): &(&str, &[&str])| (format!("{name}.npy"), array(grids));
    let folder = Folder::with(&[]);
    folder.write(
        "a.npz",
        zipped(&arrays.iter().map(member).collect::<Vec<_>>()),
    );
    folder
}

fn report(folder: &Folder, arguments: &str) -> Outcome {
    folder.run(&format!("check --format json {arguments}"))
}

/// Asserts the records and the findings, as `code@record`, with no warning or error.
#[track_caller]
fn assert_checks(folder: &Folder, arguments: &str, records: u64, findings: &[&str]) -> Value {
    let outcome = report(folder, &format!("--strict {arguments}"));
    let json = outcome.json();
    let name = |it: &Value| format!("{}@{}", it["code"].as_str().unwrap(), it["record"]);
    let found: Vec<_> = json["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(name)
        .collect();
    assert_eq!(outcome.status, i32::from(!findings.is_empty()), "{json:#}");
    assert_eq!(found, findings, "{json:#}");
    assert_eq!(json["totals"]["records"], records, "{json:#}");
    json
}

#[track_caller]
fn assert_has(value: &Value, texts: &[&str]) {
    for text in texts {
        assert!(value.to_string().contains(text), "no {text:?} in {value:#}");
    }
}

#[test]
fn walks_leave_out_what_other_programs_keep() {
    let files = [
        ("d/a.txt", "{P}\n"),
        ("d/._a.txt", "\0\x05\x16\x07"),
        ("d/.git/b.txt", "{C}\n"),
        ("d/.ipynb_checkpoints/a-checkpoint.txt", "{C}\n"),
        ("d/__MACOSX/c.txt", "{C}\n"),
        ("d/_temporary/0/part-0.txt", "{C}\n"),
        ("d/.github/_temporary.txt", "{O}\n"),
    ];
    let folder = Folder::with(&files);
    folder.write(
        "d.zip",
        zipped(&files.map(|(name, text)| (name, fill(text)))),
    );
    for arguments in ["d", "d.zip", "--glob *.txt d"] {
        let json = assert_checks(&folder, arguments, 2, &[]);
        let names = [
            "._a.txt",
            ".git",
            ".ipynb_checkpoints",
            "__MACOSX",
            "_temporary",
        ];
        assert_has(&json["notes"], &names);
    }
    for named in ["d/_temporary", "d/.git/b.txt", "--glob _temporary/** d"] {
        assert_checks(&folder, named, 1, &["row-conflict@1"]);
    }
}

#[test]
fn files_of_other_data_fail_no_folder() {
    let folder = copy_of(&["weights.npz"]);
    let pixels: Vec<_> = (0..100 * 784).map(|index| (index % 251) as u8).collect();
    let classes: Vec<_> = (0..100).map(|index| index % 10).collect();
    let images = [
        ("x_test.npy", uint8("100, 28, 28", &pixels)),
        ("y_test.npy", uint8("100", &classes)),
    ];
    let layers = [
        ("bias.npy", uint8("256", &[0; 256])),
        ("gain.npy", uint8("81", &[1; 81])),
    ];
    folder.write("images.npz", zipped(&images));
    folder.write("layers.npz", zipped(&layers));
    folder.write("a.txt", fill("{P}\n"));
    folder.write(
        "log.ndjson",
        "{\"level\": \"info\", \"message\": \"started\"}\n",
    );
    folder.write("one.ndjson", "{\"message\": \"started\"}\n");
    folder.write("Thumbs.db", b"\0\x01 thumbnails");
    folder.write("new.sqlite", "");
    let json = assert_checks(&folder, ".", 1, &[]);
    let names = [
        "images.npz (no grids)",
        "layers.npz",
        "log.ndjson",
        "Thumbs.db",
        "new.sqlite (empty)",
    ];
    assert_has(&json["notes"], &names);

    folder.write("b.ndjson", fill("{\"puzzle\": \"{C}\"}\n"));
    assert_checks(&folder, ".", 2, &["row-conflict@1"]);
    copy_of(&["weights.npz"])
        .run("check .")
        .assert_error("only weights.npz (no grids)");
}

#[test]
fn a_new_extension_on_a_form_that_is_not_read_is_a_warning() {
    let many: Vec<_> = (0..1001)
        .map(|index| (format!("{index}.npy"), uint8("1", &[7])))
        .collect();
    for (name, bytes) in [
        (
            "a.npz",
            b"version https://git-lfs.github.com/spec/v1\n".to_vec(),
        ),
        ("a.npz", zipped(&many)),
        ("a.feather", b"FEA1\0\0\0\0".to_vec()),
        ("a.ndjson", b"{\"puzzle\": \"see the book\"}\n".to_vec()),
        ("a.db", fill("{P}\n{O}\n").into()),
    ] {
        let folder = Folder::with(&[("b.txt", "{P}\n")]);
        folder.write(name, bytes);
        let outcome = report(&folder, ".");
        assert_eq!(outcome.status, 0, "{}", outcome.stdout);
        assert_has(&outcome.json()["warnings"], &["unchecked-grids", name]);
    }
}

#[cfg(feature = "parquet")]
#[test]
fn a_saved_dataset_is_its_shards() {
    let folder = copy_of(&["saved"]);
    let json = assert_checks(&folder, "--duplicates saved", 12, &["solution-mismatch@1"]);
    assert_has(
        &json["notes"],
        &["dataset_dict.json", "state.json", "cache-0a1b.arrow"],
    );
    assert_checks(&folder, "saved/test", 4, &[]);
    assert_checks(&folder, "--glob cache-* saved", 4, &[]);

    let shard = folder.path().join("saved/train/data-00001-of-00002.arrow");
    let bytes = std::fs::read(&shard).unwrap();
    for length in [0, 3, 100, bytes.len() / 2] {
        std::fs::write(&shard, &bytes[..length]).unwrap();
        folder
            .run("check saved")
            .assert_error("data-00001-of-00002.arrow: ");
    }
    std::fs::remove_file(shard).unwrap();
    folder
        .run("check saved")
        .assert_error("lists this shard, but it is missing");
    std::fs::remove_dir_all(folder.path().join("saved/train")).unwrap();
    folder
        .run("check saved")
        .assert_error("lists this split, but it is missing");
}

#[test]
fn inputs_go_with_their_labels() {
    let (folder, symbols) = (copy_of(&["arrays"]), "--symbols 2..10 --blank 1");
    let json = assert_checks(
        &folder,
        &format!("{symbols} arrays"),
        12,
        &["solution-mismatch@5"],
    );
    let names = [
        "identifiers.json",
        "test/dataset.json",
        "train/all__puzzle_indices.npy",
    ];
    assert_has(&json["notes"], &names);
    assert_checks(
        &folder,
        &format!("{symbols} --solution-column none arrays"),
        12,
        &[],
    );

    let folder = Folder::with(&[]);
    folder.write("inputs.npy", array(&[PUZZLE, OTHER]));
    folder.write("labels.npy", array(&[SOLUTION]));
    folder
        .run("check .")
        .assert_error("has 2 puzzles, but labels.npy has 1");
    folder.write("labels.npy", uint8("2", &[0, 3]));
    assert_has(
        &assert_checks(&folder, ".", 2, &[])["notes"],
        &["labels.npy"],
    );
    folder.write("dataset.json", fill("[\"{C}\"]"));
    assert_checks(&folder, ".", 3, &["row-conflict@1"]);
}

#[test]
fn inputs_and_labels_may_end_a_word() {
    let folder = Folder::with(&[]);
    for (stem, puzzle) in [("my", PUZZLE), ("other", OTHER)] {
        folder.write(&format!("{stem}inputs.npy"), array(&[PUZZLE, puzzle]));
        folder.write(&format!("{stem}labels.npy"), array(&[SOLUTION; 2]));
    }
    assert_checks(&folder, ".", 4, &["solution-mismatch@2"]);
}

#[test]
fn kept_arrays_keep_their_solutions() {
    let folder = Folder::with(&[]);
    folder.write("d/inputs.npy", array(&[PUZZLE, OTHER]));
    let labels = zstd::encode_all(&array(&[SOLUTION; 2])[..], 1).unwrap();
    folder.write("d/labels.npy.zst", labels);
    assert_eq!(
        folder.run("check --keep kept --reject rejected d").status,
        1
    );
    assert_eq!(folder.read("kept").replace('0', "."), fill("{P},{S}\n"));
    assert_eq!(folder.read("rejected").replace('0', "."), fill("{O},{S}\n"));
    folder
        .run("check --keep d/labels.npy.zst d")
        .assert_error("labels.npy");
}

#[test]
fn kept_labels_get_the_symbols_of_their_puzzles() {
    let folder = Folder::with(&[]);
    let from_zero: Vec<_> = numbers(&[SOLUTION]).iter().map(|cell| cell - 1).collect();
    folder.write("d/inputs.npy", array(&[PUZZLE]));
    folder.write("d/labels.npy", uint8("1, 81", &from_zero));
    assert_eq!(folder.run("check --keep kept d").status, 0);
    assert_eq!(folder.read("kept").replace('0', "."), fill("{P},{S}\n"));
}

#[test]
fn arrays_are_paired_by_their_usual_names() {
    for [puzzles, solutions] in [
        ["puzzles", "solutions"],
        ["inputs_train", "labels_train"],
        ["Xte", "Yte"],
    ] {
        let folder = Folder::with(&[]);
        folder.write(&format!("{puzzles}.npy"), array(&[PUZZLE, OTHER]));
        folder.write(&format!("{solutions}.npy"), array(&[SOLUTION; 2]));
        assert_checks(&folder, ".", 2, &["solution-mismatch@2"]);
        folder.write(&format!("{solutions}.npy"), array(&[SOLUTION; 3]));
        assert_checks(&folder, ".", 5, &[]);
    }
}

#[test]
fn a_misshapen_array_of_an_npz_is_an_error() {
    let (folder, cells) = (Folder::with(&[]), numbers(&[SOLUTION; 2]));
    for (name, bytes) in [
        ("x_test.npy", uint8("2, 80", &cells[..160])),
        ("y.npy", uint8("162", &cells)),
    ] {
        folder.write(
            "a.npz",
            zipped(&[("x.npy", array(&[PUZZLE; 2])), (name, bytes)]),
        );
        folder
            .run("check a.npz")
            .assert_error(name.trim_end_matches(".npy"));
    }
}

#[test]
fn an_npz_of_puzzles_that_is_not_read_earns_a_warning() {
    let folder = Folder::with(&[("good.txt", "{P}\n")]);
    folder.write("a.npz", zipped(&[("x.npy", npy("|O", "2, 81", b"pickle"))]));
    assert_has(&report(&folder, ".").json()["warnings"], &["a.npz"]);
}

#[test]
fn an_npz_is_its_splits() {
    let (folder, mismatch) = (
        copy_of(&["stored.npz", "splits.npz"]),
        ["solution-mismatch@5"],
    );
    let json = assert_checks(&folder, "stored.npz", 12, &mismatch);
    assert_eq!(json["files"][0]["format"], "npz");
    assert_checks(&folder, "--input-format npz stored.npz", 12, &mismatch);
    assert_checks(&folder, "--solution-column none stored.npz", 12, &[]);
    assert_checks(&folder, "--column solutions stored.npz", 12, &[]);
    assert_has(
        &assert_checks(&folder, "splits.npz", 12, &mismatch),
        &["not used: seed, rating"],
    );
    for column in ["x_train", "train.x", "1"] {
        assert_checks(
            &folder,
            &format!("--column {column} splits.npz"),
            8,
            &mismatch,
        );
    }
    let json = report(&folder, "--solution-column y_test splits.npz").json();
    assert_eq!(json["totals"]["records"], 4);
    assert_has(&json["warnings"], &["array x_train"]);
    folder
        .run("check --column z splits.npz")
        .assert_error("the arrays are x_train, x_test");
    (folder.run("check --column x_test --solution-column y_train splits.npz"))
        .assert_error("x_test has 4 puzzles, but y_train has 8");

    let bytes = std::fs::read(folder.path().join("splits.npz")).unwrap();
    assert_eq!(
        pipe(&["check", "--format", "json"], bytes).json()["totals"]["records"],
        12
    );
}

#[test]
fn no_array_of_an_npz_is_dropped_in_silence() {
    let (puzzles, solutions) = (&[PUZZLE; 2][..], &[SOLUTION; 2][..]);
    let wrong = ["solution-mismatch@1", "solution-mismatch@2"];
    assert_checks(
        &npz(&[("a", solutions), ("b", &[OTHER; 2])]),
        "a.npz",
        2,
        &wrong,
    );
    assert_checks(
        &npz(&[("easy", puzzles), ("hard", &[CONFLICT])]),
        "a.npz",
        3,
        &["row-conflict@1"],
    );
    for (name, code) in [
        ("predictions", "unchecked-grids"),
        ("regions", "unchecked-rules"),
    ] {
        let folder = npz(&[("x", puzzles), ("y", solutions), (name, solutions)]);
        assert_has(&report(&folder, "a.npz").json()["warnings"], &[name, code]);
    }

    let folder = Folder::with(&[]);
    let arrays = [
        ("x.npy", array(puzzles)),
        ("confusion.npy", uint8("4, 4", &[3; 16])),
    ];
    folder.write("a.npz", zipped(&arrays));
    let outcome = report(&folder, "a.npz");
    assert_eq!(outcome.status, 0);
    assert_has(&outcome.json()["warnings"], &["confusion"]);

    let arrays = [
        ("puzzles.npy", uint8("2, 83", &[0; 166])),
        ("solutions.npy", array(solutions)),
    ];
    folder.write("a.npz", zipped(&arrays));
    for path in ["a.npz", "."] {
        folder
            .run(&format!("check {path}"))
            .assert_error("puzzles: ");
    }
}

#[test]
fn an_npz_gives_answers_and_references() {
    let folder = npz(&[
        ("x", &[PUZZLE; 2]),
        ("y", &[SOLUTION; 2]),
        ("pred", &[SOLUTION, OTHER]),
    ]);
    folder.write("b.txt", fill("{P}\n{P}\n"));
    for arguments in [
        "--prediction-column pred a.npz",
        "--predictions a.npz b.txt",
    ] {
        let totals = &folder
            .run(&format!("score --format json {arguments}"))
            .json();
        assert_eq!(
            (&totals["records"], &totals["solved"]),
            (&json!(2), &json!(1)),
            "{totals}"
        );
    }
    assert_checks(&folder, "--solutions a.npz b.txt", 2, &[]);
    assert_eq!(folder.run("check --against a.npz b.txt").status, 1);
}

#[test]
fn empty_parts_pass_only_beside_full_ones() {
    let folder = Folder::with(&[
        ("d/_SUCCESS", ""),
        ("d/part-00000-c000.csv", ""),
        ("d/part-00001-c000.csv", "puzzle,level\n"),
        ("d/part-00002", ""),
    ]);
    folder.run("check d").assert_error("(empty)");
    folder.write("d/part-00003-c000.csv", fill("puzzle,level\n{P},1\n"));
    folder.write("d/part-00004", fill("{C}\n"));
    assert_has(
        &assert_checks(&folder, "d", 2, &["row-conflict@1"])["notes"],
        &["skipped 4"],
    );
    folder.write("d/part-00005.parquet", "");
    folder.run("check d").assert_error("part-00005.parquet: ");
    (Folder::with(&[("a.txt", "{P}\n"), ("b.txt", "")]).run("check ."))
        .assert_error("b.txt: no records");
}

/// The groups of a report, as `value=records`.
fn groups(json: &Value) -> Vec<String> {
    let name = |it: &Value| {
        format!(
            "{}={}",
            it["value"].as_str().unwrap(),
            it["totals"]["records"]
        )
    };
    let mut groups: Vec<_> = json["groups"]
        .as_array()
        .unwrap()
        .iter()
        .map(name)
        .collect();
    groups.sort();
    groups
}

#[cfg(feature = "parquet")]
#[test]
fn partitions_are_columns() {
    let folder = copy_of(&["partitioned"]);
    let json = assert_checks(
        &folder,
        "--group-by level partitioned",
        12,
        &["solution-mismatch@5"],
    );
    assert_eq!(groups(&json), ["=1", "easy=8", "very hard=3"]);
    folder
        .run("check --group-by split partitioned")
        .assert_error("no such column");
}

#[test]
fn a_files_own_column_comes_before_its_folders() {
    let folder = Folder::with(&[
        ("d/level=1/a.csv", "puzzle,level\n{P},own\n"),
        ("d/level=2/split=train/a.txt", "{P}\n{O}\n"),
        ("e/variant=killer/a.txt", "{P}\n"),
    ]);
    assert_eq!(
        groups(&assert_checks(&folder, "--group-by level d", 3, &[])),
        ["2=2", "own=1"]
    );
    assert_has(
        &report(&folder, "e").json()["warnings"],
        &["unchecked-rules"],
    );
}

#[test]
fn tensors_and_spreadsheets_are_named() {
    let folder = copy_of(&["tensors.pt", "legacy.pt", "sheet.xlsx"]);
    for (name, advice) in [
        ("tensors.pt", "torch.load"),
        ("legacy.pt", "torch.load"),
        ("sheet.xlsx", "save it as CSV"),
    ] {
        folder.run(&format!("check {name}")).assert_error(advice);
        pipe(&["check"], std::fs::read(folder.path().join(name)).unwrap()).assert_error(advice);
    }
}

#[test]
fn only_zeros_may_follow_gzip() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(fill("{P}\n").as_bytes()).unwrap();
    let whole = encoder.finish().unwrap();
    let check = |parts: &[&[u8]]| pipe(&["check"], parts.concat());
    assert_eq!(check(&[&whole, &[0; 512]]).status, 0);
    check(&[&whole, &[0; 512], CONFLICT.as_bytes()]).assert_error("other data follows");
    for length in [1, 12, whole.len() - 9] {
        check(&[&whole, &whole[..length], &[0; 512]]).assert_error("cut off");
    }
}

#[test]
fn a_long_zstd_window_is_named() {
    let check = |window_log: u8| {
        let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
        encoder.write_all(fill("{P}\n").as_bytes()).unwrap();
        let mut bytes = encoder.finish().unwrap();
        // The frame's header has the window after its magic number and its flags.
        bytes[5] = (window_log - 10) << 3;
        pipe(&["check"], bytes)
    };
    assert_eq!(check(27).status, 0);
    for window_log in [28, 31] {
        let outcome = check(window_log);
        outcome.assert_error("window is past the limit of 128 MiB");
        assert!(!outcome.stderr.contains("corrupt"));
    }
}
