//! Users' text as each kind of markup must have it to stay text.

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

/// For XML and HTML, in content and in attributes with double quotes.
pub(super) fn xml(text: &str) -> impl Display {
    escaped(text, |mark| match mark {
        '&' => Some("&amp;"),
        '<' => Some("&lt;"),
        '>' => Some("&gt;"),
        '"' => Some("&quot;"),
        _ => None,
    })
}
