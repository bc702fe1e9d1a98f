//! A column of records that are written out.

#[cfg(feature = "parquet")]
use std::sync::Arc;

use bumpalo::Bump;

use super::datum::Datum;
#[cfg(feature = "parquet")]
use crate::input::format::arrow::stored::Stored;
use crate::settings::Added;

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub name: String,
    pub content: Content,
    pub role: ColumnRole,
}

/// By this, the columns of several inputs go together whatever their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColumnRole {
    Other,
    Puzzle,
    Solution,
    /// It has one cell of either.
    Cell,
    /// It has either among other things, as an object or a prompt does.
    Holder,
    /// For remarks, of which the sample has none.
    Unexpected,
    Added(Added),
}

/// The type of a column's values.
#[derive(Clone, Debug, Default)]
pub(crate) enum Content {
    /// It has only nulls so far.
    #[default]
    Unknown,
    Flag,
    Integer {
        least: i128,
        most: i128,
    },
    Float,
    Text,
    /// Texts that are not all UTF-8.
    Bytes,
    List(Box<Content>),
    Object(Vec<(String, Content)>),
    /// No one type holds them all.
    Mixed,
    #[cfg(feature = "parquet")]
    Stored(Arc<Stored>),
}

impl Column {
    pub fn new(name: impl Into<String>, content: Content, role: ColumnRole) -> Self {
        let name = name.into();
        Self {
            name,
            content,
            role,
        }
    }
}

impl Content {
    #[cfg(feature = "parquet")]
    pub fn stored(&self) -> Option<&Stored> {
        match self {
            Self::Stored(stored) => Some(stored),
            _ => None,
        }
    }

    pub fn is_stored(&self) -> bool {
        match self {
            #[cfg(feature = "parquet")]
            Self::Stored(_) => true,
            _ => false,
        }
    }

    /// The columns that one of this name has in CSV: `meta.level` for a field of an object.
    pub fn flat_names(&self, name: &str) -> Vec<String> {
        match self {
            Self::Object(fields) if !fields.is_empty() => {
                let names =
                    |(key, content): &(String, Self)| content.flat_names(&format!("{name}.{key}"));
                fields.iter().flat_map(names).collect()
            }
            #[cfg(feature = "parquet")]
            Self::Stored(stored) => stored.flat_names(name),
            _ => vec![name.to_owned()],
        }
    }

    /// One value as text or JSON, for a reader that does not know its column.
    #[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
    pub(in crate::input) fn readable<'a>(&self, datum: Datum<'a>, arena: &'a Bump) -> Datum<'a> {
        match self {
            #[cfg(feature = "parquet")]
            Self::Stored(stored) => {
                (stored.as_json(&[datum], true, arena)).map_or(Datum::Null, |data| data[0])
            }
            _ => datum,
        }
    }
}
