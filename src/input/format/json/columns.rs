//! A record as the members of its object, or the items of its list.

use std::borrow::Cow;

use super::members::{is_container, members, without_last_gap};
use super::selector::Step;
use super::syntax::{Key, Scanner, content};
use super::unfold::Unfolded;
use crate::input::schema::Plan;
use crate::input::tabular::{
    Column, ColumnRole, Content, Datum, Raw, Rows, Storage, Tabular, Tabulator,
};
use crate::input::text::trim;
use crate::support::escape::text_of;

/// The values directly within a sound list or object, each with its name in an object.
pub(crate) fn json_members(container: &[u8]) -> impl Iterator<Item = (Cow<'_, [u8]>, &[u8])> {
    members(container).map(|member| match member.key {
        Key::Name(name) => (content(name), member.value),
        Key::Index(_) => (Cow::default(), member.value),
    })
}

/// A string's content, or any other value's own text.
pub(crate) fn json_content(value: &[u8]) -> Cow<'_, [u8]> {
    match value {
        [b'"', ..] => content(value),
        _ => value.into(),
    }
}

struct Members {
    /// The first step of each column's paths. None is the record itself.
    steps: Vec<Option<Step>>,
    puzzle: (u32, Vec<Step>),
    unfolds: bool,
}

/// `paths` are those of the plan's fields.
pub(super) fn tabular(plan: &Plan, paths: &[Vec<Step>], unfolds: bool) -> Tabular {
    let (mut steps, mut owners) = (Vec::new(), Vec::new());
    for step in paths.iter().map(|path| path.first().cloned()) {
        let index = steps
            .iter()
            .rposition(|known| *known == step)
            .unwrap_or(steps.len());
        steps.extend((index == steps.len()).then_some(step));
        owners.push(index);
    }
    let puzzle = plan.puzzle.fields.start;
    let members = Members {
        steps: steps.clone(),
        puzzle: (owners[puzzle] as u32, paths[puzzle].clone()),
        unfolds,
    };
    let mut tabular = Tabular::new(Storage::Json, &[], plan, members);
    let column = |(index, step): (usize, Option<Step>)| {
        let field = owners.iter().position(|&owner| owner == index);
        // A stray scalar in the sample is a broken record, and no column.
        let role = if step.is_none() {
            ColumnRole::Unexpected
        } else {
            ColumnRole::Other
        };
        let name = match (step, field.and_then(|field| tabular.columns.get(field))) {
            (Some(Step::Name(name)), _) => text_of(&name),
            (_, Some(own)) if own.role != ColumnRole::Other => own.name.clone(),
            (Some(Step::Index(index)), _) => item_name(index),
            (None, _) => "value".to_owned(),
        };
        Column::new(name, Content::Unknown, role)
    };
    let columns = steps.into_iter().enumerate().map(column).collect();
    tabular.regroup(columns, |field| (owners[field], paths[field].len() <= 1));
    tabular
}

fn item_name(index: usize) -> String {
    format!("column_{}", index + 1)
}

impl Members {
    /// The text stands where the puzzle would, so that the other records stay as they are.
    fn add_broken<'a>(&self, text: &'a [u8], rows: &mut Rows<'a>) {
        let (column, path) = &self.puzzle;
        let names = path.iter().skip(1).map_while(|step| match step {
            Step::Name(name) => Some(text_of(name)),
            Step::Index(_) => None,
        });
        let datum = match Vec::from_iter(names) {
            names if names.is_empty() => Datum::Text(text),
            names => {
                let within =
                    |value: serde_json::Value, name: String| serde_json::json!({ name: value });
                let value = names.into_iter().rev().fold(text_of(text).into(), within);
                Datum::Json(rows.arena.alloc_str(&value.to_string()).as_bytes())
            }
        };
        rows.push(*column, datum);
    }
}

impl Tabulator for Members {
    fn add<'a>(&self, record: Raw<'a>, rows: &mut Rows<'a>) {
        let mut value = without_last_gap(trim(record.bytes));
        if record.is_malformed && Scanner::new(value).value() != Ok(value) {
            return self.add_broken(trim(record.bytes), rows);
        } else if self.unfolds && !rows.keeps_boards {
            let unfolded = Unfolded::new(value);
            let lost = unfolded.leftovers().next().map(
                |_| "it has only the grids of the boards; .jsonl holds their cells' other fields",
            );
            (value, rows.lost) = (
                rows.arena.alloc_slice_copy(&unfolded.text),
                lost.or(rows.lost),
            );
        }
        let has_items = matches!(self.puzzle.1.first(), Some(Step::Index(_)));
        if !is_container(value) || (value[0] == b'[' && !has_items) {
            return match self.puzzle.1.is_empty() {
                true => rows.push(self.puzzle.0, Datum::of_json(value)),
                false => self.add_broken(value, rows),
            };
        }
        for (place, member) in members(value).enumerate() {
            // Records mostly have their fields in one order.
            let usual = self.steps.get(place).and_then(Option::as_ref);
            let column = match member.key {
                key if usual.is_some_and(|step| step.matches(key)) => place as u32,
                Key::Name(name) => rows.named(&content(name)),
                Key::Index(index) => (self.steps.iter())
                    .position(|step| *step == Some(Step::Index(index)))
                    .map_or_else(
                        || rows.named(item_name(index).as_bytes()),
                        |column| column as u32,
                    ),
            };
            rows.push(column, Datum::of_json(member.value));
        }
    }
}
