//! Holds what `sudokulint._sources` makes of a caller's data, and lends it to the engine.

use std::path::PathBuf;

use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use sudokulint::embed::{Column, Integers, Source, Values};

use crate::arrow::{ArrowData, Leaf};
use crate::objects::Objects;

pub enum Data {
    Paths(Vec<PathBuf>),
    Array {
        buffer: PyBuffer<u8>,
        width: usize,
        is_signed: bool,
        dimensions: Vec<u64>,
    },
    Table(Vec<Part>),
}

/// One or more columns of a table.
pub enum Part {
    Objects(String, Objects),
    Arrow(ArrowData),
}

impl Data {
    pub fn new(source: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Some(paths) = source.getattr_opt("paths")? {
            return Ok(Self::Paths(paths.extract()?));
        }
        if let Some(columns) = source.getattr_opt("columns")? {
            let columns: Vec<(String, Bound<'_, PyAny>)> = columns.extract()?;
            let part = |(name, values): (String, Bound<'_, PyAny>)| match values.cast::<PyList>() {
                Ok(list) => Objects::copy(list).map(|objects| Part::Objects(name, objects)),
                Err(_) => ArrowData::import(name, &values).map(Part::Arrow),
            };
            let parts: PyResult<_> = columns.into_iter().map(part).collect();
            return parts.map(Self::Table);
        }
        let (bytes, width, is_signed, dimensions): (Bound<'_, PyAny>, _, _, _) =
            source.call_method0("layout")?.extract()?;
        let buffer = PyBuffer::get(&bytes)?;
        if !buffer.is_c_contiguous() {
            return Err(PyValueError::new_err("the array is not contiguous"));
        }
        Ok(Self::Array {
            buffer,
            width,
            is_signed,
            dimensions,
        })
    }

    pub fn lend<T>(&self, borrower: impl FnOnce(Source<'_>) -> T) -> T {
        let parts = match self {
            Self::Paths(paths) => return borrower(Source::Paths(paths)),
            Self::Array {
                buffer,
                width,
                is_signed,
                dimensions,
            } => {
                let numbers = Integers::new(bytes_of(buffer), *width, *is_signed);
                return borrower(Source::Array(numbers, dimensions));
            }
            Self::Table(parts) => parts,
        };
        let leaves = parts.iter().map(|part| match part {
            Part::Arrow(data) => data.leaves(),
            Part::Objects(..) => Vec::new(),
        });
        let (leaves, mut columns) = (leaves.collect::<Vec<_>>(), Vec::new());
        for (part, leaves) in parts.iter().zip(&leaves) {
            if let Part::Objects(name, objects) = part {
                columns.push(Column::new(name, [objects as &dyn Values]));
            }
            columns.extend(leaves.iter().map(column_of));
        }
        borrower(Source::Table(columns))
    }

    /// Lends this data together with a partner's, if there is one.
    pub fn lend_with<T>(
        &self,
        partner: Option<&Self>,
        borrower: impl FnOnce(Source<'_>, Option<Source<'_>>) -> T,
    ) -> T {
        self.lend(|source| match partner {
            Some(partner) => partner.lend(|partner| borrower(source, Some(partner))),
            None => borrower(source, None),
        })
    }
}

fn column_of<'a>(leaf: &'a Leaf<'_>) -> Column<'a> {
    let chunks = leaf.chunks.iter().map(|chunk| chunk as &dyn Values);
    let column = Column::new(&leaf.name, chunks);
    match &leaf.unreadable_type {
        Some(type_name) => column.unreadable(type_name),
        None => column,
    }
}

fn bytes_of(buffer: &PyBuffer<u8>) -> &[u8] {
    match buffer.len_bytes() {
        0 => &[],
        // SAFETY: the buffer is contiguous, and its owner keeps it in place while it is held. As
        // with NumPy's own functions, the caller must not write to it during the call.
        length => unsafe { std::slice::from_raw_parts(buffer.buf_ptr().cast(), length) },
    }
}
