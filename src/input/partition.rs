//! Columns that stand in a file's path, as Spark, Hive and DuckDB write them:
//! `puzzles/split=train/level=very%20hard/part-0.parquet`.

use percent_encoding::percent_decode_str;

use super::description::Description;
use super::schema::Leftover;
use super::tabular::Tabular;

const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

pub(super) struct Partition(Vec<(String, Vec<u8>)>);

impl Partition {
    pub fn of(path: &str) -> Self {
        let column = |folder: &str| {
            let (key, value) = folder.split_once('=').filter(|(key, _)| !key.is_empty())?;
            let value = if value == NULL { "" } else { value };
            Some((
                percent_decode_str(key).decode_utf8_lossy().into_owned(),
                percent_decode_str(value).collect(),
            ))
        };
        let folders = path.rsplit(std::path::is_separator).skip(1);
        Self(folders.filter_map(column).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Of several folders with this key, that of the innermost.
    pub fn value(&self, key: &str) -> Option<&[u8]> {
        let found = self.0.iter().find(|(own, _)| own.eq_ignore_ascii_case(key));
        found.map(|(_, value)| &value[..])
    }

    /// Has the columns written with the records, and hands over those that have no role.
    pub fn leave(&self, group_by: Option<&str>, description: &mut Description) {
        for (name, text) in &self.0 {
            let Tabular {
                columns, constants, ..
            } = &mut description.tabular;
            let mut names = (columns.iter().map(|column| &column.name))
                .chain(constants.iter().map(|(name, _)| name));
            if !names.any(|own| own == name) {
                constants.insert(
                    0,
                    (
                        name.clone(),
                        Some(text.clone()).filter(|text| !text.is_empty()),
                    ),
                );
            }
            if !group_by.is_some_and(|key| key.eq_ignore_ascii_case(name)) {
                let checked = [&[][..]; 2];
                let field = Leftover::Field {
                    name,
                    text,
                    checked,
                };
                (description.leftovers).add(field, None, &description.notation);
            }
        }
    }
}
