//! A column of flags that has no role. It may name a variant, or say why many puzzles have several
//! solutions.

use super::judge::{Outcome, is_vacant};
use super::names;
use super::plan::Plan;
use super::sample::Fields;
use crate::grid::parse_integer;
use crate::input::text::{REMARK_STARTS, is_among, trim};
use crate::input::variant::{Names, RuleRole, is_no_rule};
use crate::support::escape::excerpt;

/// More different values than this, or longer ones, are no flags.
const MAX_VALUES: usize = 8;
const MAX_LENGTH: usize = 24;

/// Enters the columns that have no role.
pub(super) fn account(fields: &Fields<'_>, plan: &mut Plan) {
    for (index, field) in fields.all.iter().enumerate() {
        let is_taken = plan.grids().any(|grid| grid.fields.contains(&index));
        let is_aside = names::is_metadata(&field.name) && !names::may_speak_of_rules(&field.name);
        if is_taken || is_aside || plan.rules.applies(index) {
            continue;
        }
        let Some(flags) = Flags::read(field.values.iter().flatten().map(|text| &**text)) else {
            continue;
        };
        // `clues|regions|H` or `clues||H`
        let has_letters = index > 1
            && (plan.rules.field_of(RuleRole::Regions)).map_or_else(
                || (fields.all[index - 1].values.iter().flatten()).all(|text| is_vacant(text)),
                |regions| regions.field == index - 1,
            );
        let place = fields.place(&(index..index + 1));
        flags.suggest(&place, plan);
        // A name says what its column holds: `symmetry` may be `diagonal` too.
        if field.name.is_empty() {
            flags.warn(place, has_letters, plan);
        }
    }
}

/// The same for the last words of the remarks on lines.
pub(crate) fn account_remarks<'a>(
    remarks: impl Iterator<Item = &'a [u8]> + Clone,
    plan: &mut Plan,
) {
    let has_letters = remarks.clone().any(|remark| remark.starts_with(b"||"));
    let is_gap = |byte: &u8| REMARK_STARTS.contains(byte);
    let words = remarks.filter_map(|remark| trim(remark).rsplit(is_gap).next());
    let place = "the end of the lines";
    if let Some(flags) = Flags::read(words) {
        flags.suggest(place, plan);
        flags.warn(place.to_owned(), has_letters, plan);
    }
}

/// The different values, without those that plainly mean no rule. There is at least one.
struct Flags<'a>(Vec<&'a [u8]>);

impl<'a> Flags<'a> {
    fn read(texts: impl Iterator<Item = &'a [u8]>) -> Option<Self> {
        let mut values = Vec::new();
        for text in texts.map(trim).filter(|text| !text.is_empty()) {
            if !values.contains(&text) {
                (values.len() < MAX_VALUES && text.len() <= MAX_LENGTH).then_some(())?;
                values.push(text);
            }
        }
        values.retain(|text| {
            let is_level =
                str::from_utf8(text).is_ok_and(|text| names::words(text).any(names::is_level));
            let is_number =
                parse_integer(text).is_some() || !text.iter().any(u8::is_ascii_alphabetic);
            !(is_level || is_number || is_no_rule(text) || is_among("null nan none", text))
        });
        (!values.is_empty()).then_some(Self(values))
    }

    /// Keeps the first such column for the note, with one of its values: `column 3 ("X")`.
    fn suggest(&self, place: &str, plan: &mut Plan) {
        let rule = Names::read(self.0[0], true).rules.iter().next();
        let meaning = rule.map(|rule| format!(", which may mean {rule}"));
        let (flag, meaning) = (excerpt(self.0[0]), meaning.unwrap_or_default());
        (plan.flags).get_or_insert_with(|| format!("{place} ({flag}{meaning})"));
    }

    /// If all name variants, and not only those that are in force.
    fn warn(&self, place: String, has_letters: bool, plan: &mut Plan) {
        let common = plan.rules.common_at(plan.notation.shape);
        let names = || self.0.iter().map(|flag| Names::read(flag, has_letters));
        if (plan.rules.columns.as_ref()).is_some_and(|columns| columns.detects(RuleRole::Remark))
            && (has_letters || self.0.iter().all(|flag| flag.len() > 1))
            && names().all(|names| names.are_variants())
            && !names().all(|names| names.are_in(&common))
        {
            plan.leftovers.add_field(place, Outcome::Rules);
        }
    }
}
