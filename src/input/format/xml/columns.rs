//! A record's element as its named values.

use encoding_rs::UTF_8;

use super::survey::Start;
use super::tokens::Tokens;
use crate::input::tabular::{Datum, Raw, Rows, Tabulator};

pub(super) struct Values {
    pub puzzle: usize,
}

impl Tabulator for Values {
    fn add<'a>(&self, record: Raw<'a>, rows: &mut Rows<'a>) {
        let start = Start::read(Tokens::new(record.bytes, UTF_8));
        let (Some(element), Ok(())) = (start.document.children.first(), start.end) else {
            return rows.push(self.puzzle as u32, Datum::Text(record.bytes.trim_ascii()));
        };
        element.values(&mut String::new(), &mut |name, text| {
            let column = rows.named(name.as_bytes());
            rows.push_copy(column, &text);
        });
    }
}
