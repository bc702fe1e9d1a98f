//! The inputs of a run, and the way to read each.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use super::matching::Matching;
use super::scan::scan;
use super::{Event, Flow, Remarks, Source, Watcher};
use crate::analysis::{Request, Results};
use crate::input::{
    self, Extractor, Input, Notation, Opening, Pieces, Purpose, ReadOptions, RuleColumns, Selection,
};
use crate::settings::{ColumnChoice, InputFormat, Job, Plan};
use crate::support::error::{Error, Result};
use crate::support::threads::Threads;

/// The files of one job, ready to be read.
pub(crate) struct Corpus<'a, 'p> {
    pub plan: &'p Plan,
    /// The collections of `--against` come first, so that their records count as the earlier ones.
    tasks: Vec<Task<'a>>,
    /// What the walks through folders and archives left out.
    remarks: Remarks,
    threads: Threads,
}

pub(super) struct Task<'a> {
    input: Input<'a>,
    purpose: Purpose,
    /// A second file, with the solutions or answers.
    partner: Option<Input<'a>>,
    /// Whether its records are taken by position, so that it may not turn out to be several splits.
    is_positional: bool,
}

impl<'a, 'p> Corpus<'a, 'p> {
    /// Replaces folders and archives by their files. `partner` holds the solutions or answers, if
    /// the plan names no file of them.
    pub fn new(
        plan: &'p Plan,
        inputs: Vec<Input<'a>>,
        partner: Option<Vec<Input<'a>>>,
    ) -> Result<Self> {
        let mut remarks = Remarks::default();
        let has_partner = partner.is_some() || plan.solutions.is_some();
        let mut list = |inputs, globs: &[String], purpose: &Purpose| {
            let options = read_options(plan, purpose.clone(), has_partner);
            let selection = Selection::new(globs)?;
            let Remarks { notes, warnings } = &mut remarks;
            let files = input::expand(
                inputs,
                &selection,
                &options,
                plan.allow_empty,
                notes,
                warnings,
            );
            let task = |input| Task::new(input, purpose.clone());
            Ok::<Vec<_>, Error>(files.into_iter().map(task).collect())
        };
        let (purpose, partner_option) = match plan.job {
            Job::Score => (Purpose::PuzzlesWithAnswers, "--predictions"),
            _ => (Purpose::Puzzles, "--solutions"),
        };
        let references = plan.against.iter().map(|path| Input::path(path)).collect();
        let mut tasks = list(references, &plan.glob, &Purpose::References)?;
        let mut checked = list(inputs, &plan.glob, &purpose)?;

        if let Some(partner) = partner.or_else(|| Some(vec![Input::path(plan.solutions.as_ref()?)]))
        {
            if plan.job != Job::Score && plan.solution_column != ColumnChoice::Detect {
                return Err(Error::invalid(
                    "--solutions does not go with --solution-column",
                ));
            }
            // The puzzles' notation is not known yet, and a listing needs none.
            let solutions = Purpose::Solutions(Arc::new(Notation::classic()));
            let mut partners = list(partner, &[], &solutions)?;
            let ([task], 1) = (&mut checked[..], partners.len()) else {
                return Err(Error::invalid(format!(
                    "{partner_option} is one file, and goes with exactly one input file"
                )));
            };
            task.partner = partners.pop().map(|partner| partner.input);
            task.is_positional = true;
        }
        tasks.append(&mut checked);

        let corpus = Self {
            plan,
            tasks,
            remarks,
            threads: Threads::new(plan.threads)?,
        };
        match corpus
            .files()
            .filter(|path| path.as_os_str() == "-")
            .count()
        {
            0 | 1 => Ok(corpus),
            _ => Err(Error::invalid(
                "standard input can be read only once, and is named twice",
            )),
        }
    }

    /// For results that are taken by position, which would not tell the files apart.
    pub fn require_one_input(mut self) -> Result<Self> {
        match &mut self.tasks[..] {
            [task] => task.is_positional = true,
            tasks => return Err(Error::invalid(not_one_input(tasks.len()))),
        }
        Ok(self)
    }

