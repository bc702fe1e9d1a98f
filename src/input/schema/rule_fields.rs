//! The fields that hold each record's own rules, and the way from their values to the record.

use bumpalo::Bump;
use smallvec::SmallVec;

use super::judge::is_vacant;
use super::names;
use crate::grid::{CommonRules, Flaw, PartKind, RuleSet, Shape};
use crate::input::notation::Notation;
use crate::input::record::Record;
use crate::input::text::{is_prose, trim};
use crate::input::variant::{
    Given, Names, RuleColumns, RuleRole, Trust, assemble, may_be_map, switch_state,
};

#[derive(Clone, Debug)]
pub(crate) struct RuleField {
    pub field: usize,
    pub role: RuleRole,
    pub name: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RuleFields {
    pub all: Vec<RuleField>,
    /// What the rows, columns and indices of cages count from, if the sample tells.
    pub first_index: Option<u8>,
    /// None for an input of solutions or answers, which has no rules of its own.
    pub columns: Option<RuleColumns>,
    pub common: CommonRules,
}

pub(crate) type AllGiven<'a> = SmallVec<[Given<'a>; 4]>;

impl RuleFields {
    pub fn has(&self, field: usize) -> bool {
        self.all.iter().any(|own| own.field == field)
    }

    /// Whether the field is known to hold rules.
    pub fn applies(&self, field: usize) -> bool {
        let is_doubtful = |role| matches!(role, RuleRole::Names(Trust::Doubted) | RuleRole::Remark);
        self.all
            .iter()
            .any(|own| own.field == field && !is_doubtful(own.role))
    }

    pub fn field_of(&self, role: RuleRole) -> Option<&RuleField> {
        self.all.iter().find(|own| own.role == role)
    }

    /// The options under which any part of a table has these fields.
    #[cfg(feature = "embed")]
    pub fn settled<'a>(&self, name: impl Fn(usize) -> &'a str) -> Vec<(&'static str, String)> {
        let option = |role| match role {
            RuleRole::Regions => "regions_column",
            RuleRole::Cages | RuleRole::OpenCages | RuleRole::CageColumns => "cages_column",
            RuleRole::Sums => "sums_column",
            _ => "rules_column",
        };
        let mut settled = Vec::from_iter(
            self.first_index
                .map(|first| ("first_index", first.to_string())),
        );
        for role in [
            RuleRole::Regions,
            RuleRole::Cages,
            RuleRole::Sums,
            RuleRole::Names(Trust::Shown),
        ] {
            let is_in_use =
                |own: &RuleField| own.role != RuleRole::Aside && option(own.role) == option(role);
            // Switches and the like have no option, and are found again in each part.
            match self.field_of(role) {
                Some(own) => settled.push((option(role), name(own.field).to_owned())),
                None if self.all.iter().any(is_in_use) => {}
                None => settled.push((option(role), "none".to_owned())),
            }
        }
        settled
    }

    /// The role of a field that the sample did not have, which JSON and XML allow.
    pub fn role_of_late(&self, name: &str) -> Option<RuleRole> {
        let role = names::as_rules(name)
            .or_else(|| names::may_speak_of_rules(name).then_some(RuleRole::Remark))?;
        let is_taken = role.is_single() && self.field_of(role).is_some();
        (self.columns.as_ref()?.detects(role) && !is_taken).then_some(role)
    }

    /// The values that are not empty, with those of such fields.
    pub fn given<'a>(
        &'a self,
        text: impl Fn(usize) -> &'a [u8],
        late: &[Given<'a>],
    ) -> AllGiven<'a> {
        let own = self.all.iter().map(|own| Given {
            role: own.role,
            name: &own.name,
            text: trim(text(own.field)),
        });
        let mut all: AllGiven<'_> = own
            .chain((late.iter().copied()).filter(|late| bears_out(late.role, late.text)))
            .filter(|given| !is_vacant(given.text))
            .collect();
        // As in the sample, sums without cages may be those of a sandwich.
        if !late.is_empty()
            && self.field_of(RuleRole::Sums).is_none()
            && !all.iter().any(|given| given.role == RuleRole::Cages)
        {
            all.retain(|given| given.role != RuleRole::Sums);
        }
        all
    }

    /// Gives a record these rules, or makes it malformed.
    pub fn apply<'a>(
        &self,
        record: &mut Record<'a>,
        given: &[Given<'_>],
        notation: &Notation,
        arena: &'a Bump,
    ) {
        let add = |rules: &mut RuleSet| self.assemble(rules, given, notation, self.first_index);
        if !given.is_empty() {
            record.add_rules(notation, add, arena);
        }
    }

    pub fn assemble(
        &self,
        rules: &mut RuleSet,
        given: &[Given<'_>],
        notation: &Notation,
        first: Option<u8>,
    ) -> Result<(), Flaw> {
        assemble(
            rules,
            given,
            &notation.alphabet,
            first,
            self.common.regions.is_some(),
        )
    }

    /// The rules of all records, or none where they do not fit. The analysis refuses those.
    pub fn common_at(&self, shape: Shape) -> RuleSet {
        (self.common.at(shape)).unwrap_or_else(|_| RuleSet::new(shape))
    }

    /// Whether the value of a field without a role speaks only of rules that the record is held to.
    pub fn covers(
        &self,
        name: &str,
        text: &[u8],
        record: &Record<'_>,
        notation: &Notation,
    ) -> bool {
        if record.rules.is_empty() && self.common.is_empty() {
            return false;
        }
        let mut rules = RuleSet::new(notation.shape);
        rules.load(record.rules, &self.common_at(notation.shape));
        let names = Names::read(text, false);
        match self.role_of_late(name) {
            // A record that is not checked loses nothing more.
            Some(_) if rules.unchecked().is_some() => true,
            Some(RuleRole::Names(_) | RuleRole::Remark) => {
                (names.are_variants() || is_prose(text)) && names.are_in(&rules)
            }
            Some(RuleRole::Sums) => rules.has(PartKind::Cage),
            role => role.is_some_and(|role| bears_out(role, text)),
        }
    }
}

/// Whether the value of a field that comes after the sample is what its name says. `regions` may be
/// those of a market, and `percent` a share.
fn bears_out(role: RuleRole, text: &[u8]) -> bool {
    match role {
        RuleRole::Regions | RuleRole::Cages => may_be_map(text),
        RuleRole::Switch => switch_state(trim(text)).is_some(),
        _ => true,
    }
}
