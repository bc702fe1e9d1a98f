//! Options that several commands share.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use crate::grid::{GridOptions, Kind, parse_box};
use crate::support::error::Error;

/// Parses one of an enum's names, and shows them all in the help and in completions.
pub(super) fn one_of<T>(
    values: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T>
where
    T: FromStr<Err = Error> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(values.iter().copied().map(name)).try_map(|text| text.parse::<T>())
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum TextOrJson {
    Text,
    Json,
}

#[derive(Args)]
#[command(next_help_heading = "Grid")]
pub(super) struct GridArgs {
    /// Which units may not hold a symbol twice
    #[arg(long, default_value = "sudoku", value_parser = one_of(Kind::ALL, Kind::name))]
    kind: Kind,
    /// The order: rows, columns and symbols
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Boxes of R rows by C columns [default: the squarest, with R <= C]
    #[arg(long = "box", value_name = "RxC", value_parser = parse_box)]
    box_size: Option<(usize, usize)>,
    /// The symbols, as a string (0123456789ABCDEF) or a range (2..10)
    #[arg(long, allow_hyphen_values = true)]
    symbols: Option<String>,
    /// The mark of a blank cell
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    blank: Option<String>,
}

impl From<GridArgs> for GridOptions {
    fn from(
        GridArgs {
            kind,
            size,
            box_size,
            symbols,
            blank,
        }: GridArgs,
    ) -> Self {
        Self {
            kind,
            size,
            box_size,
            symbols,
            blank,
        }
    }
}
