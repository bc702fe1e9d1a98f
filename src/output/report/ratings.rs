//! What the formats for people say about ratings: a histogram, and one for each file or group.

use super::summary::{self, Bar, Row};
use super::words::{number, percent};
use crate::output::{Report, Tally};
use crate::rate::Rating;

/// Where each band starts, and the techniques that it stands for. Equal steps would put singles
/// and patterns, which feel far apart, in one bar.
const BANDS: [(u8, &str); 10] = [
    (0, "nothing to solve"),
    (10, "hidden singles"),
    (17, "direct patterns, naked singles"),
    (26, "locked candidates"),
    (30, "subsets, fish, wings"),
    (45, "uniqueness, larger patterns"),
    (65, "simple chains"),
    (75, "long and multiple chains"),
    (85, "dynamic chains"),
    (95, "the hardest chains"),
];

fn band_of(rating: Rating) -> usize {
    BANDS.partition_point(|&(start, _)| start <= rating.0) - 1
}

fn by_band(tally: &Tally) -> [u64; BANDS.len()] {
    let mut bands = [0; _];
    (tally.ratings()).for_each(|(rating, records)| bands[band_of(rating)] += records);
    bands
}

/// The bands from the easiest puzzle's to the hardest's, with their labels, like `2.6+`.
fn bands(report: &Report) -> Vec<(usize, String)> {
    let mut used = (report.tally.ratings()).map(|(rating, _)| band_of(rating));
    let Some(first) = used.next() else {
        return Vec::new();
    };
    let labelled = |band: usize| (band, format!("{}+", Rating(BANDS[band].0)));
    (first..=used.next_back().unwrap_or(first))
        .map(labelled)
        .collect()
}

/// The lowest rating, the median and the highest.
fn spread(tally: &Tally) -> Option<[Rating; 3]> {
    let (ratings, mut seen) = (tally.ratings(), 0);
    let all: u64 = ratings.clone().map(|(_, records)| records).sum();
    let median = ratings.clone().find(|(_, records)| {
        seen += records;
        2 * seen >= all
    });
    Some([
        ratings.clone().next()?.0,
        median?.0,
        ratings.clone().next_back()?.0,
    ])
}

/// `1.2 to 9.1, median 2.6`, if puzzles were to be rated.
pub(super) fn range(report: &Report) -> Option<String> {
    report.is_rated.then(|| match spread(&report.tally) {
        None => "no puzzle could be rated".into(),
        Some([least, _, most]) if least == most => format!("{least} for every rated puzzle"),
        Some([least, median, most]) => format!("{least} to {most}, median {median}"),
    })
}

/// A bar for each band, with the band's techniques.
pub(super) fn bars(report: &Report) -> Vec<(Bar, &'static str)> {
    let records = by_band(&report.tally);
    let longest = records.into_iter().fold(1, u64::max);
    let bar = |(band, label): (usize, String)| {
        let (records, length) = (records[band], records[band] as f64 / longest as f64);
        (
            Bar {
                label,
                records,
                length,
            },
            BANDS[band].1,
        )
    };
    bands(report).into_iter().map(bar).collect()
}

/// The histograms of several files or groups, over the same bands.
pub(super) struct Comparison {
    pub noun: &'static str,
    /// Those of [`Histogram::figures`], and then the bands.
    pub headings: Vec<String>,
    /// The easiest first.
    pub rows: Vec<Histogram>,
}

pub(super) struct Histogram {
    pub name: String,
    pub figures: [String; 4],
    /// Each band's share of the row's rated puzzles, which is also its label.
    pub bars: Vec<Bar>,
}

impl Histogram {
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (self
            .figures
            .iter()
            .chain(self.bars.iter().map(|bar| &bar.label)))
        .map(String::as_str)
    }
}

pub(super) fn comparisons(report: &Report, limit: usize) -> Vec<Comparison> {
    let bands = bands(report);
    if bands.is_empty() {
        return Vec::new();
    }
    let histogram = |row: Row| {
        let (spread, records) = (spread(&row.tally)?, by_band(&row.tally));
        let (rated, [least, median, most]) =
            (records.iter().sum(), spread.map(|end| end.to_string()));
        let bar = |&(band, _): &(usize, String)| Bar {
            label: if records[band] > 0 {
                percent(records[band], rated)
            } else {
                "-".into()
            },
            records: records[band],
            length: records[band] as f64 / rated as f64,
        };
        Some(Histogram {
            name: row.name,
            figures: [number(rated), least, median, most],
            bars: bands.iter().map(bar).collect(),
        })
    };
    let comparison = |(noun, mut rows): (&'static str, Vec<Row>)| {
        rows.sort_by_key(|row| {
            spread(&row.tally).map(|[least, median, most]| (median, most, least))
        });
        let figures = ["rated", "lowest", "median", "highest"].map(String::from);
        Comparison {
            noun,
            headings: (figures
                .into_iter()
                .chain(bands.iter().map(|(_, label)| label.clone())))
            .collect(),
            rows: rows.into_iter().filter_map(histogram).collect(),
        }
    };
    let tables = summary::tables(report, limit).into_iter().map(comparison);
    // One file's histogram is that of the whole run.
    (tables.filter(|table| table.rows.len() > usize::from(table.noun == "file"))).collect()
}
