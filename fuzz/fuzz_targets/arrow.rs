//! The reader of Arrow IPC, on any bytes. `tests/fixtures/stores` makes a good corpus to start from.
#![no_main]

use sudokulint::{Checker, InputFormat};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sudokulint_fuzz::assert_one_result(Checker::new().input_format(InputFormat::Arrow), bytes);
});
