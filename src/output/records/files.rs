//! The files of records during a run.
//!
//! The first input with records settles their forms and columns. JSON tells its columns and their
//! types only at its end, so its pieces wait in a spool until then.

use std::io;
use std::iter;
use std::sync::Arc;

use bumpalo::Bump;

use super::destinations::{Blocks, Destination, Destinations, Encoded, is_unfinished};
use super::form::Form;
use super::losses::{self, Losses, Refusal};
use super::rows::Records;
use super::sink::Sink;
use super::table::Table;
use super::verbatim::{self, Verbatim};
use super::writer::{Block, Writer};
use crate::analysis::{NO_CLUES, Results};
use crate::engine::{Source, Span};
use crate::finding::{Warning, WarningCode};
use crate::input::Storage;
use crate::support::error::{Error, Result};
use crate::support::output_file::OutputFile;
use crate::support::pool::Pool;
use crate::support::spool::{self, Spool, next_frame};

/// A record over the size limit is held whole to be converted.
const MAX_HELD_BYTES: usize = 64 << 20;
const WAITING_MEMORY: usize = 4 << 20;

pub(crate) struct RecordFiles<'p> {
    destinations: &'p Destinations<'p>,
    threads: usize,
    /// For each file, until the tables are settled.
    sinks: Vec<Sink>,
    open: Vec<Open>,
    /// By set, from the first records until they are settled.
    drafts: Vec<Option<Table>>,
    /// The inputs with records, or else the last one.
    sources: Vec<Arc<Source>>,
    has_records: bool,
    /// Its last record is unfinished.
    held: Option<Piece>,
    waiting: Option<Spool>,
    /// By set.
    losses: Vec<Losses>,
    /// The route of the last record, to which any overflow belongs.
    last_route: u8,
}

enum Open {
    Verbatim(Verbatim),
    Table(Writer),
}

struct Piece {
    source: Arc<Source>,
    results: Results,
    records_before: u64,
}

impl<'p> RecordFiles<'p> {
    pub fn create(destinations: &'p Destinations<'p>, threads: usize) -> Result<Self> {
        let files = destinations.files.iter();
        Ok(Self {
            sinks: files
                .clone()
                .map(|file| Sink::create(&file.path, file.name.compression))
                .collect::<Result<_>>()?,
            losses: files.map(|_| Losses::default()).collect(),
            destinations,
            threads,
            open: Vec::new(),
            drafts: Vec::new(),
            sources: Vec::new(),
            has_records: false,
            held: None,
            waiting: None,
            last_route: 0,
        })
    }

    pub fn begin(&mut self, source: &Arc<Source>) {
        if !self.has_records {
            self.sources = vec![Arc::clone(source)];
        }
    }

    pub fn write(
        &mut self,
        source: &Arc<Source>,
        results: Results,
        encoded: Encoded,
        span: &Span,
    ) -> Result<()> {
        if self.destinations.files.is_empty() {
            return Ok(());
        }
        // `--fail-fast` may have dropped the record that the overflow belongs to.
        let overflow = if results.len() == encoded.routes.len() {
            &span.overflow[..]
        } else {
            &[]
        };
        if results.len() > 0 {
            self.release()?;
            let is_first = !self.has_records;
            self.accept(source)?;
            if is_first {
                self.doubt_first_line(source, &results, encoded.routes[0]);
            }
            self.last_route = encoded.routes[results.len() - 1];
            let piece = Piece {
                source: Arc::clone(source),
                results,
                records_before: span.records_before,
            };
            let tables = self.destinations.tables.get().unwrap_or(&self.drafts);
            match tables.iter().any(Option::is_some) && is_unfinished(&piece.results, source) {
                true => self.held = Some(piece),
                false => self.add(&piece, encoded.blocks)?,
            }
        }
        self.add_overflow(overflow)
    }

