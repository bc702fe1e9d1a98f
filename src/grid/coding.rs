//! Which byte stands for which cell value.

/// A table from bytes to cell values, so that grids can be judged where they lie in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Coding {
    values: [u8; 256],
    known: [bool; 256],
    marks: [u8; 256],
}

impl Coding {
    /// From `(byte, value)` pairs. A value is written as the first byte that it has.
    pub fn new(pairs: &[(u8, u8)]) -> Self {
        let mut coding = Self {
            values: [0; 256],
            known: [false; 256],
            marks: [0; 256],
        };
        for &(byte, value) in pairs.iter().rev() {
            coding.values[usize::from(byte)] = value;
            coding.known[usize::from(byte)] = true;
            coding.marks[usize::from(value)] = byte;
        }
        coding
    }

    /// Each value from 0 to `order` stands for itself.
    pub fn identity(order: usize) -> Self {
        Self::new(
            &(0..=order as u8)
                .map(|value| (value, value))
                .collect::<Vec<_>>(),
        )
    }

    #[inline]
    pub fn knows(&self, byte: u8) -> bool {
        self.known[usize::from(byte)]
    }

    /// The value of a known byte.
    #[inline]
    pub fn value(&self, byte: u8) -> u8 {
        self.values[usize::from(byte)]
    }

    #[inline]
    pub fn mark(&self, value: u8) -> u8 {
        self.marks[usize::from(value)]
    }

    /// Every known byte with its value.
    pub fn pairs(&self) -> impl Iterator<Item = (u8, u8)> {
        (0..=u8::MAX)
            .filter(|&byte| self.knows(byte))
            .map(|byte| (byte, self.value(byte)))
    }

    /// Values by a byte's low four bits, if those alone settle them. One vector shuffle then
    /// decodes a byte.
    pub fn by_low_nibble(&self) -> Option<[u8; 16]> {
        let mut table = [None; 16];
        for (byte, value) in self.pairs() {
            if !byte.is_ascii() || *table[usize::from(byte & 15)].get_or_insert(value) != value {
                return None;
            }
        }
        Some(table.map(Option::unwrap_or_default))
    }

    pub fn decode(&self, grid: &[u8]) -> Vec<u8> {
        grid.iter().map(|&byte| self.value(byte)).collect()
    }
}
