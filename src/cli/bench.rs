//! `sudokulint bench`.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::args::TextOrJson;
use super::corpus::{CorpusArgs, inputs};
use super::{Status, streams};
use crate::engine::{Corpus, Rates, bench};
use crate::input::{Input, Origin};
use crate::output::report::rates::Benchmark;
use crate::support::error::{Error, Result};

#[derive(Args)]
pub(super) struct BenchArgs {
    /// Collections: files, folders, or - for standard input [default: piped standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The form of the figures
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub(super) fn run(args: BenchArgs) -> Result<Status> {
    let corpus = Corpus::from(args.corpus);
    let mut benchmark = Benchmark {
        cpu: cpu_name(),
        backend: corpus.read.backend,
        collections: Vec::new(),
    };
    let mut status = Status::Passed;
    for input in inputs(&args.paths)? {
        match measure(&input, &corpus) {
            Ok(rates) => benchmark.collections.push((input.name.to_string(), rates)),
            Err(error) => {
                streams::print_error(&error);
                status = Status::Failed;
            }
        }
    }
    let mut stdout = streams::stdout();
    match args.format {
        TextOrJson::Text => benchmark.write_text(&mut stdout),
        TextOrJson::Json => writeln!(stdout, "{:#}", benchmark.to_json()),
    }
    .and_then(|()| stdout.flush())
    .map_err(streams::stdout_error)?;
    Ok(status)
}

/// A pipe can be read only once, so it is held in memory.
fn measure(input: &Input<'_>, corpus: &Corpus) -> Result<Rates> {
    let path = input.file().unwrap_or(Path::new("-"));
    let mut bytes = Vec::new();
    match path.as_os_str() == "-" {
        true => io::stdin().read_to_end(&mut bytes),
        false if path.is_file() || path.is_dir() => return bench(&|| Input::path(path), corpus),
        false => std::fs::File::open(path).and_then(|mut pipe| pipe.read_to_end(&mut bytes)),
    }
    .map_err(|error| Error::input(&input.name, error))?;
    bench(
        &|| Input {
            name: input.name.clone(),
            origin: Origin::Bytes(&bytes),
        },
        corpus,
    )
}

/// The model where the system tells it, else the architecture.
fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model
        .map_or(std::env::consts::ARCH, |(_, name)| name.trim())
        .to_owned()
}
