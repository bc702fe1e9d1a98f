//! A generator's settings once checked, and the steps from a record's number to its cells.

use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicBool, Ordering};

use super::blank::keep_clues;
use super::corrupt::{plant_among_clues, plant_conflict};
use super::dig::Digger;
use super::goal::Goal;
use super::orbits::Orbits;
use super::sample::{self, Filler};
use super::{GenerateMode, Generator};
use crate::grid::{CommonRules, Kind, RuleSet, Shape};
use crate::solve;
use crate::support::error::{Error, Result};
use crate::support::random::Random;

pub(super) struct Recipe<'a> {
    pub settings: &'a Generator,
    /// The clue counts that a record may have.
    pub allowed: RangeInclusive<usize>,
    /// Each record aims for one of these, drawn at random.
    aims: RangeInclusive<usize>,
    /// Those of each motion that gives the symmetry. Each grid draws one.
    orbits: Vec<Orbits>,
    pub rules: RuleSet,
    /// For a variant, any grid that obeys its rules.
    first_grid: Option<Vec<u8>>,
}

pub(super) type Sampler<'a> = Box<dyn FnMut(&mut Random, &mut [u8]) + 'a>;

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub puzzle: &'a [u8],
    pub solution: &'a [u8],
    pub corrupted: bool,
}

impl<'a> Recipe<'a> {
    pub fn new(settings: &'a Generator) -> Result<Self> {
        let Generator {
            shape,
            mode,
            corrupt,
            ..
        } = *settings;
        if !(0.0..=1.0).contains(&corrupt) {
            return Err(Error::invalid(format!(
                "--corrupt {corrupt} is no share from 0 to 1; write 0.05 for 5%"
            )));
        }
        if corrupt > 0.0 && shape.order() == 1 {
            return Err(Error::invalid(
                "--corrupt cannot plant a conflict in a single cell",
            ));
        }
        if mode.needs_solver() && shape.order() > solve::MAX_ORDER {
            return Err(Error::invalid(format!(
                "--mode {mode} needs the solver, whose largest order is {}; give --mode partial or grid",
                solve::MAX_ORDER
            )));
        }

        if settings.rating.is_some() && !mode.needs_solver() {
            return Err(Error::invalid(format!(
                "--rating needs puzzles with one solution, which --mode {mode} does not make"
            )));
        }

        let common = CommonRules {
            named: settings.rules,
            regions: settings.regions.as_deref().map(str::parse).transpose()?,
        };
        let rules = common.at(shape)?;
        if settings.rating.is_some() {
            crate::rate::refuse_variant(&rules)?;
        }
        let possible = possible_clues(&rules, mode);
        let allowed = match &settings.clues {
            Some(wanted) => narrow(wanted, &possible, settings)?,
            None => possible,
        };
        let cells = shape.cell_count();
        let aims = match mode {
            GenerateMode::Minimal => 0..=0,
            GenerateMode::Partial | GenerateMode::Unique if settings.clues.is_none() => {
                cells * 3 / 10..=cells / 2
            }
            _ => allowed.clone(),
        };
        let recipe = Self {
            settings,
            orbits: orbits(settings, &allowed)?,
            allowed,
            aims,
            first_grid: (!rules.is_standard())
                .then(|| Filler::first_grid(&rules, settings.backend))
                .transpose()?,
            rules,
        };
        // So that even a run without records refuses what cannot be rated.
        Goal::new(&recipe)?;
        Ok(recipe)
    }

    /// How many records make a few milliseconds of work. It has no effect on what they are.
    pub fn batch_size(&self) -> u64 {
        let Generator { shape, mode, .. } = *self.settings;
        let budget: usize = match (self.settings.rating, mode.needs_solver()) {
            _ if self.first_grid.is_some() => 1 << 12,
            (Some(_), _) => 1 << 12,
            (None, true) => 1 << 15,
            (None, false) => 1 << 20,
        };
        (budget / shape.order().pow(3)).clamp(1, 4096) as u64
    }

    /// Without a choice nothing is drawn, which keeps seeded corpora as they are.
    pub fn draw_orbits(&self, random: &mut Random) -> &Orbits {
        match &self.orbits[..] {
            [only] => only,
            all => &all[random.below(all.len())],
        }
    }

