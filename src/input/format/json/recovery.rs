//! Finds the end of a JSON record that cannot be parsed, in text that comes bit by bit.

/// The record ends where its brackets balance, or where a line starts as it did.
#[derive(Clone)]
pub(super) struct Recovery {
    opener: u8,
    /// Of the list or object around it.
    closer: u8,
    indent: Option<usize>,
    /// The white space so far on this line, while there is nothing else.
    column: Option<usize>,
    depth: u64,
    is_started: bool,
    is_in_string: bool,
    is_escaped: bool,
}

impl Recovery {
    /// `indent` is the white space before the record, if it starts a line.
    pub fn new(opener: u8, closer: u8, indent: Option<usize>) -> Self {
        Self {
            opener,
            closer,
            indent,
            column: None,
            depth: 0,
            is_started: false,
            is_in_string: false,
            is_escaped: false,
        }
    }

    pub fn find_end(&mut self, text: &[u8]) -> Option<usize> {
        text.iter().position(|&byte| self.ends_before(byte))
    }

    fn ends_before(&mut self, byte: u8) -> bool {
        let is_started = std::mem::replace(&mut self.is_started, true);
        if let (Some(column), Some(indent)) = (self.column, self.indent)
            && ((column == indent && byte == self.opener)
                || (column < indent && byte == self.closer))
        {
            return true;
        }
        self.column = self
            .column
            .filter(|_| matches!(byte, b' ' | b'\t'))
            .map(|column| column + 1);
        match byte {
            b'\n' | b'\r' if self.depth == 0 => return is_started,
            b'\n' | b'\r' => {
                (self.column, self.is_in_string, self.is_escaped) = (Some(0), false, false)
            }
            _ if self.is_escaped => self.is_escaped = false,
            b'"' => self.is_in_string = !self.is_in_string,
            _ if self.is_in_string => self.is_escaped = byte == b'\\',
            b'[' | b'{' => self.depth += 1,
            _ if self.depth == 0 && [b',', self.closer].contains(&byte) => return is_started,
            b']' | b'}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        false
    }
}
