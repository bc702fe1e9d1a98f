//! Numbers and phrases that the formats for people share. None of it is escaped yet.

use std::borrow::Cow;
use std::fmt::Display;

use crate::finding::{Finding, Role};

/// `1,234,567`
pub(super) fn number(value: u64) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// `1 file`, `2 files`
pub(super) fn counted(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", number(count))
}

/// A share that is never rounded to none or to all.
pub(super) fn percent(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole as f64 {
        _ if part == 0 => "0%".into(),
        _ if part >= whole => "100%".into(),
        ..0.1 => "<0.1%".into(),
        share if share > 99.9 => ">99.9%".into(),
        share => format!("{share:.1}%"),
    }
}

/// A value in the largest of `units` that it fills. Each unit is a thousand of the one before.
pub(super) fn scaled(value: f64, units: &[&str]) -> String {
    match units {
        [_, larger @ ..] if value >= 999.5 && !larger.is_empty() => scaled(value / 1000.0, larger),
        [unit, ..] if value < 99.95 && value.fract() != 0.0 => format!("{value:.1} {unit}"),
        _ => format!("{value:.0} {}", units.first().unwrap_or(&"")),
    }
}

/// `2 bad-length, 1 row-conflict`
pub(super) fn code_counts(counts: impl Iterator<Item = (impl Display, u64)>) -> String {
    let counts = counts.map(|(code, count)| format!("{} {code}", number(count)));
    counts.collect::<Vec<_>>().join(", ")
}

pub(super) fn omitted(count: u64) -> String {
    format!(
        "{} not listed; raise --max-findings to see more",
        counted(count, "finding")
    )
}

/// A finding's message, with the cells at fault if it does not name them.
pub(super) fn explanation(finding: &Finding) -> Cow<'_, str> {
    const MAX_CELLS: usize = 8;
    let (message, cells) = (finding.message(), finding.cells());
    if cells.is_empty() || cells.iter().any(|cell| message.contains(&cell.to_string())) {
        return message.into();
    }
    let names: Vec<_> = cells
        .iter()
        .take(MAX_CELLS)
        .map(|cell| cell.to_string())
        .collect();
    match cells.len() - names.len() {
        0 => format!("{message} ({})", names.join(", ")).into(),
        more => format!("{message} ({} and {more} more)", names.join(", ")).into(),
    }
}

/// What stands with a finding's drawing of this index.
pub(super) fn caption(finding: &Finding, index: usize) -> &'static str {
    let drawings = &finding.0.drawings;
    let follows_its_like = index > 0 && drawings[index - 1].role == drawings[index].role;
    match drawings[index].role {
        Role::Puzzle => "this record",
        Role::GivenSolution => "its given solution",
        Role::Solution if follows_its_like => "another solution",
        Role::Solution => "a solution",
        Role::Twin => "its match",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well_at_their_edges() {
        assert_eq!(
            [0, 999, 1000, 12_003_040].map(number),
            ["0", "999", "1,000", "12,003,040"]
        );
        assert_eq!(
            [0, 1, 5000, 9999, 10_000].map(|part| percent(part, 10_000)),
            ["0%", "<0.1%", "50.0%", ">99.9%", "100%"]
        );
        assert_eq!(percent(0, 0), "0%");
        assert_eq!(
            [0.0, 82.0, 999.7, 82_400.0, 5e6].map(|value| scaled(value, &["B", "kB"])),
            ["0 B", "82 B", "1.0 kB", "82.4 kB", "5000 kB"]
        );
    }
}
