//! A column of flags that has no role. If many puzzles have several solutions, it may say why.

use super::names;
use super::plan::Plan;
use super::sample::Fields;
use crate::grid::parse_integer;
use crate::input::text::{is_among, trim};
use crate::input::variant::{Names, is_no_rule};
use crate::support::escape::excerpt;

/// More different values than this, or longer ones, are no flags.
const MAX_VALUES: usize = 8;
const MAX_LENGTH: usize = 24;

/// The first such column, with one of its values: `column 3 ("X")`.
pub(super) fn find(fields: &Fields<'_>, plan: &Plan) -> Option<String> {
    let is_free = |field: &usize| {
        !plan.grids().any(|grid| grid.fields.contains(field)) && !plan.rules.applies(*field)
    };
    (0..fields.all.len()).filter(is_free).find_map(|index| {
        let field = &fields.all[index];
        let is_aside = names::is_metadata(&field.name) && !names::may_speak_of_rules(&field.name);
        let texts = field
            .values
            .iter()
            .flatten()
            .map(|text| &**text)
            .filter(|_| !is_aside);
        describe(&fields.place(&(index..index + 1)), texts)
    })
}

/// The same for any texts that stand at one place in each record.
pub(crate) fn describe<'a>(place: &str, texts: impl Iterator<Item = &'a [u8]>) -> Option<String> {
    let mut values = Vec::new();
    for text in texts.map(trim).filter(|text| !text.is_empty()) {
        if !values.contains(&text) {
            (values.len() < MAX_VALUES && text.len() <= MAX_LENGTH).then_some(())?;
            values.push(text);
        }
    }
    let is_flag = |text: &&&[u8]| {
        let is_level =
            str::from_utf8(text).is_ok_and(|text| names::words(text).any(names::is_level));
        let is_number = parse_integer(text).is_some() || !text.iter().any(u8::is_ascii_alphabetic);
        !(is_level || is_number || is_no_rule(text) || is_among("null nan none", text))
    };
    let flag = values.iter().find(is_flag)?;
    let rules = Names::read(flag, true)
        .rules
        .iter()
        .map(|rule| format!(", which may mean {rule}"));
    Some(format!(
        "{place} ({}{})",
        excerpt(flag),
        rules.take(1).collect::<String>()
    ))
}
