//! `sudokulint score`.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::progress::with_progress;
use super::{Status, streams};
use crate::engine::Corpus;
use crate::input::Input;
use crate::jobs::score;
use crate::output::report::scores;
use crate::settings::{Plan, parse_share};
use crate::support::error::Result;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

#[derive(Args)]
pub(super) struct ScoreArgs {
    /// The puzzles: a file, or - for standard input
    path: PathBuf,
    /// The answers, by id or in order; an empty line is a wrong answer
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    /// Exit with 1 if a smaller share is solved, as 0.95 or 95%
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    min_solved: Option<f64>,
    /// The form of the figures
    #[arg(long, default_value = "text")]
    format: Format,
}

pub(super) fn run(args: ScoreArgs, plan: &Plan) -> Result<Status> {
    let answers = args.predictions.map(|path| vec![Input::path(&path)]);
    let corpus = Corpus::new(plan, vec![Input::path(&args.path)], answers)?;
    let (figures, accepted) = with_progress(true, |watcher| score(corpus, watcher, |_| {}))?;
    let mut stdout = streams::stdout();
    match args.format {
        Format::Text => scores::write_text(&figures, &mut stdout),
        Format::Markdown => scores::write_markdown(&figures, &mut stdout),
        Format::Json => writeln!(stdout, "{:#}", scores::to_json(&figures)),
    }
    .and_then(|()| stdout.flush())
    .map_err(streams::stdout_error)?;
    accepted?;
    Ok(match args.min_solved {
        Some(least) if figures.overall.solved_share() < least => Status::Findings,
        _ => Status::Passed,
    })
}
