//! Records as rows of named values, for writing them in another form.

use bumpalo::Bump;
use hashbrown::HashMap;

use super::column::{Column, ColumnRole, Content};
use super::datum::Datum;
use crate::support::escape::text_of;

pub(crate) struct Rows<'a> {
    pub arena: &'a Bump,
    pub columns: Vec<Column>,
    /// Each row's values in their own order, with their columns.
    pub data: Vec<(u32, Datum<'a>)>,
    pub ends: Vec<usize>,
    /// Otherwise a board of an app's own making becomes a plain one, which any form's reader takes.
    pub keeps_boards: bool,
    /// Says so if some records had more than their values.
    pub lost: Option<&'static str>,
    known: HashMap<Vec<u8>, u32>,
}

impl<'a> Rows<'a> {
    /// The input's own columns are to come first.
    pub fn new(own: &[Column], arena: &'a Bump, keeps_boards: bool) -> Self {
        let mut rows = Self {
            arena,
            columns: Vec::new(),
            data: Vec::new(),
            ends: Vec::new(),
            keeps_boards,
            lost: None,
            known: HashMap::new(),
        };
        own.iter()
            .for_each(|column| _ = rows.add_column(column.clone()));
        rows
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// If its name is taken, it gets a number: `clues_2`.
    pub fn add_column(&mut self, mut column: Column) -> u32 {
        let (stem, index) = (column.name.clone(), self.columns.len() as u32);
        // SQL does not tell `Clues` from `clues`.
        let is_added = matches!(column.role, ColumnRole::Added(_));
        for number in 2.. {
            let is_taken = is_added
                && self
                    .columns
                    .iter()
                    .any(|other| other.name.eq_ignore_ascii_case(&column.name));
            if !is_taken
                && self
                    .known
                    .try_insert(column.name.clone().into(), index)
                    .is_ok()
            {
                break;
            }
            column.name = format!("{stem}_{number}");
        }
        self.columns.push(column);
        index
    }

    #[inline]
    pub fn push(&mut self, column: u32, datum: Datum<'a>) {
        self.data.push((column, datum));
    }

    pub(in crate::input) fn push_copy(&mut self, column: u32, text: &[u8]) {
        self.push(column, Datum::Text(self.arena.alloc_slice_copy(text)));
    }

    /// The column of a value that a record names.
    pub(in crate::input) fn named(&mut self, name: &[u8]) -> u32 {
        match self.known.get(name) {
            Some(&index) if !matches!(self.columns[index as usize].role, ColumnRole::Added(_)) => {
                index
            }
            Some(_) => self.named(&[name, b"_2"].concat()),
            None => {
                let text = text_of(name);
                let index = self.add_column(Column::new(text, Content::Unknown, ColumnRole::Other));
                *self.known.entry_ref(name).or_insert(index)
            }
        }
    }

    #[inline]
    pub fn end_row(&mut self) {
        self.ends.push(self.data.len());
    }

    /// All but the nulls, each with its row and its column.
    #[inline]
    pub fn values(&self) -> impl Iterator<Item = (usize, usize, Datum<'a>)> {
        let of_row = |row| {
            self.row(row)
                .iter()
                .map(move |&(column, datum)| (row, column as usize, datum))
        };
        (0..self.len())
            .flat_map(of_row)
            .filter(|&(.., datum)| datum != Datum::Null)
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[(u32, Datum<'a>)] {
        &self.data[index.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[index]]
    }
}
