//! Finds cells within any text: a prompt, a comment, a JSON object.
//!
//! The text is cut into words. Those that can be cells, a group or a row are joined into runs, and
//! any other word ends a run. Only runs that can be a row are kept:
//!
//! ```text
//! Solve 2 rows. Row 1: 5 3 . | . 7 . | . . .   Row 2: 600195000
//!                   ^^^^^^^^^^^^^^^^^^^^^^^^       ^^^^^^^^^^^^
//! ```

use memchr::memmem;

use crate::grid::{Alphabet, Kind, Shape, parse_integer};
use crate::input::text::{OWN_BLANKS, is_cell_mark, is_null_word};

/// Stands between runs.
const BREAK: u8 = u8::MAX;

/// A word that is longer than a float or a 64-bit id is cells, however many it has.
const MAX_NUMBER: usize = 24;

/// The marks in such a word that may be damage. A hash has more letters than this.
const MAX_STRANGE_MARKS: usize = 2;

/// With fewer cells than this, half of a grid is as short as a date.
const SMALL_GRID: usize = 36;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Traces {
    shape: Shape,
    /// Cell values and breaks.
    cells: Vec<u8>,
}

impl Traces {
    /// The fewest cells, and so bytes, that are most of a grid.
    pub fn min_length(shape: Shape) -> usize {
        match shape.cell_count() {
            count @ SMALL_GRID.. => count / 2 + 1,
            count => count.max(16),
        }
    }

    pub fn find(text: &[u8], shape: Shape, alphabet: &Alphabet) -> Self {
        let mut cells = Vec::new();
        for word in text
            .split(|&byte| !is_cell_mark(byte))
            .filter(|word| !word.is_empty())
        {
            push_word(word, shape, alphabet, &mut cells);
        }
        Self { shape, cells }
    }

    /// Takes out each copy of a grid, whole or row by row.
    pub fn remove(&mut self, grid: &[u8]) {
        while let Some(start) = memmem::find(&self.cells, grid).filter(|_| grid[0] != BREAK) {
            self.cells[start..][..grid.len()].fill(BREAK);
        }
        let mut end = 0;
        let rows = grid.chunks(self.shape.order()).map(|row| {
            end += memmem::find(&self.cells[end..], row)? + row.len();
            Some(end - row.len()..end)
        });
        for row in rows.collect::<Option<Vec<_>>>().unwrap_or_default() {
            self.cells[row].fill(BREAK);
        }
    }

    fn runs(&self) -> impl Iterator<Item = &[u8]> {
        let runs = self.cells.split(|&cell| cell == BREAK);
        runs.filter(|run| run.len() >= self.shape.order())
    }

    pub fn cells(&self) -> impl Iterator<Item = u8> {
        self.runs().flatten().copied()
    }

    /// Whether there are so many cells, and they can be those of grids. A line of dots has no clue,
    /// a mask of ones and zeros has one symbol far too often, and a list of moves or counts has
    /// repeats in every row. Random symbols have one in three.
    pub fn has_cells(&self, min_count: usize) -> bool {
        if self.cells.len() < min_count {
            return false;
        }
        let (mut counts, order) = ([0; 256], self.shape.order());
        self.cells().for_each(|cell| counts[usize::from(cell)] += 1);
        let (total, commonest) = (counts.iter().sum::<usize>(), counts[1..].iter().max());
        let most_per_symbol = total.div_ceil(order * order) * order * 3 / 2;
        let repeats = || {
            self.runs()
                .map(|run| fewest_repeats(run, order))
                .sum::<usize>()
        };
        total >= min_count
            && commonest.is_some_and(|count| (1..=most_per_symbol).contains(count))
            && (self.shape.kind() == Kind::ColumnLatin || repeats() * 4 <= total - counts[0])
    }
}

/// The clues that repeat one of their row, wherever in the run the rows may start.
fn fewest_repeats(run: &[u8], order: usize) -> usize {
    let in_row = |row: &[u8]| {
        let mut is_seen = [false; 256];
        row.iter()
            .filter(|&&cell| cell > 0 && std::mem::replace(&mut is_seen[usize::from(cell)], true))
            .count()
    };
    let starts = if run.len().is_multiple_of(order) {
        1
    } else {
        order
    };
    let from = |start: usize| {
        in_row(&run[..start]) + run[start..].chunks(order).map(in_row).sum::<usize>()
    };
    (0..starts).map(from).min().unwrap_or(0)
}

fn push_word(word: &[u8], shape: Shape, alphabet: &Alphabet, cells: &mut Vec<u8>) {
    let (order, count, coding) = (shape.order(), shape.cell_count().max(16), alphabet.coding());
    let is_strange = |byte: &&u8| !coding.knows(**byte) && !OWN_BLANKS.contains(byte);
    let is_group = word.len() == 1
        || word.len().is_multiple_of(order)
        || shape
            .box_size()
            .is_some_and(|(_, columns)| columns == word.len());
    let is_number = word == b"-1"
        || word.ends_with(b".0")
        || (word.starts_with(b"0.") && !word[2..].contains(&b'.'));
    let strange = word.iter().filter(is_strange).count();
    let number = || {
        let number = parse_integer(word).filter(|_| word.len() <= 4)?;
        let rank = u8::try_from(number)
            .ok()
            .filter(|&rank| usize::from(rank) <= order);
        alphabet.value_of_number(number).or(rank)
    };
    match word {
        // A drawn rule, between the bands of a grid.
        [b'-', b'-', ..] if !coding.knows(b'-') && word.iter().all(|&byte| byte == b'-') => {}
        _ if (is_group && !is_number && strange == 0)
            || (word.len() > MAX_NUMBER && strange <= MAX_STRANGE_MARKS) =>
        {
            cells.extend(word.iter().map(|&byte| coding.value(byte)));
        }
        _ if is_null_word(word) => cells.push(0),
        // `easy53..7` is a row's end and the next row, without their line end.
        _ if word.len() > count
            && !word[word.len() - count..]
                .iter()
                .any(|byte| is_strange(&byte)) =>
        {
            cells.push(BREAK);
            cells.extend(
                word[word.len() - count..]
                    .iter()
                    .map(|&byte| coding.value(byte)),
            );
        }
        _ => cells.push(number().unwrap_or(BREAK)),
    }
}
