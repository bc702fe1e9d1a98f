//! Sets of digits in threes, as the lines of a box have them.

use super::Words;

pub(crate) type Square<V> = [[V; 3]; 3];

/// A loop over 0, 1 and 2 that is sure to be unrolled, so that small arrays become registers.
macro_rules! thrice {
    (|$index:ident| $body:expr) => {{
        let $index: usize = 0;
        $body;
        let $index: usize = 1;
        $body;
        let $index: usize = 2;
        $body;
    }};
}
pub(crate) use thrice;

#[inline(always)]
pub(crate) fn any<V: Words>([a, b, c]: [V; 3]) -> V {
    a | b | c
}

#[inline(always)]
pub(crate) fn repeated<V: Words>([a, b, c]: [V; 3]) -> V {
    a & b | c & (a | b)
}

#[inline(always)]
pub(crate) fn others<V: Words>(three: [V; 3], index: usize) -> V {
    three[(index + 1) % 3] | three[(index + 2) % 3]
}

#[inline(always)]
pub(crate) fn column_of<V: Words>(square: &Square<V>, column: usize) -> [V; 3] {
    [square[0][column], square[1][column], square[2][column]]
}
