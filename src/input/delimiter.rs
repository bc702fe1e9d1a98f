//! What separates the fields of a table.

use std::borrow::Cow;

/// A space stands for any run of spaces and tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Delimiter(pub u8);

impl Delimiter {
    pub const ALL: [Self; 6] = [
        Self(b','),
        Self(b'\t'),
        Self(b';'),
        Self(b'|'),
        Self(b':'),
        Self(b' '),
    ];

    /// The bytes that end a field without quotes.
    #[inline(always)]
    pub fn field_ends(self) -> [u8; 4] {
        [
            self.0,
            if self.0 == b' ' { b'\t' } else { self.0 },
            b'\n',
            b'\r',
        ]
    }

    #[inline(always)]
    pub fn matches(self, byte: u8) -> bool {
        self.field_ends()[..2].contains(&byte)
    }

    /// The spaces at the start, which belong to no field.
    #[inline(always)]
    pub fn padding(self, text: &[u8]) -> usize {
        text.iter()
            .take_while(|&&byte| byte == b' ' || (byte == b'\t' && self.0 != b'\t'))
            .count()
    }

    pub fn name(self) -> Cow<'static, str> {
        match self.0 {
            b',' => "commas".into(),
            b'\t' => "tabs".into(),
            b';' => "semicolons".into(),
            b'|' => "bars".into(),
            b':' => "colons".into(),
            b' ' => "spaces".into(),
            other => format!("{:?}", char::from(other)).into(),
        }
    }
}
