//! `--keep` and `--reject`.

use crate::samples::{Folder, fill};

#[track_caller]
fn assert_sorts(options: &str, input: &str, kept: &str, rejected: &str) {
    let folder = Folder::with(&[("in", input)]);
    assert_eq!(
        folder
            .run(&format!("check --keep k --reject r {options}in"))
            .status,
        1
    );
    assert!(
        (folder.read("k"), folder.read("r")) == (fill(kept), fill(rejected)),
        "{:.900}\n{:.900}",
        folder.read("k"),
        folder.read("r")
    );
}

#[test]
fn records_are_written_byte_for_byte_under_the_header() {
    assert_sorts(
        "",
        "3\n# note\n {P} x\r\n{C}\r{O}",
        " {P} x\r\n{O}",
        "{C}\r",
    );
    assert_sorts(
        "",
        "Title\nid;puzzle\n\"a\nb\";{P}\n2;{C}\n\"3;{P}\n",
        "id;puzzle\n\"a\nb\";{P}\n",
        "id;puzzle\n2;{C}\n\"3;{P}\n",
    );
    assert_sorts(
        "",
        "[\n {\n  \"puzzle\": \"{P}\"\n },\n {\"puzzle\": \"{C}\"}\n]",
        "{\"puzzle\": \"{P}\"}\n",
        "{\"puzzle\": \"{C}\"}\n",
    );
    assert_sorts(
        "",
        "[\n {\"puzzle\" 1},\n {\"puzzle\": \"{C}\"},\n {\"puzzle\": \"{P}\"}]",
        "{\"puzzle\": \"{P}\"}\n",
        "{\"puzzle\" 1}\n{\"puzzle\": \"{C}\"}\n",
    );
    assert_sorts("", "{P}{C}{O}", "{P}{O}", "{C}");
    assert_sorts(
        "--duplicates --memory 1K ",
        "{P} a\n{O} b\n{P} c\n{C} d\n",
        "{P} a\n{O} b\n",
        "{P} c\n{C} d\n",
    );
}

#[test]
fn an_overlong_record_is_rejected_whole() {
    let long = "7".repeat(3 << 20);
    assert_sorts(
        "",
        &format!("{{P}}\n{{C}}\n{long}\n{{O}}\n{{C}}\n"),
        "{P}\n{O}\n",
        &format!("{{C}}\n{long}\n{{C}}\n"),
    );
}

#[test]
fn utf16_stays_utf16() {
    let utf16 = |template| {
        fill(template)
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let folder = Folder::with(&[]);
    folder.write("in", utf16("\u{FEFF}puzzle\tname\r\n{C}\ta\r\n{P}\té\r\n"));
    folder.run("check --keep k in");
    assert_eq!(
        std::fs::read(folder.path().join("k")).unwrap(),
        utf16("\u{FEFF}puzzle\tname\r\n{P}\té\r\n")
    );
}

#[test]
fn binary_formats_come_out_as_text_that_passes() {
    let folder = Folder::with(&[]);
    let fixtures = [
        ("int64.npy", 11, ""),
        #[cfg(feature = "parquet")]
        ("snappy.parquet", 11, "id,level,solution,puzzle\n0,easy,"),
        #[cfg(feature = "parquet")]
        ("lists.parquet", 11, "puzzle,solution\n\"[["),
        #[cfg(feature = "parquet")]
        ("struct.parquet", 11, "meta.puzzle,meta.solution\n"),
        #[cfg(feature = "parquet")]
        ("floats.parquet", 12, "puzzle\n\"["),
    ];
    for (name, lines, start) in fixtures {
        folder.write(
            "in",
            std::fs::read(crate::support::root().join("tests/fixtures").join(name)).unwrap(),
        );
        folder.run("check --keep k in");
        assert!(
            folder.read("k").starts_with(start) && folder.read("k").lines().count() == lines,
            "{}",
            folder.read("k")
        );
        assert_eq!(folder.run("check k").status, 0, "{name}");
    }
}

#[cfg(feature = "parquet")]
#[test]
fn a_null_of_parquet_has_quotes() {
    let folder = Folder::with(&[("in", "{\"puzzle\": \"{P}\", \"note\": null}\n")]);
    folder.run("export in --output in.parquet");
    folder.run("check in.parquet --keep k");
    assert_eq!(folder.read("k"), fill("puzzle,note\n{P},\"\"\n"));
}

#[test]
fn several_inputs_share_one_header_or_fail() {
    let folder = Folder::with(&[
        ("a", "id,puzzle\n1,{P}"),
        ("b", "id,puzzle\n2,{O}\n"),
        ("c", "{P}\n"),
        ("d", "{P},{S}\n"),
        ("e", "1,{P}\n"),
        ("j", "{\"puzzle\": \"{P}\"}"),
        ("j2", "{\"quiz\": \"{P}\"}"),
    ]);
    assert_eq!(folder.run("check --keep k a b").status, 0);
    assert_eq!(folder.read("k"), fill("id,puzzle\n1,{P}\n2,{O}\n"));
    folder.run("check --keep k2 a c").assert_error("one layout");
    folder.run("check --keep k2 d e").assert_error("one layout");
    folder
        .run("check --keep k2 j j2")
        .assert_error("one layout");
    folder
        .run("check --keep k2 a missing")
        .assert_error("missing");
    assert_eq!(folder.names(), ["a", "b", "c", "d", "e", "j", "j2", "k"]);
}

#[test]
fn an_input_is_never_replaced() {
    let folder = Folder::with(&[("d/a.txt", "{P}\n{C}\n"), ("b.txt", "{P}\n")]);
    std::fs::hard_link(
        folder.path().join("d/a.txt"),
        folder.path().join("link.txt"),
    )
    .unwrap();
    for arguments in [
        "--keep d/../d/a.txt d",
        "--reject link.txt d/a.txt",
        #[cfg(target_os = "linux")]
        "--keep /proc/self/cwd/link.txt d",
        "--report link.txt --against d b.txt",
    ] {
        folder
            .run(&format!("check {arguments}"))
            .assert_error("it is the input");
    }
    folder
        .run("check --keep x --reject ./x b.txt")
        .assert_error("two outputs");
    folder
        .run("check --keep - b.txt")
        .assert_error("name a file");
    folder
        .run("check --keep new/ b.txt")
        .assert_error("directory");
    assert_eq!(folder.read("d/a.txt"), fill("{P}\n{C}\n"));
}
