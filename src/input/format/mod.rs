//! The formats, in one table. Each says whether it fits, cuts records and yields their fields.

mod array;
#[cfg(any(feature = "parquet", feature = "sqlite"))]
#[cfg_attr(
    not(feature = "parquet"),
    expect(dead_code, reason = "SQLite has only texts")
)]
pub(super) mod arrow;
mod catalogue;
mod grids;
#[cfg(feature = "parquet")]
mod ipc;
pub(super) mod json;
mod lines;
#[cfg(feature = "embed")]
pub(crate) mod memory;
mod packed;
#[cfg(feature = "parquet")]
mod parquet;
mod preamble;
mod prose_lines;
mod sample;
mod saved_game;
#[cfg(feature = "sqlite")]
mod sqlite;
mod table;
mod text;
mod xml;

use std::io;

use super::limits::refusal;
use super::options::ReadOptions;
use super::piece::Opened;
use super::source::{Content, Signature};
use crate::settings::InputFormat;
use sample::{Reading, Sample};

pub(super) use array::dimensions as npy_dimensions;

/// Known by their first bytes.
type Open = for<'a> fn(Content<'a>, &ReadOptions) -> io::Result<Opened<'a>>;

const BINARY: &[(Signature, InputFormat, Open)] = &[
    (Signature::Npy, InputFormat::Npy, array::open_npy),
    #[cfg(feature = "parquet")]
    (Signature::Parquet, InputFormat::Parquet, parquet::open),
    #[cfg(feature = "parquet")]
    (Signature::Arrow, InputFormat::Arrow, ipc::open),
    #[cfg(feature = "sqlite")]
    (Signature::Sqlite, InputFormat::Sqlite, sqlite::open),
];

/// `None` if the sample is not of this format.
type Detect = fn(&Sample<'_>) -> io::Result<Option<Reading>>;

/// From the most particular to the most general. The first that fits reads the input.
const TEXT: [(InputFormat, Detect); 8] = [
    (InputFormat::Lines, packed::detect),
    (InputFormat::Xml, xml::detect),
    (InputFormat::Json, json::detect_document),
    (InputFormat::Grid, grids::detect),
    (InputFormat::JsonLines, json::detect_lines),
    (InputFormat::Lines, prose_lines::detect),
    (InputFormat::Csv, table::detect),
    (InputFormat::Lines, lines::detect),
];

/// The formats that a build may be without, each with its name and its feature.
const OPTIONAL: &[(Signature, &str, &str)] = &[
    (Signature::Parquet, "Parquet", "parquet"),
    (Signature::Arrow, "Arrow", "parquet"),
    (Signature::Sqlite, "SQLite", "sqlite"),
];

pub(super) fn open<'a>(content: Content<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    let is_allowed = |format| [InputFormat::Auto, format].contains(&options.format);
    let detectors = TEXT
        .iter()
        .filter(|(format, _)| is_allowed(*format))
        .map(|(_, detect)| detect);
    let binary = (BINARY.iter()).find(|(signature, ..)| *signature == content.signature);
    let optional = (OPTIONAL.iter()).find(|(signature, ..)| *signature == content.signature);
    match (binary, optional) {
        (Some(&(_, format, open)), _) if is_allowed(format) => open(content, options),
        (None, Some((_, name, feature))) => Err(refusal(format_args!(
            "this is {name}, and this build lacks the {feature} feature"
        ))),
        (None, None) if detectors.clone().next().is_some() => {
            text::open(content, options, |sample| {
                (detectors.clone())
                    .filter_map(|detect| detect(sample).transpose())
                    .next()
                    .transpose()
            })
        }
        _ => Err(refusal(format_args!(
            "this is not {}, as --input-format says",
            options.format
        ))),
    }
}
