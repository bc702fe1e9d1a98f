//! The options of every command that reads a corpus.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::args::{GridArgs, one_of};
use crate::engine::Corpus;
use crate::input::{Input, InputFormat, ReadOptions};
use crate::simd::Backend;
use crate::support::error::{Error, Result};

#[derive(Args)]
pub(super) struct CorpusArgs {
    #[command(flatten)]
    grid: GridArgs,
    /// How the input holds its records
    #[arg(long, value_name = "FORMAT", default_value = "auto", value_parser = one_of(InputFormat::ALL, InputFormat::name), help_heading = "Input")]
    input_format: InputFormat,
    /// The puzzles' column: a name, a dotted JSON path or a position from 1
    #[arg(long, help_heading = "Input")]
    column: Option<String>,
    /// In folders, read the files that match instead of the usual data files; repeatable
    #[arg(long, value_name = "PATTERN", help_heading = "Input")]
    glob: Vec<String>,
    /// Accept an input without records
    #[arg(long, help_heading = "Input")]
    allow_empty: bool,
    /// Worker threads; 0, the default, is one for each core
    #[arg(long, value_name = "N", help_heading = "Run")]
    threads: Option<usize>,
    /// scalar, ssse3, avx2, avx512 or neon [default: the fastest that the CPU has]
    #[arg(long, value_name = "NAME", help_heading = "Run")]
    backend: Option<Backend>,
    /// Read files instead of mapping them
    #[arg(long, help_heading = "Run")]
    no_mmap: bool,
}

impl From<CorpusArgs> for Corpus {
    fn from(args: CorpusArgs) -> Self {
        let read = ReadOptions {
            grid: args.grid.into(),
            format: args.input_format,
            column: args.column,
            map_files: !args.no_mmap,
            backend: args.backend.unwrap_or_default(),
            ..ReadOptions::default()
        };
        Self {
            read,
            globs: args.glob,
            allow_empty: args.allow_empty,
            threads: args.threads.unwrap_or(0),
            piece_size: None,
        }
    }
}

/// Without a path, standard input, unless that would wait for someone to type.
pub(super) fn inputs(paths: &[PathBuf]) -> Result<Vec<Input<'static>>> {
    match paths {
        [] if io::stdin().is_terminal() => Err(Error::invalid(
            "no input: name a file or a folder, or pipe one in",
        )),
        [] => Ok(vec![Input::path(Path::new("-"))]),
        _ => Ok(paths.iter().map(|path| Input::path(path)).collect()),
    }
}
