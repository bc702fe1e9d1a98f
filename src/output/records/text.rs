//! Rows as CSV, and as JSON Lines.

use std::borrow::Cow;

use bumpalo::Bump;

use super::losses::{Losses, Refusal};
use super::rows::{Records, text_of_datum};
use super::table::Table;
use super::types::by_field;
use crate::input::{Column, ColumnRole, Content, Datum, Rows};
use crate::support::csv_rows::Csv;
use crate::support::escape::text_of;

/// Whether each record's bytes are its row already, with its line end.
pub(super) fn are_rows(records: Records<'_>, table: &Table, delimiter: u8) -> bool {
    let (tabular, own) = (records.tabular(), &records.tabular().columns);
    let expected = own
        .iter()
        .filter(|column| column.role != ColumnRole::Unexpected);
    let is_same =
        |(own, other): (&Column, &Column)| own.name == other.name && own.role == other.role;
    let has_same_columns = expected.clone().count() == table.columns.len()
        && own.len() == table.columns.len() + 1
        && expected.zip(&table.columns).all(is_same);
    let is_row = |&index: &usize| match records.results.raw(index) {
        [line @ .., b'\n'] => {
            !records.is_malformed(index) && tabular.tabulator.is_row(line, delimiter)
        }
        _ => false,
    };
    has_same_columns
        && records.have_only_own_values()
        && !records.notation().restores_zeros
        && records.indices.iter().all(is_row)
}

pub(super) fn write_csv<'a>(
    columns: &[Column],
    data: &[Vec<Datum<'a>>],
    csv: Csv,
    arena: &'a Bump,
    out: &mut Vec<u8>,
) -> Result<(), Refusal> {
    let mut flat = Vec::new();
    for (column, data) in columns.iter().zip(data) {
        match &column.content {
            #[cfg(feature = "parquet")]
            Content::Stored(stored) => {
                let texts = stored.as_texts(data, csv.is_as_kept || column.holds_grids(), arena);
                flat.extend(texts.map_err(|error| column.failure(error))?);
            }
            content => flatten(content, data, arena, &mut flat),
        }
    }
    for row in 0..data.first().map_or(0, Vec::len) {
        csv.write_row(flat.iter().map(|texts| texts[row]), out);
    }
    Ok(())
}

/// As [`Content::flat_names`] has the columns.
fn flatten<'a>(
    content: &Content,
    data: &[Datum<'a>],
    arena: &'a Bump,
    flat: &mut Vec<Vec<&'a [u8]>>,
) {
    let text = |&datum| match text_of_datum(datum) {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => &*arena.alloc_slice_copy(&text),
    };
    match content {
        Content::Object(fields) if !fields.is_empty() => {
            for ((_, content), data) in fields.iter().zip(by_field(fields, data)) {
                flatten(content, &data, arena, flat);
            }
        }
        _ => flat.push(data.iter().map(text).collect()),
    }
}

/// Each record has its own fields, in their own order.
pub(super) fn write_json_lines(
    mut rows: Rows<'_>,
    table: &Table,
    out: &mut Vec<u8>,
    losses: &mut Losses,
) -> Result<(), Refusal> {
    let places = table.places(&rows.columns);
    table.unstore(&mut rows, &places)?;
    let key = |(column, place): (&Column, Option<usize>)| {
        // The name of a role may be that of another column here.
        let shared = place.map(|place| &table.columns[place].name);
        let name = shared.filter(|&name| rows.columns.iter().all(|other| other.name != *name));
        format!(
            "{}:",
            serde_json::Value::from(&**name.unwrap_or(&column.name))
        )
    };
    let keys = Vec::from_iter(rows.columns.iter().zip(places).map(key));
    for row in 0..rows.len() {
        out.push(b'{');
        for (place, &(column, datum)) in rows.row(row).iter().enumerate() {
            out.extend((place > 0).then_some(b','));
            out.extend_from_slice(keys[column as usize].as_bytes());
            match datum {
                Datum::Null | Datum::Stored(_) => out.extend_from_slice(b"null"),
                Datum::Json(value) => out.extend_from_slice(value),
                Datum::Text(text) => {
                    let text = utf8(text, &rows.columns[column as usize].name, losses);
                    serde_json::to_writer(&mut *out, &text).expect("memory takes any write");
                }
            }
        }
        out.extend_from_slice(b"}\n");
    }
    Ok(())
}

#[inline]
pub(super) fn utf8<'t>(text: &'t [u8], column: &str, losses: &mut Losses) -> Cow<'t, str> {
    str::from_utf8(text).map_or_else(
        |_| {
            losses.escaped.insert(column.to_owned());
            text_of(text).into()
        },
        Cow::from,
    )
}
