//! Settles what an input's fields are, once, from its first records, and judges what is left over.
//!
//! ```text
//! sample     named fields with their first values, from any format
//! claim      says how surely these are the grids, where an input has several tables
//! find_rules takes out the fields that hold rules             -> rule_fields
//! cells      joins the fields that hold one cell each         -> columns
//! column     weighs each column's name and content
//! roles      gives the columns their roles
//! candidates refuses grids of pencil marks
//! symbols    settles the notation
//! unused     weighs the other columns
//! rivals     refuses a choice if one of those may be what was meant
//! choose     puts these together                              -> a plan
//! mixed      the same where each record has its own order
//! prose      the same where grids stand within prose or lists
//! flags      finds unused columns that may name a variant
//! ids        finds the field that joins answers to puzzles
//! within     leads from such a field to its grids
//! plan       makes a record of a row's values
//! late       weighs the fields that come after the sample
//! judge      says what becomes of any text that is no record  -> leftovers
//! clues      evidence for it: grids within any text
//! titles     evidence for it: the remains of a record
//! arrays     gives roles to the arrays of an .npz            -> splits
//! ```
//!
//! Nothing is guessed per record: that would hide the very faults that the checks are for.

pub(super) mod arrays;
mod candidates;
mod cells;
mod choose;
#[cfg(feature = "sqlite")]
mod claim;
mod clues;
mod column;
mod find_rules;
pub(super) mod flags;
mod game_ids;
mod ids;
mod judge;
mod late;
mod leftovers;
mod mixed;
pub(super) mod names;
pub(super) mod order;
mod own_order;
mod plan;
mod prose;
mod rivals;
mod roles;
mod rule_fields;
mod sample;
mod sketch;
mod symbols;
#[cfg(test)]
mod tests;
mod titles;
mod unread;
mod unused;
mod within;

pub(super) use candidates::refuse_candidates;
pub(super) use cells::MIN_CELLS;
pub(super) use choose::choose;
#[cfg(feature = "sqlite")]
pub(super) use claim::{Claim, claim};
pub(super) use judge::{Leftover, Outcome, is_harmless, judge};
pub(super) use late::{LateField, LateFields};
pub(crate) use leftovers::Leftovers;
pub(super) use own_order::notation_of;
pub(crate) use plan::Plan;
pub(super) use plan::{GridFields, Watch};
pub(super) use prose::is_one_field;
pub(super) use sample::{Field, Fields, commonest, most};
pub(super) use sketch::Sketcher;
pub(super) use symbols::Census;
pub(super) use titles::{is_cut_grid, states_size};
