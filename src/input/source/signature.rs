//! Knows binary formats and encodings by their first bytes.

use crate::input::text::ByteOrder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signature {
    Gzip,
    Zstd,
    Zip,
    Parquet,
    Npy,
    Arrow,
    Sqlite,
    Utf16(ByteOrder),
    /// What the input is, and what to do about it.
    Unsupported(&'static str),
    Text,
}

pub(super) const SPREADSHEET: &str = "a spreadsheet or other office document (xlsx, xls, ods), which is not read; \
                                      save it as CSV, with the grids formatted as text, as \
                                      `pandas.read_excel(FILE, dtype=str).to_csv(\"grids.csv\", index=False)` does";

pub(super) const PYTORCH: &str = "a PyTorch file, which is not read; write a tensor with \
                                  `numpy.save(\"grids.npy\", torch.load(FILE))`, or a dict of them with \
                                  `numpy.savez(\"grids.npz\", **torch.load(FILE))`";

impl Signature {
    /// The bytes that `of` needs.
    pub const LENGTH: usize = 512;

    pub fn of(start: &[u8]) -> Self {
        match start {
            [0x1F, 0x8B, ..] => Self::Gzip,
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Self::Zstd,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [b'P', b'A', b'R', b'1', ..] => Self::Parquet,
            // A stream starts with a marker and the length of its schema.
            [b'A', b'R', b'R', b'O', b'W', b'1', ..] | [0xFF, 0xFF, 0xFF, 0xFF, _, _, _, 0, ..] => {
                Self::Arrow
            }
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Self::Npy,
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                Self::Unsupported("UTF-32 text, which is not read; save it as UTF-8")
            }
            [0xFF, 0xFE, ..] => Self::Utf16(ByteOrder::Little),
            [0xFE, 0xFF, ..] => Self::Utf16(ByteOrder::Big),
            _ if start.starts_with(b"SQLite format 3") => Self::Sqlite,
            _ => (unsupported(start).map(Self::Unsupported))
                .or_else(|| unmarked_utf16(start).map(Self::Utf16))
                .unwrap_or(Self::Text),
        }
    }
}

fn unsupported(start: &[u8]) -> Option<&'static str> {
    const KNOWN: &[(usize, &[u8], &str)] = &[
        (
            0,
            b"\xFD7zXZ\0",
            "xz-compressed, which is not read; pipe it in with `xz -dc FILE | sudokulint check`",
        ),
        (
            4,
            b"1AY&SY",
            "bzip2-compressed, which is not read; pipe it in with `bzip2 -dc FILE | sudokulint check`",
        ),
        (
            0,
            b"\x04\x22\x4D\x18",
            "lz4-compressed, which is not read; pipe it in with `lz4 -dc FILE | sudokulint check`",
        ),
        (
            0,
            b"7z\xBC\xAF\x27\x1C",
            "a 7z archive, which is not read; unpack it first",
        ),
        (
            0,
            b"Rar!\x1A\x07",
            "a RAR archive, which is not read; unpack it first",
        ),
        (
            257,
            b"ustar",
            "a tar archive, which is not read; unpack it and check the folder",
        ),
        (0, b"\xD0\xCF\x11\xE0", SPREADSHEET),
        // Before PyTorch 1.6: a pickle that starts with its magic number.
        (2, b"\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20", PYTORCH),
        (
            0,
            b"FEA1",
            "a Feather file of version 1, which is not read; write it again with pyarrow.feather.write_feather",
        ),
        (
            0,
            b"\x89HDF\r\n",
            "an HDF5 file, which is not read; write an array with \
             `numpy.save(\"grids.npy\", h5py.File(FILE)[NAME])`",
        ),
        (
            0,
            b"MATLAB 5.0 MAT-file",
            "a MATLAB file, which is not read; write an array with \
             `numpy.save(\"grids.npy\", scipy.io.loadmat(FILE)[NAME])`",
        ),
        (
            0,
            b"Obj\x01",
            "an Avro file, which is not read; convert it with \
             `pandas.DataFrame(fastavro.reader(open(FILE, \"rb\"))).to_parquet(\"grids.parquet\")`",
        ),
        (0, b"\x89PNG\r\n", IMAGE),
        (0, b"\xFF\xD8\xFF", IMAGE),
        (
            0,
            b"%PDF-",
            "a PDF document, which is not read; copy the grids into a text file",
        ),
        (
            0,
            b"version https://git-lfs",
            "a Git LFS pointer, not the data; fetch it with `git lfs pull`",
        ),
    ];
    let known = KNOWN.iter().find(|(offset, magic, _)| {
        start
            .get(*offset..)
            .is_some_and(|rest| rest.starts_with(magic))
    });
    known.map(|entry| entry.2).or_else(|| without_magic(start))
}

const IMAGE: &str = "an image, which is not read; type the grids into a text file";

/// The forms that start with a version, a length, or letters that a title could have.
fn without_magic(start: &[u8]) -> Option<&'static str> {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    match start {
        [0x80, 2..=5, ..] => Some(
            "a Python pickle, which is not read, since loading one can run any code; if you trust it, convert it with \
             `pandas.DataFrame(pandas.read_pickle(FILE)).to_csv(\"grids.csv\", index=False)`, or an array with \
             `numpy.save(\"grids.npy\", pandas.read_pickle(FILE))`",
        ),
        [_, _, _, _, 0, 0, 0, 0, b'{', b'"', ..] => Some(
            "a safetensors file, which is not read; write a tensor with \
             `numpy.save(\"grids.npy\", safetensors.numpy.load_file(FILE)[NAME])`",
        ),
        [
            _,
            _,
            _,
            _,
            _,
            _,
            _,
            _,
            b'D',
            b'U',
            b'C',
            b'K',
            _,
            _,
            0,
            0,
            ..,
        ] => Some(
            "a DuckDB database, which is not read; write a table with `COPY NAME TO 'grids.parquet'`",
        ),
        [b'O', b'R', b'C', rest @ ..] if rest.iter().take(8).any(is_control) => Some(
            "an ORC file, which is not read; convert it with `pandas.read_orc(FILE).to_parquet(\"grids.parquet\")`",
        ),
        _ => None,
    }
}

/// UTF-16 without a byte-order mark shows in ASCII text as a zero in every other byte.
fn unmarked_utf16(start: &[u8]) -> Option<ByteOrder> {
    let units = start.as_chunks::<2>().0;
    let is_mostly = |test: fn(&&[u8; 2]) -> bool| {
        units.len() >= 8 && units.iter().filter(test).count() * 4 >= units.len() * 3
    };
    let little = is_mostly(|unit| matches!(unit, [b'\t'..=b'~', 0])).then_some(ByteOrder::Little);
    little.or(is_mostly(|unit| matches!(unit, [0, b'\t'..=b'~'])).then_some(ByteOrder::Big))
}
