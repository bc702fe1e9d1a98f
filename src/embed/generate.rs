//! Makes corpora and block grids from options.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use super::Options;
use super::records::watcher;
use crate::generate::Generator;
use crate::grid::Shape;
use crate::matrix::Matrix;
use crate::support::error::{Error, Result};
use crate::support::output_file::OutputFile;

/// The text that the command would print. It is empty if the options name a file.
pub fn generate(count: u64, seed: u64, options: &Options, stop: &AtomicBool) -> Result<Vec<u8>> {
    let (corpus, clues) = (&options.checker.corpus, &options.checker.checks.clues);
    let grid = &corpus.read.grid;
    let shape = grid.shape()?.map_or_else(|| Shape::new(grid.kind, 9), Ok)?;
    let mut generator = Generator::new(shape, seed)
        .mode(options.mode)
        .corrupt(options.corrupt)
        .with_solutions(options.with_solutions)
        .threads(corpus.threads);
    generator = clues.iter().cloned().fold(generator, Generator::clues);
    generator = grid.symbols.iter().fold(generator, Generator::symbols);
    generator = grid.blank.iter().fold(generator, Generator::blank);

    let progress = |_done| match watcher(stop).is_stopped() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let mut text = Vec::new();
    let Some(path) = &options.output else {
        return generator.write(count, &mut text, progress).map(|_| text);
    };
    let mut file = OutputFile::create(path)?;
    match generator.write(count, &mut file, progress) {
        Ok(_) => file.commit().map(|()| text),
        Err(Error::Write { source, .. }) => Err(file.error(source)),
        Err(error) => Err(error),
    }
}

/// The block construction on a matrix, or else on the numbers that fill the options' box.
pub fn construct(
    matrix: Option<&str>,
    is_magic: bool,
    seed: Option<u64>,
    options: &Options,
) -> Result<Matrix> {
    let matrix = match (matrix, options.checker.corpus.read.grid.box_size) {
        (Some(text), None) if !is_magic && seed.is_none() => text.parse(),
        (None, Some((rows, columns))) if !is_magic => Matrix::consecutive(rows, columns, seed),
        (None, Some((rows, columns))) if rows == columns => Matrix::magic(rows, seed),
        (None, Some(_)) => Err(Error::invalid("--magic needs a square box")),
        _ => Err(Error::invalid(
            "give either a matrix, or --box with any of --magic and --seed",
        )),
    };
    matrix?.construct()
}
