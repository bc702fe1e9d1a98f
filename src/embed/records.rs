//! The jobs that give a result for each record, in order.

use super::{Caller, Options, Source, Warned};
use crate::analysis::{Detail, Request, Results};
use crate::engine::{self, Corpus};
use crate::finding::{Codes, Warning};
use crate::jobs::{self, Coverage};
use crate::output::grid_column;
use crate::rate::Difficulty;
use crate::settings::{Ignored, Job, Plan};
use crate::support::error::Result;

/// The number of solutions of a record that holds no grid.
pub const MALFORMED: i64 = -1;
/// The number of solutions once the budget has run out, or under a rule that is not checked.
pub const UNDECIDED: i64 = -2;

/// A grid, or none, for each record.
#[derive(Default)]
pub struct Grids {
    /// The grids, back to back: as lines without ends, or as cell values.
    pub bytes: Vec<u8>,
    /// The bytes of each record's grid. 0 where it has none.
    pub lengths: Vec<u32>,
    /// The names of the cell values from 1, where the bytes are those.
    pub symbols: Vec<String>,
}

impl Grids {
    fn new(request: &Request, results: &Results, source: &engine::Source, is_text: bool) -> Self {
        let ((column, mut write), mut grids) =
            (grid_column(request, results, source), Self::default());
        for (index, cells) in column.iter().enumerate() {
            let start = grids.bytes.len();
            match cells {
                Some(cells) if is_text => write(cells, &mut grids.bytes),
                cells => grids.bytes.extend_from_slice(cells.unwrap_or_default()),
            }
            if let Some(digest) = results
                .digests
                .get(index)
                .copied()
                .flatten()
                .filter(|_| cells.is_some())
            {
                grids.bytes.extend(format!("|{digest:032x}").bytes());
            }
            grids.lengths.push((grids.bytes.len() - start) as u32);
        }
        grids
    }

    fn append(&mut self, mut later: Self) {
        self.bytes.append(&mut later.bytes);
        self.lengths.append(&mut later.lengths);
    }
}

fn run<T: Send>(
    source: Source<'_>,
    plan: &Plan,
    request: &Request,
    caller: Caller<'_>,
    prepare: impl Fn(Results, &engine::Source) -> T + Sync,
    take: impl FnMut(T) + Send,
) -> Result<Coverage> {
    let corpus = Corpus::new(plan, source.into_inputs(plan), None)?.require_one_input()?;
    jobs::for_each(corpus, request, caller.0, prepare, take)
}

/// The name of each finding's code, by its bit in the results of [`judge`], and then each warning's.
pub fn code_names() -> Vec<&'static str> {
    Ignored::all().names()
}

/// Reads the records only for the warnings that this gives.
pub(super) fn read_only(
    source: Source<'_>,
    plan: &Plan,
    caller: Caller<'_>,
) -> Result<Vec<Warning>> {
    Ok(run(
        source,
        plan,
        &Request::default(),
        caller,
        |_, _| (),
        |()| (),
    )?
    .warnings)
}

/// A byte for each record: 1 if it has no finding, or else 0.
pub fn is_valid(source: Source<'_>, options: &Options, caller: Caller<'_>) -> Warned<Vec<u8>> {
    let (plan, mut flags) = (options.plan_for_each(Job::CheckEach)?, Vec::new());
    let failing = !plan.ignore.findings;
    let take = |results: Results| {
        let codes = results.verdicts.codes.iter();
        flags.extend(codes.map(|codes| u8::from(!codes.meets(failing))));
    };
    let request = Request::checks(&plan);
    let coverage = run(source, &plan, &request, caller, |results, _| results, take)?;
    Ok((flags, coverage.warnings))
}

/// ER, EP and ED. They are NaN for a record that has no rating.
pub type Ratings = [f64; 3];

fn ratings(results: &Results) -> impl Iterator<Item = Ratings> {
    let numbers = |one: Difficulty| [one.rating(), one.first_digit(), one.first_step()];
    (results.difficulties.iter()).map(move |one| one.map_or([f64::NAN; 3], numbers))
}

