//! Reads the records in order, for other threads to check, and hands all else to the judge.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;

use bumpalo::Bump;

use super::element::Element;
use super::walk::{Item, Walk};
use crate::input::batch::BatchSpec;
use crate::input::decoded::Decoded;
use crate::input::limits::MAX_NUMBER_LENGTH;
use crate::input::notation::Value;
use crate::input::piece::{Piece, Pieces};
use crate::input::schema::{Leftover, Plan};

/// The field of what encloses a record.
pub(super) const KEY: &str = "@key";

pub(super) struct XmlReader<'a> {
    walk: Walk<'a>,
    plan: Plan,
    /// The index of each field of the sample.
    fields: HashMap<String, usize>,
    /// An app's resources have its captions in the same elements as its puzzles.
    has_captions: bool,
    /// The lines and the bytes of the pieces so far.
    covered: (u64, u64),
    /// Set once the document has ended. The records before a fault still count.
    end: Option<io::Result<()>>,
}

impl<'a> XmlReader<'a> {
    pub fn new(walk: Walk<'a>, plan: Plan, has_captions: bool) -> Self {
        Self {
            fields: plan.labels.iter().cloned().zip(0..).collect(),
            walk,
            plan,
            has_captions,
            covered: (0, 0),
            end: None,
        }
    }

    fn add(&self, item: Item, piece: &mut Decoded, spec: BatchSpec, arena: &Bump) {
        let (notation, leftovers) = (&self.plan.notation, &mut piece.extent.leftovers);
        let line = Some(self.walk.tokens.line - self.covered.0);
        match item {
            Item::Record { element, line } => {
                self.add_record(&element, line - self.covered.0, piece, spec, arena)
            }
            Item::Other(element) => {
                element.values(&mut element.name().to_owned(), &mut |name, text| {
                    let (text, checked) = (&*text, Default::default());
                    leftovers.add(
                        Leftover::Field {
                            name,
                            text,
                            checked,
                        },
                        line,
                        notation,
                    );
                })
            }
            Item::Aside(text) => {
                let (text, is_row) = (text.trim_ascii().as_bytes(), false);
                leftovers.add(Leftover::Comment { text, is_row }, line, notation);
            }
            Item::Nothing => {}
        }
    }

    fn add_record(
        &self,
        element: &Element,
        line: u64,
        piece: &mut Decoded,
        spec: BatchSpec,
        arena: &Bump,
    ) {
        let (plan, leftovers) = (&self.plan, &mut piece.extent.leftovers);
        let (mut values, mut late) = (vec![None; plan.labels.len()], Vec::new());
        element.values(
            &mut String::new(),
            &mut |name, text| match self.fields.get(name) {
                Some(&field) if values[field].is_none() => values[field] = Some(text),
                _ => late.push((name.to_owned(), text)),
            },
        );
        if let Some(field) = plan.group.filter(|&field| plan.labels[field] == KEY) {
            values[field] = Some(Cow::Owned(self.walk.key().into()));
        }
        let value = |field: usize| values[field].as_deref().map_or(Value::Null, Value::Text);
        let mut record = plan.record(value, arena);
        if self.has_captions && record.puzzle.is_err() && !matches!(record.solution, Some(Ok(_))) {
            let text = value(plan.puzzle.fields.start).text();
            let is_usual_number = text.len() < plan.notation.shape.order();
            // A list has no empty captions, though a resource with a name may be one.
            let is_lost =
                text.is_empty() && element.attributes.is_empty() && element.children.is_empty();
            let is_cells = text.len() > MAX_NUMBER_LENGTH && plan.notation.cell_share(text) > 0.9;
            let title = Leftover::Title {
                text,
                is_usual_number,
            };
            if !(is_lost || is_cells || leftovers.is_record(title, Some(line), &plan.notation)) {
                return;
            }
        }
        let known = (plan.labels.iter().zip(&values).zip(&plan.watches))
            .filter_map(|((name, text), &watch)| Some((name, text.as_ref()?, watch)));
        let late = late
            .iter()
            .map(|(name, text)| (name, text, plan.watch_of_late(name)));
        for (name, text, watch) in known.chain(late) {
            if text.len() >= plan.min_length(watch) {
                plan.judge_value(name, text, &record, Some(line), leftovers);
            }
        }
        let raw = spec.raw.then(|| [&self.walk.raw[..], b"\n"].concat());
        (record.line, record.raw) = (line as u32, raw.as_deref().unwrap_or_default());
        piece.push(record, spec);
    }
}

impl<'a> Pieces<'a> for XmlReader<'a> {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        if let Some(end) = &mut self.end {
            return std::mem::replace(end, Ok(())).map(|()| None);
        }
        let (mut piece, arena) = (Decoded::new(&self.plan.notation), Bump::new());
        let is_full =
            |walk: &Walk<'_>, start: u64| walk.tokens.position - start >= size.max(1) as u64;
        while self.end.is_none()
            && (self.walk.is_in_record() || !is_full(&self.walk, self.covered.1))
        {
            match self.walk.next() {
                Ok(Some(item)) => self.add(item, &mut piece, spec, &arena),
                end => self.end = Some(end.map(drop)),
            }
        }
        let (lines, bytes) = self.covered;
        self.covered = (self.walk.tokens.line, self.walk.tokens.position);
        (piece.extent).cover((self.covered.1 - bytes) as usize, self.covered.0 - lines);
        Ok(Some(Box::new(piece)))
    }
}
