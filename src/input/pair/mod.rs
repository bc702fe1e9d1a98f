//! Joins puzzles with the solutions or answers in a second file, record by record.

mod ahead;
mod join;

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::batch::{Batch, BatchSpec};
use super::decoded::Decoded;
use super::description::Description;
use super::limits::refusal;
use super::notation::{Cause, Defect, Notation, Parsed};
use super::piece::{Extent, Opened, Piece, Pieces};
use super::record::Record;
use super::schema::Leftovers;
use super::tabular::{ColumnRole, Datum, Partner, PartnerTable, Raw, Rows, Storage, Tabular};
use crate::settings::ColumnChoice;
use crate::support::escape::excerpt;
use ahead::{Ahead, PIECE};
use join::{Side, agree, join};

/// The puzzles, each with its partner's grid as its solution. The last piece gives the number of
/// partners; puzzles beyond it have a missing solution.
pub(crate) fn pair<'a>(puzzles: Opened<'a>, partners: Opened<'a>, name: Arc<str>) -> Opened<'a> {
    let (description, pairs) = Pairs::new(puzzles, partners, name, 1);
    pairs.opened(description)
}

/// The same for answers, which go by their ids if they can. A puzzle comes again for each further one.
pub(crate) fn pair_answers<'a>(
    puzzles: Opened<'a>,
    answers: Opened<'a>,
    name: Arc<str>,
    ids: &ColumnChoice,
    threads: usize,
) -> io::Result<Opened<'a>> {
    let theirs = answers.description.clone();
    let (mut description, mut pairs) = Pairs::new(puzzles, answers, Arc::clone(&name), threads);
    let side = |description, records| Side {
        description,
        records,
    };
    let joined = join(
        side(&description, &mut pairs.puzzles),
        side(&theirs, &mut pairs.partners.records),
        &name,
        ids,
    )?;
    description.notes.extend(joined.note);
    description.id_field = description.id_field.or(theirs.id_field);
    (pairs.has_ids, pairs.is_in_step) = (description.id_field.is_some(), joined.is_in_step);
    Ok(pairs.opened(description))
}

/// The same for two arrays that are one input. Its records are kept as `puzzle,solution`.
pub(super) fn pair_arrays<'a>(
    puzzles: Opened<'a>,
    solutions: Opened<'a>,
    name: Arc<str>,
) -> Opened<'a> {
    let (mut description, pairs) = Pairs::new(puzzles, solutions, name, 1);
    description.framing.form = "arrays of puzzles and solutions".to_owned();
    (description.tabular.partner.iter_mut()).for_each(|partner| partner.is_own = true);
    pairs.opened(description)
}

struct Partners<'a> {
    name: Arc<str>,
    records: Ahead<'a>,
    /// Within the first piece that is held.
    position: usize,
    /// Without the samples after a puzzle's first answer.
    count: u64,
    leftovers: Leftovers,
}

impl Partners<'_> {
    fn next(&mut self, raw: bool) -> io::Result<Option<Record<'_>>> {
        let named = |error| refusal(format_args!("{}: {error}", self.name));
        while self
            .records
            .held
            .front()
            .is_none_or(|piece| self.position == piece.len())
        {
            if let Some(piece) = self.records.held.pop_front() {
                self.leftovers.merge(piece.extent.leftovers);
                self.position = 0;
            } else if !self.records.read_more(raw).map_err(named)? {
                return Ok(None);
            }
        }
        let record = self.records.held[0].record(self.position);
        self.position += 1;
        self.count += u64::from(!record.is_sample);
        Ok(Some(record))
    }

    /// Whether a further sample comes next. A piece has all of a puzzle's.
    fn has_sample(&self) -> bool {
        (self.records.held.front()).is_some_and(|piece| piece.is_sample(self.position))
    }

    /// The number of partners, without empty lines after the last puzzle's.
    fn finish(&mut self) -> io::Result<u64> {
        let mut count = self.count;
        while let Some(record) = self.next(false)? {
            if !record.puzzle.is_err_and(|defect| defect.is_empty_line()) {
                count = self.count;
            }
        }
        Ok(count)
    }
}

struct Pairs<'a> {
    puzzles: Ahead<'a>,
    partners: Partners<'a>,
    has_ids: bool,
    /// The ids were taken to agree, from the first ones.
    is_in_step: bool,
    theirs: Tabular,
    is_same_array: bool,
    is_finished: bool,
}

impl<'a> Pairs<'a> {
    fn new(
        puzzles: Opened<'a>,
        partners: Opened<'a>,
        name: Arc<str>,
        threads: usize,
    ) -> (Description, Self) {
        let (mut description, theirs) = (puzzles.description, partners.description);
        description.has_solutions = true;
        description.notes.push(format!("solutions from {name}"));
        (description.notes).extend(theirs.notes.iter().map(|note| format!("{name}: {note}")));
        let (own, other) = (&description.notation.alphabet, &theirs.notation.alphabet);
        let is_same_array = matches!(theirs.tabular.storage, Storage::Array(_))
            && theirs.tabular.storage == description.tabular.storage
            && theirs.tabular.columns.len() + description.tabular.columns.len() == 2
            && own.summary() == other.summary();
        let others =
            (theirs.tabular.columns.iter()).filter(|column| column.role == ColumnRole::Other);
        description.tabular.partner = Some(PartnerTable {
            is_own: false,
            is_same_array,
            other_columns: others.map(|column| column.name.clone()).collect(),
        });
        let pairs = Self {
            puzzles: Ahead::new(puzzles.pieces, &description.notation, threads),
            partners: Partners {
                name,
                records: Ahead::new(partners.pieces, &theirs.notation, threads),
                position: 0,
                count: 0,
                leftovers: Leftovers::default(),
            },
            has_ids: false,
            is_in_step: false,
            theirs: theirs.tabular,
            is_same_array,
            is_finished: false,
        };
        (description, pairs)
    }

