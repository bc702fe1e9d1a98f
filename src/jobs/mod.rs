//! Each job joins the engine to its sink. The command, Python and [`Checker`] all come through here.

mod bench;
mod check;
mod checker;
mod generate;
mod records;

pub(crate) use bench::bench;
pub(crate) use check::{Shown, Unpublished, check, check_all};
pub use checker::Checker;
pub(crate) use generate::generate;
pub(crate) use records::{Summary, answer, for_each, score};
