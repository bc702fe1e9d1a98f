//! Settings that agree with each other.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use regex::bytes::Regex;

use super::{Added, ColumnChoice, Computed, Job, Match, Proof, Settings, Size};
use crate::finding::Warning;
use crate::grid::{CommonRules, GridOptions};
use crate::rate::RatingRange;
use crate::support::error::{Error, Result};

/// Stands for a part's name in the `--output` of `split`.
pub(crate) const PART: &str = "{part}";

/// Valid settings for one job, with what follows from them.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    settings: Settings,
    pub job: Job,
    pub grid: GridOptions,
    /// `--extract-pattern`, compiled.
    pub pattern: Option<Regex>,
    /// The level at which records are matched with others, if they are.
    pub matching: Option<Match>,
    /// Whether the caller of `split` wants each record's part, and perhaps no files.
    pub lists_parts: bool,
    /// Lets tests fix the bytes in a piece, which must never change a result.
    pub piece_size: Option<usize>,
}

/// Several corpora for one report.
pub(crate) struct Corpora {
    /// Only what they say of that report counts.
    pub whole: Settings,
    pub each: Vec<(Vec<PathBuf>, Plan)>,
}

impl Deref for Plan {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl Settings {
    /// Refuses options that contradict each other, before any input is touched.
    pub fn resolve(mut self, job: Job) -> Result<Plan> {
        let grid = GridOptions {
            kind: self.kind,
            size: match self.size {
                Some(Size::Order(order)) => Some(order),
                Some(Size::Mixed) | None => None,
            },
            is_mixed: self.size == Some(Size::Mixed),
            restores_zeros: self.restore_zeros,
            box_size: self.box_size,
            symbols: self.symbols.clone(),
            blank: self.blank.clone(),
            has_regions: self.regions.is_some(),
            rules: self.common_rules()?,
        };
        if let Some(shape) = grid.shape()? {
            grid.rules.at(shape)?;
        }
        if grid.is_mixed && grid.has_regions {
            return Err(Error::invalid(
                "--regions is for one order, and does not go with --size mixed",
            ));
        }
        if grid.is_mixed && job == Job::Generate {
            return Err(Error::invalid(
                "--size mixed is for reading; give one order",
            ));
        }
        if grid.is_mixed && grid.restores_zeros {
            return Err(Error::invalid(
                "--restore-zeros does not go with --size mixed, where the number of cells gives the order",
            ));
        }
        self.rating.map(RatingRange::ends).transpose()?;
        let is_matching = self.duplicates || !self.against.is_empty();
        match (job, self.match_level) {
            (Job::Canon, Some(level)) if !level.is_by_form() => {
                return Err(Error::invalid(format!(
                    "--match {level} has no canonical form; give isomorphic or main-class"
                )));
            }
            (Job::Export, Some(level))
                if level.is_by_form() && self.add.contains(&Added::Canonical) => {}
            (Job::Check | Job::Export, Some(_)) if !is_matching => {
                return Err(Error::invalid("--match needs --duplicates or --against"));
            }
            _ => {}
        }
        if is_matching || job == Job::Split {
            self.match_level.get_or_insert_default();
        }
        if self.add.contains(&Added::Canonical) && !grid.rules.is_empty() {
            return Err(Error::invalid(
                "variants have no canonical form; leave that column out",
            ));
        }
        self.settle_fingerprint()?;
        self.settle_records(job)?;
        if matches!(job, Job::Solve | Job::Canon | Job::Score | Job::Split)
            && let Some(code) = self.ignore.findings.iter().next()
        {
            return Err(Error::invalid(format!(
                "--ignore takes only the codes of warnings here, and {code} is a finding"
            )));
        }
        if matches!(job, Job::Solve | Job::Canon | Job::Score) {
            // These check no given solutions, and the answers of `score` take their place.
            let answers = self.prediction_column.clone();
            self.solution_column = answers.map_or(ColumnChoice::Off, ColumnChoice::Named);
        }
        let pattern = self.extract_pattern.as_deref().map(compile).transpose()?;
        self.extract |= pattern.is_some();
        Ok(Plan {
            pattern,
            job,
            grid,
            matching: self.match_level.filter(|_| is_matching),
            lists_parts: false,
            piece_size: None,
            settings: self,
        })
    }

