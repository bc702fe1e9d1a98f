//! A list of byte strings that moves to a temporary file when it outgrows its memory.

use std::io::{self, BufReader, Read};

use crate::support::error::{Error, Result};
use crate::support::shared_file::SharedFile;

#[derive(Debug)]
pub(crate) struct Spool {
    memory: usize,
    /// The older frames. The file has no name, so it is gone however the process ends.
    spilled: Option<SharedFile>,
    /// The newer frames, each behind its length.
    recent: Vec<u8>,
    frame_count: u64,
}

impl Spool {
    pub fn new(memory: usize) -> Self {
        Self {
            memory,
            spilled: None,
            recent: Vec::new(),
            frame_count: 0,
        }
    }

    pub fn push(&mut self, frame: &[u8]) -> Result<()> {
        self.recent.extend((frame.len() as u64).to_le_bytes());
        match self.recent.len() + frame.len() > self.memory {
            true => self.spill(frame).map_err(Error::temporary)?,
            false => self.recent.extend(frame),
        }
        self.frame_count += 1;
        Ok(())
    }

    fn spill(&mut self, last_frame: &[u8]) -> io::Result<()> {
        let file = match &mut self.spilled {
            Some(file) => file,
            none => none.insert(SharedFile::new(tempfile::tempfile()?)),
        };
        file.append(&self.recent)?;
        file.append(last_frame)?;
        self.recent.clear();
        Ok(())
    }

    /// Every frame, oldest first.
    pub fn frames(&self) -> impl Iterator<Item = Result<Vec<u8>>> + Send + '_ {
        let spilled: Box<dyn Read + Send> = match &self.spilled {
            Some(file) => Box::new(file.reader_at(0)),
            None => Box::new(io::empty()),
        };
        let mut bytes = BufReader::with_capacity(1 << 16, spilled).chain(self.recent.as_slice());
        let mut next_frame = move || {
            let mut length = [0; 8];
            bytes.read_exact(&mut length)?;
            let mut frame = vec![0; u64::from_le_bytes(length) as usize];
            bytes.read_exact(&mut frame)?;
            Ok(frame)
        };
        (0..self.frame_count).map(move |_| next_frame().map_err(Error::temporary))
    }
}

/// A frame that must be there.
pub(crate) fn next_frame(frames: &mut impl Iterator<Item = Result<Vec<u8>>>) -> Result<Vec<u8>> {
    (frames.next()).unwrap_or_else(|| Err(Error::temporary(io::ErrorKind::UnexpectedEof.into())))
}

pub(crate) fn encode(value: &impl serde::Serialize) -> Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(garbled)
}

/// Appends to `bytes`.
pub(crate) fn encode_into(value: &impl serde::Serialize, bytes: &mut Vec<u8>) -> Result<()> {
    postcard::to_io(value, bytes).map(drop).map_err(garbled)
}

pub(crate) fn decode<'a, T: serde::Deserialize<'a>>(frame: &'a [u8]) -> Result<T> {
    postcard::from_bytes(frame).map_err(garbled)
}

/// Moves past the value.
pub(crate) fn decode_from<'a, T: serde::Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T> {
    let value;
    (value, *bytes) = postcard::take_from_bytes(bytes).map_err(garbled)?;
    Ok(value)
}

fn garbled(error: postcard::Error) -> Error {
    Error::temporary(io::Error::other(error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_come_back_in_order_wherever_they_are_kept() {
        let frames: Vec<Vec<u8>> = (0..200)
            .map(|length| vec![length; usize::from(length)])
            .collect();
        for memory in [0, 1000, usize::MAX] {
            let mut spool = Spool::new(memory);
            frames.iter().for_each(|frame| spool.push(frame).unwrap());
            assert_eq!(spool.spilled.is_some(), memory != usize::MAX);
            let twice: Vec<_> = spool
                .frames()
                .zip(spool.frames())
                .map(|(a, b)| (a.unwrap(), b.unwrap()))
                .collect();
            assert_eq!(
                twice,
                frames
                    .iter()
                    .cloned()
                    .zip(frames.clone())
                    .collect::<Vec<_>>()
            );
        }
    }
}
