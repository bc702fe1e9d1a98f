//! Validate Sudoku and Latin-square corpora as fast as they can be read.

mod canon;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod dedup;
mod engine;
mod error;
mod escape;
mod finding;
mod generate;
mod grid;
mod matrix;
mod names;
mod output;
mod random;
mod report;
mod rules;
mod simd;
mod solve;

pub use check::Totals;
pub use dedup::Match;
pub use engine::Report;
pub use error::Error;
pub use finding::{Code, Finding};
pub use generate::{GenerateMode, Generated, Generator};
pub use grid::{Cell, Grid, Kind, Shape};
pub use matrix::{Classification, Matrix, MatrixClass};
pub use report::Format;
pub use simd::Backend;
pub use solve::Solved;
