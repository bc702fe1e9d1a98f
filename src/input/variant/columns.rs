//! What the options say about the fields of rules.

use super::role::{RuleRole, Trust};
use crate::settings::{ColumnChoice, Settings};

#[derive(Clone, Debug, Default)]
pub(crate) struct RuleColumns {
    regions: ColumnChoice,
    pub cages: ColumnChoice,
    pub sums: ColumnChoice,
    rules: ColumnChoice,
    pub first_index: Option<u8>,
}

impl RuleColumns {
    pub fn new(settings: &Settings) -> Self {
        Self {
            regions: settings.regions_column.clone(),
            cages: settings.cages_column.clone(),
            sums: settings.sums_column.clone(),
            rules: settings.rules_column.clone(),
            first_index: settings.first_index.map(|first| u8::from(first > 0)),
        }
    }

    /// Each option, with the role that it gives.
    pub fn choices(&self) -> [(&'static str, RuleRole, &ColumnChoice); 4] {
        [
            ("--regions-column", RuleRole::Regions, &self.regions),
            ("--cages-column", RuleRole::Cages, &self.cages),
            ("--sums-column", RuleRole::Sums, &self.sums),
            ("--rules-column", RuleRole::Names(Trust::Given), &self.rules),
        ]
    }

    /// Whether no field's content has a say.
    pub fn are_settled(&self) -> bool {
        [&self.regions, &self.cages]
            .iter()
            .all(|choice| **choice == ColumnChoice::Off)
    }

    /// The option that can turn a role off.
    pub fn choice(&self, role: RuleRole) -> &ColumnChoice {
        match role {
            RuleRole::Regions => &self.regions,
            RuleRole::Cages | RuleRole::OpenCages | RuleRole::CageColumns => &self.cages,
            RuleRole::Sums => &self.sums,
            _ => &self.rules,
        }
    }

    /// Whether a field may get this role without an option that names it.
    pub fn detects(&self, role: RuleRole) -> bool {
        match self.choice(role) {
            ColumnChoice::Detect => true,
            ColumnChoice::Named(_) => !(role.is_single() || matches!(role, RuleRole::Names(_))),
            ColumnChoice::Off => false,
        }
    }
}
