//! The rules in a game id of Simon Tatham's Solo.
//!
//! ```text
//! 3x3x:clues                  diagonals
//! 9j:clues,borders            a jigsaw
//! 3x3k:clues,borders,sums     a killer; the sums are written like clues, each in a cell of its cage
//! ```

use std::iter;

use crate::grid::{Alphabet, Flaw, Rule, RuleSet, UNCAGED, parse_integer};

/// `z` stands for so many sides without a border, and none after them.
const LONGEST_RUN: usize = 25;

/// What a game id has besides its size and its clues.
#[derive(Clone, Copy, Default)]
pub(crate) struct Variant<'a> {
    /// Any of `x`, `j` and `k`.
    pub flags: &'a str,
    /// The parts after the clues.
    pub parts: &'a [u8],
}

/// Numbers, with `a` to `z` for runs of blanks and `_` between two numbers.
pub(crate) fn cells(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let tokens = text.chunk_by(|left, right| left.is_ascii_digit() && right.is_ascii_digit());
    tokens.flat_map(|token| match token {
        b"_" => iter::repeat_n(token, 0),
        [letter @ b'a'..=b'z'] => iter::repeat_n(&b"."[..], usize::from(letter - b'a') + 1),
        _ => iter::repeat_n(token, 1),
    })
}

impl Variant<'_> {
    pub fn add_to(self, rules: &mut RuleSet, alphabet: &Alphabet) -> Result<(), Flaw> {
        let (mut parts, order) = (
            self.parts.split(|&byte| byte == b','),
            rules.shape().order(),
        );
        let mut next = || {
            parts
                .next()
                .filter(|part| !part.is_empty())
                .ok_or(Flaw::Other("the game id is cut short"))
        };
        if self.flags.contains('j') {
            rules.add_regions(&labels(next()?, order)?)?;
        }
        if self.flags.contains('k') {
            let labels = labels(next()?, order)?;
            let (mut sums, mut written) = (vec![None; labels.len()], cells(next()?));
            for (&label, sum) in labels
                .iter()
                .zip(&mut written)
                .filter(|(_, sum)| *sum != b".")
            {
                if sums[usize::from(label)]
                    .replace(parse_integer(sum))
                    .is_some()
                {
                    return Err(Flaw::Other("a cage of the game id has two sums"));
                }
            }
            if written.next().is_some() {
                return Err(Flaw::Other("the sums of the game id leave the grid"));
            }
            rules.add_cages(&labels, |label, cells| {
                alphabet.sum_of_ranks(sums[label]??, cells)
            })?;
        }
        if next().is_ok() {
            return Err(Flaw::Other(
                "the game id has more parts than its flags call for",
            ));
        }
        if self.flags.contains('x') {
            rules.add(Rule::Diagonal)?;
        }
        Ok(())
    }
}

/// Each letter is a run of sides without a border, and then one with: `_` for 0, `a` for 1. The
/// sides within each row come first, then those within each column, and then one that ends them.
fn labels(borders: &[u8], order: usize) -> Result<Vec<u16>, Flaw> {
    let (sides, flaw) = (
        order * (order - 1),
        Flaw::Other("the borders in the game id do not fit the grid"),
    );
    let mut is_open = Vec::new();
    for &letter in borders {
        let run = match letter {
            b'_' => 0,
            b'a'..=b'z' if is_open.len() <= 2 * sides => usize::from(letter - b'a') + 1,
            _ => return Err(flaw),
        };
        is_open.extend(
            iter::repeat_n(true, run.min(LONGEST_RUN)).chain((run <= LONGEST_RUN).then_some(false)),
        );
    }
    if is_open.len() != 2 * sides + 1 {
        return Err(flaw);
    }
    let (mut labels, mut count) = (vec![UNCAGED; order * order], 0);
    for first in 0..labels.len() {
        let mut next = Vec::from_iter((labels[first] == UNCAGED).then_some(first));
        count += next.len() as u16;
        while let Some(cell) = next.pop() {
            if std::mem::replace(&mut labels[cell], count - 1) != UNCAGED {
                continue;
            }
            let (row, column) = (cell / order, cell % order);
            for (start, place, step) in [
                (row * (order - 1), column, 1),
                (sides + column * (order - 1), row, order),
            ] {
                next.extend((place > 0 && is_open[start + place - 1]).then(|| cell - step));
                next.extend((place + 1 < order && is_open[start + place]).then_some(cell + step));
            }
        }
    }
    Ok(labels)
}
