//! Faults of the system around the command. Each ends in a message and the right status.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::{Child, Command};

use crate::samples::{Folder, fill};
use crate::support::{Outcome, command};

fn finish(child: Child) -> Outcome {
    child.wait_with_output().unwrap().into()
}

/// Runs a shell script in which `$0` is the command.
fn shell(folder: &Folder, script: &str) -> Outcome {
    let mut shell = Command::new("sh");
    shell
        .current_dir(folder.path())
        .args(["-c", script, env!("CARGO_BIN_EXE_sudokulint")]);
    shell.output().unwrap().into()
}

#[test]
fn a_file_that_shrinks_during_the_run() {
    let cuts = [0, 82 * 1000, 82 * 200_000 - 5];
    let mapped = cuts.map(|length| ("--threads=2", length));
    for (reader, length) in mapped.into_iter().chain([("--no-mmap", 82 * 1000)]) {
        let folder = Folder::with(&[("big.txt", &"{P}\n".repeat(200_000)), ("next.txt", "{C}\n")]);
        // The command stalls on its full output pipe, with most of the file still to read.
        let mut child = command(folder.path(), &["solve", reader, "big.txt", "next.txt"])
            .spawn()
            .unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        File::options()
            .write(true)
            .open(folder.path().join("big.txt"))
            .unwrap()
            .set_len(length)
            .unwrap();
        let outcome = finish(child);
        outcome.assert_error("big.txt: the file shrank");
        // Nothing is made of the lost bytes, and the next input is still read.
        assert!(outcome.stdout.ends_with("\nrow-conflict\n"));
        assert!(!outcome.stdout.contains("bad-"));
    }
}

#[test]
fn a_file_that_grows_during_the_run() {
    for reader in ["--threads=2", "--no-mmap"] {
        let folder = Folder::with(&[("big.txt", &"{P}\n".repeat(200_000))]);
        let mut child = command(folder.path(), &["solve", reader, "big.txt"])
            .spawn()
            .unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        let mut file = File::options()
            .append(true)
            .open(folder.path().join("big.txt"))
            .unwrap();
        std::io::Write::write_all(&mut file, fill("{P}\n").as_bytes()).unwrap();
        let outcome = finish(child);
        assert_eq!(outcome.status, 0);
        assert!(
            outcome.stderr.contains("warning: changed-file"),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn an_unreadable_file_among_good_ones() {
    let folder = Folder::with(&[("d/a.txt", "{P}\n"), ("d/c.txt", "{C}\n")]);
    symlink("nowhere", folder.path().join("d/b.txt")).unwrap();
    let outcome = folder.run("check --format json d");
    outcome.assert_error("d/b.txt");
    assert_eq!(
        (outcome.findings(), &outcome.json()["errors"][0]["path"]),
        (vec!["row-conflict@1".into()], &"d/b.txt".into())
    );
}

#[test]
fn a_named_pipe() {
    let outcome = shell(
        &Folder::with(&[("a", "{P}\n{C}\n")]),
        r#"mkfifo pipe; cat a > pipe & "$0" check --format json pipe"#,
    );
    assert_eq!(outcome.findings(), ["row-conflict@2"]);
}

#[test]
fn a_symlink_loop() {
    let folder = Folder::with(&[("d/a.txt", "{P}\n")]);
    symlink(".", folder.path().join("d/again")).unwrap();
    let outcome = folder.run("check --format json d");
    outcome.assert_error("loops");
    assert_eq!(outcome.json()["totals"]["records"], 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8() {
    let folder = Folder::with(&[]);
    std::fs::write(
        folder.path().join(OsStr::from_bytes(b"caf\xe9\x1b.txt")),
        fill("{C}\n"),
    )
    .unwrap();
    assert!(
        folder
            .run("check .")
            .stdout
            .starts_with("./caf\\xE9\\x1B.txt:1: row-conflict")
    );
}

#[test]
fn a_closed_output_pipe() {
    let folder = Folder::with(&[("a.txt", "{P}\n")]);
    for arguments in [
        &["check", "--keep", "k", "a.txt"][..],
        &["solve", "a.txt"],
        &["canon", "a.txt"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        finish(
            command(folder.path(), arguments)
                .stdout(writer)
                .spawn()
                .unwrap(),
        )
        .assert_error("standard output");
    }
    assert_eq!(folder.names(), ["a.txt"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk() {
    let folder = Folder::with(&[("a.txt", &"{P}\n{O}\n".repeat(50_000))]);
    shell(&folder, r#""$0" check a.txt > /dev/full"#).assert_error("No space left");
    folder
        .run("check --keep /dev/full a.txt")
        .assert_error("No space left");
    // A limit on file sizes fails a write as a full disk does.
    shell(&folder, r#"ulimit -f 8; "$0" check --keep k a.txt"#).assert_error("cannot write k");
    shell(
        &folder,
        r#"ulimit -f 8; "$0" check --duplicates --report r.html a.txt"#,
    )
    .assert_error("cannot write r.html");
    shell(
        &folder,
        r#"ulimit -f 8; TMPDIR=. "$0" check --duplicates --memory 1M a.txt"#,
    )
    .assert_error("temporary file");
    assert_eq!(folder.names(), ["a.txt"]);
}

/// The cap is on data, which leaves out the address space that threads only reserve.
#[cfg(target_os = "linux")]
#[test]
fn huge_records_under_a_memory_cap() {
    let folder = Folder::with(&[("head", "{P}\n"), ("tail", "\n{C}\n")]);
    let capped = r#"(ulimit -d 100000; "$0" check --threads 2 --format json)"#;
    let line = format!("(cat head; head -c 2000000000 /dev/zero; cat tail) | {capped}");
    assert_eq!(
        shell(&folder, &line).findings(),
        ["bad-length@2", "row-conflict@3"]
    );

    // Frames that follow each other are one stream, so a few kilobytes unpack to 2 GB.
    let frame = |text: &str| zstd::encode_all(text.as_bytes(), 1).unwrap();
    folder.write(
        "bomb",
        [
            frame(&fill("{P}\n")),
            frame(&"1".repeat(8 << 20)).repeat(256),
            frame(&fill("\n{C}\n")),
        ]
        .concat(),
    );
    assert_eq!(
        shell(&folder, &format!("{capped} < bomb")).findings(),
        ["bad-length@2", "row-conflict@3"]
    );

    folder.write("nested", frame(&"[".repeat(8 << 20)).repeat(16));
    shell(&folder, &format!("{capped} < nested")).assert_error("cut off");
}

#[cfg(target_os = "linux")]
#[test]
fn a_late_failure_is_in_the_reports_that_were_written_before() {
    for failure in ["> /dev/full", "--report folder.json"] {
        let folder = Folder::with(&[("a.txt", "{P}\n"), ("folder.json/b", "")]);
        let script = format!(r#""$0" check a.txt --report r.json {failure}"#);
        shell(&folder, &script).assert_error("cannot write");
        let report: serde_json::Value = serde_json::from_str(&folder.read("r.json")).unwrap();
        assert_eq!(
            (
                &report["passed"],
                report["errors"].as_array().unwrap().len()
            ),
            (&false.into(), 1)
        );
    }
}
