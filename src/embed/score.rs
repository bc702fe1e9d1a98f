//! Grades answers, and keeps each record's grade beside the figures.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::records::run;
use super::{Options, Source};
use crate::engine::groups::Groups;
use crate::engine::scan::Task;
use crate::engine::score::ScoreJob;
use crate::engine::{Score, Scores};
use crate::error::{Error, Result};
use crate::input::{Purpose, ReadOptions};
use crate::report::scores::to_json;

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
    if predictions.is_some() == options.prediction_column.is_some() {
        return Err(Error::invalid(
            "give either --predictions or --prediction-column",
        ));
    }
    let corpus = &options.checker.corpus;
    let read = ReadOptions {
        purpose: Purpose::PuzzlesWithAnswers,
        solution_column: options.prediction_column.clone().or(Some("none".into())),
        ..corpus.read.clone()
    };
    let mut task = Task {
        input: puzzles.into_only_input(options)?,
        options: Arc::new(read),
        partner: None,
    };
    if let Some(predictions) = predictions {
        task.partner = Some((predictions.into_only_input(options)?, Purpose::Answers));
    }

    let (mut scores, mut groups) = (Scores::default(), Groups::<Score>::default());
    let (mut all, mut answer_count) = (Vec::new(), None);
    let opened = run(&ScoreJob, task, corpus, stop, |(grades, column), extent| {
        for grade in &grades {
            scores.overall.add(grade);
            let is_solved = grade.codes.is_empty().into();
            all.push([is_solved, grade.blanks, grade.right_blanks]);
        }
        groups.add(&column, grades.iter(), Score::add);
        answer_count = answer_count.or(extent.partner_count);
    })?;
    if let Some(count) = answer_count.filter(|&count| count != all.len() as u64) {
        let message = format!("{} puzzles, but {count} answers", all.len());
        return Err(Error::input(&opened.name, message));
    }
    let notes = opened.description.notes.join("; ");
    scores.notes.push(format!("{}: {notes}", opened.name));
    scores.groups = corpus.read.group_by.is_some().then(|| groups.into_sorted());
    Ok(Graded {
        json: to_json(&scores).to_string(),
        grades: all,
    })
}
