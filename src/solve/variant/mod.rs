//! The engines for variants. They take one puzzle at a time, since each may have rules of its own.
//!
//! ```text
//! planes   a set of cells for each symbol    to order 9, without sums
//! search   a set of symbols for each cell    all others
//!   model, implied                           the units and the sums, with those that follow
//!   board                                    the deductions from units and neighbours
//!   sums, addition, combinations             those from a sum
//! ```

mod addition;
mod board;
mod combinations;
mod implied;
mod model;
mod planes;
mod search;
mod sums;
mod symbols;
#[cfg(test)]
pub(crate) mod tests;

use super::problem::{Problem, Tally};
use crate::grid::RuleSet;
use crate::simd::Backend;
use planes::Planes;
use search::Search;

/// The board has no solution.
struct Dead;

/// Each engine is made when it is first needed, and keeps its memory from one rule set to the next.
#[derive(Default)]
pub(super) struct Engines {
    planes: Option<Box<Planes>>,
    narrow: Option<Box<Search<u16>>>,
    wide: Option<Box<Search<u64>>>,
    /// Whether the engine in use has read the rules.
    pub knows_rules: bool,
}

impl Engines {
    /// It gives up early only on rules without sums, which clause learning can take over.
    pub fn count(
        &mut self,
        rules: &RuleSet,
        backend: Backend,
        problem: Problem,
        tally: &mut Tally,
    ) {
        let (order, is_new) = (rules.shape().order(), !self.knows_rules);
        self.knows_rules = true;
        if order <= planes::MAX_ORDER && rules.sums().next().is_none() {
            let planes = self.planes.get_or_insert_default();
            if is_new {
                planes.load(rules);
            }
            planes.count(backend, problem, tally);
        } else if order <= u16::BITS as usize {
            (self.narrow.get_or_insert_default()).count(rules, is_new, backend, problem, tally);
        } else {
            (self.wide.get_or_insert_default()).count(rules, is_new, backend, problem, tally);
        }
    }
}
