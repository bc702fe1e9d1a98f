//! The files of records during a run. The first input with records settles their forms and columns.

use std::iter;
use std::mem::take;
use std::sync::Arc;

use super::compressor::Compressor;
use super::destinations::{Destination, Destinations, Encoded, is_unfinished};
use super::form::Form;
use super::layout::require_alike;
use super::losses::Losses;
use super::notes::notes;
use super::table::Table;
use super::verbatim::Verbatim;
use super::waiting::{OwnedPiece, Waiting};
use super::writer::{Block, Writer};
use crate::analysis::{NO_CLUES, Results};
use crate::engine::{Remarks, Source, Span};
use crate::finding::{Warning, WarningCode};
use crate::input::Storage;
use crate::support::error::{Error, Result};
use crate::support::output_file::OutputFile;
use crate::support::pool::Pool;

/// A record over the size limit is held whole to be converted.
const MAX_HELD_BYTES: usize = 64 << 20;

const DOUBTFUL_START: &str =
    "its first record is malformed, and may be read back as a title; .csv holds it safely";
const NO_SOLUTIONS: &str = "it has the puzzles alone; under a name that ends in .parquet, .arrow, .npy, .gz or .zst, their solutions come along";

pub(crate) struct RecordFiles<'p> {
    destinations: &'p Destinations<'p>,
    threads: usize,
    /// For each file: its compressor until the tables are settled, and then what writes to that.
    compressors: Vec<Compressor>,
    open: Vec<Open>,
    /// The first input with records, or else the last one so far.
    model: Arc<Source>,
    /// The last input with records, and the route of its last, to which any overflow belongs.
    last: Option<(Arc<Source>, u8)>,
    /// Its last record is unfinished.
    held: Option<(OwnedPiece, Encoded)>,
    waiting: Option<Waiting>,
    /// By set.
    losses: Vec<Losses>,
}

enum Open {
    Verbatim(Verbatim),
    Table(Writer),
}

impl<'p> RecordFiles<'p> {
    /// None if the run writes none.
    pub fn create(destinations: &'p Destinations<'p>, threads: usize) -> Result<Option<Self>> {
        let files = &destinations.files;
        let create = |file: &Destination| Compressor::create(&file.path, file.name.compression);
        let compressors = files.iter().map(create).collect::<Result<_>>()?;
        Ok((!files.is_empty()).then(|| Self {
            destinations,
            threads,
            compressors,
            open: Vec::new(),
            model: Source::without_records().into(),
            last: None,
            held: None,
            waiting: None,
            losses: files.iter().map(|_| Losses::default()).collect(),
        }))
    }

    pub fn begin(&mut self, source: &Arc<Source>) {
        if self.last.is_none() {
            self.model = Arc::clone(source);
        }
    }

    pub fn write(
        &mut self,
        source: &Arc<Source>,
        results: Results,
        mut encoded: Encoded,
        span: &Span,
    ) -> Result<()> {
        // `--fail-fast` may have dropped the record that the overflow belongs to.
        let is_whole = results.len() == encoded.routes.len();
        encoded.routes.truncate(results.len());
        if let routes @ [first, ..] = &encoded.routes[..] {
            self.release()?;
            match self
                .last
                .replace((Arc::clone(source), routes[routes.len() - 1]))
            {
                None => {
                    self.doubt_start(&results, *first);
                    self.draft()?;
                }
                Some((last, _)) if Arc::ptr_eq(&last, source) => {}
                Some(_) => require_alike(self.destinations, &self.model, source)?,
            }
            let converts = |file| self.destinations.form_of(file, &self.model).is_some();
            let must_wait =
                is_unfinished(&results, source) && self.destinations.files.iter().any(converts);
            let piece = OwnedPiece {
                source: Arc::clone(source),
                results,
                records_before: span.records_before,
            };
            match must_wait {
                true => self.held = Some((piece, encoded)),
                false => self.add(&piece, encoded)?,
            }
        }
        match is_whole {
            true => self.add_overflow(&span.overflow),
            false => Ok(()),
        }
    }

    fn add_overflow(&mut self, overflow: &[u8]) -> Result<()> {
        if let Some((piece, _)) = &mut self.held {
            return extend_last_record(piece, overflow);
        }
        let route = self.last.as_ref().map(|&(_, route)| route);
        for (file, open) in self.destinations.files.iter().zip(&mut self.open) {
            if let Open::Verbatim(open) = open
                && Some(file.route) == route
            {
                open.append(overflow, false)
                    .map_err(|error| file.error(error))?;
            }
        }
        Ok(())
    }

    fn release(&mut self) -> Result<()> {
        self.held
            .take()
            .map_or(Ok(()), |(piece, encoded)| self.add(&piece, encoded))
    }

    /// The lines above a file's first grid are taken for titles, unless they look like cells.
    fn doubt_start(&mut self, results: &Results, route: u8) {
        let was_line = matches!(
            self.model.description.tabular.storage,
            Storage::Lines { .. }
        );
        let is_doubtful = !was_line && results.verdicts.clues[0] == NO_CLUES;
        for file in &self.destinations.files {
            let has_lines = self.destinations.form_of(file, &self.model) == Some(Form::Lines);
            if is_doubtful && has_lines && file.route == route {
                self.losses[file.set].others.insert(DOUBTFUL_START);
            }
        }
    }