    fn add_overflow(&mut self, overflow: &[u8]) -> Result<()> {
        let Some(Piece {
            source,
            results,
            records_before,
        }) = &mut self.held
        else {
            let files = self.destinations.files.iter().zip(&mut self.open);
            for (file, open) in files.filter(|(file, _)| file.route == self.last_route) {
                if let Open::Verbatim(open) = open {
                    open.append(overflow, false)
                        .map_err(|error| file.error(error))?;
                }
            }
            return Ok(());
        };
        let count = results.len();
        if results.raw.len() + overflow.len() > MAX_HELD_BYTES {
            let number = *records_before + count as u64;
            return Err(Error::input(
                &source.name,
                format!("record {number} has more than 64 MiB, and cannot be converted"),
            ));
        }
        results.raw.extend_from_slice(overflow);
        results.raw_ends[count - 1] += overflow.len() as u32;
        Ok(())
    }

    fn release(&mut self) -> Result<()> {
        self.held
            .take()
            .map_or(Ok(()), |piece| self.add(&piece, None))
    }

    /// Takes note of an input with records, which must suit the files.
    fn accept(&mut self, source: &Arc<Source>) -> Result<()> {
        if !std::mem::replace(&mut self.has_records, true) {
            self.sources = vec![Arc::clone(source)];
            return self.draft();
        } else if self
            .sources
            .last()
            .is_some_and(|last| Arc::ptr_eq(last, source))
        {
            return Ok(());
        }
        self.sources.push(Arc::clone(source));
        let (first, plan) = (&self.sources[0], self.destinations.plan);
        for file in &self.destinations.files {
            let (layout, what): (&dyn Fn(&Source) -> String, _) =
                match self.destinations.form_of(file, first) {
                    None => (&verbatim::layout, "--keep and --reject need".to_owned()),
                    Some(form) => (
                        &move |source| grid_layout(source, plan.grid.is_mixed, form.is_bare()),
                        format!("{} needs", file.path.display()),
                    ),
                };
            let (own, wanted) = (layout(source), layout(first));
            if own != wanted {
                let message = format!(
                    "{what} inputs of one layout, but this is {own} and {} is {wanted}",
                    first.name
                );
                return Err(Error::input(&source.name, message));
            }
        }
        Ok(())
    }

    /// The lines above a file's first grid are taken for titles, unless they look like cells.
    fn doubt_first_line(&mut self, source: &Source, results: &Results, route: u8) {
        let was_line = matches!(source.description.tabular.storage, Storage::Lines { .. });
        for file in self
            .destinations
            .files
            .iter()
            .filter(|file| file.route == route)
        {
            if !was_line
                && results.verdicts.clues[0] == NO_CLUES
                && self.destinations.form_of(file, source) == Some(Form::Lines)
            {
                let message = "its first record is malformed, and may be read back as a title; .csv holds it safely";
                self.losses[file.set].others.insert(message);
            }
        }
    }

    fn draft(&mut self) -> Result<()> {
        let (source, results, destinations) =
            (&*self.sources[0], &Results::default(), self.destinations);
        let records = Records {
            plan: destinations.plan,
            source,
            results,
            indices: &[],
        };
        let table = |(index, file): (usize, &Destination)| {
            let form = destinations
                .form_of(file, source)
                .filter(|_| file.set == index);
            form.map(|form| Table::new(form, records))
                .transpose()
                .map_err(|refusal| file.refused(refusal, source, 0))
        };
        self.drafts = destinations
            .files
            .iter()
            .enumerate()
            .map(table)
            .collect::<Result<_>>()?;
        if self.drafts.iter().flatten().all(|table| table.is_settled) {
            return self.start();
        }
        self.waiting = Some(Spool::new(WAITING_MEMORY));
        Ok(())
    }

    /// Settles the tables, and writes what comes before the records.
    fn start(&mut self) -> Result<()> {
        self.drafts.iter_mut().flatten().for_each(Table::settle);
        let (files, framing) = (
            &self.destinations.files,
            &self.sources[0].description.framing,
        );
        let tables = self
            .destinations
            .tables
            .get_or_init(|| std::mem::take(&mut self.drafts));
        for (file, sink) in files.iter().zip(self.sinks.drain(..)) {
            let open = match &tables[file.set] {
                Some(table) => Writer::new(sink, table, files.len(), self.threads).map(Open::Table),
                None => Verbatim::new(sink, framing.clone()).map(Open::Verbatim),
            };
            self.open.push(open.map_err(|error| file.error(error))?);
        }
        Ok(())
    }

