//! `generate`: writes a seeded corpus.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;

use clap::Args;

use super::Status;
use super::args::{GridArgs, one_of};
use super::progress::with_progress;
use super::streams::{allow_closed_pipe, print_note, stdout_error};
use crate::engine::{Progress, Watcher};
use crate::generate::{GenerateMode, Generator};
use crate::grid::{GridOptions, Shape};
use crate::settings::values::parse_clues;
use crate::support::error::{Error, Result};
use crate::support::output_file::OutputFile;

/// Write random grids or puzzles, one a line
///
/// A seed gives the same bytes on every platform and thread count. Records are drawn independently,
/// so small grids can repeat, and puzzles are not graded by difficulty.
#[derive(Args)]
pub(super) struct Generate {
    /// How many records to write
    #[arg(long, value_name = "N")]
    count: u64,
    /// The seed [default: drawn, and printed on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Full grids; those with cells blanked; puzzles with one solution; those with no spare clue
    #[arg(long, default_value = "unique", value_parser = one_of(GenerateMode::ALL, GenerateMode::name))]
    mode: GenerateMode,
    /// The number of clues in each record, inclusive
    #[arg(long, value_name = "N|MIN..MAX", value_parser = parse_clues)]
    clues: Option<RangeInclusive<usize>>,
    /// Write CSV with the columns puzzle and solution
    #[arg(long)]
    with_solutions: bool,
    /// Plant a conflict in each record with this chance, from 0 to 1, and print how many
    #[arg(long, value_name = "RATE", allow_negative_numbers = true)]
    corrupt: Option<f64>,
    /// Write to this file, which appears whole or not at all
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Worker threads [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    grid: GridArgs,
}

impl Generate {
    pub fn run(self) -> Result<Status> {
        let grid = GridOptions::from(self.grid);
        let shape = grid.shape()?.map_or_else(|| Shape::new(grid.kind, 9), Ok)?;
        let mut generator = Generator::new(shape, self.seed.unwrap_or_else(draw_seed))
            .mode(self.mode)
            .corrupt(self.corrupt.unwrap_or(0.0))
            .with_solutions(self.with_solutions)
            .threads(self.threads.unwrap_or(0));
        generator = self.clues.into_iter().fold(generator, Generator::clues);
        generator = grid.symbols.into_iter().fold(generator, Generator::symbols);
        generator = grid.blank.into_iter().fold(generator, Generator::blank);

        let output = self.output.filter(|path| path.as_os_str() != "-");
        // On a terminal the records themselves show the progress.
        let shows_progress = output.is_some() || !io::stdout().is_terminal();
        let written = with_progress(shows_progress, |watcher| {
            write(&generator, self.count, output, watcher)
        });
        allow_closed_pipe(written.map(|corrupted| {
            if self.corrupt.is_some() {
                print_note(&format_args!("conflicts planted: {corrupted}"));
            }
            Status::Passed
        }))
    }
}

fn draw_seed() -> u64 {
    // The standard hasher is keyed by the system's entropy. 53 bits survive a trip through JSON.
    let seed = RandomState::new().hash_one(()) >> 11;
    print_note(&format_args!("seed: {seed}"));
    seed
}

/// Returns how many records were corrupted.
fn write(
    generator: &Generator,
    count: u64,
    output: Option<PathBuf>,
    watcher: Watcher<'_>,
) -> Result<u64> {
    let go_on = |records| {
        watcher.show(Progress {
            name: "",
            records,
            done: records,
            size: Some(count),
        });
        ControlFlow::Continue(())
    };
    match output {
        // Batches are large or slow, so a buffer would only keep a reader waiting.
        None => match generator.write(count, io::stdout(), go_on) {
            Err(Error::Write { source, .. }) => Err(stdout_error(source)),
            written => written,
        },
        Some(path) => {
            let mut file = OutputFile::create(&path)?;
            match generator.write(count, &mut file, go_on) {
                Ok(corrupted) => file.commit().map(|()| corrupted),
                Err(Error::Write { source, .. }) => Err(file.error(source)),
                failed => failed,
            }
        }
    }
}
