//! A file of records, compressed if its name says so.

use std::io::{self, Write};
use std::path::Path;

use flate2::write::GzEncoder;

use super::form::Compression;
use crate::support::error::{Error, Result};
use crate::support::output_file::OutputFile;

/// The usual level takes several times as long on digits, and gains little.
const GZIP_LEVEL: u32 = 3;

pub(super) enum Compressor {
    Plain(OutputFile),
    Gzip(Box<GzEncoder<OutputFile>>),
    Zstd(zstd::Encoder<'static, OutputFile>),
}

impl Compressor {
    pub fn create(path: &Path, compression: Option<Compression>) -> Result<Self> {
        let file = OutputFile::create(path)?;
        Ok(match compression {
            None => Self::Plain(file),
            Some(Compression::Gzip) => {
                Self::Gzip(GzEncoder::new(file, flate2::Compression::new(GZIP_LEVEL)).into())
            }
            Some(Compression::Zstd) => {
                let encoder = zstd::Encoder::new(file, 0)
                    .and_then(|mut it| it.include_checksum(true).map(|()| it));
                Self::Zstd(encoder.map_err(|error| Error::write(path.display(), error))?)
            }
        })
    }

    /// The file, written in full but not yet in place.
    pub fn finish(self) -> io::Result<OutputFile> {
        let mut file = match self {
            Self::Plain(file) => file,
            Self::Gzip(encoder) => encoder.finish()?,
            Self::Zstd(encoder) => encoder.finish()?,
        };
        file.flush().map(|()| file)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Plain(file) => file,
            Self::Gzip(encoder) => encoder,
            Self::Zstd(encoder) => encoder,
        }
    }
}

impl Write for Compressor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
