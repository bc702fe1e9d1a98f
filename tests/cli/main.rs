//! Black-box tests of the command: one module per command or concern.

mod classify;
mod completions;
mod construct;
mod generate;
mod reports;
mod support;
