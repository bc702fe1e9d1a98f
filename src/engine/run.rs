//! Puts a check together from its options, and runs it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::check_job::CheckJob;
use super::corpus::Partner;
use super::deferred::Deferred;
use super::ledger::Ledger;
use super::scan::scan;
use super::sorter::Sorter;
use super::spool::Spool;
use super::{Checker, Event, Matching, Report, RunFigures, Task, Watcher};
use crate::check::{Checks, Proof};
use crate::dedup::{Match, Matcher};
use crate::input::{Input, Purpose, ReadOptions};
use crate::support::error::{Error, Result};
use crate::support::output_file::{OutputFile, refuse_overwriting};
use crate::support::pool::Pool;

impl Checker {
    /// Checks the inputs. An input that cannot be read is an error in the report; only wrong
    /// options and an interruption fail the call. `reports` are files that the caller will write.
    ///
    /// The files of `--keep` and `--reject` come back for the caller to commit.
    pub(crate) fn run<'a>(
        &self,
        inputs: Vec<Input<'a>>,
        solutions: Option<Input<'a>>,
        reports: &[PathBuf],
        watcher: Watcher<'_>,
    ) -> Result<(Report, Vec<OutputFile>)> {
        let started = Instant::now();
        let mut notes = Vec::new();
        let matching = self.matching()?;
        let tasks = self.tasks(inputs, solutions, &mut notes)?;
        let outputs: Vec<&Path> = self
            .keep
            .iter()
            .chain(&self.reject)
            .chain(reports)
            .map(PathBuf::as_path)
            .collect();
        refuse_overwriting(
            &outputs,
            &tasks.iter().flat_map(Task::files).collect::<Vec<_>>(),
        )?;
        Task::refuse_shared_stdin(&tasks)?;
        let needs_raw = self.keep.is_some() || self.reject.is_some();
        let pool = Pool::new(self.corpus.threads)?;

        let checks = Checks {
            matching,
            ..self.checks.clone()
        };
        let job = CheckJob {
            checks,
            needs_raw,
            max_findings: self.max_findings,
            room: self.max_findings.into(),
            spares: Default::default(),
        };
        let run = RunFigures {
            backend: self.corpus.read.backend,
            threads: pool.threads(),
            bytes: 0,
            seconds: 0.0,
        };
        let mut ledger = Ledger {
            report: Report {
                notes,
                ..Report::new(self.check_names(), self.checks.ignored, run)
            },
            max_findings: self.max_findings,
            fail_fast: self.fail_fast,
            sorter: needs_raw
                .then(|| Sorter::create(self.keep.as_deref(), self.reject.as_deref()))
                .transpose()?,
            groups: self.corpus.read.group_by.is_some().then(Default::default),
            clues: Default::default(),
            current: None,
        };

        let mut deferred = matching.map(|level| self.deferred(level));
        let outcome = scan(&job, tasks, &self.corpus, &pool, watcher, |event| {
            if let (Event::Piece(judged, _), false) = (
                &event,
                deferred.as_ref().is_some_and(Deferred::is_in_reference),
            ) {
                job.count_listed(judged.findings.len());
            }
            match &mut deferred {
                Some(deferred) => deferred.enter(event),
                None => ledger.enter(event),
            }
        });
        let outcome = outcome.and_then(|()| {
            deferred.map_or(Ok(()), |deferred| {
                deferred.replay(&mut ledger, &pool, watcher)
            })
        });
        if let Err(Error::Interrupted) = outcome {
            return Err(Error::Interrupted);
        }
        let (mut report, outputs) = ledger.finish(outcome, self.expected_records);
        report.run.seconds = started.elapsed().as_secs_f64();
        Ok((report, outputs))
    }

    /// The level at which records are matched, if they are.
    fn matching(&self) -> Result<Option<Match>> {
        match (
            self.duplicates || !self.against.is_empty(),
            self.match_level,
        ) {
            (false, Some(_)) => Err(Error::invalid("--match needs --duplicates or --against")),
            (matches, level) => Ok(matches.then(|| level.unwrap_or_default())),
        }
    }

    /// The collections of `--against` come first, so that their records count as the earlier ones.
    fn tasks<'a>(
        &self,
        inputs: Vec<Input<'a>>,
        solutions: Option<Input<'a>>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Task<'a>>> {
        if solutions.is_some()
            && self.corpus.read.solution_column != crate::settings::SolutionColumn::Detect
        {
            return Err(Error::invalid(
                "--solutions does not go with --solution-column",
            ));
        }
        let no_solutions = ReadOptions {
            solution_column: crate::settings::SolutionColumn::Off,
            ..self.corpus.read.clone()
        };
        let for_references = ReadOptions {
            purpose: Purpose::References,
            format: Default::default(),
            group_by: None,
            ..no_solutions.clone()
        };
        let references = self.corpus.list(
            self.against.iter().map(|path| Input::path(path)).collect(),
            notes,
        )?;
        let inputs = self.corpus.list(inputs, notes)?;
        let mut tasks = Task::all(
            inputs,
            if solutions.is_some() {
                no_solutions
            } else {
                self.corpus.read.clone()
            },
        );
        if let Some(solutions) = solutions {
            let [task] = &mut tasks[..] else {
                return Err(Error::invalid(
                    "--solutions goes with exactly one input file",
                ));
            };
            task.partner = Some(Partner {
                input: solutions,
                column: None,
                purpose: Purpose::Solutions,
            });
        }
        tasks.splice(0..0, Task::all(references, for_references));
        Ok(tasks)
    }

    fn deferred(&self, level: Match) -> Deferred {
        let matcher = Matcher::new(
            level,
            self.duplicates,
            self.memory / 4 * 3,
            self.corpus.read.backend,
        );
        let figures = Matching {
            level: level.name(),
            compared: 0,
            distinct: self.duplicates.then_some(0),
            overlapping: (!self.against.is_empty()).then_some(0),
        };
        // A growing buffer can take twice its content.
        Deferred::new(
            matcher,
            Spool::new(self.memory / 8),
            figures,
            self.fail_fast,
            self.checks.ignored,
        )
    }

    fn check_names(&self) -> Vec<&'static str> {
        let Checks {
            complete,
            clues,
            proof,
            ..
        } = &self.checks;
        let proofs = Proof::ALL
            .iter()
            .map(|&level| (Some(level) <= *proof, level.name()));
        let others = [
            (true, "rules"),
            (*complete, "complete"),
            (clues.is_some(), "clues"),
            (self.duplicates, "duplicates"),
            (!self.against.is_empty(), "against"),
        ];
        proofs
            .chain(others)
            .filter(|(runs, _)| *runs)
            .map(|(_, name)| name)
            .collect()
    }
}
