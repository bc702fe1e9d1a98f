//! Validate Sudoku and Latin-square corpora as fast as they can be read.

mod error;
mod grid;
mod names;
mod random;
mod simd;
mod solve;

pub use error::Error;
pub use grid::{Cell, Grid, Kind, Shape};
pub use simd::Backend;
pub use solve::Solved;
