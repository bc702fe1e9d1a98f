//! The vector kernel for orders 4 to 16, with any box and any ASCII alphabet.
//!
//! A symbol's `u16` mask lives as two byte planes. Orders up to 8 need only the first.

use super::lanes::{Judgement, Kernel};
use crate::grid::{Coding, Shape};
use crate::simd::{Prefetch, Simd};

/// Each plane's bit, by a value less one. A blank wraps to 255, which shuffles to 0.
pub(super) const PLANE_BITS: [[u8; 16]; 2] = [
    [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128],
];

#[derive(Clone, Debug)]
pub(super) struct Tables {
    order: usize,
    box_rows: usize,
    /// For each high nibble that symbols have: that nibble in place, and values by the low one.
    pages: Vec<(u8, [u8; 16])>,
}

impl Tables {
    pub fn new(shape: Shape, coding: &Coding) -> Option<Self> {
        let order = Some(shape.order()).filter(|order| (4..=16).contains(order))?;
        let pages = (0..=0xF0_u8).step_by(16);
        let pages = pages.map(|page| {
            (
                page,
                std::array::from_fn(|low| coding.value(page | low as u8)),
            )
        });
        Some(Self {
            order,
            box_rows: shape.box_size().map_or(1, |(rows, _)| rows),
            pages: pages.filter(|(_, values)| *values != [0; 16]).collect(),
        })
    }

    #[inline(always)]
    fn judge_planes<S: Simd, const PLANES: usize, const MAX_ORDER: usize>(
        &self,
        simd: S,
        cells: &[S::Bytes],
        prefetch: &mut Prefetch,
    ) -> Judgement<S> {
        let zero = simd.splat(0);
        let box_columns = self.order / self.box_rows;
        let mut found = Judgement::<S> {
            row_clash: zero,
            column_clash: zero,
            box_clash: zero,
            clues: [zero; 2],
        };
        let mut columns = [[zero; PLANES]; MAX_ORDER];
        let mut boxes = columns;
        let mut row_in_band = 0;
        for cells in cells.chunks_exact(self.order) {
            let (mut in_row, mut clues) = ([zero; PLANES], zero);
            for (stack, in_box) in boxes[..self.box_rows].iter_mut().enumerate() {
                if row_in_band == 0 {
                    *in_box = [zero; PLANES];
                }
                for column in stack * box_columns..(stack + 1) * box_columns {
                    let value = self.decode(simd, cells[column]);
                    clues = simd.add(clues, simd.min(value, simd.splat(1)));
                    let index = simd.add(value, simd.splat(u8::MAX));
                    for plane in 0..PLANES {
                        let bit = simd.shuffle(simd.table(&PLANE_BITS[plane]), index);
                        enter(simd, bit, &mut in_row[plane], &mut found.row_clash);
                        enter(
                            simd,
                            bit,
                            &mut columns[column][plane],
                            &mut found.column_clash,
                        );
                        enter(simd, bit, &mut in_box[plane], &mut found.box_clash);
                    }
                    prefetch.step_for::<S>();
                }
            }
            row_in_band = if row_in_band + 1 == self.box_rows {
                0
            } else {
                row_in_band + 1
            };
            found.clues = [found.clues[1], simd.add(found.clues[0], clues)];
        }
        found
    }
}

#[inline(always)]
fn enter<S: Simd>(simd: S, bit: S::Bytes, seen: &mut S::Bytes, clash: &mut S::Bytes) {
    *clash = simd.or(*clash, simd.and(*seen, bit));
    *seen = simd.or(*seen, bit);
}

impl Kernel for Tables {
    #[inline(always)]
    fn cell_count(&self) -> usize {
        self.order * self.order
    }

    #[inline(always)]
    fn prefetch_steps(&self) -> usize {
        self.cell_count()
    }

    #[inline(always)]
    fn decode<S: Simd>(&self, simd: S, bytes: S::Bytes) -> S::Bytes {
        let mut values = simd.splat(0);
        for (page, table) in &self.pages {
            // Bytes of any other page come to 0x80 or more, and shuffle to 0.
            let indices = simd.add_saturating(simd.xor(bytes, simd.splat(*page)), simd.splat(0x70));
            values = simd.or(values, simd.shuffle(simd.table(table), indices));
        }
        values
    }

    #[inline(always)]
    fn judge<S: Simd>(&self, simd: S, cells: &[S::Bytes], prefetch: &mut Prefetch) -> Judgement<S> {
        match self.order {
            ..=4 => self.judge_planes::<S, 1, 4>(simd, cells, prefetch),
            5..=8 => self.judge_planes::<S, 1, 8>(simd, cells, prefetch),
            _ => self.judge_planes::<S, 2, 16>(simd, cells, prefetch),
        }
    }
}
