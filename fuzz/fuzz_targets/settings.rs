//! Any text as `sudokulint.toml`: no panic, and no more corpora than it names paths for.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(corpora) = sudokulint::cli::read_settings(text) {
        assert!(corpora >= 1 && corpora <= text.matches('=').count());
    }
});
