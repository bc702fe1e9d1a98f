//! Arguments that several commands share, and the flags of the table of options.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, ValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, ValueEnum, ValueHint};

use crate::input::Input;
use crate::settings::{Arity, Definition, Given, Job, OPTIONS};
use crate::support::error::{Error, Result};

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum TextOrJson {
    Text,
    Json,
}

#[derive(Args)]
pub(super) struct Paths {
    /// Files, folders, or - for standard input [default: piped standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Paths {
    pub fn are_given(&self) -> bool {
        !self.paths.is_empty()
    }

    /// Without a path, standard input, unless that would wait for someone to type.
    pub fn inputs(&self) -> Result<Vec<Input<'static>>> {
        match &self.paths[..] {
            [] if io::stdin().is_terminal() => Err(Error::invalid(
                "no input: name a file or a folder, or pipe one in",
            )),
            [] => Ok(vec![Input::path(Path::new("-"))]),
            paths => Ok(paths.iter().map(|path| Input::path(path)).collect()),
        }
    }
}

pub(super) fn flags(job: Job) -> impl Iterator<Item = Arg> {
    options(job).map(flag)
}

fn options(job: Job) -> impl Iterator<Item = &'static Definition> {
    (OPTIONS.iter()).filter(move |option| option.is_flag() && option.jobs.contains(&job))
}

fn flag(option: &Definition) -> Arg {
    let arg = Arg::new(option.name)
        .long(option.flag())
        .help(option.help)
        .help_heading(option.heading);
    let Some(placeholder) = option.placeholder else {
        return arg.action(ArgAction::SetTrue);
    };
    let (choices, is_repeatable) = ((option.choices)(), option.arity == Arity::Many);
    let arg = arg
        .value_name(placeholder)
        .action(if is_repeatable {
            ArgAction::Append
        } else {
            ArgAction::Set
        })
        .default_values(option.default.map(|text| text()))
        .allow_negative_numbers(true)
        .value_parser(match choices.is_empty() {
            true => ValueParser::os_string(),
            false => PossibleValuesParser::new(choices).into(),
        });
    match placeholder {
        _ if option.takes_path() => arg.value_hint(ValueHint::AnyPath),
        "SYMBOLS" | "MARK" | "REGEX" => arg.allow_hyphen_values(true),
        "CODE" | "LIST" => arg.value_delimiter(',').hide_possible_values(true),
        _ => arg,
    }
}

/// What a command's [`flags`] were given.
pub(super) fn given(job: Job, matches: &ArgMatches) -> Given {
    let is_given = |name: &&str| matches.value_source(name) == Some(ValueSource::CommandLine);
    let values = |name| {
        matches
            .get_raw(name)
            .into_iter()
            .flatten()
            .map(Into::into)
            .collect()
    };
    let names = options(job).map(|option| option.name).filter(is_given);
    names.map(|name| (name, values(name))).collect()
}
