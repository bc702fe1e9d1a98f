//! The progress bar: on a terminal only, and only once a run has lasted a while.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::engine::{Progress, Watcher};
use crate::support::escape::printable;

const DELAY: Duration = Duration::from_millis(400);
const WITH_SIZE: &str = "{spinner} {percent:>3}% [{bar:24}] {eta:>3} left  {wide_msg}";
const WITHOUT_SIZE: &str = "{spinner} {bytes}  {wide_msg}";

pub(super) fn with_progress<T>(is_wanted: bool, run: impl FnOnce(Watcher<'_>) -> T) -> T {
    if !is_wanted || !io::stderr().is_terminal() {
        return run(Watcher::default());
    }
    let (started, shown) = (Instant::now(), Mutex::new(None::<ProgressBar>));
    let show = |progress: Progress<'_>| {
        let (Ok(mut shown), true) = (shown.lock(), started.elapsed() > DELAY) else {
            return;
        };
        if shown
            .as_ref()
            .is_none_or(|bar| bar.length() != progress.size)
        {
            shown.take().inspect(ProgressBar::finish_and_clear);
        }
        let bar = shown.get_or_insert_with(|| new_bar(progress));
        bar.set_position(progress.done);
        bar.set_message(format!(
            "{} records  {}",
            HumanCount(progress.records),
            printable(progress.name)
        ));
    };
    let outcome = run(Watcher {
        progress: Some(&show),
        ..Watcher::default()
    });
    shown
        .into_inner()
        .ok()
        .flatten()
        .inspect(ProgressBar::finish_and_clear);
    outcome
}

fn new_bar(progress: Progress<'_>) -> ProgressBar {
    let bar = progress
        .size
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_position(progress.done);
    if let Ok(style) = ProgressStyle::with_template(if progress.size.is_some() {
        WITH_SIZE
    } else {
        WITHOUT_SIZE
    }) {
        bar.set_style(style.progress_chars("=> "));
    }
    // What was done before the bar appeared must not count as done in an instant.
    bar.tick();
    bar.reset_eta();
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}
