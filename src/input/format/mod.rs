//! The readers, one file per format.

#[cfg(feature = "parquet")]
mod arrow;
pub(super) mod fields;
pub(super) mod grids;
pub(super) mod json;
pub(super) mod json_document;
pub(super) mod json_lines;
mod json_pattern;
pub(super) mod json_recovery;
pub(super) mod json_syntax;
pub(super) mod lines;
#[cfg(feature = "embed")]
pub(crate) mod memory;
pub(super) mod npy;
pub(super) mod numbers;
pub(super) mod packed;
#[cfg(feature = "parquet")]
pub(super) mod parquet;
pub(super) mod table;
