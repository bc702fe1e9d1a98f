//! Black-box tests of the command: one module per command or concern.

mod classify;
mod construct;
mod generate;
mod completions;
mod reports;
mod support;
