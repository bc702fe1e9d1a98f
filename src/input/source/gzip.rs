//! gzip members that follow each other, and the zeros that tapes, `dd` and some uploads add.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

use crate::input::limits::refusal;

/// `None` once the input has ended.
pub(super) struct Gunzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Gunzip<R> {
    pub fn new(input: R) -> Self {
        Self(Some(GzDecoder::new(input)))
    }
}

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            self.0 = match after_zeros(member.get_mut())? {
                None => None,
                Some(0x1F) => self
                    .0
                    .take()
                    .map(|ended| GzDecoder::new(ended.into_inner())),
                Some(_) => return Err(refusal("other data follows its end")),
            };
        }
        Ok(0)
    }
}

/// Moves up to the next byte that is not zero, and returns it.
fn after_zeros(input: &mut impl BufRead) -> io::Result<Option<u8>> {
    loop {
        let bytes = input.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(bytes.first().copied()),
            zeros => input.consume(zeros),
        }
    }
}
