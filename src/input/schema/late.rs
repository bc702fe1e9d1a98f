//! The fields that the sample did not have, which JSON and XML allow.

use super::names;
use super::plan::{Plan, Watch};
use crate::input::variant::RuleRole;
use crate::support::memo::Memo;

/// What the name of such a field says.
#[derive(Clone, Copy)]
pub(crate) struct LateField {
    pub watch: Watch,
    pub role: Option<RuleRole>,
    pub is_telling: bool,
}

/// Those of one plan. Weighing a name takes far longer than checking a record, so it is done once.
#[derive(Default)]
pub(crate) struct LateFields(Memo<LateField>);

impl LateFields {
    pub fn get(&self, name: &str, plan: &Plan) -> LateField {
        self.0.get(name, || LateField {
            watch: plan.watch_of_late(name),
            role: plan.rules.role_of_late(name),
            is_telling: names::is_telling(name),
        })
    }
}
