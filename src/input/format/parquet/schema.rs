//! Settles the Arrow types that a Parquet file's columns are decoded to, and their names.

use std::slice;
use std::sync::Arc;

use arrow_cast::base64::{BASE64_STANDARD, Engine};
use arrow_ipc::convert::try_schema_from_ipc_buffer;
use arrow_schema::extension::EXTENSION_TYPE_NAME_KEY;
use arrow_schema::{DataType, Field, FieldRef, Fields, Schema};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, parquet_to_arrow_schema};
use parquet::basic::{ConvertedType, LogicalType, Repetition, Type as Physical};
use parquet::errors::Result;
use parquet::file::metadata::{FileMetaData, ParquetMetaData};
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor, Type, TypePtr};

use crate::input::format::arrow::decode::{INT96, INTERVAL, UUID};
use crate::input::format::arrow::stored::Stored;
use crate::input::format::arrow::table::Names;

/// The leaves are the file's own, in its order.
pub(super) fn settle(metadata: ParquetMetaData) -> Result<(ArrowReaderMetadata, Names)> {
    let file = metadata.file_metadata();
    let (stored, version, rows) = (file.schema_descr_ptr(), file.version(), file.num_rows());
    let plain = Arc::new(SchemaDescriptor::new(plain(&stored.root_schema_ptr())?));
    let mut leaves = stored.columns().iter();
    let fields: Fields = (parquet_to_arrow_schema(&plain, None)?.fields().iter())
        .map(|field| decoded(field, &mut leaves))
        .collect();

    let names = names(&fields, file);
    let file = FileMetaData::new(version, rows, None, None, plain, None);
    let metadata = ParquetMetaData::new(file, metadata.into_builder().take_row_groups());
    let options = ArrowReaderOptions::new().with_schema(Arc::new(Schema::new(fields)));
    Ok((
        ArrowReaderMetadata::try_new(Arc::new(metadata), options)?,
        names,
    ))
}

fn names(fields: &Fields, file: &FileMetaData) -> Names {
    let (stored, mut names) = (file.schema_descr(), Names::default());
    let pairs = file.key_value_metadata().into_iter().flatten();
    names.metadata = pairs
        .map(|pair| (pair.key.clone(), pair.value.clone().unwrap_or_default()))
        .collect();
    let of_arrow = (names
        .metadata
        .iter()
        .find(|(key, _)| key == ARROW_SCHEMA_META_KEY))
    .and_then(|(_, text)| try_schema_from_ipc_buffer(&BASE64_STANDARD.decode(text).ok()?).ok())
    .filter(|schema| {
        (schema.fields().iter().map(|it| it.name())).eq(fields.iter().map(|it| it.name()))
    });
    let is_declared_by_arrow = of_arrow.is_some();
    // One that cannot be read, as with the Int128 of Polars, can still be copied.
    (names.metadata).retain(|(key, _)| key != ARROW_SCHEMA_META_KEY || !is_declared_by_arrow);
    let declared = of_arrow.or_else(|| parquet_to_arrow_schema(stored, None).ok());
    let declared = declared.as_ref().map_or(fields, Schema::fields);
    for ((own, declared), parquet) in fields
        .iter()
        .zip(declared)
        .zip(stored.root_schema().get_fields())
    {
        let mut column = Stored::new(Arc::clone(own), Arc::clone(declared));
        (column.parquet, column.is_declared_by_arrow) =
            (Some(Arc::clone(parquet)), is_declared_by_arrow);
        names.push_stored(own.name(), column);
    }
    let leaves = std::mem::take(&mut names.leaves)
        .into_iter()
        .zip(stored.columns());
    names.leaves = leaves.map(|(name, leaf)| stored_name(name, leaf)).collect();
    names
}

/// A field of a struct within a list goes by its path, as other tools show it:
/// `messages.list.element.role`.
fn stored_name(name: String, leaf: &ColumnDescPtr) -> String {
    let (path, field) = (leaf.path(), name.rsplit('.').next());
    let end = (path.parts().iter()).rposition(|part| Some(part.as_str()) == field);
    match end {
        Some(end) if !path.string().starts_with(&name) => path.parts()[..=end].join("."),
        _ => name,
    }
}

/// Drops the annotations that get in the way. A string would have to be valid UTF-8, an interval
/// would lose its months, a timestamp of INT96 its range or its nanoseconds, and a map's keys could not be read without its values.
fn plain(stored: &TypePtr) -> Result<TypePtr> {
    let info = stored.get_basic_info();
    let repetition = info.has_repetition().then(|| info.repetition());
    let plain = match **stored {
        Type::GroupType { ref fields, .. } => {
            let converted_type = match info.converted_type() {
                ConvertedType::MAP_KEY_VALUE if repetition == Some(Repetition::REPEATED) => {
                    ConvertedType::NONE
                }
                ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE => ConvertedType::LIST,
                other => other,
            };
            let group = Type::group_type_builder(info.name())
                .with_converted_type(converted_type)
                .with_fields(fields.iter().map(plain).collect::<Result<_>>()?);
            repetition
                .into_iter()
                .fold(group, |group, it| group.with_repetition(it))
                .build()?
        }
        Type::PrimitiveType {
            physical_type,
            type_length,
            ..
        } => {
            // Its pages are those of twelve bytes.
            let (physical_type, type_length) = match physical_type {
                Physical::INT96 => (Physical::FIXED_LEN_BYTE_ARRAY, 12),
                _ => (physical_type, type_length),
            };
            let is_kept = match info.converted_type() {
                _ if stored.get_physical_type() == Physical::INT96 => false,
                ConvertedType::DECIMAL => true,
                ConvertedType::INTERVAL => false,
                _ if matches!(info.logical_type_ref(), Some(LogicalType::_Unknown { .. })) => false,
                _ => physical_type != Physical::BYTE_ARRAY,
            };
            if is_kept {
                return Ok(Arc::clone(stored));
            }
            Type::primitive_type_builder(info.name(), physical_type)
                .with_repetition(info.repetition())
                .with_length(type_length)
                .build()?
        }
    };
    Ok(Arc::new(plain))
}

/// `leaves` are the stored columns from this field's first on.
fn decoded(field: &Field, leaves: &mut slice::Iter<'_, ColumnDescPtr>) -> FieldRef {
    let mut field = field.clone();
    let data_type = match field.data_type().clone() {
        DataType::Struct(fields) => {
            DataType::Struct(fields.iter().map(|field| decoded(field, leaves)).collect())
        }
        DataType::List(item) => DataType::List(decoded(&item, leaves)),
        data_type => {
            let leaf = leaves.next().expect("each leaf field has a column");
            let extension = match (leaf.logical_type_ref(), leaf.converted_type()) {
                (Some(LogicalType::Uuid), _) => Some(UUID),
                (_, ConvertedType::INTERVAL) => Some(INTERVAL),
                _ => (leaf.physical_type() == Physical::INT96).then_some(INT96),
            };
            if let Some(name) = extension {
                field = field.with_metadata([(EXTENSION_TYPE_NAME_KEY, name)]);
            }
            match data_type {
                // Views point into the pages, so no string is copied.
                DataType::Binary => DataType::BinaryView,
                _ => data_type,
            }
        }
    };
    Arc::new(field.with_data_type(data_type))
}
