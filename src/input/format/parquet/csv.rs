//! Writes Parquet rows as CSV, for `--keep` and `--reject`.

use parquet::basic::{ConvertedType, Repetition};
use parquet::record::{Field, Row};
use parquet::schema::types::Type;

/// A struct's fields become columns of their own, with dotted names.
fn is_struct(column: &Type) -> bool {
    let info = column.get_basic_info();
    column.is_group()
        && info.converted_type() == ConvertedType::NONE
        && info.repetition() != Repetition::REPEATED
}

fn names(group: &Type) -> Vec<String> {
    let names_of = |column: &Type| match is_struct(column) {
        true => names(column)
            .iter()
            .map(|inner| format!("{}.{inner}", column.name()))
            .collect(),
        false => vec![column.name().to_owned()],
    };
    group
        .get_fields()
        .iter()
        .flat_map(|column| names_of(column))
        .collect()
}

pub(super) fn header(schema: &Type) -> Vec<u8> {
    join(names(schema).into_iter().map(Into::into))
}

pub(super) fn line(schema: &Type, row: &Row) -> Vec<u8> {
    join(values(schema, row).into_iter())
}

fn values(group: &Type, row: &Row) -> Vec<Vec<u8>> {
    let columns = group.get_fields().iter().zip(row.get_column_iter());
    columns
        .flat_map(|(column, (_, field))| match field {
            Field::Group(inner) if is_struct(column) => values(column, inner),
            _ if is_struct(column) => vec![Vec::new(); names(column).len()],
            Field::Null => vec![Vec::new()],
            Field::Str(text) => vec![text.clone().into()],
            Field::Bytes(bytes) => vec![bytes.data().to_vec()],
            other => vec![text(other).into()],
        })
        .collect()
}

/// The crate's own form of a float has `0E0`, which is no cell.
fn text(field: &Field) -> String {
    match field {
        Field::Float(number) => format!("{number:?}"),
        Field::Double(number) => format!("{number:?}"),
        Field::ListInternal(list) => format!(
            "[{}]",
            list.elements()
                .iter()
                .map(text)
                .collect::<Vec<_>>()
                .join(", ")
        ),
        other => other.to_string(),
    }
}

pub(in crate::input) fn join(fields: impl Iterator<Item = Vec<u8>>) -> Vec<u8> {
    let quoted = |field: Vec<u8>| match field.is_empty()
        || field.iter().any(|byte| b",\"\r\n#".contains(byte))
    {
        true => [
            b"\"",
            &field
                .split(|&byte| byte == b'"')
                .collect::<Vec<_>>()
                .join(&b"\"\""[..])[..],
            b"\"",
        ]
        .concat(),
        false => field,
    };
    let mut line = fields.map(quoted).collect::<Vec<_>>().join(&b',');
    line.push(b'\n');
    line
}
