//! Makes corpora and block grids from options.

use super::{Caller, Options};
use crate::jobs;
use crate::matrix::Matrix;
use crate::settings::Job;
use crate::support::error::{Error, Result};

/// The text that the command would print. It is empty if the options name a file.
pub fn generate(count: u64, seed: u64, options: &Options, caller: Caller<'_>) -> Result<Vec<u8>> {
    let (plan, mut text) = (options.plan(Job::Generate)?, Vec::new());
    jobs::generate(
        &plan,
        count,
        seed,
        plan.output.as_deref(),
        &mut text,
        caller.0,
    )?;
    Ok(text)
}

/// The block construction on a matrix, or else on the numbers that fill the options' box.
pub fn construct(
    matrix: Option<&str>,
    is_magic: bool,
    seed: Option<u64>,
    options: &Options,
) -> Result<Matrix> {
    let matrix = match (matrix, options.0.box_size) {
        (Some(text), None) if !is_magic && seed.is_none() => text.parse(),
        (None, Some(size)) => Matrix::of_box(size, is_magic, seed),
        _ => Err(Error::invalid(
            "give either a matrix, or --box with any of --magic and --seed",
        )),
    };
    matrix?.construct()
}
