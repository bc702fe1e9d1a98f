//! Which file each record goes to, and the part of writing it that any thread can do.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::form::{FileName, Form};
use super::losses::{Losses, Refusal};
use super::rows::Records;
use super::table::Table;
use super::verbatim;
use super::writer::Block;
use crate::analysis::Results;
use crate::engine::Source;
use crate::output::{PartSize, PartSizes};
use crate::settings::{Job, PART, Plan};
use crate::support::error::{Error, Result};
use crate::support::spares::Spares;

pub(crate) struct Destinations<'p> {
    pub(super) plan: &'p Plan,
    pub(super) files: Vec<Destination>,
    /// By set, once all are settled. None where records stay as their input has them.
    pub(super) tables: OnceLock<Vec<Option<Table>>>,
    spares: Spares,
}

pub(super) struct Destination {
    pub path: PathBuf,
    pub name: FileName,
    /// The records that it takes: those that pass or fail, or those of a part or of none.
    pub route: u8,
    /// The first file with the same columns. The parts of a split share theirs.
    pub set: usize,
    is_output: bool,
}

/// A piece, as far as a worker could take it.
#[derive(Default)]
pub(crate) struct Encoded {
    pub routes: Vec<u8>,
    pub(super) blocks: Option<Blocks>,
}

/// For each file. None where the records' own bytes are written, or there are no records.
pub(super) type Blocks = Vec<Option<Result<(Block, Losses), Refusal>>>;

impl<'p> Destinations<'p> {
    /// Fails on a name that tells no form.
    pub fn new(plan: &'p Plan) -> Result<Self> {
        let mut files = Vec::new();
        let outputs = match (&plan.output, &plan.parts) {
            (Some(path), Some(parts)) => parts
                .iter()
                .map(|part| path_of_part(path, &part.name))
                .collect(),
            (output, _) => Vec::from_iter(output.clone()),
        };
        for (path, route) in outputs.into_iter().zip(0..) {
            let name = FileName::with_form(&path)?;
            // A part's name may be its file's extension.
            let set = files
                .iter()
                .position(|other: &Destination| other.name.form == name.form)
                .unwrap_or(files.len());
            files.push(Destination {
                path,
                name,
                route,
                set,
                is_output: true,
            });
        }
        let rejected = plan
            .parts
            .as_ref()
            .map_or(1, |parts| parts.iter().len() as u8);
        for (path, route) in [(&plan.keep, 0), (&plan.reject, rejected)] {
            if let Some(path) = path.clone() {
                let (name, set) = (FileName::of(&path)?, files.len());
                files.push(Destination {
                    path,
                    name,
                    route,
                    set,
                    is_output: false,
                });
            }
        }
        Ok(Self {
            plan,
            files,
            tables: OnceLock::new(),
            spares: Spares::default(),
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| &*file.path)
    }

    pub fn need_cells(&self) -> bool {
        self.files
            .iter()
            .any(|file| self.may_convert(file) && file.name.form.is_some_and(Form::is_bare))
    }

    /// Under any other name, `--keep` and `--reject` write records as their input has them.
    fn may_convert(&self, file: &Destination) -> bool {
        self.plan.job != Job::Check
            || file.name.compression.is_some()
            || file.name.form.is_some_and(Form::is_binary)
    }

    /// None if records stay as this input has them.
    pub(super) fn form_of(&self, file: &Destination, source: &Source) -> Option<Form> {
        match file.is_output {
            true => file.name.form,
            false if !self.may_convert(file) => None,
            false => file.name.form_for(
                &source.description.tabular.storage,
                source.partner.is_some(),
            ),
        }
    }

    /// Each set, with the name of its file or of all its files.
    pub(super) fn sets(&self) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
        let firsts = (0..)
            .zip(&self.files)
            .filter(|(index, file)| file.set == *index);
        firsts.map(|(set, file)| {
            let is_shared = self.files[set + 1..].iter().any(|other| other.set == set);
            let pattern = self.plan.output.as_ref().filter(|_| is_shared);
            (set, pattern.unwrap_or(&file.path).to_string_lossy())
        })
    }

    /// By set, as an input's sample has them.
    pub(super) fn draft_tables(&self, source: &Source) -> Result<Vec<Option<Table>>> {
        let (plan, results) = (self.plan, &Results::default());
        let records = Records {
            plan,
            source,
            results,
            indices: &[],
        };
        let table = |(index, file): (usize, &Destination)| {
            let form = self.form_of(file, source).filter(|_| file.set == index);
            let table = form.map(|form| Table::new(form, records)).transpose();
            table.map_err(|refusal| file.refused(refusal, source, 0))
        };
        self.files.iter().enumerate().map(table).collect()
    }

