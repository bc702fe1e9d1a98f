//! The XML reader, on any bytes.
#![no_main]

use sudokulint::{Checker, InputFormat};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sudokulint_fuzz::assert_one_result(Checker::new().input_format(InputFormat::Xml), bytes);
});
