//! `generate`: a seeded corpus.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use crate::engine::{Progress, Watcher};
use crate::generate::Generator;
use crate::grid::Shape;
use crate::settings::Plan;
use crate::support::error::{Error, Result};
use crate::support::output_file::OutputFile;

/// Writes to the file, or else to `out`. Returns how many records were corrupted.
pub(crate) fn generate(
    plan: &Plan,
    count: u64,
    seed: u64,
    file: Option<&Path>,
    out: impl Write,
    watcher: Watcher<'_>,
) -> Result<u64> {
    let shape = (plan.grid.shape()?).map_or_else(|| Shape::new(plan.kind, 9), Ok)?;
    let mut generator = Generator::new(shape, seed)
        .mode(plan.mode)
        .corrupt(plan.corrupt.unwrap_or(0.0))
        .with_solutions(plan.with_solutions)
        .threads(plan.threads);
    generator = plan.clues.iter().cloned().fold(generator, Generator::clues);
    generator = plan.rating.into_iter().fold(generator, Generator::ratings);
    generator = plan
        .symmetry
        .into_iter()
        .fold(generator, Generator::symmetry);
    generator = plan.rules.iter().fold(generator, Generator::rule);
    generator = plan.regions.iter().fold(generator, Generator::regions);
    generator = plan.symbols.iter().fold(generator, Generator::symbols);
    generator = plan.blank.iter().fold(generator, Generator::blank);

    let progress = |records| {
        watcher.show(Progress {
            name: "",
            records,
            done: records,
            size: Some(count),
        });
        match watcher.is_stopped() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    };
    let Some(path) = file else {
        return generator.write(count, out, progress);
    };
    let mut file = OutputFile::create(path)?;
    match generator.write(count, &mut file, progress) {
        Ok(corrupted) => file.commit().map(|()| corrupted),
        Err(Error::Write { source, .. }) => Err(file.error(source)),
        failed => failed,
    }
}
