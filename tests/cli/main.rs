//! Black-box tests of the command: one module per command or concern.

mod answers;
mod cases;
mod check;
mod classify;
mod completions;
mod construct;
#[cfg(unix)]
mod faults;
mod generate;
mod keep;
mod manual;
mod reading;
mod reports;
mod round_trip;
mod samples;
mod support;