    fn settle_fingerprint(&mut self) -> Result<()> {
        let Some(expected) = &mut self.expect_fingerprint else {
            return Ok(());
        };
        if expected.len() != 64 || !expected.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Error::invalid(format!(
                "--expect-fingerprint: expected the 64 hexadecimal digits that --fingerprint gives, not {expected:?}"
            )));
        }
        expected.make_ascii_lowercase();
        self.fingerprint = true;
        Ok(())
    }

    fn settle_records(&mut self, job: Job) -> Result<()> {
        let given = std::mem::take(&mut self.add);
        for column in given {
            self.add
                .extend((!self.add.contains(&column)).then_some(column));
        }
        let output = self.output.as_deref().map(Path::to_string_lossy);
        Err(Error::invalid(match (job, output) {
            (Job::Export, None) => "give --output FILE",
            (Job::Split, _) if self.parts.is_none() => "give --parts, as in train=0.8,test=0.2",
            (Job::Split, Some(path)) if !path.contains(PART) => {
                "--output needs {part} for each part's name, as in 'out/{part}.csv'"
            }
            _ => return Ok(()),
        }))
    }

    pub fn common_rules(&self) -> Result<CommonRules> {
        let regions = self.regions.as_deref().map(str::parse).transpose();
        Ok(CommonRules {
            named: self.rules,
            regions: regions.map_err(|error| Error::invalid(format!("--regions: {error}")))?,
        })
    }

    /// The computed column that `--group-by` names, unless it is one of the input's.
    pub fn computed_groups(&self) -> Option<Computed> {
        self.group_by.as_deref()?.parse().ok()
    }

    /// The level of the canonical forms that are written out.
    pub fn form_level(&self) -> Match {
        self.match_level
            .filter(|level| level.is_by_form())
            .unwrap_or_default()
    }

    /// Whether ratings are reported, and a puzzle without one fails.
    pub fn rates(&self) -> bool {
        self.rate || self.rating.is_some()
    }

    /// The strongest of the proofs that are asked for.
    pub fn proof(&self) -> Option<Proof> {
        (self.minimal.then_some(Proof::Minimal))
            .or((self.unique_solution || self.rates()).then_some(Proof::UniqueSolution))
            .or(self.solvable.then_some(Proof::Solvable))
    }
}

fn compile(pattern: &str) -> Result<Regex> {
    let cause = match Regex::new(pattern) {
        Ok(regex) if regex.captures_len() > 1 => return Ok(regex),
        Ok(_) => "it has no group; put the answer's part in parentheses".to_owned(),
        // The lines before draw the pattern.
        Err(error) => error
            .to_string()
            .rsplit("error: ")
            .next()
            .unwrap_or_default()
            .to_owned(),
    };
    Err(Error::invalid(format!(
        "--extract-pattern {pattern:?}: {cause}"
    )))
}

impl Plan {
    /// Drops the warnings of `--ignore`. With `--strict`, any other fails the job.
    pub fn weigh(&self, warnings: &mut Vec<Warning>) -> Result<()> {
        warnings.retain(|warning| !self.ignore.warnings.contains(&warning.code));
        let Some(first) = warnings.first().filter(|_| self.strict) else {
            return Ok(());
        };
        let line = (first.line).map_or(String::new(), |line| format!(" on line {line}"));
        let more = match warnings.len() {
            1 => String::new(),
            count => format!(" (the first of {count})"),
        };
        let Warning { code, message, .. } = first;
        Err(Error::input(
            &first.path,
            format!("--strict fails on the warning {code}{line}{more}: {message}"),
        ))
    }
}
