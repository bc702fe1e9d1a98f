//! Records as rows: their own values, those of their path and of a second file, and computed ones.

use std::borrow::Cow;

use bumpalo::Bump;

use super::form::Form;
use super::losses::Refusal;
use crate::analysis::{NO_CLUES, Results};
use crate::engine::Source;
use crate::finding::Codes;
use crate::input::{
    Column, ColumnRole, Content, Datum, Notation, Raw, Rows, Tabular, json_content,
};
use crate::output::default_symbols::DefaultSymbols;
use crate::settings::{Added, Plan};

/// Some records of one piece.
#[derive(Clone, Copy)]
pub(super) struct Records<'a> {
    pub plan: &'a Plan,
    pub source: &'a Source,
    pub results: &'a Results,
    pub indices: &'a [usize],
}

/// A string's content, or the text of any other value.
#[inline]
pub(super) fn text_of_datum(datum: Datum<'_>) -> Cow<'_, [u8]> {
    match datum {
        Datum::Json(value) => json_content(value),
        other => other.bytes().into(),
    }
}

impl<'a> Records<'a> {
    pub fn tabular(self) -> &'a Tabular {
        &self.source.description.tabular
    }

    pub fn notation(self) -> &'a Notation {
        &self.source.description.notation
    }

    #[inline]
    pub fn is_malformed(self, index: usize) -> bool {
        self.results.verdicts.clues[index] == NO_CLUES
    }

    /// Its bytes, without what a second file has added.
    #[inline]
    pub fn own_bytes(self, index: usize) -> &'a [u8] {
        self.tabular().open(self.results.raw(index)).0
    }

    /// Whether a row is the record's own values and nothing else.
    pub fn have_only_own_values(self) -> bool {
        let tabular = self.tabular();
        self.plan.add.is_empty() && tabular.constants.is_empty() && tabular.partner.is_none()
    }

    /// For a file that has them as their input does: their own values, and the solutions that are
    /// part of that input.
    pub fn own_rows(self, arena: &'a Bump) -> Rows<'a> {
        let tabular = self.tabular();
        let mut rows = Rows::new(&tabular.columns, arena, true);
        let solutions = (tabular.partner.as_ref().filter(|partner| partner.is_own))
            .map(|_| rows.add_column(solution_column()));
        for &index in self.indices {
            self.add_own(index, &mut rows);
            if let Some(column) = solutions {
                rows.push(column, tabular.open(self.results.raw(index)).1.solution);
            }
            rows.end_row();
        }
        rows
    }

    pub fn rows(self, form: Form, arena: &'a Bump) -> Result<Rows<'a>, Refusal> {
        let tabular = self.tabular();
        let mut rows = Rows::new(&tabular.columns, arena, form == Form::JsonLines);
        let solutions = tabular
            .partner
            .as_ref()
            .map(|_| rows.add_column(solution_column()));
        let constants = Vec::from_iter(tabular.constants.iter().map(|(name, value)| {
            let column = rows.add_column(Column::new(name, Content::Text, ColumnRole::Other));
            (column, value.as_deref().map_or(Datum::Null, Datum::Text))
        }));
        let added = Vec::from_iter(
            self.plan
                .add
                .iter()
                .map(|&added| (rows.add_column(column_of(added, form)), added)),
        );
        let mut computer = Computer {
            records: self,
            form,
            arena,
            default_symbols: DefaultSymbols::default(),
            line: Vec::new(),
        };
        rows.data.reserve(self.indices.len() * rows.columns.len());
        for &index in self.indices {
            let start = rows.data.len();
            self.add_own(index, &mut rows);
            if self.notation().restores_zeros && !self.is_malformed(index) {
                self.restore_zeros(&mut rows.data[start..], arena);
            }
            if let Some(column) = solutions {
                let partner = tabular.open(self.results.raw(index)).1;
                if partner.is_over_limit {
                    return Err(Refusal::of_record(
                        index,
                        "its solution has more than 1 MiB",
                    ));
                }
                rows.push(column, partner.solution);
            }
            rows.data.extend(&constants);
            (rows.data).extend(
                added
                    .iter()
                    .map(|&(column, added)| (column, computer.value(added, index))),
            );
            rows.end_row();
        }
        Ok(rows)
    }

    #[inline]
    fn add_own(self, index: usize, rows: &mut Rows<'a>) {
        let record = Raw {
            bytes: self.own_bytes(index),
            is_malformed: self.is_malformed(index),
            cells: self.results.cells.puzzles.get(index),
        };
        self.tabular().tabulator.add(record, rows);
    }

    /// Otherwise the file would need `--restore-zeros` again.
    fn restore_zeros(self, row: &mut [(u32, Datum<'a>)], arena: &'a Bump) {
        let (puzzle, cells) = (&self.tabular().puzzle, self.notation().shape.cell_count());
        let own = row
            .iter_mut()
            .filter(|(column, _)| *puzzle == (*column as usize..*column as usize + 1));
        for (_, datum) in own.filter(|(_, datum)| !matches!(datum, Datum::Stored(_))) {
            let text = text_of_datum(*datum);
            if let Ok(digits) = str::from_utf8(text.trim_ascii())
                && digits.bytes().all(|byte| byte.is_ascii_digit())
            {
                *datum = Datum::Text(arena.alloc_str(&format!("{digits:0>cells$}")).as_bytes());
            }
        }
    }
}

fn solution_column() -> Column {
    Column::new("solution", Content::Text, ColumnRole::Solution)
}

fn column_of(added: Added, form: Form) -> Column {
    let content = match added {
        Added::Clues | Added::Solutions => Content::Integer { least: 0, most: 0 },
        Added::Codes if !matches!(form, Form::Csv { .. }) => Content::List(Content::Text.into()),
        Added::Codes | Added::Solution | Added::Canonical => Content::Text,
        Added::Rating => Content::Float,
    };
    Column::new(added.name(), content, ColumnRole::Added(added))
}

/// Writes out the computed values.
struct Computer<'a> {
    records: Records<'a>,
    form: Form,
    arena: &'a Bump,
    default_symbols: DefaultSymbols,
    line: Vec<u8>,
}

impl<'a> Computer<'a> {
    fn value(&mut self, added: Added, index: usize) -> Datum<'a> {
        self.line.clear();
        match self.write(added, index) {
            Some(datum) => datum(self.arena.alloc_slice_copy(&self.line)),
            None => Datum::Null,
        }
    }

    /// Fills the line, and returns what kind of value that is.
    fn write(&mut self, added: Added, index: usize) -> Option<fn(&'a [u8]) -> Datum<'a>> {
        let (results, line) = (self.records.results, &mut self.line);
        let (codes, digits) = (results.verdicts.codes[index], &mut itoa::Buffer::new());
        match added {
            Added::Clues if self.records.is_malformed(index) => return None,
            Added::Clues => line.extend(digits.format(results.verdicts.clues[index]).bytes()),
            Added::Solutions => match results.counts[index] {
                0 if codes.meets(Codes::MALFORMED | Codes::UNDECIDED) => return None,
                count => line.extend(digits.format(count).bytes()),
            },
            Added::Rating => line.extend(results.difficulties[index]?.rating.to_string().bytes()),
            Added::Codes => {
                let names = Vec::from_iter(
                    (codes & !self.records.plan.ignore.findings)
                        .iter()
                        .map(|code| code.name()),
                );
                if let Form::Csv { .. } = self.form {
                    line.extend(names.join(" ").bytes());
                    return Some(Datum::Text);
                }
                serde_json::to_writer(line, &names).ok()?;
            }
            Added::Solution => {
                let cells = results.solutions.get(index)?;
                self.records
                    .notation()
                    .of_grid(cells)
                    .alphabet
                    .write(cells, line);
                return Some(Datum::Text);
            }
            Added::Canonical => {
                // A variant's key is no canonical form.
                let cells = results
                    .keys
                    .get(index)
                    .filter(|_| results.digests[index].is_none())?;
                self.default_symbols.write(cells, line);
                return Some(Datum::Text);
            }
        }
        Some(Datum::Json)
    }
}
