//! Grades answers, and keeps each record's grade beside the figures.

use std::sync::atomic::AtomicBool;

use super::records::watcher;
use super::{Options, Source};
use crate::engine::{self, Predictions};
use crate::output::report::scores::to_json;
use crate::support::error::Result;

/// What the answers came to.
#[derive(Default)]
pub struct Graded {
    /// The figures, as the command writes them.
    pub json: String,
    /// For each record: 1 if it is solved or else 0, its blanks, and the blanks that are right.
    pub grades: Vec<[u16; 3]>,
}

/// Grades the predictions, or else the column of the puzzles that the options name.
pub fn score<'a>(
    puzzles: Source<'a>,
    predictions: Option<Source<'a>>,
    options: &Options,
    stop: &AtomicBool,
) -> Result<Graded> {
    let predictions = Predictions {
        input: predictions
            .map(|source| source.into_only_input(options))
            .transpose()?,
        column: options.prediction_column.clone(),
    };
    let (puzzles, corpus) = (puzzles.into_only_input(options)?, &options.checker.corpus);
    let mut grades = Vec::new();
    let scores = engine::score(puzzles, predictions, corpus, watcher(stop), &mut |grade| {
        grades.push([
            grade.codes.is_empty().into(),
            grade.blanks,
            grade.right_blanks,
        ]);
    })?;
    Ok(Graded {
        json: to_json(&scores).to_string(),
        grades,
    })
}
