//! Rows as Arrow arrays, for Parquet and Arrow files.

use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::types::{Float64Type, Int64Type, UInt64Type};
use arrow_array::{
    ArrayRef, ArrowPrimitiveType, BinaryArray, BooleanArray, ListArray, NullArray, PrimitiveArray,
    RecordBatch, StructArray,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{Field, Schema};

use super::form::Form;
use super::losses::{Losses, Refusal};
use super::rows::text_of_datum;
use super::table::Table;
use super::text::utf8;
use super::types::{by_field, parse};
use crate::input::{Aim, Column, Content, Datum, json_members};

/// `data` has the values of each column.
pub(super) fn batch(
    table: &Table,
    data: &[Vec<Datum<'_>>],
    losses: &mut Losses,
) -> Result<RecordBatch, Refusal> {
    let column = |(column, data): (&Column, &Vec<_>)| {
        let (field, array) = match &column.content {
            // Its type in the file will be the one that it was decoded from.
            Content::Stored(stored) if table.form == Form::Parquet && stored.parquet.is_some() => {
                stored
                    .array(data)
                    .map(|array| (Field::clone(&stored.decoded), array))
            }
            Content::Stored(stored) if table.form == Form::Parquet => {
                stored.restored(data, Aim::Parquet)
            }
            Content::Stored(stored) => stored.restored(data, Aim::Arrow),
            content => {
                let array = array(content, data, &column.name, losses);
                Ok((Field::new("", array.data_type().clone(), true), array))
            }
        }
        .map_err(|error| column.failure(error))?;
        Ok((
            field
                .with_name(&column.name)
                .with_data_type(array.data_type().clone()),
            array,
        ))
    };
    let (fields, arrays): (Vec<_>, _) = table
        .columns
        .iter()
        .zip(data)
        .map(column)
        .collect::<Result<_, Refusal>>()?;
    RecordBatch::try_new(Schema::new(fields).into(), arrays)
        .map_err(|error| error.to_string().into())
}

pub(super) fn schema(table: &Table) -> Result<Schema, Refusal> {
    let empty = batch(
        table,
        &vec![Vec::new(); table.columns.len()],
        &mut Losses::default(),
    )?;
    Ok(Schema::clone(&empty.schema()))
}

/// The type holds all the values.
fn array(content: &Content, data: &[Datum<'_>], name: &str, losses: &mut Losses) -> ArrayRef {
    let values = || {
        data.iter()
            .map(|&datum| Some(datum).filter(|datum| *datum != Datum::Null))
    };
    let nulls = || Some(NullBuffer::from_iter(values().map(|value| value.is_some())));
    match content {
        Content::Unknown => Arc::new(NullArray::new(data.len())),
        Content::Flag => Arc::new(BooleanArray::from_iter(
            values().map(|flag| Some(flag?.bytes() == b"true")),
        )),
        Content::Integer { most, .. } if i64::try_from(*most).is_err() => {
            numbers::<UInt64Type>(data)
        }
        Content::Integer { .. } => numbers::<Int64Type>(data),
        Content::Float => numbers::<Float64Type>(data),
        Content::Bytes => Arc::new(BinaryArray::from_iter(
            values().map(|value| value.map(text_of_datum)),
        )),
        Content::List(item) => {
            let mut items = Vec::new();
            let offsets = OffsetBuffer::from_lengths(values().map(|list| {
                let (start, members) = (
                    items.len(),
                    list.into_iter().flat_map(|list| json_members(list.bytes())),
                );
                items.extend(members.map(|(_, value)| Datum::of_json(value)));
                items.len() - start
            }));
            let items = array(item, &items, name, losses);
            let item = Field::new_list_field(items.data_type().clone(), true);
            Arc::new(ListArray::new(item.into(), offsets, items, nulls()))
        }
        // Parquet has no struct without fields.
        Content::Object(fields) if !fields.is_empty() => {
            let field = |((key, content), data): (&(String, Content), Vec<_>)| {
                let values = array(content, &data, name, losses);
                (Field::new(key, values.data_type().clone(), true), values)
            };
            let (fields, arrays): (Vec<_>, _) =
                fields.iter().zip(by_field(fields, data)).map(field).unzip();
            Arc::new(StructArray::new(fields.into(), arrays, nulls()))
        }
        Content::Text | Content::Mixed | Content::Object(_) | Content::Stored(_) => {
            let bytes = data.iter().map(|datum| datum.bytes().len()).sum();
            let mut texts = StringBuilder::with_capacity(data.len(), bytes);
            for value in values() {
                match value.map(text_of_datum) {
                    Some(text) => texts.append_value(utf8(&text, name, losses)),
                    None => texts.append_null(),
                }
            }
            Arc::new(texts.finish())
        }
    }
}

fn numbers<T: ArrowPrimitiveType<Native: std::str::FromStr>>(data: &[Datum<'_>]) -> ArrayRef {
    Arc::new(PrimitiveArray::<T>::from_iter(
        data.iter().map(|datum| parse::<T::Native>(datum.bytes())),
    ))
}
