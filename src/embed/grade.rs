//! Grades one answer by itself, as a reward in a training loop. It starts no thread and takes no lock.
//!
//! The verdict is made of the same parts as in `score`: the rule check, [`Grade`] and
//! [`right_blanks`]. An `Analyzer` around them would take far longer to build than they take to run.

use std::sync::Arc;

use bumpalo::Bump;

use super::Options;
use crate::analysis::{Grade, NO_CLUES, right_blanks};
use crate::engine::read_options;
use crate::finding::{Code, Codes};
use crate::grid::{CommonRules, RuleSet};
use crate::input::exchange::{Exchange, Exchanges, Written};
use crate::input::{Notation, Purpose};
use crate::rules::{Grids, Rules, Verdicts};
use crate::settings::Job;
use crate::simd::Backend;
use crate::solve::{DEFAULT_BUDGET, Solver};
use crate::support::error::{Error, Result};

/// Grades answers under one set of options.
pub struct Grader {
    exchanges: Exchanges,
    classic: Option<Rules>,
    common: CommonRules,
}

/// What one answer came to.
pub struct GradedAnswer {
    grade: Grade,
    /// A wrong answer with its puzzle, kept until someone asks for its right blanks.
    wrong: Option<(RuleSet, [Vec<u8>; 2])>,
}

/// For one grid, vectors cost more to fill than they save.
fn rules(notation: &Notation) -> Rules {
    Rules::new(
        &RuleSet::new(notation.shape),
        &notation.coding,
        Backend::SCALAR,
    )
}

impl Grader {
    /// Fails if the options are wrong.
    pub fn new(options: &Options) -> Result<Self> {
        let plan = options.plan(Job::Grade)?;
        let exchanges = Exchanges::new(read_options(&plan, Purpose::Puzzles, true));
        let classic = exchanges.classic.as_deref().map(rules);
        Ok(Self {
            exchanges,
            classic,
            common: plan.grid.rules,
        })
    }

    /// Fails only for a puzzle that cannot be read under the options, whatever the answer is.
    pub fn grade(&self, puzzle: Written<'_>, answer: Written<'_>) -> Result<GradedAnswer> {
        let arena = Bump::new();
        let exchange = self.exchanges.read(puzzle, answer, &arena);
        let Exchange {
            notation,
            puzzle,
            rules: own,
            answer,
        } = exchange.map_err(|error| Error::input("(puzzle)", error))?;
        let (shape, mut verdicts) = (notation.shape, Verdicts::default());
        let puzzle = match puzzle {
            Ok(puzzle) => puzzle,
            Err(defect) => {
                let grade = Grade::new(defect.code().into(), NO_CLUES, shape.cell_count());
                return Ok(GradedAnswer { grade, wrong: None });
            }
        };
        let mut in_force = RuleSet::new(shape);
        in_force.load(own, &self.common.at(shape)?);
        let solution = answer.unwrap_or(notation.blank_grid());
        let grids = Grids {
            puzzles: &[puzzle],
            solutions: &[solution],
            run: Default::default(),
            upcoming: &[],
        };
        match (&self.classic, &self.exchanges.classic) {
            (Some(rules), Some(own)) if Arc::ptr_eq(own, &notation) => {
                rules.check_under(&in_force, grids, &mut verdicts)
            }
            _ => rules(&notation).check_under(&in_force, grids, &mut verdicts),
        }
        let codes = match answer {
            Ok(_) => verdicts.codes[0],
            Err(_) => Codes::from(Code::SolutionMalformed),
        };
        let decoded = || {
            (
                in_force,
                [puzzle, solution].map(|grid| notation.coding.decode(grid)),
            )
        };
        Ok(GradedAnswer {
            grade: Grade::new(codes, verdicts.clues[0], shape.cell_count()),
            wrong: Grade::needs_solutions(codes).then(decoded),
        })
    }
}

impl GradedAnswer {
    /// Why it is not solved, if it is not.
    pub fn code(&self) -> Option<Code> {
        self.grade.code()
    }

    /// The puzzle's blank cells.
    pub fn blanks(&self) -> u16 {
        self.grade.blanks
    }

    /// Those that the answer has right. For a wrong answer, this solves the puzzle.
    pub fn right_blanks(&self) -> u16 {
        let solve = |(rules, [puzzle, answer]): &(RuleSet, [Vec<u8>; 2])| {
            let mut solver =
                Solver::with_stable_order(rules.shape(), Backend::default(), DEFAULT_BUDGET)
                    .ok()?
                    .under(rules);
            right_blanks(&mut solver, puzzle, answer).pop()
        };
        self.wrong
            .as_ref()
            .and_then(solve)
            .unwrap_or(self.grade.right_blanks)
    }
}
