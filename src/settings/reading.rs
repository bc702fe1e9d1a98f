//! The values of the options that say how to read.

use crate::support::names::named_enum;

named_enum! {
    /// How an input holds its records.
    #[derive(Default)]
    pub enum InputFormat {
        /// Detected from the content.
        #[default]
        Auto = "auto",
        /// One grid a line.
        Lines = "lines",
        /// A table with any separator.
        Csv = "csv",
        /// One row of a grid a line.
        Grid = "grid",
        /// One JSON document.
        Json = "json",
        /// One JSON value a line.
        JsonLines = "jsonl",
        /// Apache Parquet.
        Parquet = "parquet",
        /// A NumPy array.
        Npy = "npy",
        /// NumPy arrays in one archive.
        Npz = "npz",
        /// An Arrow IPC file or stream, which Feather is too.
        Arrow = "arrow",
        /// XML with a grid in each of its elements, as OpenSudoku writes.
        Xml = "xml",
        /// An SQLite database.
        Sqlite = "sqlite",
    }
}

/// Where a record has its solution, or its id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum ColumnChoice {
    #[default]
    Detect,
    /// `none`: no column has that role.
    Off,
    /// A name, a dotted path or a position from 1.
    Named(String),
}

impl ColumnChoice {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Detect | Self::Off => None,
        }
    }
}

impl From<&str> for ColumnChoice {
    fn from(text: &str) -> Self {
        match text {
            "none" => Self::Off,
            name => Self::Named(name.to_owned()),
        }
    }
}

named_enum! {
    /// How a column writes its grids. It is settled per file, so that a stray space in a plain line
    /// stays a fault.
    pub(crate) enum Style {
        /// A character a cell, and nothing else.
        Plain = "plain",
        /// Also with separators between cells, groups of cells or rows.
        Separated = "separated",
        /// Within a link, a game id or a line of a library.
        Wrapped = "wrapped",
        /// Pencil marks, with a character for each symbol of each cell.
        Marks = "marks",
    }
}
