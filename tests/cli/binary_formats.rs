//! Parquet, .npy and archives.

use serde_json::json;

use crate::samples::{Folder, fill};
use crate::support::{pipe, root, run};

/// The records of the findings, as `code@record`.
fn fixture(name: &str, options: &[&str]) -> Vec<String> {
    let report = run(&[
        &[
            "check",
            "--format",
            "json",
            &format!("tests/fixtures/{name}"),
        ],
        options,
    ]
    .concat())
    .json();
    assert_eq!(report["errors"], json!([]), "{name}");
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| {
            format!(
                "{}@{}",
                finding["code"].as_str().unwrap(),
                finding["record"]
            )
        })
        .collect()
}

#[test]
fn numpy_headers_from_python_2_and_nested_ones() {
    let npy = |shape: &str| {
        let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}, }}\n");
        let length = (header.len() as u16).to_le_bytes();
        pipe(
            &["check"],
            [b"\x93NUMPY\x01\0", &length[..], header.as_bytes(), &[0; 81]].concat(),
        )
    };
    assert_eq!(npy("(1L, 81L)").status, 0);
    npy(&format!("{}1{}", "(".repeat(2000), ")".repeat(2000))).assert_error("named fields");
}

#[test]
fn numpy_arrays_of_any_integer_type_and_layout() {
    for name in ["uint8.npy", "int64.npy", "big-endian.npy", "fortran.npy"] {
        assert_eq!(fixture(name, &[]), ["row-conflict@3"], "{name}");
    }
    assert_eq!(
        fixture("plus-one.npy", &["--symbols", "2..10", "--blank", "1"]),
        ["row-conflict@3"]
    );
    assert_eq!(fixture("one-board.npy", &[]), ["row-conflict@1"]);
}

#[test]
fn numpy_arrays_of_floats_marks_strings_and_pairs() {
    for name in [
        "float",
        "half",
        "one-hot",
        "channels-first",
        "strings",
        "characters",
    ] {
        assert_eq!(
            fixture(&format!("{name}.npy"), &[]),
            ["row-conflict@3"],
            "{name}"
        );
    }
    for name in ["pairs.npy", "string-pairs.npy"] {
        let expected = [
            "row-conflict@3",
            "solution-mismatch@3",
            "solution-mismatch@5",
        ];
        assert_eq!(fixture(name, &[]), expected, "{name}");
    }
    run(&["check", "tests/fixtures/normalised.npy"]).assert_error("normalised values");
    run(&["check", "tests/fixtures/objects.npy"]).assert_error("allow_pickle");
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_of_any_codec_and_column_type() {
    for name in [
        "snappy", "zstd", "gzip", "lz4", "brotli", "binary", "lists", "struct",
    ] {
        for options in [&[][..], &["--solvable"]] {
            assert_eq!(
                fixture(&format!("{name}.parquet"), options),
                [
                    "row-conflict@3",
                    "solution-mismatch@3",
                    "solution-mismatch@5"
                ],
                "{name}"
            );
        }
    }
    assert_eq!(
        fixture("nulls.parquet", &[]),
        ["bad-record@2", "solution-malformed@3"]
    );
    assert_eq!(
        fixture("ragged.parquet", &[]),
        ["bad-length@2", "bad-record@3"]
    );
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_values_of_any_type_are_written_as_their_text() {
    let folder = Folder::with(&[]);
    let bytes = std::fs::read(root().join("tests/fixtures/types.parquet")).unwrap();
    folder.write("in", bytes);
    assert_eq!(folder.run("check --keep kept in").status, 0);
    let kept = folder.read("kept");
    let mut rows = csv::Reader::from_reader(kept.as_bytes());
    let names = rows.headers().unwrap().clone();
    let rows: Vec<_> = rows.records().map(Result::unwrap).collect();
    assert_eq!(
        names.iter().zip(&rows[0]).skip(1).collect::<Vec<_>>(),
        [
            ("day", "2020-01-02"),
            ("never", "infinity"),
            ("time", "01:02:03.004"),
            ("local", "1970-01-01T00:00:01.500"),
            ("instant", "1970-01-01T00:00:00.000000001Z"),
            ("price", "-0.05"),
            ("large", "18446744073709551615"),
            ("half", "1.5"),
            ("flag", "true"),
            ("uuid", "00010203-0405-0607-0809-0a0b0c0d0e0f"),
            ("tags", r#"["a,b", null]"#),
            ("turns", r#"[{"role": "user", "n": 1}]"#),
            ("map", r#"[{"key": "k", "value": 2}]"#),
        ]
    );
    assert!(rows[1].iter().skip(1).all(str::is_empty), "{kept}");
}

#[test]
fn no_part_of_a_binary_file_passes() {
    let text = fill(&"{P}\n{O}\n".repeat(50));
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive
        .start_file("a.txt", zip::write::SimpleFileOptions::default())
        .unwrap();
    std::io::Write::write_all(&mut archive, text.as_bytes()).unwrap();
    let read = |name| std::fs::read(root().join("tests/fixtures").join(name)).unwrap();
    let files = [
        zstd::encode_all(text.as_bytes(), 1).unwrap(),
        archive.finish().unwrap().into_inner(),
        read("uint8.npy"),
        read("float.npy"),
        read("one-hot.npy"),
        read("channels-first.npy"),
        read("pairs.npy"),
        read("strings.npy"),
        read("snappy.parquet"),
    ];
    let folder = Folder::with(&[]);
    for bytes in &files {
        for length in [bytes.len() / 2, bytes.len() - 81, bytes.len() - 1] {
            folder.write("cut", &bytes[..length]);
            folder.run("check cut").assert_error("cut: ");
            assert_eq!(pipe(&["check"], &bytes[..length]).status, 2);
        }
    }
    let mut flipped = files[1].clone();
    flipped[60] ^= 1;
    pipe(&["check"], flipped).assert_error("corrupt");
}
