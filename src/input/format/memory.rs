//! Records that another language holds in memory: dense arrays, and tables of columns.

use std::io;
use std::iter;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_schema::{DataType, Field};

use super::array::{self, Array, Element};
use super::arrow;
use super::arrow::decode::{self, Flatten};
use super::arrow::stored::Stored;
use super::arrow::table::{Chunk, Chunks, Names, Request, RowGroup, Slice, Table, Written};
use crate::input::limits::{SAMPLE_RECORDS, refusal};
use crate::input::notation::Style;
use crate::input::options::ReadOptions;
use crate::input::piece::Opened;
use crate::input::schema::{Plan, names};
use crate::input::source::Feed;
use crate::settings::{ColumnChoice, InputFormat};

pub use super::json::has_nested_records;

pub use super::arrow::value::{Value, Values};

const READ_AS_TEXT: &str = "a grid that is read as a number loses digits, so read it as text, \
    as with pandas.read_csv(path, dtype=str); for integers, --restore-zeros puts the zeros back";

/// Whether a column of this name is taken for puzzles, solutions or answers.
pub fn is_role_name(name: &str) -> bool {
    names::is_known(name)
}

/// A dense array in row order.
#[derive(Clone, Copy)]
pub struct Dense<'a> {
    /// All values, side by side.
    pub bytes: &'a [u8],
    /// NumPy's name for their type, such as `<f4`.
    pub dtype: &'a str,
    /// The length of each axis.
    pub dimensions: &'a [u64],
    /// Whether the first axis counts records, whatever the shape.
    pub is_batch: bool,
}

impl<'a> Dense<'a> {
    fn element(self) -> io::Result<Element> {
        Element::new(&self.dtype.parse().map_err(refusal)?)
    }

    pub(crate) fn holds_numbers(self) -> bool {
        self.element().is_ok_and(|element| !element.is_text())
    }

    pub(crate) fn open(self, options: &ReadOptions) -> io::Result<Opened<'a>> {
        let array = Array {
            feed: Feed::Borrowed(self.bytes),
            element: self.element()?,
            dimensions: self.dimensions.to_vec(),
            is_batch: self.is_batch,
        };
        array::open(array, options)
    }
}

/// One column in its parts, which need not end where another column's do.
#[derive(Clone)]
struct Column {
    parts: Arc<[Arc<dyn Values>]>,
    /// The row where each part starts, and then the number of rows.
    bounds: Arc<[usize]>,
}

impl Column {
    fn part(&self, row: usize) -> usize {
        part_of(&self.bounds, row)
    }

    fn slice(&self, row: usize) -> Slice {
        let part = self.part(row);
        Slice {
            values: Arc::clone(&self.parts[part]),
            start: row - self.bounds[part],
        }
    }
}

/// A table, or one column without a name. All columns must be equally long.
#[derive(Clone, Default)]
pub struct Frame {
    names: Names,
    leaves: Vec<Column>,
    /// For each of the names' columns.
    written: Vec<Whole>,
    rows: RowGroup,
}

#[derive(Clone)]
enum Whole {
    Values(Column),
    /// Its parts, and their [bounds](Column::bounds).
    Arrays(Arc<[ArrayRef]>, Arc<[usize]>),
}

impl Whole {
    fn rows(&self, rows: Range<usize>) -> Written {
        match self {
            Self::Values(column) => Written::Values(column.slice(rows.start)),
            Self::Arrays(parts, bounds) => {
                let part = part_of(bounds, rows.start);
                Written::Array(parts[part].slice(rows.start - bounds[part], rows.len()))
            }
        }
    }
}

fn part_of(bounds: &[usize], row: usize) -> usize {
    bounds.partition_point(|&start| start <= row) - 1
}

impl Frame {
    /// Adds a column of so many rows.
    pub fn push(&mut self, name: &str, values: Arc<dyn Values>, rows: usize) {
        let column = Column {
            parts: [values].into(),
            bounds: [0, rows].into(),
        };
        self.names.push_untyped(name);
        self.leaves.push(column.clone());
        self.written.push(Whole::Values(column));
        self.rows.rows = rows;
    }

    /// Adds a column from its chunks, or several if it holds structs.
    pub fn push_arrow(&mut self, name: &str, field: &Field, arrays: &[ArrayRef]) {
        let ends = arrays.iter().scan(0, |rows, array| {
            *rows += array.len();
            Some(*rows)
        });
        let bounds: Arc<[usize]> = iter::once(0).chain(ends).collect();
        self.rows.rows = bounds[arrays.len()];
        // A whole table comes as one struct without a name.
        if let DataType::Struct(fields) = field.data_type()
            && name.is_empty()
        {
            let tables = Vec::from_iter(arrays.iter().map(|array| array.as_struct().flatten().1));
            self.names.set_metadata(field.metadata().iter());
            for (index, field) in fields.iter().enumerate() {
                let arrays = Vec::from_iter(tables.iter().map(|table| Arc::clone(&table[index])));
                self.push_arrow(field.name(), field, &arrays);
            }
            return;
        }
        let decode = |array| decode::columns(array, field.extension_type_name(), Flatten::All);
        let mut parts = Vec::from_iter(arrays.iter().map(|array| decode(array).into_iter()));
        let field = Arc::new(field.clone().with_nullable(true));
        let stored = Stored::new(Arc::clone(&field), field);
        if let Some(first) = arrays
            .first()
            .and_then(|array| array.as_any_dictionary_opt())
        {
            stored.set_categories(first.values());
        }
        self.names.push_stored(name, stored);
        while self.leaves.len() < self.names.leaves.len() {
            self.leaves.push(Column {
                parts: parts.iter_mut().filter_map(Iterator::next).collect(),
                bounds: Arc::clone(&bounds),
            });
        }
        self.written.push(Whole::Arrays(arrays.into(), bounds));
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows.rows
    }

