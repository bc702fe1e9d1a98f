//! The puzzles of f-puzzles.com, which have a key for each kind of rule.
//!
//! ```text
//! {"size": 9, "grid": [[{"value": 5, "given": true}, {}, ...], ...],
//!  "antiknight": true, "killercage": [{"cells": ["R1C2", "R1C3"], "value": "7"}]}
//! ```

use super::members::{Member, members, name_of};
use crate::input::schema::names;
use crate::input::variant::RuleRole;

pub(super) struct FPuzzle {
    /// The keys of the rules that are not checked. Lines and shapes that are only drawn count too,
    /// since they stand for the setter's own rules.
    pub unchecked: Vec<String>,
}

impl FPuzzle {
    /// None for any other object, and for a puzzle without a variant's rules.
    pub fn read(object: &[u8]) -> Option<Self> {
        let has = |key: &str| members(object).any(|member| name_of(member.key) == key);
        (has("size") && has("grid")).then_some(())?;
        let (mut unchecked, mut has_rules) = (Vec::new(), false);
        for member in members(object) {
            let name = name_of(member.key);
            match names::as_rules(&name) {
                Some(RuleRole::OpenCages | RuleRole::Extras | RuleRole::Switch) => {
                    has_rules |= !matches!(member.value, b"false" | b"[]")
                }
                Some(RuleRole::Cages | RuleRole::Regions) => {}
                _ if is_constraint(&name, member) => unchecked.push(name),
                _ => {}
            }
        }
        (has_rules || !unchecked.is_empty()).then_some(Self { unchecked })
    }

    /// Whether a member gives way to the list of those that are not checked.
    pub fn drops(&self, name: &str) -> bool {
        let has = |key: &str| self.unchecked.iter().any(|own| own == key);
        // Dots are exceptions to that rule.
        has(name) || (name == "nonconsecutive" && (has("difference") || has("ratio")))
    }
}

fn is_constraint(name: &str, member: Member<'_>) -> bool {
    let names_cell = |text: &[u8]| matches!(text, [b'"', b'R', b'0'..=b'9', b'C' | b'0'..=b'9']);
    let has_items = member.value.starts_with(b"[") && members(member.value).next().is_some();
    has_items
        && (name == "negative"
            || (member.value.windows(4).any(names_cell) && !names::is_working(name)))
}
