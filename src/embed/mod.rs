//! What the Python package needs from the engine.
//!
//! **This is no part of the stable API.** It changes along with `python/`, in any release.
//!
//! Options come as text, under the command's names with underscores. Every job ends with
//! [`Error::Interrupted`](crate::Error::Interrupted) once its [`Caller`] has stopped it.

mod caller;
mod check;
mod classic;
mod generate;
mod grade;
mod options;
mod records;
mod score;
mod source;

pub use crate::input::exchange::Written;
pub use crate::input::memory::{Dense, Frame, Value, Values, has_nested_records, is_role_name};
pub use caller::Caller;
pub use check::{Checked, check, export, split};
pub use classic::{CLASSIC_CELLS, are_valid_classic};
pub use generate::{construct, generate};
pub use grade::{GradedAnswer, Grader};
pub use options::Options;
pub use records::{
    Grids, MALFORMED, UNDECIDED, canonical, code_names, count_solutions, is_valid, judge, rate,
    solve,
};
pub use score::{Graded, score};
pub use source::{Source, settle};

/// A job's result, with the warnings for Python to issue.
pub type Warned<T> = Result<(T, Vec<crate::Warning>), crate::Error>;
