//! `sudokulint score`.

use std::io::Write;
use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::args::TextOrJson;
use super::corpus::CorpusArgs;
use super::progress::with_progress;
use super::{Status, streams};
use crate::engine::{Corpus, Predictions, score};
use crate::input::Input;
use crate::output::report::scores;
use crate::settings::values::parse_share;
use crate::support::error::Result;

#[derive(Args)]
#[command(group = ArgGroup::new("answers").required(true).multiple(true))]
pub(super) struct ScoreArgs {
    /// The puzzles: a file, or - for standard input
    path: PathBuf,
    /// The answers, one for each puzzle, in order; an empty line is a wrong answer
    #[arg(long, value_name = "FILE", group = "answers")]
    predictions: Option<PathBuf>,
    /// The column that holds the answers: of --predictions, or else of PATH
    #[arg(long, value_name = "NAME", group = "answers")]
    prediction_column: Option<String>,
    /// Also give the figures for each value of this column, for up to 1,000 values
    #[arg(long, value_name = "COLUMN")]
    group_by: Option<String>,
    /// Exit with 1 if a smaller share is solved, as 0.95 or 95%
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    min_solved: Option<f64>,
    /// The form of the figures
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub(super) fn run(args: ScoreArgs) -> Result<Status> {
    let mut corpus = Corpus::from(args.corpus);
    corpus.read.group_by = args.group_by;
    let predictions = Predictions {
        input: args.predictions.as_deref().map(Input::path),
        column: args.prediction_column,
    };
    let figures = with_progress(true, |watcher| {
        score(
            Input::path(&args.path),
            predictions,
            &corpus,
            watcher,
            &mut |_| {},
        )
    })?;
    let mut stdout = streams::stdout();
    match args.format {
        TextOrJson::Text => scores::write_text(&figures, &mut stdout),
        TextOrJson::Json => writeln!(stdout, "{:#}", scores::to_json(&figures)),
    }
    .and_then(|()| stdout.flush())
    .map_err(streams::stdout_error)?;
    Ok(
        if args
            .min_solved
            .is_some_and(|least| figures.overall.solved_share() < least)
        {
            Status::Findings
        } else {
            Status::Passed
        },
    )
}
