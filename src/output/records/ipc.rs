//! Writes an Arrow IPC file.

use arrow_array::RecordBatch;
use arrow_ipc::writer::{DictionaryHandling, FileWriter, IpcWriteOptions};
use arrow_schema::{ArrowError, Field, Schema};
use arrow_select::concat::concat_batches;

use super::categories::Categories;
use super::compressor::Compressor;
use super::table::Table;

pub(super) struct IpcWriter {
    file: FileWriter<Compressor>,
    /// For each column.
    categories: Vec<Option<Categories>>,
}

impl IpcWriter {
    /// `schema` is that of the batches.
    pub fn new(out: Compressor, table: &Table, schema: &Schema) -> Result<Self, ArrowError> {
        let categories = Vec::from_iter(table.columns.iter().map(Categories::of_ordered));
        let columns = table.columns.iter().zip(schema.fields()).zip(&categories);
        let fields = columns.map(
            |((column, field), categories)| match column.content.stored() {
                Some(stored) if categories.is_some() => {
                    Field::clone(&stored.declared).with_name(field.name())
                }
                _ => Field::clone(field),
            },
        );
        let schema = Schema::new(Vec::from_iter(fields)).with_metadata(table.metadata_to_keep());
        let options =
            IpcWriteOptions::default().with_dictionary_handling(DictionaryHandling::Delta);
        let file = FileWriter::try_new_with_options(out, &schema, options)?;
        Ok(Self { file, categories })
    }

    /// The batches make one of the file's. There is at least one.
    pub fn write(&mut self, batches: &[RecordBatch]) -> Result<(), ArrowError> {
        let (_, mut arrays, _) = concat_batches(batches[0].schema_ref(), batches)?.into_parts();
        let schema = self.file.schema().clone();
        for ((array, field), categories) in arrays
            .iter_mut()
            .zip(schema.fields())
            .zip(&mut self.categories)
        {
            if let Some(categories) = categories {
                *array = categories.array(array, field.data_type())?;
            }
        }
        self.file.write(&RecordBatch::try_new(schema, arrays)?)
    }

    pub fn finish(self) -> Result<Compressor, ArrowError> {
        self.file.into_inner()
    }
}
