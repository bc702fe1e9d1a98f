//! A table in memory. A piece is a range of its rows.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;

use super::{Value, Values};
use crate::input::detect::columns::{self, Columns, Field};
use crate::input::detect::{SAMPLE_BYTES, SAMPLE_RECORDS};
use crate::input::format::parquet::csv;
use crate::input::notation::Style;
use crate::input::{
    Batch, BatchSpec, Description, Extent, InputFormat, Opened, Piece, Pieces, ReadOptions, Record,
    refusal,
};

const READ_AS_TEXT: &str = "a grid that is read as a number loses digits, so read it as text, \
    as with pandas.read_csv(path, dtype=str)";

/// One column of a table. All columns of a table are equally long.
pub struct Column<'a> {
    name: &'a str,
    /// Each with the row that it starts at. None is empty.
    chunks: Vec<(usize, &'a dyn Values)>,
    rows: usize,
    unreadable_type: Option<&'a str>,
}

impl<'a> Column<'a> {
    /// The name is empty for a column that stands alone.
    pub fn new(name: &'a str, chunks: impl IntoIterator<Item = &'a dyn Values>) -> Self {
        let mut rows = 0;
        let place = |chunk: &'a dyn Values| {
            rows += chunk.count();
            (rows - chunk.count(), chunk)
        };
        let chunks = chunks.into_iter().filter(|chunk| chunk.count() > 0);
        Self {
            name,
            chunks: chunks.map(place).collect(),
            rows,
            unreadable_type: None,
        }
    }

    /// Marks the values as stand-ins for those of this type. Any use of the column is an error.
    pub fn unreadable(self, type_name: &'a str) -> Self {
        Self {
            unreadable_type: Some(type_name),
            ..self
        }
    }

    pub(crate) fn name(&self) -> &'a str {
        self.name
    }

    fn values_from(&self, row: usize) -> impl Iterator<Item = Value<'a>> {
        let first = self.chunks.partition_point(|&(start, _)| start <= row);
        let chunks = self.chunks[first.saturating_sub(1)..].iter();
        chunks.flat_map(move |&(start, chunk)| {
            (row.saturating_sub(start)..chunk.count()).map(move |index| chunk.get(index))
        })
    }

    fn sample(&self, records: usize) -> Field<'a> {
        let mut bytes = 0;
        let has_room = |text: &Option<Cow<'_, [u8]>>| {
            let had_room = bytes <= SAMPLE_BYTES;
            bytes += text.as_deref().map_or(0, <[u8]>::len);
            had_room
        };
        let texts = self.values_from(0).take(records).map(|value| value.text());
        Field {
            name: self.name.to_owned(),
            values: texts.take_while(has_room).collect(),
        }
    }

    fn holds_numbers(&self) -> bool {
        let vote = |value: Value<'_>| match value {
            Value::Null => 0,
            _ if value.is_number() => 1,
            _ => -1,
        };
        let votes = self.values_from(0).take(SAMPLE_RECORDS).map(vote);
        votes.sum::<i32>() > 0
    }

    fn label(&self) -> String {
        match self.name {
            "" => "the column".to_owned(),
            name => format!("the column {name}"),
        }
    }

    fn require_readable(&self) -> io::Result<()> {
        self.unreadable_type.map_or(Ok(()), |type_name| {
            Err(refusal(format_args!(
                "{} has {type_name}, which is not read; expected strings or lists of integers",
                self.label()
            )))
        })
    }
}

pub(crate) struct Table<'a> {
    pub columns: Vec<Column<'a>>,
    /// How the puzzles and the solutions are written, instead of detecting it.
    pub styles: [Option<Style>; 2],
}

impl<'a> Table<'a> {
    /// Settles the columns in use, and their notation.
    pub fn choose(&self, options: &ReadOptions) -> io::Result<Columns> {
        if self.columns.is_empty() {
            return Err(refusal("the table has no columns"));
        }
        // A sample takes longer than a small batch does, so none is taken that has no say.
        let records = match self.is_settled(options) {
            true => 0,
            false => SAMPLE_RECORDS,
        };
        let columns = self.columns.iter();
        let fields: Vec<_> = columns.map(|column| column.sample(records)).collect();
        let mut chosen =
            columns::choose(&fields, "column", options).map_err(|error| {
                match options.column.is_none() && self.columns.iter().all(Column::holds_numbers) {
                    true => refusal(format_args!("all columns hold numbers; {READ_AS_TEXT}")),
                    false => error,
                }
            })?;

        let grids = [Some(&mut chosen.puzzle), chosen.solution.as_mut()];
        for (grid, given_style) in grids.into_iter().zip(self.styles) {
            let Some((index, style)) = grid else { continue };
            let column = &self.columns[*index];
            column.require_readable()?;
            if records > 0 && column.holds_numbers() {
                let label = column.label();
                return Err(refusal(format_args!(
                    "{label} holds numbers, expected strings or lists of integers; {READ_AS_TEXT}"
                )));
            }
            *style = given_style.unwrap_or(*style);
        }
        if let Some(index) = chosen.group {
            self.columns[index].require_readable()?;
        }
        Ok(chosen)
    }

