//! Analyses an input whose records may have several orders, with an analyzer for each.

use super::{Analyzer, Request, Results};
use crate::grid::Shape;
use crate::input::{Batch, Notation};
use crate::support::error::Result;

pub(crate) struct Analyzers {
    request: Request,
    by_shape: Vec<(Shape, Analyzer)>,
}

impl Analyzers {
    /// Fails if the request cannot be met at the input's usual shape.
    pub fn new(request: Request, notation: &Notation) -> Result<Self> {
        let by_shape = vec![(notation.shape, Analyzer::new(request.clone(), notation)?)];
        Ok(Self { request, by_shape })
    }

    /// As [`Analyzer::analyze`]. Fails if the request cannot be met at a record's shape.
    pub fn analyze(
        &mut self,
        batch: &Batch<'_>,
        max_findings: usize,
        results: &mut Results,
    ) -> Result<()> {
        batch.for_each_order(|run| {
            let (shape, known) = (run.notation.shape, &mut self.by_shape);
            let index = known
                .iter()
                .position(|(other, _)| *other == shape)
                .unwrap_or(known.len());
            if index == known.len() {
                known.push((shape, Analyzer::new(self.request.clone(), run.notation)?));
            }
            known[index].1.analyze(run, max_findings, results);
            Ok(())
        })
    }
}
