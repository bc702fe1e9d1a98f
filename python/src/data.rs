//! Holds what `sudokulint._sources` makes of a caller's data, and lends it to the engine.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyList;
use sudokulint::embed::{Dense, Frame, Source};

use crate::arrow::Chunks;
use crate::objects::Objects;

pub enum Data {
    Paths(Vec<PathBuf>),
    Array {
        buffer: PyBuffer<u8>,
        dtype: String,
        dimensions: Vec<u64>,
        is_batch: bool,
    },
    Table(Frame),
    File(PyBackedBytes),
    Splits(Vec<(String, Data)>),
}

impl Data {
    pub fn new(source: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Some(paths) = source.getattr_opt("paths")? {
            return Ok(Self::Paths(paths.extract()?));
        }
        if let Some(content) = source.getattr_opt("content")? {
            return Ok(Self::File(content.extract()?));
        }
        if let Some(splits) = source.getattr_opt("splits")? {
            let splits: Vec<(String, Bound<'_, PyAny>)> = splits.extract()?;
            let splits = splits
                .into_iter()
                .map(|(name, split)| Ok((name, Self::new(&split)?)));
            return splits.collect::<PyResult<_>>().map(Self::Splits);
        }
        if let Some(columns) = source.getattr_opt("columns")? {
            let mut frame = Frame::default();
            for (name, values) in columns.extract::<Vec<(String, Bound<'_, PyAny>)>>()? {
                if let Ok(list) = values.cast::<PyList>() {
                    let objects = Objects::copy(list)?;
                    let rows = objects.count();
                    frame.push(&name, Arc::new(objects), rows);
                } else {
                    let Chunks { field, arrays } = values.cast::<Chunks>()?.get();
                    frame.push_arrow(&name, field, arrays);
                }
            }
            return Ok(Self::Table(frame));
        }
        let (bytes, dtype, dimensions, is_batch): (Bound<'_, PyAny>, _, _, _) =
            source.call_method0("layout")?.extract()?;
        let buffer = PyBuffer::get(&bytes)?;
        if !buffer.is_c_contiguous() {
            return Err(PyValueError::new_err("the array is not contiguous"));
        }
        Ok(Self::Array {
            buffer,
            dtype,
            dimensions,
            is_batch,
        })
    }

    pub fn source(&self) -> Source<'_> {
        match self {
            Self::Paths(paths) => Source::Paths(paths),
            Self::Array {
                buffer,
                dtype,
                dimensions,
                is_batch,
            } => Source::Array(Dense {
                bytes: bytes_of(buffer),
                dtype,
                dimensions,
                is_batch: *is_batch,
            }),
            Self::Table(frame) => Source::Table(frame.clone()),
            Self::File(content) => Source::File(content),
            Self::Splits(splits) => {
                let splits = splits.iter().map(|(name, split)| (&**name, split.source()));
                Source::Splits(splits.collect())
            }
        }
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
