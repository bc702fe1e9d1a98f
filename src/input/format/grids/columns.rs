//! A multi-line grid as one line, and its title.

use super::reader::{Grids, LineKind};
use crate::input::tabular::{Datum, Raw, Rows, Tabulator};
use crate::input::text::{lines, trim};

impl Grids {
    pub fn is_title(&self, line: &[u8]) -> bool {
        matches!(
            self.kind_of(line, &mut Vec::new()),
            LineKind::Title | LineKind::Fragment
        )
    }
}

impl Tabulator for Grids {
    fn add<'a>(&self, record: Raw<'a>, rows: &mut Rows<'a>) {
        let Some(cells) = record.cells else {
            return rows.push(0, Datum::Text(record.bytes.trim_ascii()));
        };
        let (notation, mut line) = (
            self.notation.of_grid(cells),
            Vec::with_capacity(cells.len()),
        );
        notation.alphabet.write(cells, &mut line);
        rows.push_copy(0, &line);
        // With several orders, the rows of another would pass for titles.
        if notation.shape == self.notation.shape {
            let titles = lines(record.bytes)
                .map(|line| line.content)
                .filter(|line| self.is_title(line));
            if let title @ [_, ..] = &Vec::from_iter(titles.map(trim)).join(&b'\n')[..] {
                rows.push_copy(1, title);
            }
        }
    }
}
