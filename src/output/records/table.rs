//! The columns that a set of files shares, and the way of an input's rows into them.

use bumpalo::Bump;
use hashbrown::HashMap;

use super::form::Form;
use super::losses::{self, Losses, Refusal};
use super::npy::ArrayForm;
use super::rows::Records;
use crate::input::{Column, ColumnRole, Content, Datum, Rows};
use crate::settings::Added;

/// Records with more keys have data for keys.
const MAX_LATE_COLUMNS: usize = 2000;

#[derive(Clone, Debug)]
pub(super) struct Table {
    pub form: Form,
    pub columns: Vec<Column>,
    /// The first input, which has settled all this.
    pub model: String,
    pub has_solutions: bool,
    pub array: Option<ArrayForm>,
    pub metadata: Vec<(String, String)>,
    /// Until then, columns are added, and their types widened.
    pub is_settled: bool,
    first_columns: usize,
}

impl Table {
    /// From an input, without any of its records.
    pub fn new(form: Form, records: Records<'_>) -> Result<Self, Refusal> {
        let (arena, description) = (Bump::new(), &records.source.description);
        let mut columns = Records {
            indices: &[],
            ..records
        }
        .rows(form, &arena)?
        .columns;
        columns.retain(|column| column.role != ColumnRole::Unexpected);
        let has_solutions =
            description.has_solutions || records.plan.add.contains(&Added::Solution);
        Ok(Self {
            form,
            first_columns: columns.len(),
            columns,
            model: records.source.name.to_string(),
            has_solutions,
            array: (form == Form::Npy).then(|| ArrayForm::new(records, has_solutions)),
            metadata: description.tabular.metadata.clone(),
            is_settled: !(form.has_header() && description.tabular.has_late_columns),
        })
    }

    /// For each column of some rows, the table's own. Puzzles go with puzzles, whatever their name.
    pub fn places(&self, columns: &[Column]) -> Vec<Option<usize>> {
        let has_role = |column: &Column| {
            matches!(
                column.role,
                ColumnRole::Puzzle | ColumnRole::Solution | ColumnRole::Added(_)
            )
        };
        let of_roles =
            Vec::from_iter((0..self.columns.len()).filter(|&place| has_role(&self.columns[place])));
        let by_role = |column: &Column| {
            of_roles
                .iter()
                .copied()
                .find(|&place| self.columns[place].role == column.role)
        };
        let taken = Vec::from_iter(columns.iter().filter_map(by_role));
        let free = self
            .columns
            .iter()
            .zip(0..)
            .filter(|(_, place)| !taken.contains(place));
        let by_name: HashMap<_, _> = free.map(|(column, place)| (&column.name, place)).collect();
        columns
            .iter()
            .map(|column| by_role(column).or_else(|| by_name.get(&column.name).copied()))
            .collect()
    }

    /// Makes room for these rows.
    pub fn survey(&mut self, mut rows: Rows<'_>) -> Result<(), Refusal> {
        let mut places = self.places(&rows.columns);
        self.unstore(&mut rows, &places)?;
        for &(own, datum) in &rows.data {
            let column = &rows.columns[own as usize];
            let place = *places[own as usize].get_or_insert_with(|| {
                let mut name = column.name.clone();
                while self.columns.iter().any(|other| other.name == name) {
                    name += "_2";
                }
                self.columns
                    .push(Column::new(name, Content::Unknown, ColumnRole::Other));
                self.columns.len() - 1
            });
            if self.columns.len() > self.first_columns + MAX_LATE_COLUMNS {
                return Err(format!("the records have more than {MAX_LATE_COLUMNS} different fields; .jsonl holds those").into());
            }
            let content = &mut self.columns[place].content;
            if !content.is_stored() {
                content.widen(datum);
            }
        }
        Ok(())
    }

