//! Analyses an input whose records may have several orders, with an analyzer for each, and rules of
//! their own.

use super::{Analyzer, Request, Results};
use crate::grid::{CommonRules, Shape};
use crate::input::{Batch, Notation};
use crate::support::error::Result;

pub(crate) struct Analyzers {
    request: Request,
    common: CommonRules,
    by_shape: Vec<(Shape, Analyzer)>,
}

impl Analyzers {
    /// Fails if the request cannot be met at the input's usual shape.
    pub fn new(request: Request, common: &CommonRules, notation: &Notation) -> Result<Self> {
        let by_shape = vec![(
            notation.shape,
            Analyzer::new(request.clone(), common, notation)?,
        )];
        Ok(Self {
            request,
            common: common.clone(),
            by_shape,
        })
    }

    /// As [`Analyzer::analyze`]. Fails if the request cannot be met at a record's shape.
    pub fn analyze(
        &mut self,
        batch: &Batch<'_>,
        max_findings: usize,
        results: &mut Results,
    ) -> Result<()> {
        batch.for_each_run(|run| {
            let (shape, known) = (run.notation.shape, &mut self.by_shape);
            let index = known
                .iter()
                .position(|(other, _)| *other == shape)
                .unwrap_or(known.len());
            if index == known.len() {
                known.push((
                    shape,
                    Analyzer::new(self.request.clone(), &self.common, run.notation)?,
                ));
            }
            known[index].1.analyze(run, max_findings, results);
            Ok(())
        })
    }
}
