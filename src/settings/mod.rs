//! Every option, defined once.
//!
//! ```text
//! command line, Python ── names and text ──▶ Settings ── resolve ──▶ Plan
//! Checker ─────────────── typed values ────▶
//! ```
//!
//! A new option is one entry in `options.rs`. That gives it a field, a flag with its help and
//! completions, and a Python keyword, whose type the test in `keywords.rs` writes out.

mod checks;
#[cfg(test)]
mod keywords;
mod options;
mod plan;
mod reading;
mod table;
pub(crate) mod values;

pub(crate) use checks::{Computed, Ignored};
pub use checks::{Match, Proof};
pub(crate) use options::{OPTIONS, Settings};
pub(crate) use plan::Plan;
pub use reading::InputFormat;
pub(crate) use reading::{ColumnChoice, Style};
pub(crate) use table::{Arity, Definition, Job};
pub(crate) use values::Size;
