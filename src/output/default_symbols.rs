//! Keys are compared across inputs, so they never take on an input's own symbols.

use std::collections::BTreeMap;

use crate::grid::Alphabet;

/// Writes grids of any order in its default symbols.
#[derive(Default)]
pub(super) struct DefaultSymbols(BTreeMap<usize, Alphabet>);

impl DefaultSymbols {
    pub fn write(&mut self, cells: &[u8], out: &mut Vec<u8>) {
        let alphabet = self.0.entry(cells.len()).or_insert_with(|| {
            Alphabet::from_options(cells.len().isqrt(), None, None)
                .expect("every order has default symbols")
        });
        alphabet.write(cells, out);
    }
}
