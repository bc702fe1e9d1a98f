//! Naked and hidden singles in a Sudoku or Latin square of any small order. A cell is one word.

use super::{Method, Round};
use crate::grid::Shape;
use crate::simd::Words;
use crate::solve::problem::Problem;

pub(in crate::solve) struct Singles {
    order: usize,
    /// The cells of each unit in turn.
    units: Vec<u16>,
}

impl Singles {
    pub const MAX_ORDER: usize = u32::BITS as usize;

    pub fn new(shape: Shape) -> Self {
        let order = shape.order();
        let cells_of = |&unit| (0..order).flat_map(move |number| shape.unit_cells(unit, number));
        let cells = shape.units().iter().flat_map(cells_of);
        let units = cells.map(|cell| cell as u16).collect();
        Self { order, units }
    }

    fn all_symbols(&self) -> u32 {
        u32::MAX >> (Self::MAX_ORDER - self.order)
    }
}

impl Method for Singles {
    type Hint = ();

    #[inline(always)]
    fn cell_count(&self) -> usize {
        self.order * self.order
    }

    #[inline(always)]
    fn word_count(&self) -> usize {
        self.cell_count()
    }

    #[inline(always)]
    fn steps_per_guess(&self) -> u64 {
        self.cell_count().div_ceil(8) as u64
    }

    /// Enough to fill an empty grid of order 16, and about what clause learning takes for a hard one.
    #[inline(always)]
    fn patience(&self) -> u64 {
        8_000
    }

    #[inline(always)]
    fn pack(&self, problem: Problem, mut set: impl FnMut(usize, u32)) {
        let all = self.all_symbols();
        let bit = |value: u8| (1u64 << value >> 1) as u32;
        for (cell, &value) in problem.cells.iter().enumerate() {
            set(
                cell,
                std::hint::select_unpredictable(value == 0, all, bit(value)),
            );
        }
        if let Some((cell, value)) = problem.without {
            set(cell, all ^ bit(value));
        }
    }

    #[inline(always)]
    fn unpack(&self, board: &[u32], cells: &mut [u8]) {
        for (cell, symbols) in cells.iter_mut().zip(board) {
            *cell = symbols.trailing_zeros() as u8 + 1;
        }
    }

    /// Each unit sees what those before it removed, which saves rounds.
    #[inline(always)]
    fn round<V: Words>(&self, cpu: V::Cpu, boards: &mut [u32]) -> Round {
        let (zero, one) = (V::splat(cpu, 0), V::splat(cpu, 1));
        let all = V::splat(cpu, self.all_symbols());
        let (mut broken, mut open, mut changed) = (zero, zero, zero);
        for unit in self.units.chunks_exact(self.order) {
            let (mut placed, mut once, mut twice) = (zero, zero, zero);
            for &cell in unit {
                let symbols = V::load(cpu, &boards[usize::from(cell) * V::LANES..]);
                let but_one = symbols & (symbols - one);
                let single = symbols & but_one.where_zero();
                open = open | but_one;
                broken = broken | placed & single | symbols.where_zero();
                placed = placed | single;
                twice = twice | once & symbols;
                once = once | symbols;
            }
            broken = broken | (once ^ all);
            for &cell in unit {
                let words = &mut boards[usize::from(cell) * V::LANES..][..V::LANES];
                let before = V::load(cpu, words);
                let symbols = before & (!placed | (before & (before - one)).where_zero());
                let hidden = symbols & !twice;
                let after = hidden | symbols & hidden.where_zero();
                changed = changed | (before ^ after);
                after.store(words);
            }
        }
        Round {
            dead: !broken.zero_lanes(),
            solved: open.zero_lanes(),
            unchanged: changed.zero_lanes(),
        }
    }

    /// The lowest symbol of the first open cell with the fewest.
    #[inline(always)]
    fn choose(&self, board: &[u32], (): ()) -> (usize, u32, u32) {
        let mut best = u32::MAX;
        for (cell, symbols) in (0..).zip(board) {
            // Below two candidates the count wraps, and so ranks last.
            best = best.min(symbols.count_ones().wrapping_sub(2) << 16 | cell);
        }
        lowest_in(board, usize::from(best as u16))
    }
}

/// The guess of a cell's lowest symbol.
#[inline(always)]
pub(super) fn lowest_in(board: &[u32], cell: usize) -> (usize, u32, u32) {
    (cell, board[cell] & board[cell].wrapping_neg(), board[cell])
}
