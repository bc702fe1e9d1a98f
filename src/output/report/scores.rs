//! Writes the figures of `score`.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::json::{Counts, Warned};
use super::terminal::Align::{Left, Right};
use super::terminal::Table;
use super::{Style, text, words};
use crate::output::{Score, Scores};
use crate::support::escape::printable;

fn figures(score: &Score) -> Value {
    json!({
        "records": score.tally.totals.records,
        "solved": score.tally.totals.valid,
        "solved_share": score.solved_share(),
        "blank_accuracy": score.blank_accuracy(),
        "counts": Counts(&score.tally),
    })
}

pub(crate) fn to_json(scores: &Scores) -> Value {
    let mut json = figures(&scores.overall);
    json["schema"] = 1.into();
    json["notes"] = scores.notes.clone().into();
    json["warnings"] = json!(Vec::from_iter(scores.warnings.iter().map(Warned::of)));
    if let Some(groups) = &scores.groups {
        let group = |(value, score): &(String, Score)| {
            let mut json = figures(score);
            json["value"] = value.as_str().into();
            json
        };
        json["groups"] = groups.iter().map(group).collect();
    }
    json
}

pub(crate) fn write_text(scores: &Scores, out: &mut impl Write) -> io::Result<()> {
    for note in &scores.notes {
        writeln!(out, "{}", printable(note))?;
    }
    // Rounded down, so that 100% is never shown for less.
    let percent = |share: f64| format!("{:.2}%", (share * 10_000.0 + 1e-9).floor() / 100.0);
    let mut table = Table::new([Left, Right, Right, Right, Right, Left]);
    table.row(["", "records", "solved", "share", "blanks right", "failures"]);
    let groups = scores.groups.iter().flatten();
    let groups = groups.map(|(value, score)| (value.as_str(), score));
    for (value, score) in groups.chain([("all", &scores.overall)]) {
        table.row([
            value.to_owned(),
            score.tally.totals.records.to_string(),
            score.tally.totals.valid.to_string(),
            percent(score.solved_share()),
            percent(score.blank_accuracy()),
            words::code_counts(score.tally.counts()),
        ]);
    }
    writeln!(out)?;
    table.write(Style::default(), out)?;
    if !scores.warnings.is_empty() {
        writeln!(out)?;
    }
    text::write_warnings(&scores.warnings, Style::default(), out)
}