    /// What makes the full grids.
    pub fn sampler(&self) -> Result<Sampler<'_>> {
        let shape = self.settings.shape;
        let Some(first) = &self.first_grid else {
            return Ok(Box::new(move |random, grid| {
                sample::fill(shape, random, grid)
            }));
        };
        let mut filler = Filler::new(&self.rules, self.settings.backend)?;
        Ok(Box::new(move |random, grid| {
            grid.copy_from_slice(first);
            filler.shuffle(random, grid);
        }))
    }

    /// A shape whose units all hold, which boxes do not in a jigsaw.
    pub fn plain_shape(&self) -> Result<Shape> {
        match self.settings.shape {
            shape if shape.units() == self.rules.families() => Ok(shape),
            shape => Shape::new(Kind::Latin, shape.order()),
        }
    }

    /// Makes these records, unless `stop` is raised meanwhile.
    pub fn make(
        &self,
        numbers: Range<u64>,
        stop: &AtomicBool,
        mut take: impl FnMut(Record) -> Result<()>,
    ) -> Result<()> {
        let (shape, mut fill) = (self.plain_shape()?, self.sampler()?);
        let Generator {
            seed,
            mode,
            symmetry,
            corrupt,
            ..
        } = *self.settings;
        let mut digger = mode
            .needs_solver()
            .then(|| Digger::new(self, stop))
            .transpose()?;
        let mut solution = vec![0; shape.cell_count()];
        let mut puzzle = solution.clone();
        for number in numbers {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            let random = &mut Random::new(seed, number);
            let aim = self.aims.start() + random.below(self.aims.end() - self.aims.start() + 1);
            if let Some(digger) = &mut digger {
                digger.make(aim, random, &mut solution, &mut puzzle)?;
            } else {
                let orbits = self.draw_orbits(random);
                fill(random, &mut solution);
                match symmetry.and_then(|_| orbits.nearest_count(aim, &self.allowed)) {
                    Some(count) => orbits.keep_clues(&solution, count, random, &mut puzzle),
                    None => keep_clues(&solution, aim, random, &mut puzzle),
                }
            }
            // Drawn last, so that the other records are those of a clean run.
            let corrupted = ((random.bits() >> 11) as f64) < corrupt * (1_u64 << 53) as f64;
            if corrupted && !(symmetry.is_some() && plant_among_clues(shape, random, &mut puzzle)) {
                plant_conflict(shape, &solution, random, &mut puzzle);
            }
            take(Record {
                puzzle: &puzzle,
                solution: &solution,
                corrupted,
            })?;
        }
        Ok(())
    }
}

impl GenerateMode {
    fn needs_solver(self) -> bool {
        matches!(self, Self::Unique | Self::Minimal)
    }
}

/// Leaves out the motions whose orbits cannot add up to an allowed number of clues.
fn orbits(settings: &Generator, allowed: &RangeInclusive<usize>) -> Result<Vec<Orbits>> {
    let (shape, order) = (settings.shape, settings.shape.order());
    let Some(symmetry) = settings.symmetry else {
        return Ok(vec![Orbits::new(None, order)]);
    };
    let all = (symmetry.motions().iter()).map(|&motion| Orbits::new(Some(motion), order));
    let (fitting, others): (Vec<_>, Vec<_>) =
        all.partition(|orbits| orbits.nearest_count(0, allowed).is_some());
    if !fitting.is_empty() {
        return Ok(fitting);
    }
    let nearest = others[0].nearest_count(*allowed.start(), &(0..=shape.cell_count()));
    Err(Error::invalid(format!(
        "cannot reach {} clues with --mode {}: no pattern of a {shape} with --symmetry {symmetry} has that number; the nearest has {}",
        clues_as_range(allowed),
        settings.mode,
        nearest.unwrap_or(0)
    )))
}

/// Clue counts outside this range are known not to exist. Those inside may still be out of reach.
fn possible_clues(rules: &RuleSet, mode: GenerateMode) -> RangeInclusive<usize> {
    let shape = rules.shape();
    let (order, cells) = (shape.order(), shape.cell_count());
    let fewest_for_one_solution = match shape.kind() {
        _ if !rules.is_standard() => 0,
        Kind::RowLatin | Kind::ColumnLatin => cells - order,
        _ if shape == Shape::CLASSIC => 17,
        // Two symbols without a clue could trade places.
        _ => order - 1,
    };
    match mode {
        GenerateMode::Grid => cells..=cells,
        GenerateMode::Partial => 0..=cells,
        GenerateMode::Unique => fewest_for_one_solution..=cells,
        // A full line has a clue to spare.
        GenerateMode::Minimal => fewest_for_one_solution..=cells - order,
    }
}

fn narrow(
    wanted: &RangeInclusive<usize>,
    possible: &RangeInclusive<usize>,
    Generator { shape, mode, .. }: &Generator,
) -> Result<RangeInclusive<usize>> {
    let (fewest, most) = (*possible.start(), *possible.end());
    let limit = if wanted.is_empty() {
        return Err(Error::invalid(format!(
            "--clues {} is an empty range",
            clues_as_range(wanted)
        )));
    } else if *wanted.end() < fewest {
        format!("at least {fewest}")
    } else if *wanted.start() > most {
        format!("at most {most}")
    } else {
        return Ok(fewest.max(*wanted.start())..=most.min(*wanted.end()));
    };
    Err(Error::invalid(format!(
        "cannot reach --clues {}: with --mode {mode}, a {shape} has {limit} clues",
        clues_as_range(wanted)
    )))
}

/// A range as `--clues` takes it.
pub(crate) fn clues_as_range(range: &RangeInclusive<usize>) -> String {
    match (range.start(), range.end()) {
        (start, end) if start == end => start.to_string(),
        (start, &usize::MAX) => format!("{start}.."),
        (start, end) => format!("{start}..{end}"),
    }
}
