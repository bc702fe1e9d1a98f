//! The hashes behind `--fingerprint` and `split`. They are stored formats, which `docs/tables.md`
//! defines.

use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::grid::RuleSet;

/// Hashes grids together with their rules.
pub(super) struct Identity {
    /// The rules, and then the last grid.
    text: Vec<u8>,
    grid_start: usize,
}

impl Identity {
    pub fn new(rules: &RuleSet) -> Self {
        let text = rules.spelled_out().into_bytes();
        Self {
            grid_start: text.len(),
            text,
        }
    }

    #[inline]
    fn with(&mut self, cells: &[u8]) -> &[u8] {
        self.text.truncate(self.grid_start);
        self.text.extend_from_slice(cells);
        &self.text
    }

    /// A malformed record has no notation to see through, so all are alike.
    #[inline]
    pub fn hash(&mut self, cells: Option<&[u8]>) -> [u8; 32] {
        Sha256::digest(cells.map_or(&b"malformed\n"[..], |cells| self.with(cells))).into()
    }

    /// Nobody gains by a collision here, so the hash can be a fast one.
    #[inline]
    pub fn draw(&mut self, key: &[u8], seed: u64) -> u64 {
        xxh3_64_with_seed(self.with(key), seed)
    }
}
