//! Validate Sudoku and Latin-square corpora as fast as they can be read.
//!
//! [`Checker`] checks one [`Grid`], a byte buffer, a reader or a path, and returns a [`Report`] of
//! [`Finding`]s. [`Generator`] makes seeded corpora, and [`Matrix`] has the matrix classes and the
//! block construction.
//!
//! ```
//! let report = sudokulint::Checker::new().check_path("data/faulty.txt")?;
//! for finding in report.findings() {
//!     println!("{}", finding?);
//! }
//! assert!(!report.passed());
//! # Ok::<(), sudokulint::Error>(())
//! ```
//!
//! The features `cli` (the command), `parquet` (with Arrow) and `sqlite` are on by default.

// Some jobs are only reached from the command or from Python, and `embed` has both.
#![cfg_attr(not(feature = "embed"), allow(dead_code, unused_imports))]

mod analysis;
mod canon;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod dedup;
#[cfg(feature = "embed")]
#[doc(hidden)]
pub mod embed;
mod engine;
mod finding;
mod generate;
mod grid;
mod input;
mod jobs;
mod matrix;
mod output;
mod rate;
mod rules;
mod settings;
mod simd;
mod solve;
mod support;

pub use finding::{Code, Finding, Warning, WarningCode};
pub use generate::{GenerateMode, Generated, Generator};
pub use grid::{Cell, Grid, Kind, Rule, RuleSet, Shape, Symmetry};
pub use jobs::Checker;
pub use matrix::{Classification, Matrix, MatrixClass};
pub use output::report::Format;
pub use output::{Report, Totals};
pub use rate::{Difficulty, Rated};
pub use settings::{InputFormat, Match, Proof};
pub use simd::Backend;
pub use solve::Solved;
pub use support::error::Error;

/// Runs the manual's Rust examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/checks.md")]
struct ChecksPage;