    fn add(&mut self, piece: &Piece, blocks: Option<Blocks>) -> Result<()> {
        let (
            destinations,
            Piece {
                source, results, ..
            },
        ) = (self.destinations, piece);
        let routes = destinations.routes(results);
        let Some(waiting) = &mut self.waiting else {
            let tables = destinations
                .tables
                .get()
                .expect("nothing waits once they are settled");
            let blocks =
                blocks.unwrap_or_else(|| destinations.encode(tables, results, source, &routes));
            return self.put(piece, &routes, blocks);
        };
        for (file, indices) in destinations.files.iter().zip(destinations.deal(&routes)) {
            if let Some(table) = self.drafts[file.set]
                .as_mut()
                .filter(|table| !table.is_settled)
            {
                let records = Records {
                    plan: destinations.plan,
                    source,
                    results,
                    indices: &indices,
                };
                let arena = Bump::new();
                let surveyed = records
                    .rows(table.form, &arena)
                    .and_then(|rows| table.survey(rows));
                surveyed.map_err(|refusal| file.refused(refusal, source, piece.records_before))?;
            }
        }
        waiting.push(&spool::encode(&(
            self.sources.len() - 1,
            piece.records_before,
        ))?)?;
        results.store(waiting)
    }

    fn put(&mut self, piece: &Piece, routes: &[u8], blocks: Blocks) -> Result<()> {
        let blocks = blocks.into_iter().chain(iter::repeat_with(|| None));
        for ((file, open), block) in self
            .destinations
            .files
            .iter()
            .zip(&mut self.open)
            .zip(blocks)
        {
            let block = block
                .transpose()
                .map_err(|refusal| file.refused(refusal, &piece.source, piece.records_before))?;
            let block = block.map(|(block, losses)| {
                self.losses[file.set].merge(losses);
                block
            });
            match (open, block) {
                (Open::Table(writer), Some(block)) => writer.write(block, &piece.results),
                (Open::Verbatim(open), Some(Block::Bytes { bytes, .. })) => {
                    open.append(&bytes, true)
                }
                (Open::Verbatim(open), None) => copy(&piece.results, routes, file.route, open),
                _ => Ok(()),
            }
            .map_err(|error| file.error(error))?;
        }
        Ok(())
    }

    /// Writes the pieces that have waited for the tables.
    fn catch_up(&mut self, waiting: &Spool) -> Result<()> {
        self.start()?;
        let (destinations, sources) = (self.destinations, self.sources.clone());
        let tables = destinations.tables.get().expect("they were just settled");
        let mut frames = waiting.frames().peekable();
        let mut load = || {
            if frames.peek().is_none() {
                return Ok(None);
            }
            let (source, records_before): (usize, _) = spool::decode(&next_frame(&mut frames)?)?;
            let results = Results::load(&mut frames)?;
            Ok(Some(Piece {
                source: Arc::clone(&sources[source]),
                results,
                records_before,
            }))
        };
        let encode = |(): &mut (), piece: Result<Piece>| {
            let piece = piece?;
            let routes = destinations.routes(&piece.results);
            let blocks = destinations.encode(tables, &piece.results, &piece.source, &routes);
            Ok((piece, routes, blocks))
        };
        Pool::new(self.threads)?.try_map_in_order(
            iter::from_fn(|| load().transpose()),
            encode,
            |encoded: Result<_>| {
                let (piece, routes, blocks) = encoded?;
                self.put(&piece, &routes, blocks)
            },
        )
    }

