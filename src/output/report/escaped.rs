//! Users' text in the kinds of markup that no library writes for us.

use std::fmt::{self, Display};

use crate::support::escape::printable;

/// Makes the text printable, then lets `replacement` stand in for characters that mean something.
pub(super) fn escaped(
    text: &str,
    replacement: impl Fn(char) -> Option<&'static str>,
) -> impl Display {
    fmt::from_fn(move |out| {
        let text = printable(text);
        let mut written = 0;
        for (index, mark) in text.char_indices() {
            if let Some(replacement) = replacement(mark) {
                out.write_str(&text[written..index])?;
                out.write_str(replacement)?;
                written = index + mark.len_utf8();
            }
        }
        out.write_str(&text[written..])
    })
}
