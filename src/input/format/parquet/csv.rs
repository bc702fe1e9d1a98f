//! Writes Parquet rows as CSV, for `--keep` and `--reject`.

use parquet::record::{Field, Row};
use parquet::schema::types::Type;

pub(super) fn header(schema: &Type) -> Vec<u8> {
    join(schema.get_fields().iter().map(|field| field.name().into()))
}

pub(super) fn line(row: &Row) -> Vec<u8> {
    join(row.get_column_iter().map(|(_, field)| match field {
        Field::Null => Vec::new(),
        Field::Str(text) => text.clone().into(),
        Field::Bytes(bytes) => bytes.data().to_vec(),
        other => other.to_string().into(),
    }))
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
