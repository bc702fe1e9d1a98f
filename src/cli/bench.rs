//! `sudokulint bench`.

use std::io::{self, Read, Write};
use std::path::Path;

use clap::Args;

use super::args::{Paths, TextOrJson};
use super::{Status, streams};
use crate::finding::Warning;
use crate::input::{Input, Origin};
use crate::jobs::bench;
use crate::output::report::bench::{Benchmark, Rates};
use crate::settings::Plan;
use crate::support::error::{Error, Result};

#[derive(Args)]
pub(super) struct BenchArgs {
    #[command(flatten)]
    paths: Paths,
    /// The form of the figures
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

pub(super) fn run(args: BenchArgs, plan: &Plan) -> Result<Status> {
    let mut benchmark = Benchmark {
        cpu: cpu_name(),
        backend: plan.backend,
        collections: Vec::new(),
    };
    let mut status = Status::Passed;
    for input in args.paths.inputs()? {
        match measure(&input, plan) {
            Ok((rates, warnings)) => {
                warnings.iter().for_each(streams::print_note);
                benchmark.collections.push((input.name.to_string(), rates));
            }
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
fn measure(input: &Input<'_>, plan: &Plan) -> Result<(Rates, Vec<Warning>)> {
    let path = input.files().next().unwrap_or(Path::new("-"));
    let mut bytes = Vec::new();
    match path.as_os_str() == "-" {
        true => io::stdin().read_to_end(&mut bytes),
        false if path.is_file() || path.is_dir() => return bench(&|| Input::path(path), plan),
        false => std::fs::File::open(path).and_then(|mut pipe| pipe.read_to_end(&mut bytes)),
    }
    .map_err(|error| Error::input(&input.name, error))?;
    bench(
        &|| Input {
            name: input.name.clone(),
            origin: Origin::Bytes(&bytes),
        },
        plan,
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
