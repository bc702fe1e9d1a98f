//! Arrays of strings, which are tables without a header.
//!
//! ```text
//! (N,)                 a grid in each string
//! (N, 2)               a column for each string of a record
//! (N, 81), (N, 2, 81)  a cell in each string, which are joined to a grid
//! (N, 9)               a row in each string, likewise
//! ```

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::element::Element;
use super::layout::{Axes, Layout};
use super::numbers::take_records;
use crate::grid::square_side;
use crate::input::batch::Batch;
use crate::input::limits::{MAX_NUMBER_LENGTH, SAMPLE_RECORDS, no_grids};
use crate::input::notation::tokens::empty_if_missing;
use crate::input::notation::{Notation, Value};
use crate::input::options::ReadOptions;
use crate::input::reader::{Cursor, Reader};
use crate::input::record::Record;
use crate::input::schema::{
    self, Field, Fields, Leftover, Outcome, Plan, is_cut_grid, judge, most,
};
use crate::input::tabular::{Datum, Raw, Rows, Tabulator};
use crate::input::text::character_count;

/// The most strings in a sample, however short they are.
const MAX_SAMPLED: usize = 1 << 18;

/// The characters of `255.0`.
const MAX_CELL_LENGTH: usize = 5;

/// How a record's strings make its fields.
#[derive(Clone, Copy)]
pub(super) struct Joining {
    element: Element,
    pub fields: usize,
    /// The strings in each field.
    parts: usize,
    separator: &'static [u8],
}

impl Joining {
    pub fn new(axes: &Axes, element: Element, sample: &[u8], options: &ReadOptions) -> Self {
        let arena = Bump::new();
        let strings = sample.chunks_exact(element.bytes).take(SAMPLE_RECORDS);
        let lengths: Vec<_> = strings
            .map(|it| character_count(element.text(it, &arena)))
            .collect();
        let joining = |fields, parts, separator| Self {
            element,
            fields,
            parts,
            separator,
        };
        let whole = if axes.may_be_one { &axes.all[..] } else { &[] };
        // Sixteen strings of 16 characters are more likely 4×4 grids than the rows of one.
        let are_rows = |count: usize| {
            (count == 9
                || (count >= 4 && square_side(count).is_none_or(|side| side < 4))
                || options.order() == Some(count))
                && most(&lengths, |&length| length == count)
        };
        match (whole, axes.of_record()) {
            (&[rows], _) | (_, &[rows]) if are_rows(rows) => return joining(1, rows, b"\n"),
            (_, &[2, rows]) if are_rows(rows) => return joining(2, rows, b"\n"),
            _ => {}
        }
        let layouts = [
            Layout::all(axes.of_record(), options),
            Layout::of_grid(whole, options),
        ];
        let of_cells = layouts.into_iter().flatten().find(|layout| {
            layout.channels.is_none()
                && (layout.order >= 4 || options.order().is_some() || axes.all.len() > 2)
                && most(&lengths, |&length| length <= MAX_CELL_LENGTH)
        });
        let separator: &[u8] = if element.width() == 1 { b"" } else { b"," };
        match of_cells {
            Some(layout) => joining(layout.grids, layout.cell_count(), separator),
            None => joining(axes.record_length(), 1, b""),
        }
    }

    pub fn record_bytes(self) -> usize {
        self.fields * self.parts * self.element.bytes
    }

    #[inline]
    fn field<'a>(self, record: &'a [u8], field: usize, arena: &'a Bump) -> &'a [u8] {
        let (element, length) = (self.element, self.parts * self.element.bytes);
        let stored = &record[field * length..][..length];
        if self.separator.is_empty() {
            let text = element.text(stored, arena);
            let is_whole = || text.len() >= self.parts && memchr::memchr2(0, b' ', text).is_none();
            if self.parts == 1 || is_whole() {
                return text;
            }
        }
        let parts = stored.chunks(element.bytes).map(|part| {
            match empty_if_missing(element.text(part, arena)) {
                b"" | b" " => &b"."[..],
                text => text,
            }
        });
        arena.alloc_slice_copy(&parts.collect::<Vec<_>>().join(self.separator))
    }

    pub fn plan(self, sample: &[u8], options: &ReadOptions) -> io::Result<Plan> {
        let arena = &Bump::new();
        let count = SAMPLE_RECORDS.min((MAX_SAMPLED / self.fields).max(1));
        let records = || sample.chunks_exact(self.record_bytes()).take(count);
        let field = |field| Field {
            name: String::new(),
            values: records()
                .map(|record| Some(self.field(record, field, arena).into()))
                .collect(),
        };
        let fields = Fields {
            all: (0..self.fields).map(field).collect(),
            are_columns: true,
        };
        let plan = schema::choose(&fields, options);

        // One column is always taken for grids, though it may hold names or levels.
        let is_grid = |plan: &Plan, record| {
            let value = |field| Value::Text(self.field(record, field, arena));
            plan.record(value, arena).puzzle.is_ok()
        };
        let classic = Notation::classic();
        let is_data = |text: &[u8]| {
            let (name, checked) = ("", [&[][..]; 2]);
            (text.len() > MAX_NUMBER_LENGTH && is_cut_grid(text))
                || judge(
                    Leftover::Field {
                        name,
                        text,
                        checked,
                    },
                    &classic,
                ) == Outcome::Grids
        };
        let has_grids = sample.is_empty()
            || options.order().is_some()
            || plan
                .as_ref()
                .is_ok_and(|plan| records().any(|record| is_grid(plan, record)))
            || (fields
                .all
                .iter()
                .flat_map(|field| field.values.iter().flatten()))
            .any(|text| is_data(text));
        match has_grids {
            true => plan,
            false => Err(no_grids("the array holds strings that are no grids")),
        }
    }
}

impl Tabulator for Joining {
    fn add<'a>(&self, record: Raw<'a>, rows: &mut Rows<'a>) {
        for field in 0..self.fields {
            rows.push(
                field as u32,
                Datum::Text(self.field(record.bytes, field, rows.arena)),
            );
        }
    }
}

pub(super) struct Strings {
    joining: Joining,
    plan: Plan,
    /// The fields without a role whose values are judged, with the length from which they are.
    watched: Vec<(usize, usize)>,
}

impl Strings {
    pub fn new(joining: Joining, plan: Plan) -> Self {
        let lengths = plan.watches.iter().map(|&watch| plan.min_length(watch));
        let watched = lengths
            .enumerate()
            .filter(|&(_, length)| length <= joining.record_bytes());
        Self {
            joining,
            watched: watched.collect(),
            plan,
        }
    }
}

impl Reader for Strings {
    fn notation(&self) -> &Arc<Notation> {
        &self.plan.notation
    }

    fn cut(&self, window: &[u8]) -> usize {
        window.len() - window.len() % self.joining.record_bytes()
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        let (plan, arena, length) = (&self.plan, batch.arena, self.joining.record_bytes());
        for stored in take_records(cursor, length, batch.room())?.chunks(length) {
            let text = |field| self.joining.field(stored, field, arena);
            let record = plan.record(|field| Value::Text(text(field)), arena);
            for &(field, min_length) in &self.watched {
                if let Some(text) = Some(text(field)).filter(|text| text.len() >= min_length) {
                    plan.judge_value(
                        &plan.labels[field],
                        text,
                        &record,
                        None,
                        &mut cursor.leftovers,
                    );
                }
            }
            batch.push(Record {
                raw: stored,
                ..record
            });
        }
        Ok(())
    }
}
