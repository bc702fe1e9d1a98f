//! Multi-line grids with `--size mixed`: the width of its first rows gives each grid's order.

use std::io;
use std::sync::Arc;

use super::reader::Grids;
use crate::input::batch::Batch;
use crate::input::limits::MAX_TITLES;
use crate::input::notation::Notation;
use crate::input::notation::tokens::is_rule;
use crate::input::reader::{After, Cursor, Reader};
use crate::input::schema::Sketcher;
use crate::input::text::{is_filler, lines, trim};

pub(super) struct MixedGrids {
    /// For the commonest order, with the notations of all.
    pub main: Grids,
    pub sketcher: Sketcher,
}

/// The number of cells in each line that is neither blank nor drawn. None if it is no row.
pub(super) fn widths(text: &[u8], sketcher: &Sketcher) -> impl Iterator<Item = Option<usize>> {
    let lines = lines(text).map(|line| trim(line.content));
    lines
        .filter(|line| !is_filler(line) && !is_rule(line))
        .map(|line| {
            let sketch = sketcher.sketch(line);
            Some(sketch.cells)
                .filter(|&width| width >= sketcher.min_order.max(3) && sketch.needs <= width)
        })
}

impl Reader for MixedGrids {
    fn notation(&self) -> &Arc<Notation> {
        &self.main.notation
    }

    fn cut(&self, _: &[u8]) -> usize {
        0
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        let (mut before, mut seen) = (None, 0);
        let mut widths = widths(cursor.rest, &self.sketcher).take(2 * MAX_TITLES);
        let order = widths.find_map(|width| {
            seen += 1;
            (width == std::mem::replace(&mut before, width)).then_some(width)?
        });
        if order.is_none() && seen < 2 * MAX_TITLES && cursor.after == After::MoreText {
            return Ok(());
        }
        let main = &self.main;
        let notation = order.and_then(|order| main.notation.of_order(order));
        let own = Grids {
            notation: Arc::clone(notation.unwrap_or(&main.notation)),
            opening_numbers: (order.iter())
                .flat_map(|order| [format!("{order}"), format!("{order} {order}")])
                .map(String::into_bytes)
                .collect(),
            usual_numbers: 0,
            ..*main
        };
        own.read_item(cursor, batch);
        Ok(())
    }
}