    pub(super) fn settled(&self) -> &[Option<Table>] {
        self.tables
            .get()
            .expect("nothing is written before the tables are settled")
    }

    pub fn part_sizes(&self) -> Option<PartSizes> {
        let parts = self
            .plan
            .parts
            .as_ref()?
            .iter()
            .enumerate()
            .map(|(index, part)| PartSize {
                name: part.name.clone(),
                share: part.share,
                records: 0,
                path: self
                    .plan
                    .output
                    .as_ref()
                    .map(|_| self.files[index].path.display().to_string()),
            });
        Some(PartSizes {
            parts: parts.collect(),
            unmatched: 0,
            of_each: Vec::new(),
        })
    }

    pub fn prepare(&self, results: &Results, source: &Source) -> Encoded {
        if source.is_reference || (self.files.is_empty() && self.plan.parts.is_none()) {
            return Encoded::default();
        }
        let routes = self.routes(results);
        // Otherwise the piece may still change.
        let is_final = !self.plan.fail_fast && !is_unfinished(results, source);
        let blocks = (is_final && self.tables.get().is_some())
            .then(|| self.encode(results, source, &routes));
        Encoded { routes, blocks }
    }

    fn routes(&self, results: &Results) -> Vec<u8> {
        let failing = !self.plan.ignore.findings;
        match &self.plan.parts {
            Some(parts) => (results.draws.iter())
                .map(|draw| draw.map_or(parts.iter().len(), |draw| parts.of(draw)) as u8)
                .collect(),
            None if self.plan.job == Job::Export => vec![0; results.len()],
            None => results
                .verdicts
                .codes
                .iter()
                .map(|codes| u8::from(codes.meets(failing)))
                .collect(),
        }
    }

    /// The indices of each file's records.
    pub(super) fn deal(&self, routes: &[u8]) -> Vec<Vec<usize>> {
        let mut by_route = vec![
            Vec::new();
            self.files
                .iter()
                .map(|file| usize::from(file.route) + 1)
                .fold(0, usize::max)
        ];
        let mut start = 0;
        for run in routes.chunk_by(u8::eq) {
            if let Some(indices) = by_route.get_mut(usize::from(run[0])) {
                indices.extend(start..start + run.len());
            }
            start += run.len();
        }
        self.files
            .iter()
            .map(|file| std::mem::take(&mut by_route[usize::from(file.route)]))
            .collect()
    }

    pub(super) fn encode(&self, results: &Results, source: &Source, routes: &[u8]) -> Blocks {
        let tables = self.settled();
        if verbatim::is_own_text(source) && tables.iter().all(Option::is_none) {
            return Blocks::new();
        }
        let block = |(file, indices): (&Destination, Vec<usize>)| {
            let records = Records {
                plan: self.plan,
                source,
                results,
                indices: &indices,
            };
            let mut losses = Losses::default();
            let block = match &tables[file.set] {
                _ if indices.is_empty() => return None,
                Some(table) => Block::new(table, records, &self.spares, &mut losses),
                None if verbatim::is_own_text(source) => return None,
                None => {
                    let mut bytes = self.spares.take();
                    bytes.clear();
                    verbatim::text(records, &mut bytes).map(|()| Block::Bytes {
                        bytes,
                        records: indices.len(),
                    })
                }
            };
            Some(block.map(|block| (block, losses)))
        };
        self.files
            .iter()
            .zip(self.deal(routes))
            .map(block)
            .collect()
    }
}

impl Destination {
    pub fn error(&self, cause: io::Error) -> Error {
        Error::write(self.path.display(), cause)
    }

    pub fn refused(&self, refusal: Refusal, source: &Source, records_before: u64) -> Error {
        let number = refusal
            .record
            .map(|index| records_before + index as u64 + 1);
        let record = number.map_or(String::new(), |number| format!("record {number} of "));
        let (name, cause) = (&source.name, refusal.cause);
        self.error(io::Error::other(format!(
            "it cannot hold {record}{name}: {cause}"
        )))
    }
}

fn path_of_part(pattern: &Path, name: &str) -> PathBuf {
    let step = |step: &OsStr| {
        step.to_str()
            .map_or(step.to_owned(), |text| text.replace(PART, name).into())
    };
    pattern.iter().map(step).collect()
}

/// Whether the last record is too long for its piece, or is broken JSON. Its bytes follow as overflow.
pub(super) fn is_unfinished(results: &Results, source: &Source) -> bool {
    let last = results
        .len()
        .checked_sub(1)
        .filter(|&last| last < results.raw_ends.len());
    last.is_some_and(|last| {
        source
            .description
            .tabular
            .open(results.raw(last))
            .0
            .is_empty()
    })
}
