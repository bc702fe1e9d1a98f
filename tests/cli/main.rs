//! Black-box tests of the command: one module per command or concern.

mod apps;
mod arrays;
mod banks;
mod bench;
mod binary_formats;
mod cases;
mod check;
mod classify;
mod completions;
mod construct;
mod detection;
mod export;
#[cfg(unix)]
mod faults;
mod fingerprint;
mod folders;
mod generate;
mod keep;
mod latin;
mod layers;
mod manual;
mod rating;
mod reading;
mod reports;
mod result_lines;
mod round_trip;
mod samples;
mod score;
mod score_grids;
mod settings;
#[cfg(unix)]
mod signals;
mod split;
mod stores;
mod support;
mod tables;
mod variants;
mod warnings;