    fn draft(&mut self) -> Result<()> {
        let tables = self.destinations.draft_tables(&self.model)?;
        if tables.iter().flatten().all(|table| table.is_settled) {
            return self.start(tables);
        }
        self.waiting = Some(Waiting::new(tables, self.threads));
        Ok(())
    }

    /// Settles the tables, and writes what comes before the records.
    fn start(&mut self, mut tables: Vec<Option<Table>>) -> Result<()> {
        tables.iter_mut().flatten().for_each(Table::settle);
        let Destinations {
            files,
            tables: settled,
            ..
        } = self.destinations;
        let tables = settled.get_or_init(|| tables);
        for (file, out) in files.iter().zip(self.compressors.drain(..)) {
            let framing = &self.model.description.framing;
            let open = match &tables[file.set] {
                Some(table) => Writer::new(out, table, files.len(), self.threads).map(Open::Table),
                None => Verbatim::new(out, framing.clone()).map(Open::Verbatim),
            };
            self.open.push(open.map_err(|error| file.error(error))?);
        }
        Ok(())
    }

    /// `blocks` are there if a worker could make them.
    fn add(&mut self, piece: &OwnedPiece, Encoded { routes, blocks }: Encoded) -> Result<()> {
        if let Some(waiting) = &mut self.waiting {
            return waiting.add(piece, &routes, self.destinations);
        }
        let (destinations, results) = (self.destinations, &piece.results);
        let blocks = blocks.unwrap_or_else(|| destinations.encode(results, &piece.source, &routes));
        let blocks = blocks.into_iter().chain(iter::repeat_with(|| None));
        for ((file, open), block) in destinations.files.iter().zip(&mut self.open).zip(blocks) {
            let refused = |refusal| file.refused(refusal, &piece.source, piece.records_before);
            let (block, losses) = block.transpose().map_err(refused)?.unzip();
            self.losses[file.set].merge(losses.unwrap_or_default());
            let written = match (open, block) {
                (Open::Table(writer), Some(block)) => writer.write(block, results),
                (Open::Verbatim(open), Some(Block::Bytes { bytes, .. })) => {
                    open.append(&bytes, true)
                }
                (Open::Verbatim(open), None) => open.copy(results, &routes, file.route),
                _ => Ok(()),
            };
            written.map_err(|error| file.error(error))?;
        }
        Ok(())
    }

    fn catch_up(&mut self, mut waiting: Waiting) -> Result<()> {
        self.start(take(&mut waiting.tables))?;
        let destinations = self.destinations;
        let encode = |(): &mut (), piece: Result<OwnedPiece>| {
            piece.map(|piece| (destinations.prepare(&piece.results, &piece.source), piece))
        };
        Pool::new(self.threads)?.try_map_in_order(waiting.pieces(), encode, |encoded| {
            encoded.and_then(|(encoded, piece)| self.add(&piece, encoded))
        })
    }

    /// The files, written in full but not yet in place, and what they have changed or lost.
    pub fn finish(mut self) -> Result<(Vec<OutputFile>, Remarks)> {
        self.release()?;
        if self.last.is_none() {
            self.draft()?;
        }
        if let Some(waiting) = self.waiting.take() {
            self.catch_up(waiting)?;
        }
        let remarks = self.remarks();
        let finish = |(file, open): (&Destination, Open)| {
            let finished = match open {
                Open::Verbatim(open) => open.finish(),
                Open::Table(writer) => writer.finish(),
            };
            finished.map_err(|error| file.error(error))
        };
        let files = self.destinations.files.iter().zip(self.open).map(finish);
        Ok((files.collect::<Result<_>>()?, remarks))
    }

    fn remarks(&mut self) -> Remarks {
        let partner = self.model.description.tabular.partner.as_ref();
        let (partner, mut remarks) = (
            partner.filter(|partner| !partner.is_own),
            Remarks::default(),
        );
        for (set, path) in self.destinations.sets() {
            let named = |note: &str| format!("{path}: {note}");
            let Some(table) = &self.destinations.settled()[set] else {
                remarks.notes.extend(partner.map(|_| named(NO_SOLUTIONS)));
                continue;
            };
            remarks.notes.extend(notes(table).map(|note| named(&note)));
            let losses = &mut self.losses[set];
            (losses.of_partner).extend(partner.iter().flat_map(|it| it.other_columns.clone()));
            remarks
                .warnings
                .extend(losses.messages().map(|message| Warning {
                    path: path.as_ref().into(),
                    line: None,
                    code: WarningCode::LostValues,
                    message,
                }));
        }
        remarks
    }
}

fn extend_last_record(piece: &mut OwnedPiece, overflow: &[u8]) -> Result<()> {
    let (count, results) = (piece.results.len(), &mut piece.results);
    if results.raw.len() + overflow.len() > MAX_HELD_BYTES {
        let number = piece.records_before + count as u64;
        let message = format!("record {number} has more than 64 MiB, and cannot be converted");
        return Err(Error::input(&piece.source.name, message));
    }
    results.raw.extend_from_slice(overflow);
    results.raw_ends[count - 1] += overflow.len() as u32;
    Ok(())
}
