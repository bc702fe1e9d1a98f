//! Every option, defined once.
//!
//! ```text
//! command line, TOML, Python ── names and text ──▶ Settings ── resolve ──▶ Plan
//! Checker ───────────────────── typed values ────▶
//! ```
//!
//! A new option is one entry in `options.rs`. That gives it a field, a flag with its help and
//! completions, a key in `sudokulint.toml` and a Python keyword. The tests in `schema.rs` and
//! `keywords.rs` write out their types.

mod checks;
#[cfg(feature = "cli")]
mod file;
#[cfg(test)]
mod keywords;
mod options;
mod parts;
mod plan;
mod reading;
#[cfg(test)]
mod schema;
mod table;
pub(crate) mod values;

pub(crate) use checks::{Added, Computed, Ignored};
pub use checks::{Match, Proof};
#[cfg(feature = "cli")]
pub(crate) use file::Checks;
#[cfg(all(feature = "cli", fuzzing))]
pub(crate) use file::SettingsFile;
pub(crate) use options::{OPTIONS, Settings};
pub(crate) use parts::{Parts, parse_share};
pub(crate) use plan::{Corpora, PART, Plan};
pub use reading::InputFormat;
pub(crate) use reading::{ColumnChoice, Style};
pub(crate) use table::{Arity, Definition, Given, Job};
pub(crate) use values::Size;
