//! How a field leads to grids that stand within it: in prose, or in a list of answers.

use std::sync::Arc;

use bumpalo::Bump;

use crate::input::extract::literal::{is_list, member, parts, value_of};
use crate::input::extract::{Extractor, TextRole, turns};
use crate::input::notation::{Defect, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct Within {
    pub extraction: Option<(Arc<Extractor>, TextRole)>,
    /// The field that has the speakers, where this one has the texts of a chat's turns.
    pub speakers: Option<usize>,
    pub list: Option<List>,
}

/// A field that has several answers to its puzzle.
#[derive(Clone, Debug)]
pub(crate) struct List {
    /// The keys that lead from an item to its answer.
    pub path: Vec<String>,
    /// Whether its items are lists of answers in turn: `[["a", "b"]]`.
    pub is_nested: bool,
    /// A table's lists may be text, which JSON's never are.
    pub may_be_text: bool,
}

impl Within {
    /// Whether the field is its grid, and nothing else.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.extraction.is_none() && self.list.is_none()
    }

    /// What stands for each of the field's grids. There is at least one.
    pub fn values<'a>(
        &self,
        field: usize,
        value: &dyn Fn(usize) -> Value<'a>,
        order: Option<usize>,
        arena: &'a Bump,
    ) -> Vec<Result<Value<'a>, Defect>> {
        let extract = |value| match &self.extraction {
            Some((extractor, role)) => extractor.apply(value, *role, order, arena),
            None => Ok(value),
        };
        let mut whole = value(field);
        if let Some(speakers) = self.speakers {
            let chat = turns::joined(value(speakers).text(), whole.text());
            whole = Value::List(arena.alloc_slice_copy(&chat));
        }
        let list = self.list.as_ref().filter(|list| {
            (list.may_be_text || matches!(whole, Value::List(_))) && is_list(whole.text())
        });
        let Some(List {
            path, is_nested, ..
        }) = list
        else {
            return vec![extract(whole)];
        };
        // A list on the way is one text in parts.
        let step = |item: &'a [u8], key: &String| {
            if is_list(item) {
                Some(item)
            } else {
                member(item, key)
            }
        };
        let answer = |item| match path.iter().try_fold(item, step) {
            Some(chat) if turns::is_chat(chat) => Value::List(chat),
            found => found.map_or(Value::Null, |found| value_of(found, arena)),
        };
        let mut items: Vec<_> = parts(whole.text()).collect();
        if *is_nested {
            let inner = |item| {
                if is_list(item) {
                    parts(item).collect()
                } else {
                    vec![item]
                }
            };
            items = items.into_iter().flat_map(inner).collect();
        }
        let mut answers: Vec<_> = items.into_iter().map(answer).map(extract).collect();
        answers.extend(answers.is_empty().then_some(Err(Defect::Unanswered)));
        answers
    }
}
