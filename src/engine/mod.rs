//! Runs the analysis over a corpus, on all cores, with results that do not depend on them.
//!
//! A [`Corpus`] lists the inputs. `scan` opens one after another, has workers analyse their pieces,
//! and hands a sink the [`Event`]s in input order. `matching` holds the events back until the
//! matches are known.

mod corpus;
mod event;
mod matching;
mod remarks;
mod scan;
#[cfg(test)]
mod tests;
mod watcher;

pub(crate) use corpus::{Corpus, read_options};
pub(crate) use event::{Ending, Event, Flow, Source, Span};
pub(crate) use remarks::Remarks;
pub(crate) use watcher::{Progress, Watcher};
