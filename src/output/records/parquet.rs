//! Writes Parquet. A column that comes from Parquet keeps its type there, whatever Arrow makes of it.

use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use arrow_array::RecordBatch;
use arrow_schema::{Field, Schema, SchemaRef};
use arrow_select::concat::concat_batches;
use bytes::Bytes;
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves,
};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ArrowSchemaConverter, encode_arrow_schema};
use parquet::basic::{Compression, ConvertedType, Type as Physical, ZstdLevel};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ColumnChunkMetaData, KeyValue};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor, Type, TypePtr};

use super::categories::Categories;
use super::compressor::Compressor;
use super::table::Table;
use crate::input::{Column, ColumnRole, Content};
use crate::settings::Added;

pub(super) struct ParquetWriter {
    file: SerializedFileWriter<Compressor>,
    factory: ArrowRowGroupWriterFactory,
    schema: SchemaRef,
    /// For each column.
    categories: Arc<[Option<Categories>]>,
    threads: usize,
    /// The row groups that are being compressed, each on a thread of its own.
    under_way: VecDeque<JoinHandle<Result<Vec<Chunk>>>>,
}

enum Chunk {
    OfLibrary(ArrowColumnChunk),
    Own(Bytes, ColumnCloseResult),
}

impl ParquetWriter {
    pub fn new(out: Compressor, table: &Table, schema: Schema, threads: usize) -> io::Result<Self> {
        let open = || {
            let types = table
                .columns
                .iter()
                .zip(schema.fields())
                .map(|(column, field)| stored_type(column, field));
            let root = Arc::new(
                Type::group_type_builder("schema")
                    .with_fields(types.collect::<Result<_>>()?)
                    .build()?,
            );
            let (root, encoded) = (
                map_leaves(&root, with_usual_decimal),
                map_leaves(&root, as_encoded),
            );
            let properties = Arc::new(properties(
                table,
                &schema,
                &SchemaDescriptor::new(Arc::clone(&root)),
            )?);
            let (schema, stand_in) = (
                Arc::new(schema),
                SerializedFileWriter::new(io::sink(), encoded, Arc::clone(&properties))?,
            );
            Ok(Self {
                factory: ArrowRowGroupWriterFactory::try_new(&stand_in, Arc::clone(&schema))?,
                file: SerializedFileWriter::new(out, root, properties)?,
                schema,
                categories: table.columns.iter().map(Categories::of).collect(),
                threads,
                under_way: VecDeque::new(),
            })
        };
        // The crate panics on a type that Parquet lacks, such as a union.
        let lacks_type = |_| {
            Err(ParquetError::NYI(
                "the type of a column; .arrow holds any".into(),
            ))
        };
        catch_unwind(AssertUnwindSafe(open))
            .unwrap_or_else(lacks_type)
            .map_err(failure)
    }

    /// The batches make one row group.
    pub fn write(&mut self, batches: Vec<RecordBatch>) -> io::Result<()> {
        self.wait(self.threads - 1).map_err(failure)?;
        let index = self.file.flushed_row_groups().len() + self.under_way.len();
        let writers = self.factory.create_column_writers(index).map_err(failure)?;
        let (schema, categories) = (Arc::clone(&self.schema), Arc::clone(&self.categories));
        let leaves = self.file.schema_descr().columns().to_vec();
        let encode = move || {
            encode(
                &schema,
                batches,
                &categories,
                writers.into_iter().zip(leaves),
            )
        };
        self.under_way
            .push_back(thread::Builder::new().spawn(encode)?);
        if self.threads == 1 {
            self.wait(0).map_err(failure)?;
        }
        Ok(())
    }

    /// Writes row groups until at most so many are under way.
    fn wait(&mut self, most: usize) -> Result<()> {
        while self.under_way.len() > most
            && let Some(thread) = self.under_way.pop_front()
        {
            let chunks = (thread.join())
                .map_err(|_| ParquetError::General("a column cannot be encoded".into()))??;
            let mut group = self.file.next_row_group()?;
            for chunk in chunks {
                match chunk {
                    Chunk::OfLibrary(chunk) => chunk.append_to_row_group(&mut group)?,
                    Chunk::Own(bytes, close) => group.append_column(&bytes, close)?,
                }
            }
            group.close()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Compressor> {
        self.wait(0)
            .and_then(|()| self.file.into_inner())
            .map_err(failure)
    }
}

/// The system's own error, if it is one.
fn failure(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |own| *own),
        other => io::Error::other(other),
    }
}

