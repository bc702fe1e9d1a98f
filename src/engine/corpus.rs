//! The inputs of a run, and the way to read each.

use std::path::Path;
use std::sync::Arc;

use crate::input::{self, Input, Notation, Opened, Purpose, ReadOptions, Selection};
use crate::support::error::{Error, Result};

/// How to find and read inputs, and with how many threads.
#[derive(Clone, Debug, Default)]
pub(crate) struct Corpus {
    pub read: ReadOptions,
    pub globs: Vec<String>,
    pub allow_empty: bool,
    /// 0 for all cores.
    pub threads: usize,
    /// Fixes the bytes in a piece, which must never change a result.
    pub piece_size: Option<usize>,
}

impl Corpus {
    /// Checks the options, and replaces folders by their files.
    pub fn list<'a>(
        &self,
        inputs: Vec<Input<'a>>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Input<'a>>> {
        self.read.grid.shape()?;
        Ok(input::expand(
            inputs,
            &Selection::new(&self.globs)?,
            self.allow_empty,
            notes,
        ))
    }
}

/// A second file, with the solutions or answers of an input.
pub(crate) struct Partner<'a> {
    pub input: Input<'a>,
    pub column: Option<String>,
    /// What it is for, given the notation of the first file.
    pub purpose: fn(Arc<Notation>) -> Purpose,
}

/// An input with the way to read it.
pub(crate) struct Task<'a> {
    pub input: Input<'a>,
    pub options: Arc<ReadOptions>,

    pub partner: Option<Partner<'a>>,
}

impl<'a> Task<'a> {
    pub fn all(inputs: Vec<Input<'a>>, options: ReadOptions) -> Vec<Self> {
        let options = Arc::new(options);
        inputs
            .into_iter()
            .map(|input| Self {
                input,
                options: Arc::clone(&options),
                partner: None,
            })
            .collect()
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.input.file().into_iter().chain(
            self.partner
                .as_ref()
                .and_then(|partner| partner.input.file()),
        )
    }

    pub fn refuse_shared_stdin(tasks: &[Self]) -> Result<()> {
        match tasks
            .iter()
            .flat_map(Self::files)
            .filter(|path| path.as_os_str() == "-")
            .count()
        {
            0 | 1 => Ok(()),
            _ => Err(Error::invalid(
                "standard input can be read only once, and is named twice",
            )),
        }
    }

    pub fn open(self) -> Result<Opened<'a>> {
        let opened = input::open(self.input.origin, &self.options)
            .map_err(|error| Error::input(&self.input.name, error))?;
        let Some(Partner {
            input: partner,
            column,
            purpose,
        }) = self.partner
        else {
            return Ok(opened);
        };
        let purpose = purpose(Arc::clone(&opened.description.notation));
        let options = ReadOptions {
            purpose,
            format: Default::default(),
            column,
            solution_column: Default::default(),
            group_by: None,
            ..ReadOptions::clone(&self.options)
        };
        let partners = input::open(partner.origin, &options)
            .map_err(|error| Error::input(&partner.name, error))?;
        Ok(input::pair(opened, partners, partner.name))
    }
}