    fn is_settled(&self, options: &ReadOptions) -> bool {
        let (grid, solution) = (&options.grid, &options.solution_column);
        let named = [&grid.symbols, &grid.blank, &options.column];
        named.into_iter().all(Option::is_some)
            && self.styles[0].is_some()
            && ((self.styles[1].is_some() && solution.name().is_some())
                || *solution == crate::settings::SolutionColumn::Off)
    }

    pub fn open(self, options: &ReadOptions) -> io::Result<Opened<'a>> {
        let chosen = self.choose(options)?;
        let is_bare = matches!(self.columns[..], [Column { name: "", .. }]);
        let format = match is_bare {
            true => InputFormat::Lines,
            false => InputFormat::Csv,
        };
        let mut description = Description::new(format, &chosen.notation);
        description.has_solutions = chosen.solution.is_some();
        description.notes.extend_from_slice(&chosen.notes);
        if !is_bare {
            let names = self.columns.iter().map(|column| column.name.into());
            description.framing.header = csv::join(names);
        }
        let rows = Rows {
            range: 0..self.columns[chosen.puzzle.0].rows,
            source: Arc::new((self, chosen)),
        };
        Ok(Opened {
            description,
            pieces: Box::new(rows),
        })
    }
}

struct Rows<'a> {
    source: Arc<(Table<'a>, Columns)>,
    range: Range<usize>,
}

impl Rows<'_> {
    /// What a row counts as in the size of a piece: a byte a cell.
    fn row_bytes(&self) -> usize {
        let chosen = &self.source.1;
        chosen.notation.shape.cell_count() * (1 + usize::from(chosen.solution.is_some()))
    }
}

impl<'a> Pieces<'a> for Rows<'a> {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        if spec.raw {
            let mut columns = self.source.0.columns.iter();
            columns.try_for_each(Column::require_readable)?;
        }
        let start = self.range.start;
        self.range.start += size.div_ceil(self.row_bytes()).min(self.range.len());
        let piece = Rows {
            source: Arc::clone(&self.source),
            range: start..self.range.start,
        };
        Ok((!piece.range.is_empty()).then(|| Box::new(piece) as _))
    }
}

impl Piece for Rows<'_> {
    fn read(&self, spec: BatchSpec, visit: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent> {
        let (table, chosen) = &*self.source;
        let (notation, arena) = (&*chosen.notation, &Bump::new());
        let values = |index: usize| table.columns[index].values_from(self.range.start);
        let grids = |(index, style): (usize, Style)| {
            values(index).map(move |value| value.grid(notation, style, arena))
        };
        let texts = |index| values(index).map(|value| value.text().unwrap_or_default());
        let (mut solutions, mut groups) = (chosen.solution.map(grids), chosen.group.map(texts));
        let mut fields: Vec<_> = (0..table.columns.len()).map(texts).collect();

        let mut batch = Batch::new(notation, arena, spec);
        for puzzle in grids(chosen.puzzle).take(self.range.len()) {
            let raw: &[u8] = match spec.raw {
                true => {
                    let row = fields.iter_mut().filter_map(Iterator::next);
                    arena.alloc_slice_copy(&csv::join(row.map(Cow::into_owned)))
                }
                false => &[],
            };
            let group = groups.as_mut().and_then(Iterator::next);
            batch.push(Record {
                solution: solutions.as_mut().and_then(Iterator::next),
                group: group.map(|text| &*arena.alloc_slice_copy(&text)),
                ..Record::new(0, raw, puzzle)
            });
            if batch.room() == 0 {
                visit(&batch);
                batch.clear();
            }
        }
        if batch.len() > 0 {
            visit(&batch);
        }
        Ok(Extent {
            bytes: (self.range.len() * self.row_bytes()) as u64,
            ..Extent::default()
        })
    }
}
