//! Writes the figures of `score`.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use crate::engine::{Score, Scores};
use crate::support::escape::printable;

fn figures(score: &Score) -> Value {
    let counts: Map<_, _> = score
        .tally
        .counts()
        .map(|(code, count)| (code.name().to_owned(), count.into()))
        .collect();
    json!({
        "records": score.tally.totals.records,
        "solved": score.tally.totals.valid,
        "solved_share": score.solved_share(),
        "blank_accuracy": score.blank_accuracy(),
        "counts": counts,
    })
}

pub(crate) fn to_json(scores: &Scores) -> Value {
    let mut json = figures(&scores.overall);
    json["schema"] = 1.into();
    json["notes"] = scores.notes.clone().into();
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
    let groups = scores
        .groups
        .iter()
        .flatten()
        .map(|(value, score)| (printable(value), score));
    let rows: Vec<_> = groups.chain([("all".into(), &scores.overall)]).collect();
    let width = rows
        .iter()
        .map(|(value, _)| value.chars().count())
        .max()
        .unwrap_or(0);
    writeln!(
        out,
        "\n{:width$}  {:>9}  {:>9}  {:>7}  {:>12}  failures",
        "", "records", "solved", "share", "blanks right"
    )?;
    // Rounded down, so that 100% is never shown for less.
    let percent = |share: f64| (share * 10_000.0 + 1e-9).floor() / 100.0;
    for (value, score) in rows {
        let failures: Vec<_> = score
            .tally
            .counts()
            .map(|(code, count)| format!("{count} {code}"))
            .collect();
        let (totals, share, accuracy) = (
            score.tally.totals,
            percent(score.solved_share()),
            percent(score.blank_accuracy()),
        );
        let row = format!(
            "{value:width$}  {:>9}  {:>9}  {share:>6.2}%  {accuracy:>11.2}%  {}",
            totals.records,
            totals.valid,
            failures.join(", ")
        );
        writeln!(out, "{}", row.trim_end())?;
    }
    Ok(())
}
