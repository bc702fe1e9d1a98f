//! Canonical forms: one grid that stands for all that it can be turned into. Each kind of form
//! comes with an invariant, a cheap hash that tells most classes apart without it.
//!
//! Forms are stored formats, and invariants are not. Grids must be free of conflicts.

mod label;
mod minlex;
#[cfg(test)]
pub(crate) mod samples;
mod transformation;

pub(crate) use label::Labeller;
pub(crate) use minlex::Minlexer;
pub(crate) use transformation::{Conjugate, Transformation};