    pub(crate) fn name(&self, leaf: usize) -> &str {
        &self.names.leaves[leaf]
    }

    /// Whether a column has numbers from which no grid can be had. An integer has lost only zeros.
    fn holds_numbers(&self, leaf: usize, options: &ReadOptions) -> bool {
        let restores_zeros = options.grid.restores_zeros;
        let vote = |row| {
            let Slice { values, start } = self.leaves[leaf].slice(row);
            match values.get(start) {
                Value::Null => 0,
                Value::Integer(_) if restores_zeros => -1,
                Value::Number(text)
                    if restores_zeros && text.bytes().all(|it| it.is_ascii_digit()) =>
                {
                    -1
                }
                Value::Integer(_) | Value::Number(_) => 1,
                _ => -1,
            }
        };
        (0..self.rows.rows.min(SAMPLE_RECORDS))
            .map(vote)
            .sum::<i32>()
            > 0
    }

    /// Settles the columns in use, and their notation. `styles` say how the puzzles and the
    /// solutions are written, instead of detecting it.
    pub(crate) fn plan(
        &self,
        styles: [Option<Style>; 2],
        options: &ReadOptions,
    ) -> io::Result<Plan> {
        if self.leaves.is_empty() {
            return Err(refusal("the table has no columns"));
        }
        // A sample takes longer than a small batch does, so none is taken that has no say.
        let is_sampled = !is_settled(styles, options);
        let mut plan = arrow::plan(self, if is_sampled { SAMPLE_RECORDS } else { 0 }, options)
            .map_err(|error| {
                let mut leaves = 0..self.leaves.len();
                match options.column.is_none()
                    && leaves.all(|leaf| self.holds_numbers(leaf, options))
                {
                    true => refusal(format_args!("all columns hold numbers; {READ_AS_TEXT}")),
                    false => error,
                }
            })?;
        let grids = [Some(&mut plan.puzzle), plan.solution.as_mut()];
        for (grid, given_style) in grids.into_iter().zip(styles) {
            let Some(grid) =
                grid.filter(|grid| grid.fields.len() == 1 && !plan.rules.has(grid.fields.start))
            else {
                continue;
            };
            let leaf = grid.fields.start;
            if is_sampled && self.holds_numbers(leaf, options) {
                let label = format!("the column {}", self.name(leaf));
                return Err(refusal(format_args!(
                    "{} holds numbers, expected strings or lists of integers; {READ_AS_TEXT}",
                    label.trim_end()
                )));
            }
            grid.style = given_style.unwrap_or(grid.style);
        }
        Ok(plan)
    }

    pub(crate) fn open<'a>(
        self,
        styles: [Option<Style>; 2],
        options: &ReadOptions,
    ) -> io::Result<Opened<'a>> {
        let format = match &self.names.columns[..] {
            [column] if column.name.is_empty() => InputFormat::Lines,
            _ => InputFormat::Csv,
        };
        let plan = self.plan(styles, options)?;
        Ok(arrow::open(self, plan, format))
    }
}

fn is_settled(styles: [Option<Style>; 2], options: &ReadOptions) -> bool {
    let (grid, solution) = (&options.grid, &options.solution_column);
    let named = [&grid.symbols, &grid.blank, &options.column];
    named.into_iter().all(Option::is_some)
        && !grid.is_mixed
        && options.rule_columns.are_settled()
        && options.extractor.is_none()
        && styles[0].is_some()
        && ((styles[1].is_some() && solution.name().is_some()) || *solution == ColumnChoice::Off)
}

impl Table for Frame {
    fn names(&self) -> &Names {
        &self.names
    }

    fn row_groups(&self) -> &[RowGroup] {
        std::slice::from_ref(&self.rows)
    }

    /// A chunk ends where the first of its columns' parts does.
    fn decode(&self, _: usize, request: Request<'_>) -> io::Result<Chunks> {
        let leaves = request.leaves.to_vec();
        let columns: Vec<_> = leaves
            .iter()
            .map(|&leaf| self.leaves[leaf].clone())
            .collect();
        let (written, all) = match request.is_written {
            true => (self.written.clone(), self.leaves.clone()),
            false => (Vec::new(), columns.clone()),
        };
        let (rows, mut end) = (self.rows.rows, 0);
        Ok(Box::new(iter::from_fn(move || {
            let start = Some(end).filter(|&start| start < rows)?;
            end = (all
                .iter()
                .map(|column| column.bounds[column.part(start) + 1]))
            .min()?;
            let slice = |column: &Column| column.slice(start);
            let leaves = leaves.iter().copied().zip(columns.iter().map(slice));
            let written = written
                .iter()
                .map(|column| column.rows(start..end))
                .collect();
            Some(Ok(Chunk::new(end - start, leaves, written)))
        })))
    }
}
