//! The parsers of rules, on any bytes, and the solver under whatever they accept.
#![no_main]

use sudokulint::{Checker, Proof};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, text)) = bytes.split_first() else {
        return;
    };
    let (text, blank) = (
        String::from_utf8_lossy(text).replace('"', "\"\""),
        ".".repeat(16),
    );
    let (first, second) = text.split_once('\n').unwrap_or((&text, ""));
    let table = |header: &str| format!("puzzle,{header}\n{blank},\"{first}\",\"{second}\"\n");
    let checker = Checker::new().proof(Proof::Minimal).budget(1000);
    let (checker, file) = match choice % 5 {
        0 => (checker.cages_column("a").sums_column("b"), table("a,b")),
        1 => (checker.regions_column("a").rules_column("b"), table("a,b")),
        2 => (checker, table("killercage,extraregion")),
        3 => (checker, format!("4jk:p,{first}\n2x2xk:p,{second}\n")),
        _ => (
            checker,
            format!("{}\n{first}{}\n", "1234".repeat(16), "1234".repeat(14)),
        ),
    };
    sudokulint_fuzz::assert_one_result(checker, file.as_bytes());
});
