//! The templates that a reader has at hand, and the loop that reads with them.

use std::sync::Arc;

use super::fit::{Fit, Template, Values};
use crate::input::batch::Batch;
use crate::input::schema::Leftovers;
use crate::simd::{Scalar, Scan, dispatch};

/// Enough for a few levels in the titles, or a few fields that some records lack.
const MAX_TEMPLATES: usize = 16;

/// Learning a template takes about as long as reading so many records without one.
const FITS_THAT_PAY: u32 = 4;

const MAX_PATIENCE: u32 = 1000;

#[cfg(test)]
thread_local! {
    /// The records that this thread has read by template, since no result shows that.
    pub(crate) static FITS: std::cell::Cell<u32> = 0.into();
}

#[derive(Clone, Default)]
pub(crate) struct Templates {
    /// The newest first.
    all: Vec<Arc<Template>>,
    /// The one that fitted last.
    current: usize,
    /// Since the last attempt to learn.
    fits: u32,
    misses: u32,
    /// The misses before the next attempt. It grows while attempts do not pay.
    patience: u32,
    /// The next record fits, though what follows it does not. There is nothing to learn from it.
    is_next_known: bool,
}

/// A reader's place, as far as templates care.
pub(crate) struct Run<'r, 'a> {
    pub text: &'a [u8],
    /// No record is read that starts here or later.
    pub limit: usize,
    pub line: u32,
    pub leftovers: &'r mut Leftovers,
}

impl Templates {
    /// To be called with each record that no template has read.
    pub fn offer(&mut self, learn: impl FnOnce() -> Option<Template>) {
        if self.is_next_known {
            return;
        }
        self.misses += 1;
        if self.fits < FITS_THAT_PAY && self.misses <= self.patience {
            return;
        }
        self.patience = match self.fits {
            FITS_THAT_PAY.. => 0,
            _ => (2 * self.patience + 1).min(MAX_PATIENCE),
        };
        (self.fits, self.misses) = (0, 0);
        if let Some(template) = learn() {
            self.all.truncate(MAX_TEMPLATES - 1);
            self.all.insert(0, Arc::new(template));
            self.current = 0;
        }
    }

    /// A quick test, for a reader that has to prepare for [`Self::read`].
    pub fn may_fit(&self, text: &[u8]) -> bool {
        let opens = |template: &Arc<Template>| Scalar.strip(text, &template.slots[0].0).is_some();
        self.all.iter().any(opens)
    }

    /// Reads records while they fit and the batch has room. Returns their bytes and their lines.
    #[inline]
    pub fn read<'a>(&mut self, run: Run<'_, 'a>, batch: &mut Batch<'a>) -> (usize, u32) {
        let backend = batch.notation.backend;
        // Spelled out, so that the commonest grids get a loop without other branches.
        match batch.notation.shape.cell_count() {
            _ if self.all.is_empty() => (0, 0),
            81 => dispatch!(backend, |cpu| self.read_with(cpu, run, 81, batch)),
            count => dispatch!(backend, |cpu| self.read_with(cpu, run, count, batch)),
        }
    }

    #[inline(always)]
    fn read_with<'a>(
        &mut self,
        cpu: impl Scan,
        run: Run<'_, 'a>,
        cell_count: usize,
        batch: &mut Batch<'a>,
    ) -> (usize, u32) {
        let (all, arena, mut index) = (&self.all[..], batch.arena, self.current);
        let start = (&run.text[..run.limit.min(run.text.len())], run.line);
        let (mut bytes, mut lines) = all[index].take_pairs(cpu, start, cell_count, batch);
        let (mut values, mut rest) = (Values::new(), &run.text[bytes..]);
        let (mut counts, mut tried) = ([0; MAX_TEMPLATES], 0);
        counts[index] = lines;
        // A record that waits to see what follows it.
        let mut waiting = None::<(usize, Fit<'a>)>;
        while tried < all.len() && bytes < run.limit && batch.room() > 0 {
            let template = &*all[index];
            let Some(mut fit) = template.fit(cpu, rest, cell_count, arena, &mut values) else {
                (index, tried) = (
                    if index + 1 == all.len() { 0 } else { index + 1 },
                    tried + 1,
                );
                continue;
            };
            (rest, tried) = (&rest[fit.raw.len()..], 0);
            let mut own = index;
            if template.surroundings.looks_ahead {
                match waiting.replace((index, fit)) {
                    None => continue,
                    Some(before) if before.0 == index || template.surroundings.has_title => {
                        (own, fit) = before
                    }
                    Some(_) => break,
                }
            }
            let line = run.line + lines;
            batch.push(all[own].record((fit, &values), line, batch.notation, arena, run.leftovers));
            (bytes, lines) = (bytes + fit.raw.len(), lines + fit.lines);
            counts[own % MAX_TEMPLATES] += 1;
        }
        for (template, count) in all.iter().zip(counts) {
            run.leftovers
                .repeat(&template.surroundings.leftovers, count);
            self.fits = self.fits.saturating_add(count);
        }
        (self.current, self.is_next_known) = (index, waiting.is_some());
        #[cfg(test)]
        FITS.set(FITS.get() + counts.iter().sum::<u32>());
        (bytes, lines)
    }
}
