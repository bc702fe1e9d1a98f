//! Says what a form has changed about columns whose values are all there.

#[cfg(feature = "parquet")]
use arrow_schema::DataType;

#[cfg(feature = "parquet")]
use super::categories::Categories;
use super::form::Form;
use super::losses;
use super::npy::ArrayForm;
use super::table::Table;
use crate::input::{Column, ColumnRole, Content};

type Applies = fn(&Column, Form) -> bool;

const BY_COLUMN: &[(Applies, &str)] = &[
    (
        is_renamed,
        "a computed column has a number, since its name was taken",
    ),
    (
        loses_type,
        "CSV has no types, and no nulls, so these values are text",
    ),
    (is_mixed, "values that have no one type are text"),
    #[cfg(feature = "parquet")]
    (loses_times, "JSON has no dates and times, so they are text"),
    #[cfg(feature = "parquet")]
    (has_base64, "bytes are in base64"),
    #[cfg(feature = "parquet")]
    (loses_dictionary, "a dictionary's values stand in its place"),
];

pub(super) fn notes(table: &Table) -> impl Iterator<Item = String> {
    let by_column = BY_COLUMN.iter().filter_map(|(applies, text)| {
        let columns = table
            .columns
            .iter()
            .filter(|column| applies(column, table.form));
        Some(format!(
            "{text}: {}",
            losses::columns(columns.map(|column| &column.name))?
        ))
    });
    let dropped = (table.metadata.iter())
        .filter(|(key, _)| table.form.is_binary() && !table.is_kept(key))
        .map(|(key, _)| format!("the metadata {key} would not fit it, and is left out"));
    by_column
        .chain(table.array.as_ref().and_then(ArrayForm::note))
        .chain(dropped)
}

fn is_renamed(column: &Column, form: Form) -> bool {
    !form.is_bare()
        && matches!(column.role, ColumnRole::Added(added) if added.name() != column.name)
}

fn loses_type(column: &Column, form: Form) -> bool {
    let is_text = match &column.content {
        #[cfg(feature = "parquet")]
        Content::Stored(stored) => stored.is_text(),
        content => matches!(content, Content::Unknown | Content::Text | Content::Bytes),
    };
    matches!(form, Form::Csv { .. }) && !matches!(column.role, ColumnRole::Added(_)) && !is_text
}

fn is_mixed(column: &Column, form: Form) -> bool {
    form.is_binary()
        && column
            .content
            .has(|content| matches!(content, Content::Mixed))
}

#[cfg(feature = "parquet")]
fn loses_times(column: &Column, form: Form) -> bool {
    form == Form::JsonLines
        && column
            .content
            .stored()
            .is_some_and(|it| it.has(DataType::is_temporal))
}

#[cfg(feature = "parquet")]
fn has_base64(column: &Column, form: Form) -> bool {
    let plain = column
        .content
        .stored()
        .filter(|it| it.decoded.extension_type_name().is_none());
    matches!(form, Form::Csv { .. } | Form::JsonLines)
        && !column.holds_grids()
        && plain.is_some_and(|it| it.has(DataType::is_binary))
}

#[cfg(feature = "parquet")]
fn loses_dictionary(column: &Column, form: Form) -> bool {
    let is_dictionary = |it: &DataType| matches!(it, DataType::Dictionary(..));
    form == Form::Arrow
        && column
            .content
            .stored()
            .is_some_and(|it| it.has(is_dictionary))
        && Categories::of_ordered(column).is_none()
}
