//! `sudokulint.toml`, or `[tool.sudokulint]` in `pyproject.toml`.
//!
//! ```toml
//! strict = true             # for every corpus
//!
//! [[corpus]]
//! paths = ["puzzles/hard"]  # relative to this file
//! rating = "6.5..9.0"
//! ```

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

use super::{Arity, Corpora, Definition, Given, Job, OPTIONS, Plan, Settings};
use crate::support::error::{Error, Result};

const NAME: &str = "sudokulint.toml";
const PYPROJECT: &str = "pyproject.toml";

#[derive(Debug)]
pub(crate) struct SettingsFile {
    path: PathBuf,
    shared: Given,
    corpora: Vec<(Vec<PathBuf>, Given)>,
}

/// What `check` is to do.
pub(crate) enum Checks {
    /// Check the inputs that the caller has.
    One(Box<Plan>),
    All(Box<Corpora>),
}

impl Checks {
    /// Reads a file of settings if the options ask for one. They win over it.
    pub fn new(given: &Given, has_inputs: bool) -> Result<Self> {
        let own = Settings::of(given)?;
        let file = match &own.config {
            _ if own.all && has_inputs => {
                return Err(Error::invalid(
                    "--all takes its paths from the file of settings, so give none",
                ));
            }
            Some(path) => SettingsFile::open(path)?,
            None if own.all => SettingsFile::find()?,
            None => return Ok(Self::One(own.resolve(Job::Check)?.into())),
        };
        let whole = Settings {
            config: Some(file.path.clone()),
            ..file.settings(given)?
        };
        Ok(match has_inputs {
            true => Self::One(whole.resolve(Job::Check)?.into()),
            false => Self::All(
                Corpora {
                    whole,
                    each: file.corpora(given)?,
                }
                .into(),
            ),
        })
    }
}

impl SettingsFile {
    /// The nearest one from the working folder upwards.
    fn find() -> Result<Self> {
        let here = env::current_dir().map_err(|error| Error::input(".", error))?;
        // Relative, so that reports show short paths.
        let mut folder = PathBuf::new();
        for _ in here.ancestors() {
            for path in [NAME, PYPROJECT].map(|name| folder.join(name)) {
                if path.exists()
                    && let Some(file) = Self::read(&path)?
                {
                    return Ok(file);
                }
            }
            folder.push("..");
        }
        Err(Error::invalid(format!(
            "found no {NAME}, and no {PYPROJECT} with [tool.sudokulint], here or in a folder above; --config names one"
        )))
    }

    fn open(path: &Path) -> Result<Self> {
        let lacks_table = || Error::input(&path.to_string_lossy(), "it has no [tool.sudokulint]");
        Self::read(path)?.ok_or_else(lacks_table)
    }

    fn read(path: &Path) -> Result<Option<Self>> {
        let named = |cause: String| Error::input(&path.to_string_lossy(), cause);
        let text = fs::read_to_string(path).map_err(|error| named(error.to_string()))?;
        Self::parse(&text, path).map_err(named)
    }

    /// None for a `pyproject.toml` that has only other tools' settings.
    pub fn parse(text: &str, path: &Path) -> Result<Option<Self>, String> {
        let mut table: Table = text.parse().map_err(|error: toml::de::Error| {
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            let line = 1 + memchr::memchr_iter(b'\n', before).count();
            format!("line {line}: {}", error.message())
        })?;
        if path.ends_with(PYPROJECT) || (!path.ends_with(NAME) && table.contains_key("tool")) {
            match table.get("tool").and_then(|tools| tools.get("sudokulint")) {
                Some(Value::Table(own)) => table = own.clone(),
                Some(_) => return Err("tool.sudokulint must be a table".into()),
                None => return Ok(None),
            }
        }
        let folder = path.parent().unwrap_or(path);
        let corpora = match table.remove("corpus") {
            Some(Value::Array(corpora)) => corpora,
            Some(_) => return Err("write [[corpus]], with two brackets, above each corpus".into()),
            None => Vec::new(),
        };
        let corpus = |(index, corpus): (usize, Value)| {
            read_corpus(corpus, folder).map_err(|cause| format!("corpus {}: {cause}", index + 1))
        };
        Ok(Some(Self {
            path: path.to_owned(),
            shared: read_options(table, folder)?,
            corpora: corpora
                .into_iter()
                .enumerate()
                .map(corpus)
                .collect::<Result<_, _>>()?,
        }))
    }

