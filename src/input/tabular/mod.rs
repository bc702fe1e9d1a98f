//! How an input's records fall into columns.

mod column;
pub(super) mod datum;
mod rows;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::notation::Notation;
use super::schema::Plan;
use super::text::without_line_end;

pub(crate) use column::{Column, ColumnRole, Content};
pub(crate) use datum::Datum;
pub(crate) use rows::Rows;

/// A record as the analysis hands it on.
#[derive(Clone, Copy)]
pub(crate) struct Raw<'a> {
    pub bytes: &'a [u8],
    pub is_malformed: bool,
    /// The puzzle's cell values, where the format [needs](Storage::Grids) them.
    pub cells: Option<&'a [u8]>,
}

/// A format's way from a record's bytes to its values.
pub(crate) trait Tabulator: Send + Sync {
    /// A record that cannot be taken apart goes whole into the column of its puzzle.
    fn add<'a>(&self, record: Raw<'a>, rows: &mut Rows<'a>);

    /// Whether the line of a well-formed record is already its row in CSV with this delimiter.
    fn is_row(&self, _line: &[u8], _delimiter: u8) -> bool {
        false
    }
}

/// What a record's bytes are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// A line, whose grid may be plain: a character a cell, and then perhaps a remark.
    Lines {
        are_plain: bool,
    },
    /// Text that only its reader can make a line of.
    Grids,
    Table {
        delimiter: u8,
    },
    Json,
    /// Text of any other kind.
    Text,
    /// The values of a table that is stored by column, [packed](Datum::pack).
    Packed,
    Array(ArrayType),
}

/// One record of a NumPy array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ArrayType {
    /// As in `<i8`.
    pub dtype: String,
    pub shape: Vec<u64>,
}

#[derive(Clone)]
pub(crate) struct Tabular {
    pub storage: Storage,
    /// Those of the sample.
    pub columns: Vec<Column>,
    /// Those that the puzzle is in.
    pub puzzle: Range<usize>,
    /// Whether only reading all records tells the columns, or their types.
    pub has_late_columns: bool,
    /// The columns that stand in the file's path.
    pub constants: Vec<(String, Option<Vec<u8>>)>,
    /// What a Parquet or Arrow file says of its table.
    pub metadata: Vec<(String, String)>,
    /// Set if each record's bytes start with what its [`Partner`] has added.
    pub partner: Option<PartnerTable>,
    pub tabulator: Arc<dyn Tabulator>,
}

/// The second file, with the solutions.
#[derive(Clone, Debug)]
pub(crate) struct PartnerTable {
    /// The two are arrays of one input.
    pub is_own: bool,
    /// Its records can stand beside the puzzles in one array.
    pub is_same_array: bool,
    pub other_columns: Vec<String>,
}

/// What comes along from the second file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Partner<'a> {
    /// In the puzzle's symbols, unless it is malformed.
    pub solution: Datum<'a>,
    /// Its own bytes, if they are [those of the same array](PartnerTable::is_same_array).
    pub stored: &'a [u8],
    pub is_over_limit: bool,
}

impl Partner<'_> {
    pub(super) fn before(self, own: &[u8], record: &mut Vec<u8>) {
        self.solution.pack(record);
        match self.is_over_limit {
            true => Datum::Null.pack(record),
            false => Datum::Stored(self.stored).pack(record),
        }
        record.extend_from_slice(own);
    }
}

impl Tabular {
    /// Columns are named for their roles where they have no names.
    pub(super) fn new(
        storage: Storage,
        names: &[String],
        plan: &Plan,
        tabulator: impl Tabulator + 'static,
    ) -> Self {
        let column = |index: usize| {
            let role = role_of(index, plan);
            let name = names
                .get(index)
                .cloned()
                .unwrap_or_else(|| usual_name(index, role, plan));
            Column::new(name, Content::Text, role)
        };
        let width = plan
            .fields()
            .map(|field| field + 1)
            .fold(names.len(), usize::max);
        Self {
            storage,
            columns: (0..width).map(column).collect(),
            puzzle: plan.puzzle.fields.clone(),
            has_late_columns: false,
            constants: Vec::new(),
            metadata: Vec::new(),
            partner: None,
            tabulator: Arc::new(tabulator),
        }
    }

