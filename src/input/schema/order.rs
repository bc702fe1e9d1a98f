//! A line of 16 cells is a 4×4 grid, or a row of a 16×16 one. This weighs which, for every format.

use std::io;

use super::sample::most;
use crate::grid::{Kind, square_side};
use crate::input::limits::refusal;

/// Rows up to this width hold any digit, so their symbols say nothing against them.
const MAX_DIGIT: usize = 9;

/// Wider lines of few clues are sparse 9×9 grids far more often than the rows of one huge grid.
const MAX_DOUBTFUL_WIDTH: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lines {
    Rows,
    Grids,
    /// As many lines as each has cells, with too few clues for small grids and none too high.
    Either,
}

/// `lines` has the ranks of the clues in each line of `width` cells. `is_stated` says that a title
/// gives the width as the order.
pub(crate) fn weigh(width: usize, lines: &[Vec<usize>], kind: Kind, is_stated: bool) -> Lines {
    let side = width.isqrt();
    let may_be_grids = square_side(width).is_some() && (width >= 16 || kind != Kind::Sudoku);
    let clues = || lines.iter().flatten().copied();
    let (count, top) = (clues().count(), clues().max().unwrap_or(0));
    // One above a small grid's order may be value + 1, where that order is 4 or more.
    let is_high = |rank: usize| rank > side + usize::from(width > MAX_DIGIT);
    let is_often_high = clues().filter(|&rank| is_high(rank)).count() * 4 > count;
    let tops = lines.iter().filter_map(|line| line.iter().max());
    let are_rows = match width {
        ..=MAX_DIGIT if !may_be_grids => true,
        _ if count == 0 => !may_be_grids || (width == 9 && lines.len().is_multiple_of(9)),
        ..=MAX_DIGIT => tops.clone().filter(|&&top| is_high(top)).count() * 4 > tops.count(),
        // Lines of 9×9 grids that were all cut short have high symbols too, but none near their width.
        _ => {
            (is_often_high && (may_be_grids || top * 2 >= width))
                || most(tops, |&top| is_high(top) && top * 2 >= width)
        }
    };
    // A small grid has at least as many clues as its order, if it is a puzzle.
    let is_sparse = width >= 16 && count < lines.len() * side;
    let is_tie = is_sparse
        && may_be_grids
        && width <= MAX_DOUBTFUL_WIDTH
        && lines.len() == width
        && count > 0;
    match () {
        () if are_rows || (is_sparse && is_stated) || (is_tie && top > side) => Lines::Rows,
        () if is_tie => Lines::Either,
        () => Lines::Grids,
    }
}

impl Lines {
    pub fn are_rows(self, width: usize) -> io::Result<bool> {
        match self {
            Self::Either => Err(refusal(format_args!(
                "this is one grid of order {width}, or {width} grids of order {}; say which with --size",
                width.isqrt()
            ))),
            lines => Ok(lines == Self::Rows),
        }
    }
}

/// Whether a title says that the order is this: `order 16`, `Size: 16`, `n=16`, `16x16`, `16 16`.
pub(crate) fn is_stated(title: &[u8], order: usize) -> bool {
    let (title, order) = (
        String::from_utf8_lossy(title).to_lowercase(),
        order.to_string(),
    );
    let words: Vec<_> = title
        .split([' ', '\t', ':', '=', 'x', '×', '#', ','])
        .filter(|word| !word.is_empty())
        .collect();
    let is_name = |word| ["order", "size", "dimension", "n", &order].contains(&word);
    words.len() <= 8
        && words
            .windows(2)
            .any(|pair| is_name(pair[0]) && pair[1] == order)
}
