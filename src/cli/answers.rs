//! What `solve` and `canon` share: one line on standard output for each record.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;

use super::corpus::{CorpusArgs, inputs};
use super::progress::with_progress;
use super::{Status, streams};
use crate::check::Question;
use crate::engine::write_answers;
use crate::support::error::Result;

#[derive(Args)]
pub(super) struct AnswerArgs {
    /// Files, folders, or - for standard input [default: piped standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub(super) fn run(question: Question, args: AnswerArgs) -> Result<Status> {
    let (inputs, corpus, mut stdout) =
        (inputs(&args.paths)?, args.corpus.into(), streams::stdout());
    let write = &mut |lines: &[u8]| stdout.write_all(lines).map_err(streams::stdout_error);
    // On a terminal the lines themselves show the progress.
    let answered = with_progress(!io::stdout().is_terminal(), |watcher| {
        write_answers(question, inputs, &corpus, watcher, write)
    })?;
    stdout.flush().map_err(streams::stdout_error)?;
    answered
        .notes
        .iter()
        .for_each(|note| streams::print_note(&format_args!("note: {note}")));
    answered.miscounts.iter().for_each(streams::print_note);
    answered.errors.iter().for_each(streams::print_error);
    Ok(match answered.unanswered {
        _ if !answered.errors.is_empty() => Status::Failed,
        0 if answered.miscounts.is_empty() => Status::Passed,
        _ => Status::Findings,
    })
}
