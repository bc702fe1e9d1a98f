//! One value of a record that is to be written out.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Datum<'a> {
    #[default]
    Null,
    /// A string, or bytes.
    Text(&'a [u8]),
    /// Any sound value of JSON but null, as it is written.
    Json(&'a [u8]),
    /// A value of an Arrow type, which only its column can read.
    Stored(&'a [u8]),
}

impl<'a> Datum<'a> {
    pub fn of_json(value: &'a [u8]) -> Self {
        match value {
            b"null" => Self::Null,
            _ => Self::Json(value),
        }
    }

    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        match self {
            Self::Null => &[],
            Self::Text(bytes) | Self::Json(bytes) | Self::Stored(bytes) => bytes,
        }
    }

    /// Appends it to a record's bytes, for formats in which a record has none of its own.
    #[inline]
    pub(in crate::input) fn pack(self, record: &mut Vec<u8>) {
        record.push(match self {
            Self::Null => 0,
            Self::Text(_) => 1,
            Self::Json(_) => 2,
            Self::Stored(_) => 3,
        });
        record.extend((self.bytes().len() as u32).to_le_bytes());
        record.extend_from_slice(self.bytes());
    }

    /// Takes off the first that was packed.
    #[inline]
    pub(in crate::input) fn unpack(record: &mut &'a [u8]) -> Option<Self> {
        let (&[kind, ref length @ ..], rest) = record.split_first_chunk::<5>()?;
        let bytes;
        (bytes, *record) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(
            [
                Self::Null,
                Self::Text(bytes),
                Self::Json(bytes),
                Self::Stored(bytes),
            ][usize::from(kind)],
        )
    }
}
