//! Where results go.

pub(crate) mod report;
