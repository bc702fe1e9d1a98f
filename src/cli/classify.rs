//! `classify`: names the classes of matrices.

use std::io::Write;

use clap::Args;

use super::Status;
use super::args::TextOrJson;
use super::matrix_source::MatrixArgs;
use super::streams::{print_error, stdout, stdout_error};
use crate::matrix::{Classification, for_each_matrix};
use crate::support::error::{Error, Result};

/// Name the classes of square matrices, from `distinct` to `normal-magic` and `sudoku`
///
/// Entries are integers, fractions or decimals of any size, compared exactly. An empty line parts
/// the matrices of a file. Each gets one line of output.
#[derive(Args)]
pub(super) struct Classify {
    #[command(flatten)]
    source: MatrixArgs,
    /// How to print the classes
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

impl Classify {
    pub fn run(self) -> Result<Status> {
        let source = self.source.read("--matrix or a file")?;
        let describe = match self.format {
            TextOrJson::Text => text,
            TextOrJson::Json => json,
        };
        let mut out = stdout();
        let mut status = Status::Passed;
        for_each_matrix(&source.text, |line, matrix| match matrix.classify() {
            Ok(found) => writeln!(out, "{}", describe(matrix.rows(), &found)).map_err(stdout_error),
            Err(error) => {
                print_error(&source.blame(Error::invalid(format!("line {line}: {error}"))));
                status = Status::Failed;
                Ok(())
            }
        })
        .map_err(|error| source.blame(error))?;
        out.flush().map_err(stdout_error)?;
        Ok(status)
    }
}

fn names(found: &Classification) -> Vec<&'static str> {
    found.classes().iter().map(|class| class.name()).collect()
}

fn text(order: usize, found: &Classification) -> String {
    let classes = names(found).join(", ");
    match found.sum() {
        Some(sum) => format!("order {order}: {classes}; sum {sum}"),
        None if classes.is_empty() => format!("order {order}: no class"),
        None => format!("order {order}: {classes}"),
    }
}

/// Written by hand, because the sum may be an integer too long for a JSON library's numbers.
fn json(order: usize, found: &Classification) -> String {
    let sum = match found.sum() {
        Some(fraction) if fraction.contains('/') => format!("\"{fraction}\""),
        sum => sum.unwrap_or("null").to_owned(),
    };
    let classes: Vec<_> = names(found)
        .iter()
        .map(|name| format!("\"{name}\""))
        .collect();
    format!(
        r#"{{"order": {order}, "classes": [{}], "sum": {sum}}}"#,
        classes.join(", ")
    )
}
