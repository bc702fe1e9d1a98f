//! Small tools that know nothing of grids.

pub(crate) mod bits;
pub(crate) mod csv_rows;
pub(crate) mod error;
pub(crate) mod escape;
pub(crate) mod memo;
pub(crate) mod names;
pub(crate) mod output_file;
pub(crate) mod pool;
pub(crate) mod random;
pub(crate) mod shared_file;
pub(crate) mod spares;
pub(crate) mod spool;
pub(crate) mod threads;
