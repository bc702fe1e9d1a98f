//! The templates that a reader has at hand, and the loop that reads with them.

use std::sync::Arc;

use bumpalo::Bump;

use super::fit::{Fit, Template, Values};
use crate::input::batch::{Batch, Record};
use crate::input::notation::Notation;
use crate::input::schema::Leftovers;
use crate::simd::{Scan, dispatch};

/// Enough for a few levels in the titles, or a few fields that some records lack.
const MAX_TEMPLATES: usize = 8;

/// Learning a template takes about as long as reading so many records without one.
const FITS_THAT_PAY: u32 = 4;

const MAX_PATIENCE: u32 = 1000;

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
}

/// Where records go.
pub(crate) trait Target<'a> {
    fn has_room(&self) -> bool;
    fn push(&mut self, record: Record<'a>);
}

impl<'a> Target<'a> for Batch<'a> {
    #[inline(always)]
    fn has_room(&self) -> bool {
        self.room() > 0
    }

    #[inline(always)]
    fn push(&mut self, record: Record<'a>) {
        Batch::push(self, record);
    }
}

/// A reader's place, as far as templates care.
pub(crate) struct Run<'r, 'a> {
    pub text: &'a [u8],
    /// No record is read that starts here or later.
    pub limit: usize,
    pub line: u32,
    pub notation: &'r Notation,
    pub arena: &'a Bump,
    pub leftovers: &'r mut Leftovers,
}

impl Templates {
    /// To be called with each record that no template has fitted.
    pub fn offer(&mut self, learn: impl FnOnce() -> Option<Template>) {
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

    /// Reads records while they fit. Returns their bytes and their lines.
    #[inline]
    pub fn read<'a>(&mut self, run: Run<'_, 'a>, target: &mut impl Target<'a>) -> (usize, u32) {
        match self.all.is_empty() {
            true => (0, 0),
            false => dispatch!(run.notation.backend, |cpu| self.read_with(cpu, run, target)),
        }
    }

    #[inline(always)]
    fn read_with<'a>(
        &mut self,
        cpu: impl Scan,
        run: Run<'_, 'a>,
        target: &mut impl Target<'a>,
    ) -> (usize, u32) {
        let (all, cell_count) = (&self.all[..], run.notation.shape.cell_count());
        let (mut bytes, mut lines, mut counts) = (0, 0, [0; MAX_TEMPLATES]);
        let (mut values, mut rest) = (Values::new(), run.text);
        // A record that waits to see what follows it.
        let mut waiting = None::<(usize, Fit<'a>)>;
        let (mut index, mut tried) = (self.current, 0);
        while tried < all.len() && bytes < run.limit && target.has_room() {
            let template = &*all[index];
            let Some(mut fit) = template.fit(cpu, rest, cell_count, run.arena, &mut values) else {
                (index, tried) = (
                    if index + 1 == all.len() { 0 } else { index + 1 },
                    tried + 1,
                );
                continue;
            };
            (rest, tried) = (&rest[fit.raw.len()..], 0);
            let mut own = index;
            if template.frame.looks_ahead {
                match waiting.replace((index, fit)) {
                    None => continue,
                    Some(before) if before.0 == index || template.frame.has_title => {
                        (own, fit) = before
                    }
                    Some(_) => break,
                }
            }
            let line = run.line + lines;
            target.push(all[own].record(
                (fit, &values),
                line,
                run.notation,
                run.arena,
                run.leftovers,
            ));
            (bytes, lines) = (bytes + fit.raw.len(), lines + fit.lines);
            counts[own % MAX_TEMPLATES] += 1;
        }
        for (template, count) in all.iter().zip(counts) {
            run.leftovers.repeat(&template.frame.leftovers, count);
            self.fits = self.fits.saturating_add(count);
        }
        self.current = index;
        (bytes, lines)
    }
}