fn encode(
    schema: &SchemaRef,
    batches: Vec<RecordBatch>,
    categories: &[Option<Categories>],
    mut leaves: impl Iterator<Item = (ArrowColumnWriter, ColumnDescPtr)>,
) -> Result<Vec<Chunk>> {
    let (batch, mut chunks) = (concat_batches(schema, &batches)?, Vec::new());
    drop(batches);
    for ((field, array), categories) in schema.fields().iter().zip(batch.columns()).zip(categories)
    {
        for (values, (mut writer, leaf)) in compute_leaves(field, array)?.iter().zip(&mut leaves) {
            if let Some(categories) = categories {
                let (bytes, close) = categories.clone().chunk(array, leaf, zstd_level())?;
                chunks.push(Chunk::Own(bytes, close));
                continue;
            }
            writer.write(values)?;
            let mut chunk = writer.close()?;
            if leaf.physical_type() == Physical::INT96 {
                chunk.close_mut().metadata = relabelled(&chunk.close().metadata, leaf)?;
            }
            chunks.push(Chunk::OfLibrary(chunk));
        }
    }
    Ok(chunks)
}

fn zstd_level() -> ZstdLevel {
    ZstdLevel::try_new(1).expect("zstd has that level")
}

fn stored_type(column: &Column, field: &Field) -> Result<TypePtr> {
    if let Content::Stored(stored) = &column.content
        && let Some(own) = &stored.parquet
    {
        return Ok(Arc::clone(own));
    }
    let converted = ArrowSchemaConverter::new().convert(&Schema::new([Arc::new(field.clone())]))?;
    Ok(Arc::clone(&converted.root_schema().get_fields()[0]))
}

fn properties(
    table: &Table,
    schema: &Schema,
    stored: &SchemaDescriptor,
) -> Result<WriterProperties> {
    let metadata = table.metadata_to_keep();
    let mut pairs = Vec::from_iter(
        metadata
            .iter()
            .map(|(key, value)| KeyValue::new(key.clone(), value.clone())),
    );
    let declared = |column: &Column| match &column.content {
        Content::Stored(stored) if stored.is_declared_by_arrow => {
            Some(Field::clone(&stored.declared).with_name(&column.name))
        }
        _ => None,
    };
    if table
        .columns
        .iter()
        .any(|column| declared(column).is_some())
    {
        let fields = table.columns.iter().zip(schema.fields());
        let fields = Vec::from_iter(
            fields.map(|(column, own)| declared(column).unwrap_or_else(|| Field::clone(own))),
        );
        let text = encode_arrow_schema(&Schema::new(fields).with_metadata(metadata));
        pairs.push(KeyValue::new(ARROW_SCHEMA_META_KEY.into(), text));
    }
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(zstd_level()))
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
        .set_key_value_metadata(Some(pairs));
    for (index, leaf) in stored.columns().iter().enumerate() {
        let role = table.columns[stored.get_column_root_idx(index)].role;
        let has_grids = matches!(
            role,
            ColumnRole::Puzzle
                | ColumnRole::Solution
                | ColumnRole::Added(Added::Solution | Added::Canonical)
        );
        // Grids hardly repeat, and nobody filters by their range.
        if (has_grids && leaf.physical_type() == Physical::BYTE_ARRAY)
            || leaf.physical_type() == Physical::INT96
        {
            properties = (properties.set_column_dictionary_enabled(leaf.path().clone(), false))
                .set_column_statistics_enabled(leaf.path().clone(), EnabledStatistics::None);
        }
    }
    Ok(properties.build())
}

/// `bytes` gives the length of a leaf that is to be stored as so many.
fn map_leaves(own: &Type, bytes: fn(&Type) -> Option<i32>) -> TypePtr {
    let mut changed = own.clone();
    match &mut changed {
        Type::GroupType { fields, .. } => fields
            .iter_mut()
            .for_each(|field| *field = map_leaves(field, bytes)),
        Type::PrimitiveType {
            physical_type,
            type_length,
            ..
        } => {
            if let Some(length) = bytes(own) {
                (*physical_type, *type_length) = (Physical::FIXED_LEN_BYTE_ARRAY, length);
            }
        }
    }
    Arc::new(changed)
}

/// The crate writes a wide decimal only in the fewest bytes that hold it.
fn with_usual_decimal(leaf: &Type) -> Option<i32> {
    let is_wide = matches!(
        leaf.get_physical_type(),
        Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY
    );
    let is_decimal = leaf.get_basic_info().converted_type() == ConvertedType::DECIMAL;
    (is_wide && is_decimal).then(|| {
        ((f64::from(leaf.get_precision()) * std::f64::consts::LOG2_10 + 1.0) / 8.0).ceil() as i32
    })
}

/// The crate writes no INT96, whose pages are those of twelve bytes.
fn as_encoded(leaf: &Type) -> Option<i32> {
    with_usual_decimal(leaf).or((leaf.get_physical_type() == Physical::INT96).then_some(12))
}

fn relabelled(chunk: &ColumnChunkMetaData, leaf: ColumnDescPtr) -> Result<ColumnChunkMetaData> {
    ColumnChunkMetaData::builder(leaf)
        .set_compression_codec(chunk.compression_codec())
        .set_encodings_mask(*chunk.encodings_mask())
        .set_total_compressed_size(chunk.compressed_size())
        .set_total_uncompressed_size(chunk.uncompressed_size())
        .set_num_values(chunk.num_values())
        .set_data_page_offset(chunk.data_page_offset())
        .build()
}