    fn opened(self, description: Description) -> Opened<'a> {
        let pieces = Box::new(self);
        Opened {
            description,
            pieces,
        }
    }

    /// Adds each puzzle with each of its partners.
    fn add(&mut self, batch: &Batch<'_>, pairs: &mut Decoded) -> io::Result<()> {
        let (notation, theirs) = (
            &self.puzzles.notation,
            Arc::clone(&self.partners.records.notation),
        );
        let is_alike = theirs.coding == notation.coding && !notation.is_mixed();
        let (mut grid, mut raw) = (Vec::new(), Vec::new());
        let mut index = 0;
        while index < batch.len() {
            let (mut record, ours) = (batch.record(index), notation.of_grid(batch.puzzles[index]));
            let partner = self.partners.next(batch.spec.raw)?;
            let partner = partner.unwrap_or(Record::new(0, &[], Err(Defect::Missing)));
            if self.is_in_step && !agree(&record, &partner) {
                let [own, other] =
                    [record.id, partner.id].map(|id| excerpt(id.unwrap_or_default()));
                return Err(refusal(format_args!(
                    "the ids are in step at first, but then the answer {other} stands at the puzzle {own}; \
                     --id-column NAME joins them in memory, and --id-column none goes by position"
                )));
            }
            let solution = partner.puzzle.and_then(|cells| match cells.len() {
                found if found != ours.shape.cell_count() => Err(Defect::Length {
                    found,
                    cause: Cause::Unknown,
                }),
                _ if is_alike => Ok(cells),
                _ => {
                    grid.clear();
                    grid.extend(ours.recoded(cells, theirs.of_grid(cells)));
                    Ok(&grid[..])
                }
            });
            if batch.spec.raw {
                let arena = Bump::new();
                let brought = Partner {
                    solution: written(solution, &partner, ours, &self.theirs, &arena),
                    stored: if self.is_same_array { partner.raw } else { &[] },
                    is_over_limit: partner.raw.is_empty()
                        && matches!(solution, Err(Defect::TooLong(_))),
                };
                raw.clear();
                brought.before(record.raw, &mut raw);
                record.raw = &raw;
            }
            record.id = (self.has_ids).then(|| record.id.or(partner.id).unwrap_or_default());
            (record.solution, record.is_sample) = (Some(solution), partner.is_sample);
            pairs.push(record, batch.spec);
            index += usize::from(!self.partners.has_sample());
        }
        Ok(())
    }
}

/// A record has one set of symbols, though labels may count from 0. A malformed one stays as it is.
fn written<'a>(
    solution: Parsed<'_>,
    partner: &Record<'a>,
    notation: &Notation,
    theirs: &Tabular,
    arena: &'a Bump,
) -> Datum<'a> {
    let mut line = Vec::new();
    if let Ok(cells) = solution {
        notation
            .alphabet
            .write(&notation.coding.decode(cells), &mut line);
        return Datum::Text(arena.alloc_slice_copy(&line));
    } else if partner.raw.is_empty() {
        return Datum::Null;
    }
    let (bytes, mut rows) = (partner.raw, Rows::new(&theirs.columns, arena, false));
    theirs.tabulator.add(
        Raw {
            bytes,
            is_malformed: true,
            cells: None,
        },
        &mut rows,
    );
    let data = rows
        .data
        .iter()
        .filter(|(column, _)| theirs.puzzle.contains(&(*column as usize)));
    let data =
        data.map(|&(column, datum)| rows.columns[column as usize].content.readable(datum, arena));
    match &Vec::from_iter(data)[..] {
        [] => Datum::Null,
        [one] => *one,
        cells => {
            let cells = Vec::from_iter(cells.iter().map(|cell| cell.bytes()));
            Datum::Text(arena.alloc_slice_copy(&cells.join(&b',')))
        }
    }
}

impl<'a> Pieces<'a> for Pairs<'a> {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        let mut pairs = Decoded::new(&self.puzzles.notation);
        let Some(piece) = self.puzzles.next(size.min(PIECE), spec)? else {
            if std::mem::replace(&mut self.is_finished, true) {
                return Ok(None);
            }
            pairs.extent = Extent {
                partner_count: Some(self.partners.finish()?),
                partner_leftovers: std::mem::take(&mut self.partners.leftovers),
                ..Extent::default()
            };
            return Ok(Some(Box::new(pairs)));
        };
        let mut outcome = Ok(());
        pairs.extent = piece.read(spec, &mut |batch| {
            if outcome.is_ok() {
                outcome = self.add(batch, &mut pairs);
            }
        })?;
        outcome.map(|()| Some(Box::new(pairs) as _))
    }
}
