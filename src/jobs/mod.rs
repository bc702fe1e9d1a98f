//! Each job joins the engine to its sink. The command, Python and [`Checker`] all come through here.

mod bench;
mod check;
mod checker;
mod for_each;
mod generate;
mod result_lines;
mod score;

use std::ops::ControlFlow;

use crate::engine::Flow;
use crate::support::error::Result;

pub(crate) use bench::bench;
pub(crate) use check::{Shown, Unpublished, check, check_all};
pub use checker::Checker;
pub(crate) use for_each::{Coverage, for_each};
pub(crate) use generate::generate;
pub(crate) use result_lines::result_lines;
pub(crate) use score::score;

fn until_failure(outcome: Result<()>) -> Flow {
    match outcome {
        Ok(()) => ControlFlow::Continue(()),
        failed => ControlFlow::Break(failed),
    }
}