/// Each record's ratings.
pub fn rate(source: Source<'_>, options: &Options, caller: Caller<'_>) -> Warned<Vec<Ratings>> {
    let (plan, mut all) = (options.plan_for_each(Job::Solve)?, Vec::new());
    let take = |results: Results| all.extend(ratings(&results));
    let request = Request::difficulties(&plan, Detail::Full);
    let coverage = run(source, &plan, &request, caller, |results, _| results, take)?;
    Ok((all, coverage.warnings))
}

/// Each record's codes as bits, its key if a level of matching is given, and its ratings if they
/// are asked for.
pub fn judge(
    source: Source<'_>,
    options: &Options,
    caller: Caller<'_>,
) -> Warned<(Vec<u64>, Grids, Vec<Ratings>)> {
    let plan = options.plan_for_each(Job::CheckEach)?;
    let request = Request {
        keys: plan.match_level,
        ..Request::checks(&plan)
    };
    let prepare = |results: Results, source: &engine::Source| {
        (Grids::new(&request, &results, source, true), results)
    };
    let (mut bits, mut keys, mut rated) = (Vec::new(), Grids::default(), Vec::new());
    let coverage = run(
        source,
        &plan,
        &request,
        caller,
        prepare,
        |(more, results)| {
            bits.extend_from_slice(bytemuck::cast_slice::<Codes, u64>(
                &plan.ignore.without(&results.verdicts.codes),
            ));
            rated.extend(ratings(&results));
            keys.append(more);
        },
    )?;
    Ok(((bits, keys, rated), coverage.warnings))
}

/// Each record's number of solutions up to `limit`, or [`MALFORMED`] or [`UNDECIDED`].
pub fn count_solutions(
    source: Source<'_>,
    limit: u64,
    options: &Options,
    caller: Caller<'_>,
) -> Warned<Vec<i64>> {
    let (plan, mut counts) = (options.plan_for_each(Job::Solve)?, Vec::new());
    let number = |(codes, count): (Codes, u64)| match codes {
        _ if codes.meets(Codes::MALFORMED) => MALFORMED,
        _ if codes.meets(Codes::UNDECIDED) => UNDECIDED,
        _ => count.try_into().unwrap_or(i64::MAX),
    };
    let take = |results: Results| {
        let codes = results.verdicts.codes.iter().copied();
        counts.extend(codes.zip(results.counts).map(number));
    };
    let request = Request::counts(&plan, limit);
    let coverage = run(source, &plan, &request, caller, |results, _| results, take)?;
    Ok((counts, coverage.warnings))
}

/// A solution for each record: as cell values for an array of numbers, and else as a line.
pub fn solve(source: Source<'_>, options: &Options, caller: Caller<'_>) -> Warned<Grids> {
    let plan = options.plan_for_each(Job::Solve)?;
    let is_text = !matches!(source, Source::Array(array) if array.holds_numbers());
    grids(source, &plan, &Request::solutions(&plan), is_text, caller)
}

/// The canonical form of each record, as a line.
pub fn canonical(source: Source<'_>, options: &Options, caller: Caller<'_>) -> Warned<Grids> {
    let plan = options.plan_for_each(Job::Canon)?;
    grids(source, &plan, &Request::forms(&plan), true, caller)
}

fn grids(
    source: Source<'_>,
    plan: &Plan,
    request: &Request,
    is_text: bool,
    caller: Caller<'_>,
) -> Warned<Grids> {
    let mut all = Grids::default();
    let prepare = |results, source: &engine::Source| Grids::new(request, &results, source, is_text);
    let coverage = run(source, plan, request, caller, prepare, |grids| {
        all.append(grids)
    })?;
    let alphabet = &coverage.sources[0].description.notation.alphabet;
    let name = |value| alphabet.name(value).to_owned();
    all.symbols = (1..=alphabet.order() as u8).map(name).collect();
    Ok((all, coverage.warnings))
}