    /// The header in CSV. The field `a` of `m` and a field `m.a` get different names.
    pub fn flat_names(&self) -> Vec<String> {
        let names = self
            .columns
            .iter()
            .flat_map(|column| column.content.flat_names(&column.name));
        let columns =
            Vec::from_iter(names.map(|name| Column::new(name, Content::Text, ColumnRole::Other)));
        Rows::new(&columns, &Bump::new(), false)
            .columns
            .into_iter()
            .map(|column| column.name)
            .collect()
    }

    pub fn settle(&mut self) {
        self.columns
            .sort_by_key(|column| matches!(column.role, ColumnRole::Added(_)));
        self.is_settled = true;
    }

    /// The values of each column.
    pub fn fill<'a>(
        &self,
        mut rows: Rows<'a>,
        losses: &mut Losses,
    ) -> Result<Vec<Vec<Datum<'a>>>, Refusal> {
        let places = self.places(&rows.columns);
        self.unstore(&mut rows, &places)?;
        let mut columns = vec![vec![Datum::Null; rows.len()]; self.columns.len()];
        for row in 0..rows.len() {
            for &(own, datum) in rows
                .row(row)
                .iter()
                .filter(|(_, datum)| *datum != Datum::Null)
            {
                let column = &rows.columns[own as usize];
                match places[own as usize] {
                    Some(place)
                        if std::mem::replace(&mut columns[place][row], datum) == Datum::Null => {}
                    Some(_) => _ = losses.repeated.insert(column.name.clone()),
                    None if column.role == ColumnRole::Unexpected => {
                        _ = losses.unexpected.insert(column.name.clone())
                    }
                    None => {
                        return Err(format!(
                            "its column {:?} is not among those of {}; name the input with the most columns first, or write .jsonl",
                            column.name, self.model
                        ).into());
                    }
                }
            }
        }
        Ok(columns)
    }

    /// Turns values of Arrow types into JSON, where the table's column has no such type.
    #[cfg(feature = "parquet")]
    pub fn unstore(&self, rows: &mut Rows<'_>, places: &[Option<usize>]) -> Result<(), Refusal> {
        for (own, (column, place)) in (0..).zip(rows.columns.iter().zip(places)) {
            let wanted = place
                .filter(|_| self.form.has_header())
                .map(|place| &self.columns[place].content);
            let stored = match (&column.content, wanted) {
                (Content::Stored(stored), Some(Content::Stored(wanted)))
                    if stored.is_like(wanted) =>
                {
                    continue;
                }
                (Content::Stored(stored), Some(Content::Stored(wanted))) if wanted.is_string() => {
                    stored
                }
                (Content::Stored(stored), Some(Content::Stored(_)))
                    if stored.decoded.data_type().is_null() =>
                {
                    stored
                }
                (Content::Text, Some(Content::Stored(wanted))) if wanted.is_text() => continue,
                (_, Some(Content::Stored(_))) => {
                    return Err(format!(
                        "its column {:?} has another type than in {}; name the input with the right type first, or write .jsonl",
                        column.name, self.model
                    )
                    .into());
                }
                (Content::Stored(stored), _) => stored,
                _ => continue,
            };
            if stored.is_string() {
                continue;
            }
            let slots = Vec::from_iter(rows.data.iter_mut().filter(|(column, _)| *column == own));
            let data = Vec::from_iter(slots.iter().map(|(_, datum)| *datum));
            let data = stored
                .as_json(&data, column.holds_grids(), rows.arena)
                .map_err(|error| column.failure(error))?;
            slots
                .into_iter()
                .zip(data)
                .for_each(|(slot, datum)| slot.1 = datum);
        }
        Ok(())
    }

    #[cfg(not(feature = "parquet"))]
    pub fn unstore(&self, _: &mut Rows<'_>, _: &[Option<usize>]) -> Result<(), Refusal> {
        Ok(())
    }

    /// Some keys have a whole schema, in which a reader would miss any column that was added.
    pub fn is_kept(&self, key: &str) -> bool {
        const OF_ARROW: &str = "ARROW:schema";
        const SCHEMAS: [&str; 4] = [
            OF_ARROW,
            "org.apache.spark.sql.parquet.row.metadata",
            "parquet.avro.schema",
            "avro.schema",
        ];
        let are_own = || self.columns.iter().all(|column| column.content.is_stored());
        !SCHEMAS.contains(&key) || (self.form == Form::Parquet && are_own())
    }

    #[cfg(feature = "parquet")]
    pub fn metadata_to_keep(&self) -> std::collections::BTreeMap<String, String> {
        self.metadata
            .iter()
            .filter(|(key, _)| self.is_kept(key))
            .cloned()
            .collect()
    }

    /// What has changed about columns whose values are all there.
    pub fn notes(&self) -> Vec<String> {
        let note = |applies: &dyn Fn(&Column) -> bool, text: &str| {
            let names = self
                .columns
                .iter()
                .filter(|column| applies(column))
                .map(|column| &column.name);
            Some(format!("{text}: {}", losses::columns(names)?))
        };
        let is_csv = matches!(self.form, Form::Csv { .. });
        let is_own = |column: &Column| !matches!(column.role, ColumnRole::Added(_));
        let is_renamed = |column: &Column| matches!(column.role, ColumnRole::Added(added) if added.name() != column.name);
        let is_mixed = |content: &Content| matches!(content, Content::Mixed);
        #[cfg_attr(not(feature = "parquet"), expect(unused_mut))]
        let mut notes = vec![
            note(
                &|column| !self.form.is_bare() && is_renamed(column),
                "a computed column has a number, since its name was taken",
            ),
            note(
                &|column| is_csv && is_own(column) && !column.is_text(),
                "CSV has no types, and no nulls, so these values are text",
            ),
            note(
                &|column| self.form.is_binary() && column.content.has(is_mixed),
                "values that have no one type are text",
            ),
        ];
        #[cfg(feature = "parquet")]
        {
            use arrow_schema::DataType;

            let has = |column: &Column, is_kind| matches!(&column.content, Content::Stored(it) if it.has(is_kind));
            let is_json = self.form == Form::JsonLines;
            let is_dictionary = |it: &DataType| matches!(it, DataType::Dictionary(..));
            notes.extend([
                note(
                    &|it| is_json && has(it, DataType::is_temporal),
                    "JSON has no dates and times, so they are text",
                ),
                note(
                    &|it| (is_csv || is_json) && it.has_base64(),
                    "bytes are in base64",
                ),
                note(
                    &|it| {
                        self.form == Form::Arrow
                            && has(it, is_dictionary)
                            && super::categories::Categories::of_ordered(it).is_none()
                    },
                    "a dictionary's values stand in its place",
                ),
            ]);
        }
        let array_note = self.array.as_ref().and_then(ArrayForm::note);
        let dropped = self
            .metadata
            .iter()
            .filter(|(key, _)| self.form.is_binary() && !self.is_kept(key));
        let dropped =
            dropped.map(|(key, _)| format!("the metadata {key} would not fit it, and is left out"));
        notes
            .into_iter()
            .flatten()
            .chain(array_note)
            .chain(dropped)
            .collect()
    }
}

impl Column {
    /// Then its bytes are text, whatever its type says.
    pub(super) fn holds_grids(&self) -> bool {
        matches!(
            self.role,
            ColumnRole::Puzzle | ColumnRole::Solution | ColumnRole::Cell | ColumnRole::Holder
        )
    }

    fn is_text(&self) -> bool {
        match &self.content {
            #[cfg(feature = "parquet")]
            Content::Stored(stored) => stored.is_text(),
            content => matches!(content, Content::Unknown | Content::Text | Content::Bytes),
        }
    }

    #[cfg(feature = "parquet")]
    fn has_base64(&self) -> bool {
        let has_bytes = |stored: &crate::input::Stored| {
            stored.decoded.extension_type_name().is_none() && stored.has(|it| it.is_binary())
        };
        !self.holds_grids() && matches!(&self.content, Content::Stored(stored) if has_bytes(stored))
    }

    #[cfg(feature = "parquet")]
    pub(super) fn failure(&self, cause: impl std::fmt::Display) -> Refusal {
        format!("the column {:?}: {cause}", self.name).into()
    }
}