    /// Those outside any corpus, under those of the command line.
    fn settings(&self, command_line: &Given) -> Result<Settings> {
        let mut given = self.shared.clone();
        given.extend(command_line.clone());
        Settings::of(&given)
    }

    /// Each corpus's paths and plan.
    pub fn corpora(&self, command_line: &Given) -> Result<Vec<(Vec<PathBuf>, Plan)>> {
        if self.corpora.is_empty() {
            return Err(Error::input(
                &self.path.to_string_lossy(),
                "it has no [[corpus]]",
            ));
        }
        let plan = |own: &Given| {
            let mut given = self.shared.clone();
            given.extend(own.clone());
            given.extend(command_line.clone());
            // Any other report is that of all corpora together.
            given.insert("report", own.get("report").cloned().unwrap_or_default());
            let mut settings = Settings::of(&given)?;
            // A level for all is meant for those that are matched.
            if !(settings.duplicates || !settings.against.is_empty() || own.contains_key("match")) {
                settings.match_level = None;
            }
            settings.resolve(Job::Check)
        };
        let corpus = |(index, (paths, own)): (usize, &(Vec<PathBuf>, Given))| {
            let named = |error| {
                Error::input(
                    &self.path.to_string_lossy(),
                    format!("corpus {}: {error}", index + 1),
                )
            };
            Ok((paths.clone(), plan(own).map_err(named)?))
        };
        self.corpora.iter().enumerate().map(corpus).collect()
    }
}

fn read_corpus(corpus: Value, folder: &Path) -> Result<(Vec<PathBuf>, Given), String> {
    let Value::Table(mut table) = corpus else {
        return Err("write [[corpus]] above it".into());
    };
    let paths = table.remove("paths").map(items).unwrap_or_default();
    let options = read_options(table, folder)?;
    let path = |path: &Value| Some(folder.join(path.as_str().filter(|path| !path.is_empty())?));
    let paths: Option<Vec<_>> = paths.iter().map(path).collect();
    let paths = paths.filter(|paths| !paths.is_empty());
    Ok((
        paths.ok_or("it needs its files or folders, as in paths = [\"puzzles\"]")?,
        options,
    ))
}

fn read_options(table: Table, folder: &Path) -> Result<Given, String> {
    let mut given = Given::new();
    for (key, value) in table {
        let option = option_of(&key).ok_or_else(|| unknown(&key))?;
        let texts =
            texts(option, value, folder).map_err(|wanted| format!("{key} takes {wanted}"))?;
        // Also where a corpus or the command line sets it anew.
        for text in &texts {
            (option.set)(&mut Settings::unset(), text)
                .map_err(|error| format!("{key}: {error}"))?;
        }
        given.insert(option.name, texts);
    }
    Ok(given)
}

fn option_of(key: &str) -> Option<&'static Definition> {
    OPTIONS
        .iter()
        .find(|option| option.is_key() && option.flag() == key)
}

fn unknown(key: &str) -> String {
    let spelt = key.trim_matches('-').replace('_', "-").to_ascii_lowercase();
    let advice = match key {
        "paths" => "it belongs below a [[corpus]]".to_owned(),
        "path" => "write paths".to_owned(),
        "format" | "quiet" | "color" => format!("give --{key} on the command line"),
        _ if option_of(&spelt).is_some() => format!("write {spelt}"),
        _ => "the keys are the options of `sudokulint check`".to_owned(),
    };
    format!("the key {key:?} is unknown; {advice}")
}

/// One value may stand for a list of it.
fn items(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        value => vec![value],
    }
}

/// The error is what the option takes instead.
fn texts(option: &Definition, value: Value, folder: &Path) -> Result<Vec<OsString>, &'static str> {
    let text = |value| match value {
        Value::String(path) if option.takes_path() && !path.is_empty() => {
            Ok(folder.join(path).into())
        }
        Value::String(text) => Ok(text.into()),
        _ if option.takes_path() => Err("a path in quotes"),
        Value::Integer(number) => Ok(number.to_string().into()),
        Value::Float(number) => Ok(number.to_string().into()),
        _ => Err("text in quotes, or a number"),
    };
    match (option.arity, value) {
        (Arity::Switch, Value::Boolean(is_on)) => Ok(Vec::from_iter(is_on.then(OsString::new))),
        (Arity::Switch, _) => Err("true or false"),
        (Arity::One, value) => Ok(vec![text(value)?]),
        (Arity::Many, value) => items(value).into_iter().map(text).collect(),
    }
}
