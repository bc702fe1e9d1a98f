//! Makes records of elements, and hands all else to the judge.

use std::borrow::Cow;
use std::collections::HashMap;

use bumpalo::Bump;

use super::element::Element;
use super::walk::{Item, Walk};
use crate::input::batch::BatchSpec;
use crate::input::decoded::Decoded;
use crate::input::limits::MAX_NUMBER_LENGTH;
use crate::input::notation::Value;
use crate::input::schema::{LateFields, Leftover, Plan};
use crate::input::variant::Given;

/// The field of what encloses a record.
pub(super) const KEY: &str = "@key";

pub(super) struct Roles {
    pub plan: Plan,
    /// The index of each field of the sample.
    pub fields: HashMap<String, usize>,
    pub late: LateFields,
    /// An app's resources have its captions in the same elements as its puzzles.
    pub has_captions: bool,
}

/// Fills one piece.
pub(super) struct Filler<'a> {
    pub roles: &'a Roles,
    pub piece: Decoded,
    pub first_line: u64,
    pub spec: BatchSpec,
}

impl Filler<'_> {
    pub fn add(&mut self, item: Item, walk: &Walk<'_>, arena: &Bump) {
        let (notation, leftovers) = (&self.roles.plan.notation, &mut self.piece.extent.leftovers);
        let line = Some(walk.tokens.line - self.first_line);
        match item {
            Item::Record { element, line } => {
                self.add_record(&element, line - self.first_line, walk, arena)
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

    fn add_record(&mut self, element: &Element, line: u64, walk: &Walk<'_>, arena: &Bump) {
        let (plan, leftovers) = (&self.roles.plan, &mut self.piece.extent.leftovers);
        let (mut values, mut late) = (vec![None; plan.labels.len()], Vec::new());
        element.values(
            &mut String::new(),
            &mut |name, text| match self.roles.fields.get(name) {
                Some(&field) if values[field].is_none() => values[field] = Some(text),
                _ => late.push((name.to_owned(), text)),
            },
        );
        if let Some(field) = plan.group.filter(|&field| plan.labels[field] == KEY) {
            values[field] = Some(Cow::Owned(walk.key().into()));
        }
        let value = |field: usize| values[field].as_deref().map_or(Value::Null, Value::Text);
        let rules = late.iter().filter_map(|(name, text)| {
            let role = self.roles.late.get(name, plan).role?;
            Some(Given { role, name, text })
        });
        let mut record = plan.record_with(value, &Vec::from_iter(rules), arena);
        if self.roles.has_captions
            && record.puzzle.is_err()
            && !matches!(record.solution, Some(Ok(_)))
        {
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
            .map(|(name, text)| (name, text, self.roles.late.get(name, plan).watch));
        for (name, text, watch) in known.chain(late) {
            if text.len() >= plan.min_length(watch) {
                plan.judge_value(name, text, &record, Some(line), leftovers);
            }
        }
        let raw = self.spec.raw.then(|| [&walk.raw[..], b"\n"].concat());
        (record.line, record.raw) = (line as u32, raw.as_deref().unwrap_or_default());
        self.piece.push(record, self.spec);
    }
}
