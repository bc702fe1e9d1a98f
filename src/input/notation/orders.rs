//! `--size mixed`: a notation for each order that an input has.

use std::sync::{Arc, OnceLock};

use super::parse::{Notation, Orders};
use crate::grid::{Alphabet, DEFAULT_SYMBOLS, GridOptions, MAX_ORDER, numbers};

impl Notation {
    /// This notation, for an input that has other orders too. `sampled` are those of the first records.
    pub fn mixed(&self, sampled: Vec<Arc<Self>>, grid: &GridOptions, is_separated: bool) -> Self {
        let mut notations = vec![OnceLock::new(); MAX_ORDER + 1];
        let mut notes = vec!["each record has its own order".to_owned()];
        for notation in sampled.iter().map(|other| &**other).chain([self]) {
            let of_shape = |note| format!("{}: {note}", notation.shape);
            notes.extend(notation.notes.iter().map(of_shape));
            notations[notation.shape.order()] = Some(Arc::new(notation.clone())).into();
        }
        let mut mixed = self.clone();
        mixed.notes = notes;
        mixed.orders = Some(Arc::new(Orders {
            notations,
            grid: grid.clone(),
            is_separated,
        }));
        mixed
    }

    #[inline(always)]
    pub fn is_mixed(&self) -> bool {
        self.orders.is_some()
    }

    /// The notation for grids of this order, if the input may have such.
    pub fn of_order(&self, order: usize) -> Option<&Arc<Self>> {
        let orders = self.orders.as_ref()?;
        let make = || orders.like(self, order).map(Arc::new);
        orders.notations.get(order)?.get_or_init(make).as_ref()
    }

    /// The notation that a well-formed grid is in.
    #[inline(always)]
    pub fn of_grid(&self, grid: &[u8]) -> &Self {
        match self.is_mixed() {
            true => self.of_order(grid.len().isqrt()).map_or(self, |own| own),
            false => self,
        }
    }
}

impl Orders {
    /// For an order that the sample lacks: the symbols start as those of `main` do.
    fn like(&self, main: &Notation, order: usize) -> Option<Notation> {
        let grid = self.grid.at_order(order);
        let shape = grid.shape_of_order(order).ok()?;
        let (first, blank) = (main.alphabet.name(1), main.alphabet.name(0));
        let marks = [b"0", DEFAULT_SYMBOLS].concat();
        let from_first = (marks.iter())
            .position(|mark| first.as_bytes().eq_ignore_ascii_case(&[*mark]))
            .and_then(|start| marks.get(start..start + order));
        let names = match (first.parse(), from_first) {
            (Ok(first), _) if self.is_separated => numbers(first, order),
            (_, Some(marks)) => crate::grid::characters(marks),
            _ => numbers(1, order),
        };
        let alphabet = match &grid.symbols {
            Some(symbols) => Alphabet::from_options(order, Some(symbols), grid.blank.as_deref()),
            None => Alphabet::new(names, Some(blank)),
        };
        // The zeros of a grid in 0 to F must not pass for blanks.
        let alphabet = match alphabet.ok()? {
            alphabet if order > 9 && !main.has_zero_blanks => alphabet.without_zero_blank(),
            alphabet => alphabet,
        };
        Some(Notation::new(shape, alphabet, main.backend, Vec::new()))
    }
}
