//! Any bytes through `export`: no panic, one file whatever the size of the pieces, and in JSON Lines
//! a line for each record.
#![no_main]

use sudokulint::Checker;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let form = ["jsonl", "csv", "txt", "npy"][bytes.len() % 4];
    let path = std::env::temp_dir().join(format!("export-{}.{form}", std::process::id()));
    let export = |checker: Checker| {
        let records = checker.threads(1).export_bytes(bytes, &path)?;
        let written = std::fs::read(&path).unwrap();
        std::fs::remove_file(&path).unwrap();
        Some((records, written))
    };
    let expected = export(Checker::new());
    assert_eq!(export(Checker::new().piece_size(1)), expected);
    if let (Some((records, written)), "jsonl") = (expected, form) {
        assert_eq!(
            written.iter().filter(|&&byte| byte == b'\n').count() as u64,
            records
        );
    }
});
