//! The hashes behind `--fingerprint` and `split`. They are stored formats, which `docs/tables.md`
//! defines.

use sha2::{Digest, Sha256};

use crate::grid::RuleSet;

/// Hashes grids together with their rules.
pub(super) struct Identity(Sha256);

impl Identity {
    pub fn new(rules: &RuleSet) -> Self {
        Self(Sha256::new_with_prefix(rules.spelled_out()))
    }

    pub fn seeded(seed: u64, rules: &RuleSet) -> Self {
        Self(Sha256::new_with_prefix(format!("{seed}\n")).chain_update(rules.spelled_out()))
    }

    /// Such a record has no notation to see through, so all are alike.
    pub fn of_malformed() -> [u8; 32] {
        Sha256::digest("malformed\n").into()
    }

    #[inline]
    pub fn hash(&self, cells: &[u8]) -> [u8; 32] {
        self.0.clone().chain_update(cells).finalize().into()
    }

    pub fn draw(&self, key: &[u8]) -> u64 {
        u64::from_be_bytes(self.hash(key).as_chunks().0[0])
    }
}
