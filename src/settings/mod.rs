//! Every option, defined once.

mod reading;
pub(crate) mod values;

pub use reading::InputFormat;
pub(crate) use reading::SolutionColumn;
