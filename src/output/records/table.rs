//! The columns that a set of files shares, and the way of an input's rows into them.

use std::mem::replace;

use bumpalo::Bump;
use hashbrown::HashMap;

use super::form::Form;
use super::losses::{Losses, Refusal};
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
    model: String,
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
        for (row, own, datum) in rows.values() {
            let (name, role) = (&rows.columns[own].name, rows.columns[own].role);
            let lost = match places[own] {
                Some(place) if replace(&mut columns[place][row], datum) == Datum::Null => continue,
                Some(_) => &mut losses.repeated,
                None if role == ColumnRole::Unexpected => &mut losses.unexpected,
                None => return Err(self.misfit(name, "is not among those of", "the most columns")),
            };
            lost.insert(name.clone());
        }
        Ok(columns)
    }

    fn misfit(&self, column: &str, problem: &str, better: &str) -> Refusal {
        let model = &self.model;
        format!("its column {column:?} {problem} {model}; name the input with {better} first, or write .jsonl").into()
    }

    /// Turns values of Arrow types into JSON, where the table's column has no such type.
    #[cfg(feature = "parquet")]
    pub fn unstore(&self, rows: &mut Rows<'_>, places: &[Option<usize>]) -> Result<(), Refusal> {
        for (own, (column, place)) in (0..).zip(rows.columns.iter().zip(places)) {
            let place = place.filter(|_| self.form.has_header());
            let wanted = place.and_then(|place| self.columns[place].content.stored());
            let is_text = matches!(column.content, Content::Text);
            let stored = match (column.content.stored(), wanted) {
                (None, None) => continue,
                (None, Some(wanted)) if is_text && wanted.is_text() => continue,
                (Some(stored), Some(wanted)) if stored.is_like(wanted) => continue,
                (Some(stored), None) if stored.is_string() => continue,
                (Some(stored), None) => stored,
                (Some(stored), Some(wanted))
                    if wanted.is_string() || stored.decoded.data_type().is_null() =>
                {
                    stored
                }
                _ => {
                    return Err(self.misfit(
                        &column.name,
                        "has another type than in",
                        "the right type",
                    ));
                }
            };
            let slots = Vec::from_iter(rows.data.iter_mut().filter(|(column, _)| *column == own));
            let data = Vec::from_iter(slots.iter().map(|(_, datum)| *datum));
            let data = stored.as_json(&data, column.holds_grids(), rows.arena);
            for (slot, datum) in slots
                .into_iter()
                .zip(data.map_err(|error| column.failure(error))?)
            {
                slot.1 = datum;
            }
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
}

impl Column {
    /// Then its bytes are text, whatever its type says.
    pub(super) fn holds_grids(&self) -> bool {
        matches!(
            self.role,
            ColumnRole::Puzzle | ColumnRole::Solution | ColumnRole::Cell | ColumnRole::Holder
        )
    }

    #[cfg(feature = "parquet")]
    pub(super) fn failure(&self, cause: impl std::fmt::Display) -> Refusal {
        format!("the column {:?}: {cause}", self.name).into()
    }
}
