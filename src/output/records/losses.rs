//! What a form cannot hold.

use std::collections::BTreeSet;

/// A table may have thousands of columns.
const MAX_NAMED: usize = 12;

/// What makes a file lose a record or its solution, or be no file of its form.
#[derive(Debug)]
pub(super) struct Refusal {
    /// Within the piece, if it is about one record.
    pub record: Option<usize>,
    pub cause: String,
}

impl Refusal {
    pub fn of_record(index: usize, cause: &str) -> Self {
        Self {
            record: Some(index),
            cause: cause.to_owned(),
        }
    }
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self {
            record: None,
            cause,
        }
    }
}

/// Values that are not in a file as they were in the input.
#[derive(Debug, Default)]
pub(super) struct Losses {
    /// By column.
    pub left_out: BTreeSet<String>,
    /// Those of a second file.
    pub of_partner: BTreeSet<String>,
    pub escaped: BTreeSet<String>,
    pub repeated: BTreeSet<String>,
    pub unexpected: BTreeSet<String>,
    /// Whole messages.
    pub others: BTreeSet<&'static str>,
}

impl Losses {
    pub fn merge(&mut self, mut more: Self) {
        self.left_out.append(&mut more.left_out);
        self.of_partner.append(&mut more.of_partner);
        self.escaped.append(&mut more.escaped);
        self.repeated.append(&mut more.repeated);
        self.unexpected.append(&mut more.unexpected);
        self.others.append(&mut more.others);
    }

    pub fn messages(&self) -> impl Iterator<Item = String> {
        let by_column = [
            (&self.left_out, "it has no place for ", ""),
            (
                &self.of_partner,
                "it has no place for ",
                " of the solutions' file",
            ),
            (
                &self.unexpected,
                "it lacks ",
                ", which the first records do not have; .jsonl holds it",
            ),
            (
                &self.escaped,
                "it has \\xNN for the bytes that are no UTF-8 in ",
                "",
            ),
            (
                &self.repeated,
                "it has only the last value where a record has ",
                " twice",
            ),
        ];
        let by_column = by_column.into_iter().filter_map(|(names, before, after)| {
            Some(format!("{before}{}{after}", columns(names.iter())?))
        });
        by_column.chain(self.others.iter().map(|&message| message.to_owned()))
    }
}

/// `the columns "id", "level"`, unless there is none.
pub(super) fn columns<'a>(names: impl Iterator<Item = &'a String>) -> Option<String> {
    let names = Vec::from_iter(names.map(|name| format!("{name:?}")));
    Some(match &names[..] {
        [] => return None,
        [name] => format!("the column {name}"),
        _ if names.len() <= MAX_NAMED => format!("the columns {}", names.join(", ")),
        _ => format!(
            "the columns {} and {} more",
            names[..MAX_NAMED].join(", "),
            names.len() - MAX_NAMED
        ),
    })
}
