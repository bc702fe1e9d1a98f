//! One value to cells, once an input's shape and symbols are settled.

mod defect;
mod orders;
mod parse;
pub(super) mod tokens;
mod traces;
mod value;
mod wrapped;

pub(crate) use defect::Defect;
pub(super) use defect::{Cause, Snippet, is_spreadsheet_number};
pub(crate) use parse::{Notation, Style};
pub(super) use parse::{Parsed, without_text_guard};
pub(super) use traces::Traces;
pub(super) use value::Value;
pub(crate) use wrapped::Wrapped;
