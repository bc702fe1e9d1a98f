//! `construct`: builds a grid from a matrix by the block construction.

use std::io::Write;

use clap::{Args, ValueEnum};

use super::Status;
use super::matrix_source::MatrixArgs;
use super::streams::{allow_closed_pipe, stdout, stdout_error};
use crate::grid::{Grid, Kind, Shape, parse_box};
use crate::matrix::Matrix;
use crate::support::error::Result;

/// Build a Sudoku grid from a matrix by the block construction
///
/// The matrix may have any shape, and needs distinct entries. It becomes the first box, and every
/// other box is a rotation of it. All such grids of one shape are isomorphic: for random grids, use
/// `generate --mode grid`.
#[derive(Args)]
pub(super) struct Construct {
    #[command(flatten)]
    source: MatrixArgs,
    /// Use the numbers from 1 as a matrix of R rows by C columns
    #[arg(long = "box", value_name = "RxC", value_parser = parse_box, conflicts_with_all = ["path", "matrix"])]
    box_size: Option<(usize, usize)>,
    /// With --box: arrange them as a magic square
    #[arg(long, requires = "box_size", conflicts_with_all = ["path", "matrix"])]
    magic: bool,
    /// With --box: arrange them at random
    #[arg(long, value_name = "S", requires = "box_size", conflicts_with_all = ["path", "matrix"])]
    seed: Option<u64>,
    /// How to print the grid
    #[arg(long, default_value = "grid")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Rows of spaced entries
    Grid,
    /// One line
    Line,
}

impl Construct {
    pub fn run(self) -> Result<Status> {
        let grid = match self.box_size {
            Some(size) => Matrix::of_box(size, self.magic, self.seed)?.construct()?,
            None => {
                let source = self.source.read("--matrix, a file or --box")?;
                (source.text.parse::<Matrix>())
                    .and_then(|matrix| matrix.construct())
                    .map_err(|error| source.blame(error))?
            }
        };
        let text = match self.format {
            Format::Grid => grid.to_string(),
            Format::Line => one_line(&grid),
        };
        let mut out = stdout();
        let written = writeln!(out, "{text}").and_then(|()| out.flush());
        allow_closed_pipe(written.map(|()| Status::Passed).map_err(stdout_error))
    }
}

/// The numbers from 1 are written as `generate` writes them. Other entries are spaced, unless each
/// is one digit.
fn one_line(grid: &Matrix) -> String {
    let as_symbols = || {
        let value = |entry: &str| entry.parse::<u8>().ok().filter(|&value| value > 0);
        let cells: Vec<u8> = grid.entries().map(value).collect::<Option<_>>()?;
        Grid::new(Shape::new(Kind::Latin, grid.rows()).ok()?, cells).ok()
    };
    let gap = if grid.entries().all(|entry| entry.len() == 1) {
        ""
    } else {
        " "
    };
    match as_symbols() {
        Some(symbols) => symbols.to_string(),
        None => grid.entries().collect::<Vec<_>>().join(gap),
    }
}
