//! Arrow IPC and Parquet, as other libraries write them.

use super::{fixture, summary};
use crate::samples::Folder;

fn folder_with(names: &[&str]) -> Folder {
    let folder = Folder::with(&[]);
    names
        .iter()
        .for_each(|name| folder.write(name, fixture(name)));
    folder
}

#[test]
fn any_layout_of_a_table_gives_the_same_findings_and_is_written_out() {
    let names = [
        "strings.arrows",
        "lists.arrow",
        "dictionary.arrows",
        "struct.arrow",
        "lz4.feather",
        "views.arrow",
        "item.parquet",
        "cells.parquet",
    ];
    let folder = folder_with(&names);
    for name in names {
        for options in ["--keep kept", "--no-mmap"] {
            let report = folder
                .run(&format!("check {name} {options} --format json"))
                .json();
            let findings = report["findings"].as_array().unwrap().iter();
            let records: Vec<_> = findings
                .map(|finding| finding["record"].as_u64().unwrap())
                .collect();
            assert_eq!(records, [3, 3, 5], "{name}");
        }
        assert_eq!(summary(&folder, "check kept"), (0, 10, 0), "{name}");
    }
}

#[test]
fn a_part_without_rows_needs_no_column_of_grids() {
    let folder = folder_with(&["empty.parquet", "item.parquet"]);
    folder.run("check empty.parquet").assert_error("no records");
    assert_eq!(
        summary(&folder, "check empty.parquet item.parquet --allow-empty"),
        (1, 12, 0)
    );
}

#[test]
fn only_a_stream_can_end_after_a_batch() {
    let (folder, stream, file) = (
        Folder::with(&[]),
        fixture("strings.arrows"),
        fixture("struct.arrow"),
    );
    folder.write("open", &stream[..stream.len() - 8]);
    assert_eq!(summary(&folder, "check open"), (1, 12, 1));
    for cut in [
        &stream[..stream.len() - 9],
        &file[..file.len() - 1],
        &file[..file.len() / 2],
    ] {
        folder.write("cut", cut);
        folder.run("check cut").assert_error("cut off");
    }
}