    /// For records that are their puzzle's text and nothing else.
    pub(crate) fn of_texts(notation: Arc<Notation>) -> Self {
        Self::new(Storage::Text, &[], &Plan::of_grids(notation), Whole)
    }

    /// Adds columns without names, up to this many in all.
    pub(super) fn widen(&mut self, width: usize, plan: &Plan) {
        let column = |index| {
            Column::new(
                usual_name(index, ColumnRole::Other, plan),
                Content::Text,
                ColumnRole::Other,
            )
        };
        self.columns.extend((self.columns.len()..width).map(column));
    }

    /// Takes other columns in place of the plan's fields, each of which lies in one of them.
    /// `owner` gives that column, and whether the field is all of it.
    pub(super) fn regroup(
        &mut self,
        mut columns: Vec<Column>,
        owner: impl Fn(usize) -> (usize, bool),
    ) {
        for (field, column) in self.columns.iter().enumerate() {
            let (index, is_whole) = owner(field);
            columns[index].role = match column.role {
                ColumnRole::Other => continue,
                role if is_whole => role,
                _ => ColumnRole::Holder,
            };
        }
        self.puzzle = owner(self.puzzle.start).0..owner(self.puzzle.end - 1).0 + 1;
        (self.columns, self.has_late_columns) = (columns, true);
    }

    /// Adds a last column for the text beside the grids.
    pub(super) fn add_remarks(&mut self, name: &str, are_expected: bool) {
        let role = if are_expected {
            ColumnRole::Other
        } else {
            ColumnRole::Unexpected
        };
        self.columns.push(Column::new(name, Content::Text, role));
    }

    /// A record's own bytes, and what a second file has added.
    #[inline]
    pub fn open<'a>(&self, mut record: &'a [u8]) -> (&'a [u8], Partner<'a>) {
        if self.partner.is_none() {
            return (record, Partner::default());
        }
        let [solution, stored] = [(); 2].map(|()| Datum::unpack(&mut record).unwrap_or_default());
        let partner = Partner {
            solution,
            stored: stored.bytes(),
            is_over_limit: stored == Datum::Null,
        };
        (record, partner)
    }
}

fn role_of(field: usize, plan: &Plan) -> ColumnRole {
    let roles = plan.grids().zip([ColumnRole::Puzzle, ColumnRole::Solution]);
    match roles
        .into_iter()
        .find(|(grid, _)| grid.fields.contains(&field))
    {
        None => ColumnRole::Other,
        Some((grid, _)) if grid.fields.len() > 1 => ColumnRole::Cell,
        Some((grid, _)) if !grid.within.is_plain() || plan.rules.has(field) => ColumnRole::Holder,
        Some((_, role)) => role,
    }
}

/// `puzzle`, `solution_17` for a cell, or `column_3`.
fn usual_name(field: usize, role: ColumnRole, plan: &Plan) -> String {
    let mut grids = plan.grids().zip(["puzzle", "solution"]);
    match grids.find(|(grid, _)| grid.fields.contains(&field)) {
        Some((grid, name)) if role == ColumnRole::Cell => {
            format!("{name}_{}", field - grid.fields.start + 1)
        }
        Some((_, name)) => name.to_owned(),
        None => format!("column_{}", field + 1),
    }
}

impl fmt::Debug for Tabular {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?} with {:?}", self.storage, self.columns)
    }
}

struct Whole;

impl Tabulator for Whole {
    fn add<'a>(&self, record: Raw<'a>, rows: &mut Rows<'a>) {
        rows.push(0, Datum::Text(without_line_end(record.bytes)));
    }
}
