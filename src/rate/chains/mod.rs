//! Chains: assume a candidate, and follow what it implies.
//!
//! Two members of a constraint are weakly linked: if one is true, the other is false. If they are
//! its only members they are strongly linked too: if one is false, the other is true. A static
//! chain alternates such links of the board as it stands. A dynamic one removes what it has shown
//! to be false, which makes new links, and a nested one then looks for other techniques as well.

mod cycles;
pub(super) mod dynamic;
pub(super) mod fixed;
mod links;
mod trail;

use super::search::Search;

/// Memory that dynamic chains use again and again.
#[derive(Default)]
pub(super) struct Scratch {
    trails: Vec<trail::Trail>,
    /// The search for the techniques within nested chains.
    inner: Option<Box<Search>>,
}
