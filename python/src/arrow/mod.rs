//! Columns from any object with Arrow's PyCapsule interface, without a copy.

mod chunk;
mod ffi;

use pyo3::prelude::*;

use chunk::Chunk;
use ffi::{Array, Schema};

/// A table or a column, held for as long as it is read.
pub struct ArrowData {
    name: String,
    schema: Schema,
    arrays: Vec<Array>,
}

/// A column that is no struct.
pub struct Leaf<'a> {
    /// Dotted if nested.
    pub name: String,
    pub chunks: Vec<Chunk<'a>>,
    /// Set if the chunks are only nulls, in place of a type that is not read.
    pub unreadable_type: Option<String>,
}

impl ArrowData {
    pub fn import(name: String, data: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (schema, arrays) = ffi::import(data)?;
        Ok(Self {
            name,
            schema,
            arrays,
        })
    }

    pub fn leaves(&self) -> Vec<Leaf<'_>> {
        self.leaves_under(&self.schema, self.name.clone(), &[])
    }

    fn leaves_under(&self, schema: &Schema, name: String, path: &[usize]) -> Vec<Leaf<'_>> {
        if schema.format() == "+s" {
            let fields = schema.children().iter().enumerate();
            let leaves = fields.flat_map(|(index, field)| {
                let dot = if name.is_empty() { "" } else { "." };
                let name = format!("{name}{dot}{}", field.name());
                self.leaves_under(field, name, &[path, &[index]].concat())
            });
            return leaves.collect();
        }
        let arrays = self.arrays.iter();
        let chunks: Option<_> = (arrays.clone())
            .map(|array| Chunk::new(&self.schema, array, path))
            .collect();
        vec![Leaf {
            name,
            unreadable_type: (chunks.is_none())
                .then(|| format!("the Arrow format {:?}", schema.format())),
            chunks: chunks
                .unwrap_or_else(|| arrays.map(|array| Chunk::nulls(array.count())).collect()),
        }]
    }
}