    /// The files, written in full but not yet in place.
    pub fn finish(
        mut self,
        notes: &mut Vec<String>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<OutputFile>> {
        if self.destinations.files.is_empty() {
            return Ok(Vec::new());
        }
        self.release()?;
        if !self.has_records {
            self.sources.extend(
                self.sources
                    .is_empty()
                    .then(|| Source::without_records().into()),
            );
            self.draft()?;
        }
        if let Some(waiting) = self.waiting.take() {
            self.catch_up(&waiting)?;
        }
        self.tell(notes, warnings);
        let finish = |(file, open): (&Destination, Open)| {
            match open {
                Open::Verbatim(open) => open.finish(),
                Open::Table(writer) => writer.finish(),
            }
            .map_err(|error| file.error(error))
        };
        self.destinations
            .files
            .iter()
            .zip(self.open)
            .map(finish)
            .collect()
    }

    /// Says what each set of files has changed or lost.
    fn tell(&self, notes: &mut Vec<String>, warnings: &mut Vec<Warning>) {
        let (files, tables) = (&self.destinations.files, self.destinations.tables.get());
        let partner = self.sources[0]
            .description
            .tabular
            .partner
            .as_ref()
            .filter(|partner| !partner.is_own);
        for (set, file) in files
            .iter()
            .enumerate()
            .filter(|(set, file)| file.set == *set)
        {
            let is_shared = files.iter().filter(|other| other.set == set).count() > 1;
            let path = self
                .destinations
                .plan
                .output
                .as_ref()
                .filter(|_| is_shared)
                .unwrap_or(&file.path);
            let path: Arc<str> = path.to_string_lossy().into();
            let Some(table) = tables.and_then(|tables| tables[set].as_ref()) else {
                notes.extend(partner.map(|_| format!("{path}: it has the puzzles alone; under a name that ends in .parquet, .arrow, .npy, .gz or .zst, their solutions come along")));
                continue;
            };
            notes.extend(
                table
                    .notes()
                    .into_iter()
                    .map(|note| format!("{path}: {note}")),
            );
            let of_partner =
                partner.and_then(|partner| losses::columns(partner.other_columns.iter()));
            let of_partner = of_partner
                .map(|columns| format!("it has no place for {columns} of the solutions' file"));
            warnings.extend(
                self.losses[set]
                    .messages()
                    .chain(of_partner)
                    .map(|message| Warning {
                        path: Arc::clone(&path),
                        line: None,
                        code: WarningCode::LostValues,
                        message,
                    }),
            );
        }
    }
}

/// Writes the runs of records that take this route.
fn copy(results: &Results, routes: &[u8], route: u8, file: &mut Verbatim) -> io::Result<()> {
    let (mut count, mut start) = (0, 0);
    for run in routes.chunk_by(u8::eq) {
        count += run.len();
        let end = results.raw_ends[count - 1] as usize;
        if run[0] == route {
            file.append(&results.raw[start..end], true)?;
        }
        start = end;
    }
    Ok(())
}

/// Inputs can share a table when this is equal. A reader takes both `.` and `0` for a blank.
fn grid_layout(source: &Source, is_mixed: bool, is_bare: bool) -> String {
    let (description, alphabet) = (&source.description, &source.description.notation.alphabet);
    let own_blank = Some(alphabet.name(0)).filter(|blank| !matches!(*blank, "." | "0"));
    let own_blank = own_blank.map_or(String::new(), |blank| format!(" and blank {blank}"));
    let solutions = if is_bare && description.has_solutions {
        " with solutions"
    } else {
        ""
    };
    match is_mixed {
        true => format!("grids{solutions}"),
        false => format!(
            "{}{solutions} (symbols {}{own_blank})",
            description.notation.shape,
            alphabet.summary()
        ),
    }
}

impl Destination {
    fn error(&self, cause: io::Error) -> Error {
        Error::write(self.path.display(), cause)
    }

    fn refused(&self, refusal: Refusal, source: &Source, records_before: u64) -> Error {
        let record = refusal.record.map_or(String::new(), |index| {
            format!("record {} of ", records_before + index as u64 + 1)
        });
        self.error(io::Error::other(format!(
            "it cannot hold {record}{}: {}",
            source.name, refusal.cause
        )))
    }
}
