//! A game as OpenSudoku saves it, in its exports and in its database.
//!
//! ```text
//! version: 1
//! 5|-|0|0|1,2,|1|4|-|1|...
//! ```
//!
//! Each cell has its value, then notes in as many fields as the version has, and last whether the
//! player may change it. So this row starts with the given 5, a blank, and a 4 that the player wrote.

const CELLS: usize = 81;

/// The puzzle, without the player's entries. `None` if the text is no whole game.
#[inline]
pub(super) fn givens(text: &[u8]) -> Option<Vec<u8>> {
    let numbered = text.strip_prefix(b"version: ")?;
    let cells = numbered.splitn(2, u8::is_ascii_whitespace).nth(1)?;
    let fields = cells.trim_ascii().split(|&byte| byte == b'|');
    let fields: Vec<_> = fields.filter(|field| !field.is_empty()).collect();
    let width = fields.len() / CELLS;
    if width < 3 || fields.len() != width * CELLS {
        return None;
    }
    let given = |cell: &[&[u8]]| match (cell[0], cell[width - 1]) {
        (&[value], b"0") => Some(value),
        ([b'0'..=b'9'], b"1") => Some(b'0'),
        _ => None,
    };
    fields.chunks(width).map(given).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_givens_count_in_every_version() {
        for (version, notes) in [(1, "1,2,"), (2, "6|"), (3, "6"), (4, "6|0"), (5, "6|0|2")] {
            let cells = format!("5|{notes}|0|0|{notes}|1|4|{notes}|1|").repeat(27);
            let game = format!("version: {version}\n{cells}");
            assert_eq!(givens(game.as_bytes()), Some(b"500".repeat(27)));
            assert_eq!(givens(&game.as_bytes()[..game.len() - 2]), None);
        }
    }
}
