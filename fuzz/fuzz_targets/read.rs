//! Detection and every parser, on any bytes: no panic, and one result whatever the back end and
//! the size of the pieces. `tests/cases` and `tests/fixtures` make a good corpus to start from.
#![no_main]

use sudokulint::{Checker, InputFormat, Kind};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the options, so that any real file is an input as it is.
    let mut checker = Checker::new();
    checker = match bytes.len() % 16 {
        0 => checker.kind(Kind::Latin),
        1 => checker.input_format(InputFormat::Csv),
        2 => checker.input_format(InputFormat::Grid),
        3 => checker.input_format(InputFormat::Json),
        4 => checker.size(4).column("2"),
        5 => checker.symbols("2..10").blank("1"),
        6 => checker.mixed_sizes(),
        7 => checker.restore_zeros(true),
        _ => checker,
    };
    sudokulint_fuzz::assert_one_result(checker, bytes);
});
