//! The fast path of every text format: most records are the one before with other values.
//!
//! A reader hands over a record that it has read, and says where its grids and other values are.
//! All else must stay as it is:
//!
//! ```text
//! {"id": 17, "puzzle": "53..7....", "solution": [[5, 3, 4], [6, 7, 8]]}
//! -------^^-------------#########-----------------#--#--#----#--#--#---
//!        a hole         cells in place            cells to gather
//! ```
//!
//! A record that fits is as sound as its model and has its fields in the same places, so matching
//! it stands for parsing it. Any other record goes to the reader, and costs only itself.

mod fit;
mod hole;
mod learn;
mod recent;
mod tokens;

pub(super) use fit::{Surroundings, Template};
pub(super) use hole::{Decode, Hole, Syntax};
pub(super) use learn::{Cells, Model, range_in};
#[cfg(test)]
pub(crate) use recent::FITS;
pub(super) use recent::{Run, Templates};
