//! The options of a call, read from names and text.

use std::ffi::OsStr;

use crate::settings::{Definition, Given, Job, Plan, Settings};
use crate::support::error::Result;

/// The options of a job.
pub struct Options(pub(super) Settings, pub(super) Given);

impl Options {
    /// The command's defaults, changed by these options in turn. A switch is on if it is named.
    pub fn new<'a>(named: impl IntoIterator<Item = (&'a str, &'a OsStr)>) -> Result<Self> {
        let mut given = Given::new();
        for (name, value) in named {
            given
                .entry(Definition::named(name)?.name)
                .or_default()
                .push(value.into());
        }
        Ok(Self(Settings::of(&given)?, given))
    }

    pub(super) fn plan(&self, job: Job) -> Result<Plan> {
        self.0.clone().resolve(job)
    }

    /// With a result for each record, no records is a result too.
    pub(super) fn plan_for_each(&self, job: Job) -> Result<Plan> {
        let settings = Settings {
            allow_empty: true,
            ..self.0.clone()
        };
        settings.resolve(job)
    }
}
