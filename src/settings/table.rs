//! What an entry in the table of options consists of.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use serde_json::{Map, Value as Json};

use super::{OPTIONS, Settings};
use crate::support::error::{Error, Result};

/// What a command or a Python function does. Each takes its own choice of the options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Job {
    Check,
    /// A check that also writes every record to a file.
    Export,
    /// A check that also deals the records into parts.
    Split,
    /// The checks that concern one record, with a result for each, as Python's `is_valid` gives.
    CheckEach,
    /// `solve` and `rate`.
    Solve,
    Canon,
    Score,
    /// One answer by itself, in Python.
    Grade,
    Bench,
    Generate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arity {
    /// It is on if it is named.
    Switch,
    One,
    /// Each time that it is named adds a value.
    Many,
}

/// One option, as the front ends see it.
pub(crate) struct Definition {
    /// With underscores, as in Python.
    pub name: &'static str,
    pub heading: &'static str,
    pub help: &'static str,
    /// What the help calls the value. It also tells completions and Python's types what it is.
    pub placeholder: Option<&'static str>,
    pub jobs: &'static [Job],
    pub arity: Arity,
    pub choices: fn() -> Vec<&'static str>,
    pub default: Option<fn() -> String>,
    pub(super) set: fn(&mut Settings, &OsStr) -> Result<()>,
    /// What `set` would have to be given, in turn.
    pub(super) texts: fn(&Settings) -> Vec<String>,
}

impl Definition {
    pub fn named(name: &str) -> Result<&'static Self> {
        (OPTIONS.iter().find(|option| option.name == name))
            .ok_or_else(|| Error::invalid(format!("there is no option {name}")))
    }

    /// The name on the command line, without the dashes in front.
    pub fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    pub fn takes_path(&self) -> bool {
        matches!(self.placeholder, Some("FILE" | "PATH"))
    }

    /// Its value as a file of settings has it, unless it is not set.
    fn json(&self, settings: &Settings) -> Option<Json> {
        let is_count = self
            .placeholder
            .is_some_and(|it| it.split('|').next() == Some("N"));
        let value = |text: String| match text.parse::<u64>() {
            Ok(number) if is_count => number.into(),
            _ => text.into(),
        };
        let mut values: Vec<Json> = (self.texts)(settings).into_iter().map(value).collect();
        match self.arity {
            _ if values.is_empty() => None,
            Arity::Switch => Some(true.into()),
            Arity::One => values.pop(),
            Arity::Many => Some(values.into()),
        }
    }
}

/// Values by the name of their option. A switch that is on has one, and one that is off has none.
pub(crate) type Given = BTreeMap<&'static str, Vec<OsString>>;

impl Settings {
    /// Every option at its default.
    pub fn new() -> Self {
        let mut settings = Self::unset();
        for option in OPTIONS {
            if let Some(default) = option.default {
                (option.set)(&mut settings, default().as_ref()).expect("a valid default");
            }
        }
        settings
    }

    pub fn of(given: &Given) -> Result<Self> {
        let mut settings = Self::new();
        for (name, values) in given {
            values
                .iter()
                .try_for_each(|value| settings.set(name, value))?;
        }
        Ok(settings)
    }

    /// The options of a job that are set and decide its results, as a file of settings has them.
    pub fn in_force(&self, job: Job) -> Map<String, Json> {
        let options = OPTIONS
            .iter()
            .filter(|it| it.jobs.contains(&job) && it.decides_results());
        (options.filter_map(|option| Some((option.flag(), option.json(self)?)))).collect()
    }

    /// Gives an option a value, as the command spells it. A switch takes any.
    pub fn set(&mut self, name: &str, value: &OsStr) -> Result<()> {
        let option = Definition::named(name)?;
        (option.set)(self, value)
            .map_err(|error| Error::invalid(format!("--{}: {error}", option.flag())))
    }
}

/// Defines `Settings` and `OPTIONS`. An entry, below its line of help, is
///
/// ```text
/// field [as "name"]: Type [= default] [, "PLACEHOLDER"] => jobs;
/// ```
macro_rules! options {
    ($($heading:literal {$(
        #[doc = $help:literal]
        $field:ident $(as $name:literal)?: $type:ty $(= $default:expr)? $(, $placeholder:literal)? => $jobs:expr;
    )+})+) => {
        /// The value of every option, as it was given.
        #[derive(Clone, Debug)]
        pub(crate) struct Settings {
            $($(#[doc = $help] pub $field: $type,)+)+
        }

        impl Settings {
            pub(super) fn unset() -> Self {
                Self { $($($field: Default::default(),)+)+ }
            }
        }

        pub(crate) const OPTIONS: &[Definition] = &[$($(Definition {
            name: [$($name,)? stringify!($field)][0],
            heading: $heading,
            help: $help.trim_ascii(),
            placeholder: [$(Some($placeholder),)? None][0],
            jobs: $jobs,
            arity: <$type as Field>::ARITY,
            choices: <$type as Field>::choices,
            default: [$(Some((|| $default.to_string()) as fn() -> String),)? None][0],
            set: |settings, text| Field::set(&mut settings.$field, text),
            texts: |settings| Field::texts(&settings.$field),
        },)+)+];
    };
}

pub(super) use options;
