//! Records that another language holds in memory: dense arrays, and tables of columns.

mod array;
mod table;
mod value;

pub(crate) use array::open_array;
pub use table::Column;
pub(crate) use table::Table;
pub use value::{Integers, Value, Values};