    /// Every path that will be read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let inputs =
            (self.tasks.iter()).flat_map(|task| [Some(&task.input), task.partner.as_ref()]);
        inputs.flatten().flat_map(Input::files)
    }

    pub fn has_partner(&self) -> bool {
        self.tasks.iter().any(|task| task.partner.is_some())
    }

    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    /// Analyses every record. `prepare` is the part of the sink's work that any thread can do.
    pub fn run<T: Send>(
        self,
        request: &Request,
        watcher: Watcher<'_>,
        prepare: impl Fn(Results, &Source) -> T + Sync,
        mut sink: impl FnMut(Event<T>) -> Flow + Send,
    ) -> Result<()> {
        if let ControlFlow::Break(outcome) = sink(Event::Remarks(self.remarks)) {
            return outcome;
        }
        scan(
            self.plan,
            self.tasks,
            &self.threads,
            request,
            watcher,
            &prepare,
            &mut sink,
        )
    }

    /// The same, with the codes and findings of matches worked in, if the request asks for them.
    pub fn run_matching<T: Send>(
        self,
        request: &Request,
        watcher: Watcher<'_>,
        prepare: impl Fn(Results, &Source) -> T + Sync,
        mut sink: impl FnMut(Event<T>) -> Flow + Send,
    ) -> Result<()> {
        let as_it_is = |results, _: &Source| results;
        if request.matching.is_none() {
            return self.run(request, watcher, prepare, sink);
        }
        if let ControlFlow::Break(outcome) = sink(Event::Remarks(self.remarks)) {
            return outcome;
        }
        let mut matching = Matching::new(self.plan, request);
        let hold = &mut |event| matching.hold(event);
        scan(
            self.plan,
            self.tasks,
            &self.threads,
            request,
            watcher,
            &as_it_is,
            hold,
        )?;
        let mut current = None;
        matching.replay(self.threads.pool()?, watcher, &mut |event| {
            if let Event::Begin(source) = &event {
                current = Some(Arc::clone(source));
            }
            let source = || current.as_deref().expect("a piece follows a beginning");
            sink(event.map(|results| prepare(results, source())))
        })
    }
}

fn not_one_input(count: usize) -> String {
    format!("expected one file or split, not {count}: its records are taken by position")
}

impl<'a> Task<'a> {
    fn new(input: Input<'a>, purpose: Purpose) -> Self {
        Self {
            input,
            purpose,
            partner: None,
            is_positional: false,
        }
    }

    /// If the input is several splits, this opens the first, and puts the others before `later`.
    pub fn open(
        self,
        plan: &Plan,
        threads: usize,
        later: &mut VecDeque<Self>,
    ) -> Result<(Source, Box<dyn Pieces<'a> + 'a>)> {
        let mut open = |input: Input<'a>, options: ReadOptions| {
            let path = Arc::clone(&input.name);
            let Opening {
                name,
                opened,
                other_splits,
            } = input::open(input, &options).map_err(|error| Error::input(&path, error))?;
            if self.is_positional && !other_splits.is_empty() {
                let problem = not_one_input(other_splits.len() + 1);
                return Err(Error::input(
                    &path,
                    format!("{problem}; name one with --column"),
                ));
            }
            for split in other_splits.into_iter().rev() {
                later.push_front(Self::new(split, options.purpose.clone()));
            }
            Ok((name, opened))
        };
        let is_reference = matches!(self.purpose, Purpose::References);
        let options = read_options(plan, self.purpose, self.partner.is_some());
        let (name, mut opened) = open(self.input, options)?;
        let (mut partner, path) = (None, name);
        if let Some(input) = self.partner {
            let notation = Arc::clone(&opened.description.notation);
            let purpose = match plan.job {
                Job::Score => Purpose::Answers(notation),
                _ => Purpose::Solutions(notation),
            };
            let (name, partners) = open(input, read_options(plan, purpose, false))?;
            partner = Some(Box::new(Source {
                name: Arc::clone(&name),
                description: partners.description.clone(),
                is_reference: false,
                partner: None,
            }));
            opened = match plan.job {
                Job::Score => input::pair_answers(opened, partners, name, &plan.id_column, threads)
                    .map_err(|error| Error::input(&path, error))?,
                _ => input::pair(opened, partners, name),
            };
        } else if let Some(wanted) = plan.id_column.name() {
            (opened.description.require_id(wanted)).map_err(|error| Error::input(&path, error))?;
        }
        let source = Source {
            name: path,
            description: opened.description,
            is_reference,
            partner,
        };
        Ok((source, opened.pieces))
    }
}

/// Which of the options apply to an input, given what it is for.
pub(crate) fn read_options(plan: &Plan, purpose: Purpose, has_partner: bool) -> ReadOptions {
    let is_main = matches!(purpose, Purpose::Puzzles | Purpose::PuzzlesWithAnswers);
    let (column, solution_column) = match purpose {
        Purpose::Solutions(_) => (None, ColumnChoice::Detect),
        Purpose::Answers(_) => (plan.prediction_column.clone(), ColumnChoice::Detect),
        _ if is_main && !has_partner => (plan.column.clone(), plan.solution_column.clone()),
        _ => (plan.column.clone(), ColumnChoice::Off),
    };
    ReadOptions {
        grid: plan.grid.clone(),
        format: if is_main {
            plan.input_format
        } else {
            InputFormat::Auto
        },
        column,
        solution_column,
        group_by: (plan.group_by.clone()).filter(|_| is_main && plan.computed_groups().is_none()),
        id_column: plan.id_column.clone(),
        rule_columns: RuleColumns::new(plan),
        extractor: (plan.extract).then(|| Extractor::new(&plan.grid, plan.pattern.clone()).into()),
        extracted: Default::default(),
        is_catalogue: false,
        purpose,
        map_files: !plan.no_mmap,
        backend: plan.backend,
    }
}
