//! Text that every record of a template has.

/// Most are a few bytes long, where a call to compare them would cost more than all else.
pub(super) struct Literal {
    bytes: Vec<u8>,
    /// The first 16 bytes, and ones in the places that they fill.
    start: u128,
    mask: u128,
}

const START: usize = size_of::<u128>();

impl Literal {
    pub fn new(bytes: &[u8]) -> Self {
        let word = |byte_at: &dyn Fn(usize) -> u8| {
            let byte = |index| {
                if index < bytes.len() {
                    byte_at(index)
                } else {
                    0
                }
            };
            u128::from_le_bytes(std::array::from_fn(byte))
        };
        Self {
            bytes: bytes.to_vec(),
            start: word(&|index| bytes[index]),
            mask: word(&|_| u8::MAX),
        }
    }

    /// What follows it, if the text starts with it.
    #[inline(always)]
    pub fn strip<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        match text.first_chunk() {
            Some(&start) if self.bytes.len() <= START => (u128::from_le_bytes(start) & self.mask
                == self.start)
                .then(|| &text[self.bytes.len()..]),
            _ => text.strip_prefix(&self.bytes[..]),
        }
    }
}
