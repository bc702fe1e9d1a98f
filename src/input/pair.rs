//! Joins puzzles with the solutions or answers in a second file, record by record.

use std::io;
use std::sync::Arc;

use super::batch::BatchSpec;
use super::decoded::Decoded;
use super::limits::refusal;
use super::notation::{Cause, Defect, Notation};
use super::piece::{Extent, Opened, Piece, Pieces};
use super::record::Record;
use super::schema::Leftovers;

/// Both files are decoded in order, in pieces of at most this many bytes.
const MAX_PIECE: usize = 1 << 17;

/// The puzzles, each with its partner's grid as its solution. The last piece gives the number of
/// partners; puzzles beyond it have a missing solution.
pub(crate) fn pair<'a>(puzzles: Opened<'a>, partners: Opened<'a>, name: Arc<str>) -> Opened<'a> {
    join(puzzles, partners, name, false)
}

/// The same for two arrays that are one input. Its records are written out as `puzzle,solution`.
pub(super) fn pair_arrays<'a>(
    mut puzzles: Opened<'a>,
    solutions: Opened<'a>,
    name: Arc<str>,
) -> Opened<'a> {
    puzzles.description.framing.form = "arrays of puzzles and solutions".to_owned();
    join(puzzles, solutions, name, true)
}

fn join<'a>(
    mut puzzles: Opened<'a>,
    partners: Opened<'a>,
    partner_name: Arc<str>,
    is_one_input: bool,
) -> Opened<'a> {
    puzzles.description.has_solutions = true;
    puzzles
        .description
        .notes
        .push(format!("solutions from {partner_name}"));
    let notes = partners
        .description
        .notes
        .iter()
        .map(|note| format!("{partner_name}: {note}"));
    puzzles.description.notes.extend(notes);
    let notation = Arc::clone(&puzzles.description.notation);
    let partners = Partners {
        name: partner_name,
        current: Decoded::new(&notation),
        opened: partners,
        position: 0,
        count: 0,
        leftovers: Leftovers::default(),
    };
    let pairs = Pairs {
        puzzles: puzzles.pieces,
        notation,
        partners,
        is_one_input,
        is_finished: false,
    };
    Opened {
        description: puzzles.description,
        pieces: Box::new(pairs),
    }
}

struct Partners<'a> {
    name: Arc<str>,
    opened: Opened<'a>,
    current: Decoded,
    position: usize,
    count: u64,
    leftovers: Leftovers,
}

impl Partners<'_> {
    fn next(&mut self, raw: bool) -> io::Result<Option<Record<'_>>> {
        let spec = BatchSpec { capacity: 256, raw };
        let named = |error| refusal(format_args!("{}: {error}", self.name));
        while self.position == self.current.len() {
            let Some(piece) = self.opened.pieces.next(MAX_PIECE, spec).map_err(named)? else {
                return Ok(None);
            };
            (self.current, self.position) = (Decoded::new(&self.opened.description.notation), 0);
            let extent = piece
                .read(spec, &mut |batch| self.current.push_batch(batch))
                .map_err(named)?;
            self.leftovers.merge(extent.leftovers);
        }
        self.position += 1;
        self.count += 1;
        Ok(Some(self.current.record(self.position - 1)))
    }

    /// The number of partners, without empty lines after the last puzzle's.
    fn finish(&mut self) -> io::Result<u64> {
        let mut count = self.count;
        while let Some(record) = self.next(false)? {
            if !matches!(record.puzzle, Err(Defect::Length { found: 0, .. })) {
                count = self.count;
            }
        }
        Ok(count)
    }
}

struct Pairs<'a> {
    puzzles: Box<dyn Pieces<'a> + 'a>,
    notation: Arc<Notation>,
    partners: Partners<'a>,
    is_one_input: bool,
    is_finished: bool,
}

impl<'a> Pieces<'a> for Pairs<'a> {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        let mut pairs = Decoded::new(&self.notation);
        let Some(piece) = self.puzzles.next(size.min(MAX_PIECE), spec)? else {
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
        let theirs = Arc::clone(&self.partners.opened.description.notation);
        let (mut grid, mut line, mut failure) = (Vec::new(), Vec::new(), None);
        let is_alike = theirs.coding == self.notation.coding && !self.notation.is_mixed();
        let writes_both = spec.raw && self.is_one_input;
        pairs.extent = piece.read(spec, &mut |batch| {
            for index in 0..batch.len() {
                let partner = match self.partners.next(writes_both) {
                    Ok(partner) if failure.is_none() => {
                        partner.unwrap_or(Record::new(0, b"\n", Err(Defect::Missing)))
                    }
                    other => return failure = failure.take().or(other.err()),
                };
                let mut record = batch.record(index);
                let ours = self.notation.of_grid(batch.puzzles[index]);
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
                if writes_both {
                    line = [record.raw.trim_ascii_end(), b","].concat();
                    match solution {
                        // One line has one set of symbols, though labels may count from 0.
                        Ok(cells) => {
                            ours.alphabet.write(&ours.coding.decode(cells), &mut line);
                            line.push(b'\n');
                        }
                        _ => line.extend(partner.raw),
                    }
                    record.raw = &line;
                }
                record.solution = Some(solution);
                pairs.push(record, spec);
            }
        })?;
        failure.map_or(Ok(Some(Box::new(pairs))), Err)
    }
}
