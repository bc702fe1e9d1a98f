//! Learns from the sample what stands between the grids, so that the reader can tell what is odd.

use super::reader::{Grids, LineKind, are_namesakes, is_numbers};
use crate::grid::parse_integer;
use crate::input::format::sample::Sample;
use crate::input::schema::{is_cut_grid, states_size};
use crate::input::text::{trim, words};

/// Settles where the file has its titles, and which numbers are usual there.
pub(super) fn with_titles(sample: &Sample<'_>, reader: Grids) -> Grids {
    use LineKind::*;

    let (mut kinds, mut rows) = (Vec::new(), 0_usize);
    // The lines of numbers above each grid.
    let (mut headings, mut numbers) = (Vec::new(), Vec::new());
    for line in &sample.lines {
        let kind = reader.kind_of(line, &mut Vec::new());
        match kind {
            Rule | Filler => continue,
            Title if !is_numbers(line) => {}
            Title | Fragment => numbers.push(trim(line)),
            Row | EmptyRow => {
                let above = std::mem::take(&mut numbers);
                headings.extend(
                    rows.is_multiple_of(reader.notation.shape.order())
                        .then_some(above),
                );
                rows += 1;
            }
        }
        kinds.push(kind);
    }
    let mut counts: Vec<_> = headings.iter().map(Vec::len).collect();
    counts.sort_unstable();
    let usual_numbers = match counts.len() {
        0 => 0,
        // One grid cannot show what is usual. In `Grid 1`, `61`, `Grid 2`, the number was a grid.
        1 if kinds.windows(3).any(|kinds| {
            matches!(
                kinds,
                [Title, Fragment, Title] | [Fragment, Fragment, Fragment]
            )
        }) =>
        {
            0
        }
        count => counts[(count - 1) / 2],
    };
    let is_count = |text: &[u8]| {
        let (number, grids) = (
            parse_integer(text).filter(|_| text[0] != b'0'),
            headings.len() as i64,
        );
        number.is_some_and(|number| number == grids || (number > grids && !sample.has_all_lines()))
    };
    // Where the rows have gaps between their cells, `20240315` at the top is no piece of one.
    let has_gaps = sample
        .lines
        .iter()
        .any(|line| words(line).count() >= reader.notation.shape.order().max(3));
    let is_top_number =
        |text: &[u8]| has_gaps && parse_integer(text).is_some() && text == trim(sample.lines[0]);
    let first = headings.first().map_or(&[][..], Vec::as_slice);
    let opening = &first[..first.len().saturating_sub(usual_numbers)];
    let is_known = opening
        .iter()
        .all(|text| is_count(text) || is_top_number(text) || states_size(text, &reader.notation));
    let mut rest = kinds.iter();
    let is_alone = rows == reader.notation.shape.order() && sample.has_all_lines();
    Grids {
        has_captions: rest.next() == Some(&Row)
            && rest.any(|&kind| kind == Title)
            && rest.any(|&kind| kind == Row),
        has_footer: is_alone && !has_lost_grid(sample, &reader),
        usual_numbers,
        opening_numbers: opening
            .iter()
            .filter(|_| is_known)
            .map(|text| text.to_vec())
            .collect(),
        ..reader
    }
}

/// Whether the text below a file's one grid is what a cut has left of a second.
fn has_lost_grid(sample: &Sample<'_>, reader: &Grids) -> bool {
    let is_row = |line: &&[u8]| {
        matches!(
            reader.kind_of(line, &mut Vec::new()),
            LineKind::Row | LineKind::EmptyRow
        )
    };
    let mut parts = sample.lines.split(is_row);
    let (above, below) = (
        parts.next().unwrap_or_default(),
        parts.next_back().unwrap_or_default(),
    );
    let is_drawn = |line: &&&[u8]| reader.kind_of(line, &mut Vec::new()) == LineKind::Rule;
    below
        .iter()
        .filter(|line| !is_drawn(line))
        .map(|line| trim(line))
        .any(|line| {
            is_cut_grid(line)
                || above
                    .iter()
                    .any(|title| trim(title) == line || are_namesakes(trim(title), line))
        })
}
