//! `generate`: writes a seeded corpus.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};

use clap::Args;

use super::Status;
use super::progress::with_progress;
use super::streams::{allow_closed_pipe, print_note, stdout_error};
use crate::jobs::generate;
use crate::settings::Plan;
use crate::support::error::{Error, Result};

/// Write random grids or puzzles, one a line
///
/// A seed gives the same bytes on every platform and thread count. Records are drawn independently,
/// so small grids can repeat.
#[derive(Args)]
pub(super) struct Generate {
    /// How many records to write
    #[arg(long, value_name = "N")]
    count: u64,
    /// The seed [default: drawn, and printed on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl Generate {
    pub fn run(self, plan: &Plan) -> Result<Status> {
        let seed = self.seed.unwrap_or_else(draw_seed);
        let file = plan
            .output
            .as_deref()
            .filter(|path| path.as_os_str() != "-");
        // On a terminal the records themselves show the progress.
        let shows_progress = file.is_some() || !io::stdout().is_terminal();
        // Batches are large or slow, so a buffer would only keep a reader waiting.
        let written = with_progress(shows_progress, |watcher| {
            generate(plan, self.count, seed, file, io::stdout(), watcher)
        });
        allow_closed_pipe(match written {
            Ok(corrupted) => {
                if plan.corrupt.is_some() {
                    print_note(&format_args!("conflicts planted: {corrupted}"));
                }
                Ok(Status::Passed)
            }
            Err(Error::Write { source, .. }) if file.is_none() => Err(stdout_error(source)),
            Err(error) => Err(error),
        })
    }
}

fn draw_seed() -> u64 {
    // The standard hasher is keyed by the system's entropy. 53 bits survive a trip through JSON.
    let seed = RandomState::new().hash_one(()) >> 11;
    print_note(&format_args!("seed: {seed}"));
    seed
}
