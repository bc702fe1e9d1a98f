//! The options of a call, read from names and text.

use std::ffi::OsStr;

use crate::settings::{Job, Plan, Settings};
use crate::support::error::Result;

/// The options of a job.
pub struct Options(pub(super) Settings);

impl Options {
    /// The command's defaults, changed by these options in turn. A switch is on if it is named.
    pub fn new<'a>(named: impl IntoIterator<Item = (&'a str, &'a OsStr)>) -> Result<Self> {
        let mut settings = Settings::new();
        (named.into_iter()).try_for_each(|(name, value)| settings.set(name, value))?;
        Ok(Self(settings))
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
