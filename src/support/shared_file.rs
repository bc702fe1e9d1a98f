//! One open file that several readers use, each at its own position.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Debug)]
pub(crate) struct SharedFile(Arc<Mutex<File>>);

impl SharedFile {
    pub fn new(file: File) -> Self {
        Self(Arc::new(Mutex::new(file)))
    }

    pub fn reader_at(&self, position: u64) -> PositionedReader {
        PositionedReader {
            file: self.clone(),
            position,
        }
    }

    pub fn append(&self, bytes: &[u8]) -> io::Result<()> {
        self.at(SeekFrom::End(0))?.write_all(bytes)
    }

    fn at(&self, position: SeekFrom) -> io::Result<MutexGuard<'_, File>> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(position)?;
        Ok(file)
    }
}

pub(crate) struct PositionedReader {
    file: SharedFile,
    position: u64,
}

impl Read for PositionedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.at(SeekFrom::Start(self.position))?.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}
