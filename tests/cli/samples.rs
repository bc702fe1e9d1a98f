//! Grids and files that several test modules use.

use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{Outcome, pipe, run_in};

pub const PUZZLE: &str =
    "..925..4.458...9.2.7..49..5..3..6......7..1.....59.4.....12.8.9.2...463.91...35..";
pub const SOLUTION: &str =
    "639251748458367912172849365583416297294738156761592483346125879825974631917683524";
pub const OTHER: &str =
    "987..1.....2.84.3.4.15..8..5..8...71.9...7...1..3..658...41..........5.33.87..2.4";
/// `PUZZLE` with 2 twice in its first row.
pub const CONFLICT: &str =
    "2.925..4.458...9.2.7..49..5..3..6......7..1.....59.4.....12.8.9.2...463.91...35..";

/// Fills in `{P}`, `{S}`, `{O}` and `{C}`.
pub fn fill(template: &str) -> String {
    template
        .replace("{P}", PUZZLE)
        .replace("{S}", SOLUTION)
        .replace("{O}", OTHER)
        .replace("{C}", CONFLICT)
}

/// Checks a template on standard input, with a JSON report.
pub fn check(options: &[&str], template: &str) -> Outcome {
    pipe(
        &[&["check", "--format", "json"], options].concat(),
        fill(template),
    )
}

/// A temporary folder to run in.
pub struct Folder(TempDir);

impl Folder {
    /// With files made from templates.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, template)| folder.write(name, fill(template)));
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let names = std::fs::read_dir(self.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    /// The arguments are separated by spaces.
    pub fn run(&self, arguments: &str) -> Outcome {
        run_in(self.path(), &arguments.split(' ').collect::<Vec<_>>(), b"")
    }
}

#[track_caller]
pub fn assert_reads(template: &str, records: u64, findings: &[&str]) {
    let outcome = check(&[], template);
    assert_eq!(
        (&outcome.json()["totals"]["records"], outcome.findings()),
        (
            &json!(records),
            findings.iter().map(|&text| text.into()).collect()
        ),
        "{}",
        outcome.stdout
    );
    assert_eq!(
        outcome.status,
        i32::from(!findings.is_empty()),
        "{}",
        outcome.stderr
    );
}

/// The lines of a 9×9 grid.
pub fn rows(grid: &str, row: impl Fn(&str) -> String) -> Vec<String> {
    (0..9)
        .map(|index| row(&grid[index * 9..][..9]) + "\n")
        .collect()
}
