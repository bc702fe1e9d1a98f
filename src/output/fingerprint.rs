//! A corpus's fingerprint: the hash of its records' hashes, in rising order.

use sha2::{Digest, Sha256};

use crate::dedup::SortedHashes;
use crate::support::error::Result;
use crate::support::pool::Pool;

pub(super) fn fingerprint(hashes: SortedHashes, threads: usize) -> Result<String> {
    let mut all = Sha256::new();
    hashes.finish(&Pool::new(threads)?, |some| all.update(some))?;
    Ok(all
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect())
}
