//! The fast path against the general one. Random bytes seldom repeat a layout, so the input is a
//! record that gets repeated, and then some edits: two bytes for a place, and one to put there.
#![no_main]

use sudokulint::Checker;

const COPIES: usize = 12;
const EDIT_BYTES: usize = 12;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((record, edits)) = bytes.split_last_chunk::<EDIT_BYTES>() else {
        return;
    };
    let mut text = match record {
        [b'[', item @ ..] => [b"[", &item.repeat(COPIES)[..], b"]"].concat(),
        _ => record.repeat(COPIES),
    };
    for &[low, high, byte] in edits.as_chunks().0.iter().filter(|_| !record.is_empty()) {
        let place = usize::from(u16::from_le_bytes([low, high])) % text.len();
        text[place] = byte;
    }
    sudokulint_fuzz::assert_one_result(Checker::new(), &text);
});
